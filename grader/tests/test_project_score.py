"""A project's score and settings, with a judge that invents its times."""

import itertools
import math
import random
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perflab.course.course import load_course
from perflab.course.project import Milestone, ScoreScale
from perflab.errors import UsageError
from perflab.grading.judge import Race, Reply, Times
from perflab.grading.measuring import measure
from perflab.grading.races import Races
from perflab.grading.targets import criteria_for
from perflab.grading.verification import claim
from perflab.stats.credit import LogScale, measure_speed
from perflab.stats.stopping import Sample
from perflab.toolchain.environment import Environment
from support import CLAMP, edit, with_settings

PROJECT = "toll-zones"
HERE = Environment(cpu="Test", compiler="GCC 14.2.0", container=True, architecture="x86_64")
SCALE = LogScale(0.009, 0.9)


def times(milliseconds, waited=0):
    wall = round(milliseconds * 1e6)
    return Times(wall_ns=wall, cpu_ns=wall, waited_ns=round(waited * 1e6))


class InventedJudge:
    """On each of three workloads the staff's best takes 1 ms, and the starter 125 ms."""

    def __init__(self, *rounds):
        self.rounds = itertools.cycle(
            each if isinstance(each, tuple) else (each,) * 3 for each in rounds
        )

    def _round(self, opponent):
        return Reply(
            races=[
                Race(workload=name, items=1000, solution=times(own), opponents=[times(opponent)])
                for name, own in zip("abc", next(self.rounds), strict=True)
            ]
        )

    def load(self, executable):
        return "opponent"

    def probe(self):
        return times(8)

    def trial(self):
        return self._round(125)

    def race(self, opponents):
        return self._round(1)


@pytest.fixture
def lab(scratch):
    milestones = (
        Milestone(name="Late", share=0.5),
        Milestone(name="Early", share=0.05, staff="stage_1"),
    )
    score = ScoreScale(full_marks=0.9, distance=100, staff_best=125)
    return with_settings(load_course(scratch).lab(PROJECT), score=score, milestones=milestones)


def graded(lab, *rounds):
    opponents = dict.fromkeys(lab.opponents, lab.folder / "task.hpp")
    races = Races(InventedJudge(*rounds), "speedup", opponents, False, lambda _: None)
    return measure(races, lab, criteria_for(lab, HERE, []))


@pytest.mark.parametrize(
    ("milliseconds", "outcome", "tier", "credit"),
    [
        (125, "below-target", None, 0),
        (1 / 0.09, "pass", "pass", 0.5),
        (1 / 0.89, "pass", "pass", 0.9976),
        (1 / 0.91, "pass", "expert", 1),
        (0.2, "pass", "expert", 1),
    ],
)
def test_the_score_is_the_logarithm_of_the_share(lab, milliseconds, outcome, tier, credit):
    finding = graded(lab, milliseconds)
    assert (finding.outcome, finding.tier, finding.credit) == (outcome, tier, credit)
    assert finding.of_staff.low == pytest.approx(1 / milliseconds, rel=1e-4)
    assert finding.metric.median == pytest.approx(125 / milliseconds, rel=1e-4)
    assert lab.points_for(finding.tier, finding.credit) == round(50 * credit, 2)


def test_each_workload_counts_equally_however_long_it_takes(lab):
    uneven = graded(lab, (1, 10, 100))
    assert uneven.credit == graded(lab, 10).credit
    assert [(each.name, each.ratio) for each in uneven.workloads] == [
        ("a", 1),
        ("b", 0.1),
        ("c", 0.01),
    ]


def test_a_verdict_says_which_milestone_is_next(lab):
    finding = graded(lab, 10)
    assert [(each.name, each.reached) for each in finding.milestones] == [
        ("Early", True),
        ("Late", False),
    ]
    assert '"Late" is 5.00x away' in finding.next_step


def test_one_interrupted_round_costs_nothing(lab):
    assert graded(lab, 10, 10, 10, 30, *[10] * 9).credit == graded(lab, 10).credit


def test_rounds_that_vary_too_much_give_no_score(lab):
    finding = graded(lab, 10, 20)
    assert (finding.outcome, finding.credit, finding.tier) == ("inconclusive", None, None)


def test_the_student_edition_estimates_the_same_score_from_the_speed_up(lab):
    official = graded(lab, 10)
    shutil.rmtree(lab.folder / "staff")
    estimate = graded(replace(lab), 10)
    assert estimate.of_staff is None
    assert "should earn" in estimate.message
    assert estimate.credit == pytest.approx(official.credit, abs=1e-3)
    assert [each.reached for each in estimate.milestones] == [True, False]


@pytest.mark.parametrize(
    ("milliseconds", "holds"), [(20, True), (26, True), (40, False), (8, False)]
)
def test_verify_holds_a_stage_to_its_milestone(lab, milliseconds, holds):
    (stage,) = lab.staff("stage_1")
    assert claim(lab, stage, "milestone", graded(lab, milliseconds)).holds is holds


@pytest.mark.parametrize(("milliseconds", "holds"), [(125, True), (100, True), (60, False)])
def test_verify_fails_if_the_starter_earns_real_points(lab, milliseconds, holds):
    assert claim(lab, lab.starter(), "no points", graded(lab, milliseconds)).holds is holds


@given(st.floats(1e-4, 10), st.floats(1, 1.01))
def test_a_little_more_speed_is_worth_a_little_more(speed, gain):
    more = SCALE.credit(speed * gain) - SCALE.credit(speed)
    assert 0 <= more <= math.log(gain, 100) + 1e-12


def noisy(seed, deviation):
    draws = random.Random(seed)
    return (Sample(0.2 * draws.lognormvariate(0, deviation), {}) for _ in itertools.count())


@pytest.mark.parametrize("deviation", [0.02, 0.05, 0.1])
def test_the_best_of_twenty_timings_gains_under_two_per_cent_on_the_truth(deviation):
    lows = [measure_speed(noisy(seed, deviation), SCALE, lambda: 0)[0].low for seed in range(20)]
    assert SCALE.credit(max(lows)) - SCALE.credit(0.2) < 0.02


@pytest.mark.parametrize(("seconds_per_look", "rounds"), [(0, 48), (5, 12)])
def test_a_slow_solution_gets_fewer_rounds(seconds_per_look, rounds):
    clock = itertools.count(step=seconds_per_look).__next__
    assert len(measure_speed(noisy(1, 0.3), SCALE, clock)[1].values) == rounds


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (f"labs/{PROJECT}/lab.toml", 'kind = "project"', "", "only a lab with kind"),
        (f"labs/{PROJECT}/lab.toml", "[run]", "[thresholds]\npass = 0.5\n[run]", "in place of"),
        (f"labs/{PROJECT}/lab.toml", "distance = ", "distance = 1 #", "score.distance"),
        ("course.toml", f'"{PROJECT}"', f'"{PROJECT}", expert_bonus = 3', "no expert_bonus"),
        (
            "course.toml",
            f'"{PROJECT}"',
            f'"{PROJECT}", checkpoint.deadline = 2027-03-01',
            "final deadline too",
        ),
        (
            "course.toml",
            f'"{PROJECT}"',
            f'"{PROJECT}", deadline = 2027-03-01, checkpoint.deadline = 2027-03-01',
            "must come before",
        ),
        (
            "course.toml",
            f'"{CLAMP}"',
            f'"{CLAMP}", deadline = 2027-03-02, checkpoint.deadline = 2027-03-01',
            "only a project",
        ),
    ],
)
def test_a_setting_that_does_not_fit_its_kind_of_lab_is_explained(scratch, file, old, new, said):
    edit(scratch / file, old, new)
    with pytest.raises(UsageError, match=said):
        load_course(scratch)


def test_an_opponent_cannot_be_an_overlay(lab):
    (lab.folder / "staff/expert/overlay.toml").write_text('base = "baseline"')
    with pytest.raises(UsageError, match="all of its own files"):
        _ = lab.opponents


def test_an_overlay_takes_its_other_files_from_its_base(lab):
    folder = lab.folder / "staff/mine"
    folder.mkdir()
    (folder / "track.cpp").write_text("mine")
    (folder / "overlay.toml").write_text('base = "staff/stage_1"\nwithout = ["ledger.cpp"]\n')
    expected = {**lab.solution("staff/stage_1").files, "track.cpp": b"mine"}
    del expected["ledger.cpp"]
    assert lab.solution("staff/mine").files == expected
    assert expected["geometry.cpp"] == lab.starter().files["geometry.cpp"]


@pytest.mark.parametrize(
    ("base", "said"), [("staff/stage_2", "built on this one"), ("gone", "not a folder")]
)
def test_an_overlay_needs_a_base_that_is_not_itself(lab, base, said):
    (lab.folder / "staff/stage_1/overlay.toml").write_text(f'base = "{base}"')
    with pytest.raises(UsageError, match=said):
        lab.solution("staff/stage_1")
