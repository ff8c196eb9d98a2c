import codecs

import pytest

from perflab.course.course import load_course
from perflab.course.submission import Submission, text_digest
from perflab.errors import UsageError
from support import CLAMP, edit, switch_off

MANIFEST = f"labs/{CLAMP}/lab.toml"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (MANIFEST, "minutes = 20", 'minutes = "soon"', "minutes: "),
        (MANIFEST, "minutes = 20", "minuets = 20", "minuets: no such field"),
        (MANIFEST, "minutes = 20", "minutes = ", "line 4"),
        (MANIFEST, "minutes = 20", "minutes = 20\nMinutes = 9", "letter case"),
        (MANIFEST, "x86_64]\npass = ", "x86_64]\npass = -", "targets.x86_64.pass: "),
        (MANIFEST, "x86_64]\npass = ", "x86_64]\npass = nan #", "targets.x86_64.pass: "),
        (MANIFEST, "x86_64]\npass = ", "x86_64]\npass = 0.5 #", "must be above 1"),
        (MANIFEST, "x86_64]\n", "x86_64]\nexpert = 2\n", "expert must be higher"),
        (MANIFEST, "[thresholds]\npass = ", "[thresholds]\npass = 70 #", "thresholds.pass: "),
        (MANIFEST, "[thresholds]\n", "[thresholds]\nexpert = 0.7\n", "in both, or in neither"),
        (MANIFEST, "schema = 1", "schema = 2", "Update perflab"),
        ("course.toml", "\npoints = 10", "\npoints = true", "points: "),
        ("course.toml", f'"{CLAMP}"', '"../etc"', "units[1].labs[1].name: "),
        ("course.toml", f'"{CLAMP}"', '"branchles-clamp"', f"Did you mean {CLAMP}?"),
        ("course.toml", '"substring-sort"', f'"{CLAMP}"', "listed twice"),
        ("course.toml", "schema = 1", "schema = 1\nx = " + "[" * 9000, "nested too deeply"),
        ("course.toml", "schema = 1", "schema = 1\n#" + "x" * 300_000, "over the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_manifest_names_the_file_and_the_field(scratch, file, old, new, said):
    edit(scratch / file, old, new)
    with pytest.raises(UsageError) as caught:
        load_course(scratch)
    assert file in str(caught.value)
    assert said in str(caught.value)


def test_manifests_load_as_windows_saves_them(scratch):
    clean = load_course(scratch)
    edit(scratch / "course.toml", f'name = "{CLAMP}"', f'Name = "{CLAMP.upper()}"')
    for path in (scratch / "course.toml", scratch / MANIFEST):
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_course(scratch) == clean


def test_a_lab_can_be_reweighted_or_switched_off(scratch):
    edit(scratch / "course.toml", f'"{CLAMP}"', f'"{CLAMP}", points = 4.5, expert_bonus = 0')
    switch_off(scratch, "substring-sort")
    course = load_course(scratch)
    assert course.lab(CLAMP).points_for("expert") == 4.5
    assert course.lab("list-vs-vector").points_for("expert") == 12
    with pytest.raises(UsageError, match="switched off"):
        course.lab("substring-sort")


@pytest.mark.parametrize("typed", ["branchles-clamp", "clamp", "branchless_clamp"])
def test_a_mistyped_lab_gets_a_suggestion(course, typed):
    with pytest.raises(UsageError, match=f"Did you mean {CLAMP}"):
        course.lab(typed)


@pytest.mark.parametrize("typed", [CLAMP.upper(), f"labs/{CLAMP}/", f"labs/{CLAMP}/solution.cpp"])
def test_a_lab_can_be_named_by_its_path(course, typed):
    assert course.lab(typed).name == CLAMP


def test_the_starter_is_known_whatever_its_line_ends(lab):
    data = lab.starter().text
    assert lab.is_starter(Submission.of_file("", codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n")))
    assert not lab.is_starter(Submission.of_file("", data + b"// mine\n"))
    assert not lab.is_starter(Submission("", {}))


def test_a_former_starter_is_still_a_starter(scratch):
    old = b"// the first release\n"
    edit(scratch / MANIFEST, "schema = 1", f'schema = 1\nformer_starters = ["{text_digest(old)}"]')
    assert load_course(scratch).lab(CLAMP).is_starter(Submission.of_file("", old))


@pytest.mark.parametrize(
    ("file", "affects"),
    [
        *((f"labs/{CLAMP}/{name}", False) for name in ("README.md", "solution.cpp", "spare.hpp")),
        ("labs/substring-sort/workload.cpp", False),
        ("grader/perflab/ui/verdict.py", False),
        *((f"labs/{CLAMP}/{name}", True) for name in ("workload.cpp", "a.h", "detail/a.hpp")),
        ("grader/harness/harness.cmake", True),
        ("grader/harness/judge/race.cpp", True),
        ("grader/perflab/stats/sequential.py", True),
        ("docker/Dockerfile", True),
    ],
)
def test_the_fingerprint_covers_code_that_affects_a_verdict_and_no_comment(scratch, file, affects):
    def after_adding(text):
        with path.open("a") as opened:
            opened.write(text)
        return load_course(scratch).lab(CLAMP).fingerprint

    path = scratch / file
    path.parent.mkdir(parents=True, exist_ok=True)
    includes = '#include "a.h"\n#include "detail/a.hpp"\n#include'
    edit(scratch / f"labs/{CLAMP}/buffers.hpp", "#include", includes)
    before = after_adding("")
    comment = "// More." if path.suffix in (".cpp", ".hpp", ".h") else "# More."
    assert after_adding(f"\n{comment}\n") == before
    assert (after_adding("more\n") != before) == affects


def test_an_extra_header_counts_only_for_the_labs_that_include_it(scratch):
    edit(scratch / "labs" / CLAMP / "workload.cpp", "<array>", '"perflab/extras/draws.hpp"')

    def fingerprints():
        course = load_course(scratch)
        return [course.lab(name).fingerprint for name in (CLAMP, "spectre-v1")]

    before = fingerprints()
    edit(scratch / "grader/harness/include/perflab/extras/draws.hpp", "0x1p-24F", "0x1p-25F")
    assert [old == new for old, new in zip(before, fingerprints(), strict=True)] == [False, True]
