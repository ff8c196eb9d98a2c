"""The expert tier in a class: its bonus, its late penalty and its place on the leaderboard."""

import csv

import pytest

from perflab.classroom.aliases import alias
from perflab.classroom.queue import run_jobs
from perflab.grading.result import AccuracyTrial, Metric


@pytest.fixture
def room(room):
    room.add_expert_tier()
    return room


def test_expert_earns_the_bonus_and_leads_the_board(room):
    room.push("passes", "200")
    room.push("excels", "400")
    room.collect()
    room.grade()
    assert room.run("export").returncode == 0
    with (room.store.folder / "report/grades.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student_id"]: row["total"] for row in csv.DictReader(file)}
    assert totals == {"passes": "10", "excels": "12"}
    assert "expert" in room.page("excels")
    board = (room.store.folder / "report/public/index.html").read_text()
    places = {s.id: board.index(alias(room.store.secret(), s)) for s in room.store.students()}
    assert places["excels"] < places["passes"]


@pytest.mark.parametrize(("hours_late", "score"), [(1, 10.8), (25, 10)])
def test_a_late_expert_counts_only_while_it_beats_the_pass(room, hours_late, score):
    room.push("a", "200")
    room.collect()
    room.collect(hours_late)
    room.push("a", "400")
    room.collect(hours_late + 1)
    room.grade()
    assert room.lab_score("a").score == score


@pytest.mark.parametrize(("calls", "gradings"), [(256, 2), (257, 1)])
def test_an_accuracy_that_a_lane_may_have_cost_expert_is_graded_again_alone(room, calls, gradings):
    room.push("a", "200")
    room.collect()
    empty = {"stages": [], "histogram_title": "", "histogram": []}
    evidence = {
        "thresholds": None,
        "metric": Metric(kind="accuracy", median=1, low=0.98, high=1),
        "score": AccuracyTrial(expected=[1], actual=[1], calls=calls, expert_calls=256, **empty),
    }
    grade = room.grader.grade
    room.grader.grade = lambda lab, source: grade(lab, source).model_copy(update=evidence)
    list(run_jobs(room.store, room.grader, room.jobs(), lanes=2))
    assert len(room.grader.graded) == gradings
