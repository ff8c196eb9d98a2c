"""Sending grades to a double of Canvas."""

import pytest

from canvas_double import TOKEN, CanvasDouble
from classroom_support import WHY
from http_double import serving
from perflab.classroom import tokens
from perflab.classroom.gradebook.canvas import CanvasCourse
from support import CLAMP

NAMES = ("pass", "zero", "typed", "excused", "unjudged")


@pytest.fixture
def canvas(room):
    for name, text in zip(NAMES, ("99", "wrong", "98", None, "error"), strict=True):
        room.push(name, text)
    room.collect()
    room.collect(hours=1)
    room.grade()
    room.run("excuse", "excused", CLAMP, *WHY)
    assignments = [
        {"name": "Essay", "points_possible": 5},
        {"name": f"Lab 1: {CLAMP}", "points_possible": 100},
    ]
    double = CanvasDouble([*NAMES, "visitor"], assignments)
    double.grades["typed", 2] = 55
    with serving(double) as url:
        double.settings = {"PERFLAB_CANVAS_URL": f"{url}/courses/5", tokens.CANVAS_TOKEN: TOKEN}
        double.run = lambda *options, **more: room.run("canvas", *options, **double.settings | more)
        yield double


def test_the_changes_are_shown_first_and_sent_only_when_asked(canvas):
    shown = canvas.run().stdout
    assert f"pass, {CLAMP}: blank -> 100" in shown
    assert "kept 55, which no export wrote" in shown
    assert ("Nothing was sent" in shown, canvas.writes) == (True, 0)
    assert canvas.run("--yes").returncode == 0
    assert canvas.grades == {
        ("pass", 2): 100,
        ("zero", 2): 0,
        ("typed", 2): 55,
        ("excused", 2): "EX",
    }
    assert "Grades to change: 0" in canvas.run("--yes").stdout
    assert canvas.writes == 1


@pytest.mark.thorough
def test_it_replaces_its_own_grades_but_not_one_that_staff_changed(room, canvas):
    canvas.run("--yes")
    room.run("override", "pass,zero", CLAMP, "5", *WHY)
    canvas.run("--yes")
    assert [canvas.grades[name, 2] for name in NAMES[:2]] == [50, 50]
    canvas.grades["pass", 2] = 100  # staff put the earlier grade back
    canvas.run("--yes")
    assert canvas.grades["pass", 2] == 100
    canvas.run("--yes", "--overwrite")
    assert [canvas.grades[name, 2] for name in ("pass", "typed")] == [50, 100]


def test_canvas_takes_off_no_second_late_penalty(canvas):
    canvas.late.add(("pass", 2))
    assert canvas.run("--yes").returncode == 0
    assert (canvas.grades["pass", 2], canvas.late) == (100, set())


@pytest.mark.thorough
def test_a_grade_that_did_not_arrive_is_reported_and_sent_next_time(room, canvas):
    canvas.run("--yes")
    room.run("override", "pass,zero", CLAMP, "5", *WHY)
    canvas.drops_a_user = "zero"
    finished = canvas.run("--yes")
    assert (finished.returncode, "not show as sent: 1" in finished.stderr) == (3, True)
    canvas.drops_a_user = None
    assert (canvas.run("--yes").returncode, canvas.grades["zero", 2]) == (0, 50)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"published": False}, "not published"), ({"group_category_id": 3}, "a whole group")],
)
@pytest.mark.thorough
def test_an_assignment_that_would_spoil_grades_is_refused(canvas, change, said):
    canvas.assignments[1] |= change
    assert (said in canvas.run("--yes").stderr, canvas.writes) == (True, 0)


def test_a_bad_token_is_named_and_not_shown(canvas):
    finished = canvas.run(PERFLAB_CANVAS_TOKEN="stale-secret")
    assert finished.stderr == "perflab: Canvas does not accept PERFLAB_CANVAS_TOKEN.\n"


def test_it_waits_when_canvas_throttles(canvas, monkeypatch):
    monkeypatch.setattr(tokens, "_taken", {})
    for name, value in canvas.settings.items():
        monkeypatch.setenv(name, value)
    canvas.throttles, waits = 3, []
    assert len(CanvasCourse(waits.append).read().table.rows) == 8
    assert waits == [1, 2, 4]


def test_the_token_follows_no_redirect(canvas):
    seen = []
    with (
        serving(seen.append) as elsewhere,
        serving(lambda _: (302, {}, {"Location": elsewhere})) as url,
    ):
        finished = canvas.run(PERFLAB_CANVAS_URL=f"{url}/courses/5")
    assert (finished.returncode, seen) == (3, [])


@pytest.mark.thorough
def test_a_student_to_whom_it_is_not_assigned_is_listed_and_left_out(canvas):
    canvas.not_assigned = "pass"
    finished = canvas.run("--yes")
    assert (finished.returncode, "kept N/A, though the score is 10" in finished.stdout) == (0, True)
    assert ("pass", 2) not in canvas.grades
    assert "no column is called 'Nope'" in canvas.run("--id-column", "Nope").stderr
