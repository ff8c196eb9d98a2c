"""Proves that a lab tells its staff's solutions apart."""

from typing import Literal

from perflab.course.lab import Lab
from perflab.course.source import Source
from perflab.errors import UsageError
from perflab.grading.grader import Grader
from perflab.results.model import Finding, Metric, Outcome, Record
from perflab.stats.stopping import Tier

Expectation = Literal["pass", "expert", "no tier", "rejected", "correct"]
_TRIES_WHEN_NOISY = 3


class Claim(Record):
    lab: str
    file: str
    expected: Expectation
    holds: bool | None  # None if this machine could not tell
    outcome: Outcome | None  # None for a correct solution that was not timed
    tier: Tier | None = None
    metric: Metric | None = None
    message: str

    @property
    def exit_status(self) -> int:
        if self.outcome is Outcome.ERROR:
            return 4
        return {True: 0, False: 1, None: 3}[self.holds]


def expectations(lab: Lab) -> list[tuple[Source, Expectation]]:
    experts, wrongs = lab.staff("expert"), lab.staff("wrong_*")
    if len(wrongs) < 2:
        raise UsageError(f"labs/{lab.name}/staff needs at least two wrong_*.cpp solutions.")
    if any(bool(experts) != bool(t.expert) for t in lab.manifest.targets.values()):
        raise UsageError(
            f"labs/{lab.name}: an expert target and staff/expert.cpp need each other, "
            "and only one is there."
        )
    groups: list[tuple[list[Source], Expectation]] = [
        ([lab.starter(), *lab.staff("weak_*")], "no tier"),
        (lab.staff("reference"), "pass"),
        (experts, "expert"),
        (wrongs, "rejected"),
    ]
    return [(source, expected) for sources, expected in groups for source in sources]


def verify(
    grader: Grader, lab: Lab, source: Source, expected: Expectation, *, timed: bool
) -> Claim:
    # A fault such as a leak shows only in the trials, and the file's name says so.
    if expected == "rejected" and "/wrong_timed_" not in source.name:
        return claim(lab, source, expected, grader.check(lab, source))
    if not timed:
        return claim(lab, source, "correct", grader.check(lab, source))
    goals = grader.goals(lab)
    if expected == "expert" and goals.targets.expert is None:
        expected = "pass"  # this runner has no expert tier
    for _ in range(_TRIES_WHEN_NOISY):
        finding = grader.measure(lab, source, goals)
        if finding.outcome is not Outcome.INCONCLUSIVE or not goals.measured:
            break
    return claim(lab, source, expected, finding)


def claim(lab: Lab, source: Source, expected: Expectation, finding: Finding | None) -> Claim:
    file = source.name.removeprefix(f"labs/{lab.name}/")
    if finding is None:
        holds, message = expected == "correct", "It passes every untimed check."
        return Claim(
            lab=lab.name, file=file, expected=expected, holds=holds, outcome=None, message=message
        )
    met = {
        "no tier": finding.outcome is Outcome.BELOW_TARGET,
        "rejected": finding.outcome in (Outcome.WRONG, Outcome.CRASH),
    }.get(expected, finding.tier == expected)
    return Claim(
        lab=lab.name,
        file=file,
        expected=expected,
        holds=met if finding.outcome.is_verdict else None,
        outcome=finding.outcome,
        tier=finding.tier,
        metric=finding.metric,
        message=finding.message,
    )
