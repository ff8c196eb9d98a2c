"""Audits the clock and the stopping rule, with solutions whose speed is known by construction."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from perflab.course.lab import Lab
from perflab.course.manifests import LabEntry, LabManifest
from perflab.course.submission import Submission
from perflab.grading.checks import run_checks
from perflab.grading.result import Outcome
from perflab.records import Record
from perflab.runner.audit_log import AuditLog
from perflab.runner.conditions import Condition, beside
from perflab.stats.error_rates import simulated_pass_rate
from perflab.stats.stopping import Conclusion, TierDecision, Trial, decide
from perflab.toolchain.base import Toolchain

GAUGE = "gauge"
# Each condition's share of the runs. With a steady neighbour, every run is slow to give up.
SHARES: dict[Condition, float] = {"idle": 1.0, "bursty": 0.6, "steady": 0.1}
GAUGE_SPEEDUPS = (1, 10, 100)
UNDER, OVER = 0.9, 1.25  # the solution's speed, as a multiple of its target


@dataclass(frozen=True)
class GaugeSolution:
    lab: Lab
    source: Submission
    speedup: float


class GaugeRun(Record):
    """One series of rounds, judged against both targets."""

    under: Outcome
    over: Outcome
    reading: float | None


class GaugeSummary(Record):
    """The outcomes of one gauge solution in one condition."""

    lab: str
    speedup: float
    condition: Condition
    runs: int
    under: dict[Outcome, int]
    over: dict[Outcome, int]
    median_reading: float | None


class Simulated(Record):
    correlation: float
    runs: int
    at_target: float
    under_target: float


def gauge_subjects(root: Path) -> list[GaugeSolution]:
    fields = {"schema": 1, "title": "", "difficulty": "easy", "minutes": 1, "item": "call"}
    manifest = LabManifest.model_validate({**fields, "targets": {"x86_64": {"pass": 2}}})
    lab = Lab(root, root / "grader" / GAUGE, "", LabEntry(name=GAUGE), manifest, 0, 0)
    code = lab.starter().text
    return [
        GaugeSolution(
            lab, Submission.of_file(GAUGE, b"#define SPEEDUP %d\n%b" % (speedup, code)), speedup
        )
        for speedup in GAUGE_SPEEDUPS
    ]


def judge_both_ways(trials: Iterable[Trial], speedup: float) -> GaugeRun:
    for_under, for_over = itertools.tee(trials)
    under = decide(for_under, {"pass": speedup / UNDER})
    over = decide(for_over, {"pass": speedup / OVER})
    reading = under.interval.median if under.interval else None
    return GaugeRun(under=_outcome(under), over=_outcome(over), reading=reading)


def _outcome(decision: TierDecision) -> Outcome:
    names = {Conclusion.EARNED: Outcome.PASS, Conclusion.BELOW: Outcome.BELOW_TARGET}
    return names.get(decision.conclusion, Outcome.INCONCLUSIVE)


def summarise(
    subject: GaugeSolution, condition: Condition, runs: Sequence[GaugeRun]
) -> GaugeSummary:
    readings = [run.reading for run in runs if run.reading]
    return GaugeSummary(
        lab=subject.lab.name,
        speedup=subject.speedup,
        condition=condition,
        runs=len(runs),
        under=Counter(run.under for run in runs),
        over=Counter(run.over for run in runs),
        median_reading=statistics.median(readings) if readings else None,
    )


def run_once(toolchain: Toolchain, subject: GaugeSolution, condition: Condition) -> GaugeRun:
    with (
        toolchain.lease_machine(),
        run_checks(toolchain, subject.lab, subject.source, checked=False) as accepted,
        beside(toolchain.host, subject.lab, condition),
    ):
        return judge_both_ways(accepted.races.against_baseline(), subject.speedup)


def audit_gauge(toolchain: Toolchain, log: AuditLog, runs: int) -> Iterator[GaugeSummary]:
    """Summarises the logged runs, after making as many new ones as are still needed."""
    for subject in gauge_subjects(toolchain.root):
        for condition, share in SHARES.items():
            series = log.series(GAUGE, subject.lab.fingerprint, str(subject.speedup), condition)
            for _ in range(math.ceil(runs * share) - len(series.rows(GaugeRun))):
                series.add(run_once(toolchain, subject, condition))
            yield summarise(subject, condition, series.rows(GaugeRun))


def simulate(runs: int) -> list[Simulated]:
    spread = 0.1  # of the log ratio. At the target it makes no difference.
    return [
        Simulated(
            correlation=correlation,
            runs=runs,
            at_target=simulated_pass_rate(1.0, spread, correlation, runs),
            under_target=simulated_pass_rate(UNDER, spread, correlation, runs),
        )
        for correlation in (0.0, 0.3, 0.5)
    ]
