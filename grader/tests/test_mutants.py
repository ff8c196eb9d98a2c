"""`verify --mutants`: the mutations that it makes, and what it reports."""

import json
import shutil
import tomllib

import pytest

from perflab.authoring.mutation.operators import mutants_of
from perflab.course.course import load_course
from perflab.course.submission import Submission
from support import CLAMP, LABS, ROOT, edit, perflab

SOURCE = """\
#include <vector>
// Adds while a < b.
std::uint32_t total(const std::vector<int>& all) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        sum += all[i];
    }
    done.store(true, std::memory_order_release);
    return sum;
}
"""


def mutate(text, name="f"):
    return mutants_of(Submission.of_file(name, text.encode()))


def test_each_kind_of_mutation_is_made_and_none_in_a_comment():
    made = {
        (m.slip, m.line, m.source.text.decode().splitlines()[m.line - 1].strip())
        for m in mutate(SOURCE)
    }
    assert made >= {
        ("off by one", 5, "for (std::size_t i = 0; i <= all.size(); ++i) {"),
        ("= for +=", 6, "sum = all[i];"),
        ("narrower type", 4, "std::uint16_t sum = 0;"),
        ("signed type", 4, "std::int32_t sum = 0;"),
        ("no initial value", 4, "std::uint32_t sum;"),
        ("dropped statement", 6, ""),
        ("dropped loop or branch", 5, ""),
        ("weaker memory order", 8, "done.store(true, std::memory_order_relaxed);"),
    }
    assert min(line for _, line, _ in made) == 3


def test_a_mutant_keeps_its_name_when_lines_move_or_end_otherwise():
    names = [m.name for m in mutate(SOURCE)]
    assert names == [m.name for m in mutate("\r\n" + SOURCE.replace("\n", "\r\n"))]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("name", LABS)
def test_each_survivor_that_is_listed_as_harmless_is_a_mutant(name):
    staff = ROOT / "labs" / name / "staff"
    lab = load_course(ROOT).lab(name)
    names = {
        m.name for stem in ("reference", "expert") for s in lab.staff(stem) for m in mutants_of(s)
    }
    lists = [tomllib.loads(path.read_text()) for path in staff.glob("survivors.toml")]
    assert {m for each in lists for group in each["harmless"] for m in group["mutants"]} <= names


def test_a_survivor_is_unresolved_until_it_is_explained_and_nothing_runs_twice(student, request):
    staff = student / "labs" / CLAMP / "staff"
    kept = shutil.copytree(staff, student / "kept")
    request.addfinalizer(lambda: (shutil.rmtree(staff), kept.rename(staff)))
    (staff / "survivors.toml").unlink(missing_ok=True)
    edit(staff / "reference.cpp", "    for (", "    __builtin_prefetch(samples.data());\n    for (")

    def survey():
        finished = perflab(student, "verify", CLAMP, "--mutants", "--json")
        return finished.returncode, json.loads(finished.stdout)

    status, report = survey()
    (survivor,) = report["labs"][0]["survivors"]
    assert status == 1
    assert report["unresolved"] == 1
    assert report["killed"] > 0
    assert survivor["name"] == "reference.cpp: __builtin_prefetch(samples.data()); => dropped"

    listed = f"mutants = ['{survivor['name']}', 'gone']"
    (staff / "survivors.toml").write_text(f'schema = 1\n[[harmless]]\nwhy = "Idle."\n{listed}\n')
    (objects,) = student.glob(f"build/mutants/*/{CLAMP}/objects")
    shutil.rmtree(objects)
    status, again = survey()
    assert status == 0
    assert again["killed"] == report["killed"]
    assert again["labs"][0]["stale"] == ["gone"]
    assert not objects.exists()
