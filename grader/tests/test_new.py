import json
import shutil
import tomllib

import pytest

from perflab.authoring import scaffold as scaffolding
from perflab.authoring.add_lab import add_lab
from perflab.authoring.commands.verify import note_author_comments
from perflab.authoring.scaffold import scaffold
from perflab.course.course import load_course
from perflab.errors import UsageError
from support import CLAMP, edit, perflab, switch_off

COURSE = """\
# Ours.
[[units]]  # first
title = "One"
labs = [
  # { name = "b" },
  { name = "a" },  # easy
]

# Later.
[[units]]
Title = "Two"
LABS = [{ name = "c" }]
"""


def contents(root):
    paths = [root / "course.toml", *root.glob("labs/**/*")]
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_an_editions_own_grader_scaffolds_a_lab_whose_checks_hold(student, request):
    request.addfinalizer(lambda: shutil.rmtree(student / "labs/my-lab"))
    own = {"PYTHONPATH": str(student / "grader")}
    assert perflab(student, "new", "My-Lab", "--unit", "caches", **own).returncode == 0
    lab = load_course(student).lab("my-lab")
    assert lab.unit == "Caches"
    assert lab.is_starter(lab.slot())
    assert "./perflab grade my-lab" in (lab.folder / "README.md").read_text()
    walkthrough = (lab.folder / "staff/walkthrough.md").read_text()
    assert [p.name for p in lab.folder.glob("staff/*.cpp") if p.name not in walkthrough] == []
    verified = perflab(student, "verify", "my-lab", "--untimed", "--json")
    assert verified.returncode == 0
    assert "AUTHOR comments" in verified.stderr
    report = json.loads(verified.stdout)
    assert [(claim["expected"], claim["holds"]) for claim in report["claims"]] == [
        *[("correct", True)] * 3,
        *[("rejected", True)] * 2,
    ]


def test_a_lab_joins_the_last_unit_or_starts_the_named_one(scratch):
    last = load_course(scratch).manifest.units[-1].title
    title = 'The "GPU" \\ [é]'
    assert not scaffold(scratch, "one", None, "x86_64").starts_unit
    assert scaffold(scratch, "two", title, "aarch64").starts_unit
    labs = load_course(scratch).labs[-2:]
    assert [(lab.name, lab.unit, *lab.manifest.targets) for lab in labs] == [
        ("one", last, "x86_64"),
        ("two", title, "aarch64"),
    ]


@pytest.mark.parametrize(("bom", "end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("unit", "old", "new"),
    [
        (0, "# easy\n", '# easy\n  { name = "x" },\n'),
        (1, '"c" }]', '"c" }, { name = "x" }]'),
        (2, '"c" }]\n', '"c" }]\n\n[[units]]\ntitle = "T"\nlabs = [\n  { name = "x" },\n]\n'),
    ],
)
def test_the_rest_of_course_toml_keeps_every_byte(bom, end, unit, old, new):
    def saved(text):
        return (bom + text.replace("\n", end)).encode()

    assert add_lab(saved(COURSE), "x", unit, "T") == saved(COURSE.replace(old, new))


@pytest.mark.parametrize(
    "text",
    [
        'units = [{ title = "One", labs = [{ name = "a" }] }]',
        '[[units]]\ntitle = "One"\n[[units.labs]]\nname = "a"',
        '[[units]]\ntitle = "One"\nlabs = [\n{ name = "a" } # no comma\n]\n[late]\nlast_day = 1',
    ],
)
@pytest.mark.parametrize(("unit", "names"), [(0, [["a", "x"]]), (1, [["a"], ["x"]])])
def test_other_layouts_gain_the_lab_too(text, unit, names):
    units = tomllib.loads(add_lab(text.encode(), "x", unit, "T").decode())["units"]
    assert [[lab["name"] for lab in each["labs"]] for each in units] == names


@pytest.mark.parametrize(
    ("name", "unit", "said"),
    [
        *[(bad, None, "cannot be a lab's name") for bad in ("", "../x", "a b", "a.b", "a" * 65)],
        *[(word, None, "is reserved") for word in ("gauge", "Worker", "staff")],
        (CLAMP.upper(), None, "already lists"),
        ("false-sharing", None, "already lists"),
        ("draft", None, "already exists"),
        ("fine", " ", "needs a title"),
    ],
)
def test_a_refusal_changes_nothing(scratch, name, unit, said):
    switch_off(scratch, "false-sharing")
    (scratch / "labs/draft").mkdir()
    before = contents(scratch)
    with pytest.raises(UsageError, match=said):
        scaffold(scratch, name, unit, "x86_64")
    assert contents(scratch) == before


def test_a_full_disk_leaves_no_half_of_a_lab(scratch, monkeypatch):
    def fail(path, data):
        raise OSError("No space left on device")

    monkeypatch.setattr(scaffolding, "write_atomically", fail)
    before = contents(scratch)
    with pytest.raises(OSError, match="No space"):
        scaffold(scratch, "fine", None, "x86_64")
    assert contents(scratch) == before


def test_unit_is_mentioned_only_when_it_was_not_given(scratch):
    assert "--unit" in perflab(scratch, "new", "one").stdout
    assert "--unit" not in perflab(scratch, "new", "two", "--unit", "Memory").stdout


def test_the_files_with_author_comments_left_are_noted(scratch, capsys):
    scaffold(scratch, "one", None, "x86_64")
    course = load_course(scratch)
    note_author_comments(course.lab(CLAMP))
    assert capsys.readouterr().err == ""
    edit(scratch / "labs/one/task.hpp", "AUTHOR:", "")
    for done in ("describe", "a share", "the student"):  # which leaves the one on the hints
        edit(scratch / "labs/one/lab.toml", f"AUTHOR: {done}", "")
    note_author_comments(course.lab("one"))
    note = capsys.readouterr().err
    named = [file in note for file in ("hints.toml", "README.md", "reference.cpp", "task.hpp")]
    assert named == [True, True, True, False]
    assert "lab.toml" not in note
