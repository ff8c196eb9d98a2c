import itertools

import pytest
from rich.console import Console

from perflab.grading.result import Finding, Metric, Outcome, Result, Targets, Timing, worst_status
from perflab.grading.targets import Criteria, default_criteria
from perflab.grading.verdict import verdict
from perflab.grading.verification import claim
from perflab.stats.stopping import Dropped, Sample, decide
from perflab.ui.verdict import render_result

TARGETS = Targets(pass_=10, expert=50)


def finding(lab, trials, measured=True):
    trials = [
        Sample(t, {"pass": (t,), "expert": (t,)}) if not isinstance(t, Dropped) else t
        for t in trials
    ]
    decision = decide(itertools.cycle(trials), TARGETS.by_tier())
    metric = decision.interval and Metric(kind="speedup", **vars(decision.interval))
    return verdict(decision, lab, Criteria(TARGETS, measured)).model_copy(update={"metric": metric})


@pytest.mark.parametrize(
    ("trials", "outcome", "words"),
    [
        ([20], "pass", "earns pass"),
        ([80], "pass", "earns expert"),
        ([3], "below-target", "pass needs 10x"),
        ([9.9, 10.1], "below-target", "too close"),
        ([5, 20], "inconclusive", "vary too much"),
        ([Dropped("it was busy", 1)], "inconclusive", "it was busy"),
        ([Dropped("one core", 1, by_control=True)], "unsupported", "one core"),
        ([20, Dropped("one core", 4, by_control=True)], "inconclusive", "one core"),
    ],
)
def test_each_conclusion_has_its_outcome(lab, trials, outcome, words):
    found = finding(lab, trials)
    assert found.outcome == outcome
    assert words in found.message


def test_a_miss_on_an_unmeasured_architecture_is_no_failure(lab):
    assert not default_criteria(lab, "aarch64").measured
    assert finding(lab, [3], measured=False).outcome == "inconclusive"
    assert finding(lab, [20], measured=False).outcome == "pass"


def test_exit_statuses_follow_the_contract():
    assert {str(outcome): outcome.exit_status(named=True) for outcome in Outcome} == {
        "pass": 0,
        **dict.fromkeys(["not-started", "below-target", "wrong", "build-error"], 1),
        **dict.fromkeys(["crash", "timeout"], 1),
        **dict.fromkeys(["inconclusive", "unsupported"], 3),
        "error": 4,
    }
    assert Outcome.NOT_STARTED.exit_status(named=False) == 0
    assert [worst_status(s) for s in ([0, 3], [3, 1], [1, 4, 3], [])] == [3, 1, 4, 0]


@pytest.mark.parametrize(
    ("expected", "trials", "holds"),
    [
        ("pass", [20], True),
        ("pass", [80], False),
        ("expert", [20], False),
        ("a tier", [80], True),
        ("a tier", [3], False),
        ("no expert", [20], True),
        ("no expert", [80], False),
        ("no tier", [3], True),
        ("no tier", [20], False),
        ("pass", [5, 20], None),
    ],
)
def test_verify_compares_tiers_exactly(lab, expected, trials, holds):
    assert claim(lab, lab.starter(), expected, finding(lab, trials)).holds is holds


def test_a_wrong_solution_must_fail_by_being_wrong(lab):
    assert claim(lab, lab.starter(), "rejected", None).holds is False
    unbuilt = Finding(outcome=Outcome.BUILD_ERROR, message="")
    assert claim(lab, lab.starter(), "rejected", unbuilt).holds is False


def test_the_report_shows_the_figures_and_keeps_student_text_inert(lab):
    evidence = {
        "timing": Timing(item="sample", baseline_ns=4000, solution_ns=0.25),
        "printed": "\x1b[2J[bold]hi[/bold]",
    }
    result = Result(
        **{**dict(finding(lab, [19, 21])), **evidence},
        lab=lab.name,
        points=10,
        targets=TARGETS,
        source="mine.cpp",
        source_sha256=None,
        lab_fingerprint="",
        seconds=1,
    )
    console = Console(width=80, record=True)
    console.print(render_result(result, 80))
    text = console.export_text()
    for part in ("20.0x", "19.0x to 21.0x", "0.250 ns per sample", "4.00 µs", "expert is at 50x"):
        assert part in text
    assert r"\x1b[2J[bold]hi[/bold]" in text
