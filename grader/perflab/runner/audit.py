"""Measures the grader itself, with solutions whose speed is known."""

import itertools
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from perflab.course.lab import Lab
from perflab.course.manifests import LabEntry, LabManifest
from perflab.course.source import Source
from perflab.errors import GraderError
from perflab.grading.examination import examine
from perflab.grading.grader import Grader
from perflab.results.model import Outcome, Record
from perflab.runner import neighbour
from perflab.runner.calibration import measure_fully
from perflab.stats.error_rates import simulated_pass_rate
from perflab.stats.stopping import Conclusion, Decision, Trial, decide
from perflab.toolchain.base import Toolchain
from perflab.toolchain.process import started

Condition = Literal["idle", "bursty", "steady"]
# Each condition's share of the runs. Beside a steady neighbour every run takes long to give up.
SHARES: dict[Condition, float] = {"idle": 1.0, "bursty": 0.6, "steady": 0.1}
GAUGE_SPEEDUPS = (1, 10, 100)
UNDER, OVER = 0.9, 1.25  # the solution's speed, as a multiple of its target
SAME_WITHIN = 0.02


@dataclass(frozen=True)
class Subject:
    lab: Lab
    source: Source
    speedup: float


class Cell(Record):
    """One subject in one condition. Each run is judged against both targets."""

    lab: str
    speedup: float
    condition: Condition
    runs: int
    under: dict[Outcome, int]
    over: dict[Outcome, int]
    median_reading: float | None


class Identical(Record):
    lab: str
    runs: int
    within: int
    readings: list[float]


class Simulated(Record):
    correlation: float
    runs: int
    at_target: float
    under_target: float


def gauge_subjects(root: Path) -> list[Subject]:
    fields = {"schema": 1, "title": "", "difficulty": "easy", "minutes": 1, "item": "call"}
    manifest = LabManifest.model_validate(
        {**fields, "hints": ["", "", ""], "targets": {"x86_64": {"pass": 2}}}
    )
    lab = Lab(root, root / "grader" / "gauge", "", LabEntry(name="gauge"), manifest, 0, 0)
    code = lab.starter().data or b""
    return [
        Subject(lab, Source("gauge", b"#define SPEEDUP %d\n%b" % (speedup, code)), speedup)
        for speedup in GAUGE_SPEEDUPS
    ]


def reference_subject(toolchain: Toolchain, lab: Lab) -> Subject:
    """Known only as well as one long idle measurement knows it."""
    (source,) = lab.staff("reference")
    return Subject(lab, source, measure_fully(toolchain, lab, source).median)


@contextmanager
def _beside(condition: Condition, cpu: int) -> Iterator[None]:
    if condition == "idle":
        yield
        return
    with started([sys.executable, "-I", neighbour.__file__, condition, str(cpu)]) as child:
        if child.read_line() != b"ready\n":
            raise GraderError("The noisy neighbour did not start.")
        yield


def judge_both_ways(trials: Iterable[Trial], speedup: float) -> tuple[Decision, Decision]:
    for_under, for_over = itertools.tee(trials)
    return decide(for_under, {"pass": speedup / UNDER}), decide(for_over, {"pass": speedup / OVER})


def _outcomes(decisions: Iterable[Decision]) -> dict[Outcome, int]:
    names = {Conclusion.EARNED: Outcome.PASS, Conclusion.BELOW: Outcome.BELOW_TARGET}
    return Counter(names.get(decision.conclusion, Outcome.INCONCLUSIVE) for decision in decisions)


def summarise(
    subject: Subject, condition: Condition, pairs: Sequence[tuple[Decision, Decision]]
) -> Cell:
    readings = [under.interval.median for under, _ in pairs if under.interval]
    return Cell(
        lab=subject.lab.name,
        speedup=subject.speedup,
        condition=condition,
        runs=len(pairs),
        under=_outcomes(under for under, _ in pairs),
        over=_outcomes(over for _, over in pairs),
        median_reading=statistics.median(readings) if readings else None,
    )


def audit_once(
    toolchain: Toolchain, subject: Subject, condition: Condition
) -> tuple[Decision, Decision]:
    cpu = toolchain.host.cpus_for(subject.lab.manifest.needs)[0]
    # The neighbour starts only once the machine is ours, or it would disturb someone's grade.
    with examine(toolchain, subject.lab, subject.source) as examined, _beside(condition, cpu):
        return judge_both_ways(examined.trials, subject.speedup)


def identical_code(grader: Grader, lab: Lab, runs: int) -> Identical:
    findings = (grader.measure(lab, lab.starter(), grader.goals(lab)) for _ in range(runs))
    readings = [finding.metric.median for finding in findings if finding.metric]
    within = sum(abs(reading - 1) <= SAME_WITHIN for reading in readings)
    return Identical(lab=lab.name, runs=runs, within=within, readings=readings)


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
