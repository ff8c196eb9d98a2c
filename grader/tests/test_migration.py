"""Classes that release 0.1.0 stored. Their verdicts are the fake grader's."""

import csv
import shutil
from pathlib import Path

import pytest

from classroom_support import WHY
from perflab.classroom.migration import migrate
from support import CLAMP, edit

STORED = Path(__file__).parent / "stored"
# In the clamp: what that release exported, and what today's rules give.
SCORES = {
    "ontime": ("10", "10"),
    "late": ("8", "8"),
    "hidden": ("10", "10"),  # that release kept no record of which collections failed
    "deleted": ("", "0"),
    "wrong": ("0", "0"),
    "ratchet": ("4.17", "3.38"),
    "stale": ("10", ""),
    "withdrawn": ("10", "0"),
    "typo": ("75", "75"),
}


@pytest.fixture
def old(room):
    room.configure("partial_credit = 0.5")
    edit(room.root / "course.toml", "}]", '}, { name = "substring-sort" }]')
    shutil.copytree(STORED / "class-1-scored", room.store.folder)
    return room


def exported(room, column):
    assert room.run("export").returncode == 0
    with (room.store.folder / "report/grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"]: row[column] for row in csv.DictReader(file)}


def test_no_score_changes_until_staff_confirm_it(old):
    assert "would change: 13" in old.run("show", "ontime").stderr
    assert exported(old, CLAMP) == {name: before for name, (before, _) in SCORES.items()}
    assert set(exported(old, "substring-sort").values()) == {"0"}
    listed = {name for name, said in exported(old, "attention").items() if CLAMP in said}
    assert listed == SCORES.keys() - {"ontime", "late", "wrong"}

    assert "Scores changed: 13" in old.run("confirm", *WHY).stdout
    assert exported(old, CLAMP) == {name: after for name, (_, after) in SCORES.items()}
    assert set(exported(old, "substring-sort").values()) == {""}


def test_it_opens_whole_and_grading_it_again_changes_no_score(old):
    before = exported(old, CLAMP)
    assert "10 points" in old.run("show", "dropped").stdout
    assert old.run("report").returncode == 0
    assert old.grade() == 7
    assert exported(old, CLAMP) == before


def test_an_interrupted_migration_ends_as_a_whole_one(old):
    listing = old.store.folder / "class.json"
    as_stored = listing.read_bytes()
    whole = exported(old, "attention")
    listing.write_bytes(as_stored)
    assert exported(old, "attention") == whole


def test_new_work_replaces_a_score_that_was_kept(old):
    migrate(old.store, old.scorer())
    old.push("deleted", "99")
    old.collect(hours=30)
    old.grade()
    assert old.lab_score("deleted").score == 8
    assert old.lab_score("deleted").proposal is None


def test_another_decision_does_not_lower_a_score_that_was_kept(old):
    old.run("extend", "withdrawn", CLAMP, "2020-04-01", *WHY)
    assert exported(old, CLAMP)["withdrawn"] == "10"


def test_an_extension_and_a_notice_are_kept(room):
    shutil.copytree(STORED / "class-1", room.store.folder)
    assert migrate(room.store, room.scorer()) == 0
    (line,) = room.sheet()
    assert line.total == 10
    assert line.lab_scores[0].best.result.tier == "pass"
    assert [decision.kind for decision in line.record.decisions] == ["extension"]
    assert "force-push" in line.record.notices[0].text
