"""How a report shows a lab's own types, if the lab does not say."""

import subprocess

import pytest

from support import ROOT

PROGRAM = """
#include <iostream>
#include "perflab/text.hpp"
enum class Kind : unsigned char { first, second };
struct Packed { unsigned low : 1; unsigned high : 31; };
struct Nested { Kind kind; short both[2]; Packed packed; };
struct Wide { char a, b, c, d, e, f, g; };
struct Named { int a, b; };
std::string to_text(Named) { return "its own"; }
int main() {
    using perflab::show;
    std::cout << show(Nested{Kind::second, {-1, 2}, {1, 9}}) << '\\n'
              << show(Wide{1, 2, 3, 4, 5, 6, 7}) << '\\n' << show(std::array<Named, 1>{}) << '\\n';
}
"""


@pytest.mark.slow
def test_members_are_listed_unless_the_lab_has_a_to_text(tmp_path):
    include = ROOT / "grader/harness/include"
    argv = ["g++", "-std=c++20", "-Wall", "-Werror", f"-I{include}", "-xc++", "-"]
    subprocess.run(argv, input=PROGRAM, text=True, cwd=tmp_path, check=True)
    shown = subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()
    assert shown == ["{1,[-1,2],{1,9}}", "[1,2,3,4,5,6,7]", "[its own]"]
