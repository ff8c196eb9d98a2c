"""Right code compiles, and a file that does not is told the cause."""

import json
import platform
import subprocess

import pytest

from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.grading.build_errors import explain_build_error
from perflab.grading.grader import Grader, compiler_notes
from perflab.grading.warnings import MAX_WARNINGS, own_warnings, show_warnings
from perflab.toolchain.base import SUBMISSION
from perflab.toolchain.environment import Environment
from perflab.toolchain.process import Finished
from support import CLAMP, CLAMP_LOOP, clamp, command, environment, perflab, results

x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="uses x86 intrinsics")
THOROUGH = pytest.mark.thorough
EVERYTHING = """#pragma GCC optimize("O3,unroll-loops")
#pragma GCC target("avx2,bmi,bmi2,lzcnt,popcnt")
#include <bits/stdc++.h>
#include <immintrin.h>"""
WIDE = "if (samples.size() > 99) _mm512_storeu_si512(&samples[0], _mm512_loadu_si512(&samples[0]));"
WIDE_FUNCTION = f"""#include <immintrin.h>
[[gnu::target("avx512f")]] void wide(std::span<std::uint8_t> samples) {{
    asm volatile("vpxord %%zmm1, %%zmm1, %%zmm1" ::: "xmm1"); {WIDE} }}"""


@pytest.fixture(params=["native", pytest.param("contained", marks=THOROUGH)])
def either(request, course):
    return Grader(request.getfixturevalue(request.param))


@x86
@pytest.mark.thorough
def test_every_header_and_the_usual_pragmas_compile_together(contained, lab):
    text = f"{EVERYTHING}\n".encode() + clamp(f"std::vector<int> some(9); {CLAMP_LOOP}").text
    assert Grader(contained).check(lab, Submission.of_file("mine.cpp", text)) is None


def test_a_header_that_only_some_compilers_include_unasked_is_added(either, lab):
    body = (
        "std::for_each(samples.begin(), samples.end(), [&](auto& s) { s = std::min(s, limit); });"
    )
    assert either.check(lab, clamp(body, "#include <functional>")) is None


def test_an_aligned_block_may_have_any_size(grader, lab):
    body = f"void* volatile block = std::aligned_alloc(64, 7); std::free(block); {CLAMP_LOOP}"
    assert grader.check(lab, clamp(body, "#include <cstdlib>")) is None


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (clamp("if (limit > 255) std::unreachable();", "#include <utility>"), "compiles as C++20"),
        (clamp("omp_get_max_threads();", "#include <omp.h>"), "OpenMP, which is not available"),
        (clamp(prelude='#include "mine.hpp"'), "no other file of yours is sent"),
        (clamp(prelude="#include <nowhere/lib.hpp>"), "no other libraries"),
        pytest.param(clamp(WIDE, "#include <immintrin.h>"), "needs AVX-512", marks=x86),
        (clamp(prelude="#error No space left on device"), "does not compile"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_build_error_names_its_cause(grader, lab, source, said):
    finding = grader.check(lab, source)
    assert finding.outcome == "build-error", finding.message
    assert said in finding.message, finding.message


@x86
def test_avx512_is_refused_whether_or_not_this_machine_has_it(grader, lab):
    finding = grader.check(lab, clamp(f"wide(samples); {CLAMP_LOOP}", WIDE_FUNCTION))
    assert finding.outcome == "crash"
    assert "AVX-512" in finding.message
    assert finding.location is not None


@x86
@pytest.mark.thorough
def test_avx512_behind_a_test_of_the_processor_is_right_everywhere(grader, lab):
    body = f'if (__builtin_cpu_supports("avx512f")) wide(samples); {CLAMP_LOOP}'
    assert grader.check(lab, clamp(body, WIDE_FUNCTION)) is None


# With any first value of `seen`, each of these gives right answers.
HARMLESS_USE = 'if (seen == 7) std::printf("7");'


@pytest.mark.parametrize(
    "reading",
    [
        "",
        "for (auto s : samples) seen |= s;",
        "for (auto s : samples) if (s > seen) seen = s;",
        "for (int s : samples) seen = std::max(seen, s);",
    ],
)
def test_a_certain_uninitialised_read_is_an_error(either, lab, reading):
    body = f"int seen; {reading} {HARMLESS_USE} {CLAMP_LOOP}"
    finding = either.check(lab, clamp(body, "#include <algorithm>\n#include <cstdio>"))
    assert finding.outcome == "build-error"
    assert finding.location.line == 5
    assert "'seen' uninitialised" in finding.message


@pytest.mark.thorough
def test_a_students_own_min_may_write_through_its_reference(grader, lab):
    own = """#include <cstdio>
        static void min(std::span<std::uint8_t> all, int& least) {
            for (std::size_t i = 0; i < all.size(); ++i)
                if (i == 0 || all[i] < least) least = all[i];
        }"""
    body = "int seen; min(samples, seen); volatile bool any = !samples.empty(); if (any) "
    assert grader.check(lab, clamp(f"{body} {{ {HARMLESS_USE} }} {CLAMP_LOOP}", own)) is None


def test_a_read_that_the_compiler_only_suspects_is_a_warning(student):
    body = f"""int seen; volatile bool any = !samples.empty();
        if (any) seen = samples[0]; if (any) {{ {HARMLESS_USE} }} {CLAMP_LOOP}
        #pragma omp simd
        for (int unused = 0, i = 0; i < 1; ++i) {{}}
        std::memset(&limit, 0, 1);"""
    (student / "mine.cpp").write_bytes(clamp(body, "#include <cstdio>").text)
    finished = perflab(student, "grade", CLAMP, "--solution", "mine.cpp", "--json")
    (student / "mine.cpp").unlink()
    (result,) = results(finished)
    assert result["outcome"] in ("pass", "below-target", "inconclusive")
    said = "\n".join(result["warnings"])
    assert "mine.cpp:8: It compiles only with more standard headers" in said
    assert "'seen' may be used uninitialized" in said
    assert "mine.cpp:6: OpenMP is not available" in said
    assert "mine.cpp:7: unused variable" in said


def test_only_the_students_own_warnings_are_shown_once_each_and_capped():
    own = [
        f"{SUBMISSION}/solution.cpp:{line}:3: warning: odd" for line in range(1, MAX_WARNINGS + 4)
    ]
    output = "\n".join(["/usr/include/x.h:1:1: warning: theirs", *own, *own])
    shown = show_warnings(own_warnings(output, clamp()), "mine.cpp")
    assert shown[0] == "mine.cpp:1: odd"
    assert shown[-1] == "mine.cpp: and 3 more"
    assert len(shown) == MAX_WARNINGS + 1


@pytest.mark.parametrize(
    "said",
    [
        "g++: fatal error: Killed signal terminated program cc1plus",
        "collect2: fatal error: ld terminated with signal 9 [Killed]",
    ],
)
def test_a_compiler_that_the_system_killed_is_not_the_students_fault(said):
    killed = Finished(1, f"{said}\ncompilation terminated.\n")
    with pytest.raises(GraderError, match="memory"):
        explain_build_error(killed, clamp(), 60)


@pytest.mark.parametrize(
    "room", ["12k", *(pytest.param(n, marks=THOROUGH) for n in ("400k", "1500k"))]
)
def test_a_full_disk_is_never_a_build_error(native, student, lab, room):
    if subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    with native.lease_machine():
        native.kit(lab)
    runs = native.build_folder / "runs"
    runs.mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o size={room} small "$0" && exec "$@"'
    small = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, runs]
    grade = command("grade", "--json", "--solution", f"labs/{CLAMP}/staff/reference.cpp")
    printed = subprocess.run([*small, *grade], cwd=student, env=environment(), capture_output=True)
    (result,) = json.loads(printed.stdout)["results"]
    assert result["outcome"] == "error"
    assert "disk is full" in result["message"]


@pytest.mark.parametrize(
    ("compiler", "container", "noted"),
    [("GCC 12.2.0", False, True), ("GCC 14.2.0", False, False), ("GCC 15.1.0", True, False)],
)
def test_a_native_run_says_when_its_compiler_is_not_the_official_one(compiler, container, noted):
    used = Environment(cpu="", compiler=compiler, container=container, architecture="x86_64")
    assert [compiler in note for note in compiler_notes(used)] == [True] * noted
