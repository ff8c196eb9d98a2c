"""A term's life: release dates, closing a lab, next year's class, and --version."""

import re
from datetime import UTC, datetime

from classroom_support import WHY, git
from perflab import __version__
from perflab.classroom.next_year import with_dates_moved
from perflab.course.course import load_course
from support import CLAMP, edit, perflab


def test_a_lab_stays_out_of_the_edition_until_its_release(room, tmp_path):
    settings, edition = room.root / "course.toml", tmp_path / "edition"
    edit(settings, "}]", '}, { name = "division", release = 2999-01-01 }]')
    assert (
        "labs/division/ comes with the first update after 2999"
        in perflab(room.root, "init", edition).stdout
    )
    assert not (edition / "labs/division").exists()
    assert "division comes with" in perflab(edition, "list").stdout
    assert "Its release is on 2999-01-01 00:00 CET" in perflab(edition, "grade", "division").stderr
    shown = load_course(room.root).as_released(datetime.now(UTC))
    assert ([lab.name for lab in shown.labs], list(shown.upcoming)) == ([CLAMP], ["division"])
    room.push("a", "99")
    room.collect()
    assert "division" not in room.page("a")

    git(edition, "init", "-q")
    git(edition, "add", "-A")
    git(edition, "commit", "-qm", "Publish")
    edit(settings, "2999-01-01", "2020-01-01")
    assert perflab(room.root, "init", edition, "--update").returncode == 0
    assert [lab.name for lab in load_course(edition).labs] == [CLAMP, "division"]


def test_a_misspelt_lab_with_a_release_date_is_still_a_mistake(room):
    edit(room.root / "course.toml", "}]", '}, { name = "divison", release = 2999-01-01 }]')
    assert "Did you mean division?" in perflab(room.root, "list").stderr


def test_a_lab_closes_only_when_finished_and_then_nothing_changes_it(room):
    room.push("a", "35")
    room.push("b", None)
    room.collect()
    assert "since their deadline: a, b" in room.run("close", CLAMP, *WHY).stderr
    room.collect(hours=1)
    assert "still to be graded: a" in room.run("close", CLAMP, *WHY).stderr
    room.grade()
    assert room.run("close", CLAMP, *WHY).returncode == 0

    room.set_threshold(0.45)
    room.push("b", "99")
    room.collect(hours=2)
    assert room.grade() == 0
    assert [room.lab_score(name).score for name in "ab"] == [10, 0]
    assert "This lab is closed" in room.page("b")
    assert "is closed" in room.run("extend", "b", CLAMP, "2020-04-01", *WHY).stderr
    assert room.run("override", "b", CLAMP, "5", *WHY).returncode == 0
    assert len(room.jobs(everything=True)) == 1


def test_next_year_keeps_this_class_with_its_scores_and_starts_afresh(room):
    (room.root / "staff").mkdir()
    (room.root / "staff/seed").write_text("last year's seed, long enough")
    room.push("a", None)
    room.collect(hours=1)
    room.push("a", "99")
    room.collect(hours=2)
    room.grade()
    archive = room.root / "results/2020"
    with room.store.lock("serve-grade", print):
        assert "Stop that first" in room.run("next-year", archive).stderr
    assert room.run("next-year", archive).returncode == 0

    assert load_course(room.root).labs[0].deadline == datetime(2021, 2, 28, 12, tzinfo=UTC)
    assert "9 points" in room.run("show", "a", "--results", archive).stdout
    assert '"9"' in (archive / "report/grades.csv").read_text()
    assert (archive / "seed").read_text() != (room.root / "staff/seed").read_text()
    assert (room.store.has_class(), (room.root / "roster.csv").exists()) == (False, False)
    room.enrol("a")
    room.collect(hours=24 * 300)
    assert room.lab_score("a").state == "ungraded"
    assert "must be a new folder" in room.run("next-year", archive).stderr


def test_every_kind_of_date_moves_and_comments_stay():
    text = """title = "2027-01-01"  # the deadline is kept
[[units]]
Release = "2027-01-04"
deadline = 2027-01-11T17:00:00+01:00
labs = [
  { name = "a", checkpoint = { deadline = 2027-01-08, section_deadlines = { B = 2027-01-09 } } },
]
[units.section_deadlines]
deadline = 2027-01-12T09:00:00
"""
    moved, count = with_dates_moved(text, 1)
    assert re.findall(r"2027-01-(\d\d)", moved) == ["01", "11", "18", "15", "16", "19"]
    assert (count, "# the deadline is kept" in moved, "17:00:00+01:00" in moved) == (5, True, True)


def test_the_version_needs_no_course(tmp_path):
    said = perflab(tmp_path, "--version").stdout
    assert re.fullmatch(rf"perflab {re.escape(__version__)} \(code [0-9a-f]{{8}}\)\n", said)
