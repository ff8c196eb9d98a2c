"""`history`, the comparison with a student's best, and the debrief."""

import json
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from classroom_support import FakeGrader
from perflab.course.course import load_course
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.grading.slot_history import SlotHistory
from perflab.grading.store import Attempt
from perflab.student.commands.grade import save_attempt
from perflab.student.history_table import compare_with_best
from support import CLAMP, edit, perflab


def attempt(root, *texts, name=CLAMP, source=None):
    course, grader = load_course(root), FakeGrader()
    lab = course.lab(name)
    for text in texts:
        graded = Submission(lab.slot_name, {"solution.cpp": text.encode()})
        kept = replace(source, name=lab.slot_name) if source else graded
        result = grader.grade(lab, graded).with_fields(source_sha256=kept.sha256)
        time = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(
            days=len(SlotHistory.read(lab).attempts)
        )
        save_attempt(
            course, Attempt(time=time, environment=grader.environment(), result=result), kept
        )
    return SlotHistory.read(lab)


def test_attempts_are_listed_with_bars_and_compared(scratch):
    assert "no attempts yet" in perflab(scratch, "history", CLAMP).stdout
    attempt(scratch, "9 first", "99 second", "wrong third")
    rows = perflab(scratch, "history", CLAMP).stdout.splitlines()[1:4]
    assert [(row.count("━"), "best" in row) for row in rows] == [
        (11, False),
        (24, True),
        (0, False),
    ]
    narrow = perflab(scratch, "history", CLAMP, COLUMNS="52").stdout.splitlines()[1]
    assert "below-target" in narrow
    assert perflab(scratch, "history", CLAMP, "--diff", "1,best").stdout.endswith(
        "-9 first\n+99 second\n"
    )
    assert json.loads(perflab(scratch, "history", CLAMP, "--json").stdout)["best"] == 2
    assert "no attempt '4'" in perflab(scratch, "history", CLAMP, "--diff", "4").stderr


def test_restoring_keeps_what_the_slot_held(scratch):
    attempt(scratch, "99 old")
    slot = scratch / f"labs/{CLAMP}/solution.cpp"
    slot.write_text("never graded")
    assert perflab(scratch, "history", CLAMP, "--restore", "1").returncode == 0
    (saved,) = scratch.glob("results/saved/*/solution.cpp")
    assert (slot.read_text(), saved.read_text()) == ("99 old", "never graded")


def test_restoring_a_project_removes_its_newer_sources_and_keeps_notes(scratch):
    lab = load_course(scratch).lab("toll-zones")
    attempt(scratch, "50", name=lab.name, source=lab.starter())
    for file in ("extra.cpp", "notes.md"):
        (lab.folder / "solution" / file).write_text("mine")
    perflab(scratch, "history", lab.name, "--restore", "best")
    assert lab.slot().files == lab.starter().files
    assert (lab.folder / "solution/notes.md").exists()
    assert len(list(scratch.glob("results/saved/*/solution/extra.cpp"))) == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("90", "This beats your best, attempt 1 (50%)."),
        ("9", "This is behind your best"),
        ("50 again", f"race 1 slot --lab {CLAMP}"),
        ("wrong", "--restore 1"),
    ],
)
def test_changed_code_is_compared_with_the_best(scratch, text, said):
    assert said in compare_with_best(attempt(scratch, "50", text))
    assert compare_with_best(attempt(scratch, text)) is None


@pytest.mark.thorough
def test_a_debrief_needs_a_pass_and_shows_the_limit_and_the_staffs_work(student):
    lab = load_course(student).lab(CLAMP)
    attempt(student, "9")
    assert f"Pass {CLAMP} first" in perflab(student, "debrief", CLAMP).stderr
    attempt(student, "99", source=lab.staff("reference")[0])
    finished = perflab(student, "debrief", CLAMP, COLUMNS="200")
    assert finished.returncode == 0, finished.stderr
    for said in ("attempt 2", "best known solution", "this machine's limit", "void clamp_samples"):
        assert said in finished.stdout


@pytest.mark.thorough
def test_a_walkthrough_reaches_the_edition_only_after_its_own_release(room, tmp_path):
    def published():
        shutil.rmtree(tmp_path / "edition", ignore_errors=True)
        assert perflab(room.root, "init", tmp_path / "edition").returncode == 0
        return perflab(tmp_path / "edition", "hint", CLAMP, "--walkthrough").returncode == 0

    settings = room.root / "course.toml"
    assert not published()
    edit(settings, "13:00:00", "13:00:00, walkthrough_release = 2999-01-01")
    assert not published()
    edit(settings, "2999-01-01", "2020-03-09")
    assert published()
    assert not list(tmp_path.glob("edition/labs/*/staff"))
    edit(settings, "2020-03-09", "2020-03-01")
    with pytest.raises(UsageError, match="before walkthrough_release"):
        load_course(room.root)


def test_no_shipped_lab_has_its_hints_in_its_settings(scratch):
    for lab in load_course(scratch).labs:
        assert lab.hints[2] not in (lab.folder / "lab.toml").read_text()
