"""Turns a project's measured speed into a score, its milestones and a next step."""

import math

from perflab import figures
from perflab.course.lab import Lab
from perflab.grading.result import Finding, MilestoneState, Outcome, Rounds
from perflab.grading.targets import Criteria
from perflab.grading.verdict import QUIETER
from perflab.stats.credit import TOO_WIDE, LogScale
from perflab.stats.interval import Interval
from perflab.stats.stopping import Tally


def scale_of(criteria: Criteria) -> LogScale:
    """The scale is in shares of the staff's speed, or in speed-ups if their solution is absent."""
    ends = criteria.thresholds or criteria.targets
    return LogScale(ends.pass_, ends.expert or ends.pass_)


def project_verdict(interval: Interval, tally: Tally, lab: Lab, criteria: Criteria) -> Finding:
    scale, rounds = (
        scale_of(criteria),
        Rounds(counted=len(tally.values), dropped=len(tally.dropped)),
    )
    if scale.doubt(interval) > TOO_WIDE:
        low, high = (f"{scale.credit(end):.0%}" for end in (interval.low, interval.high))
        message = f"It passes the checks, but the rounds vary too much: from {low} to {high}."
        return Finding(
            outcome=Outcome.INCONCLUSIVE, message=message, next_step=QUIETER, rounds=rounds
        )
    credit = round(scale.credit(interval.low), 4)
    milestones = _milestones(lab, scale, interval.low)
    speed = f"and {figures.level(interval.median, 'speedup')} as fast as the baseline"
    if criteria.thresholds:
        speed = f"at {figures.share(interval.median)} of the speed of the staff's best"
    earns = "should earn" if criteria.estimate else "earns"
    worth = {0.0: "no points yet", 1.0: "full marks"}.get(credit, f"{credit:.1%} of the points")
    return Finding(
        outcome=Outcome.PASS if credit else Outcome.BELOW_TARGET,
        message=f"Correct, {speed}: that {earns} {worth}.",
        next_step=_next_step(credit, milestones, interval.low, scale),
        tier="expert" if credit == 1 else "pass" if credit else None,
        credit=credit,
        milestones=milestones,
        rounds=rounds,
    )


def _milestones(lab: Lab, scale: LogScale, speed: float) -> list[MilestoneState]:
    score = lab.manifest.score
    staff_speed = scale.full / score.full_marks if score else 1
    ratios = sorted((each.share * staff_speed, each.name) for each in lab.manifest.milestones)
    return [MilestoneState(name=name, ratio=at, reached=speed >= at) for at, name in ratios]


def _next_step(
    credit: float, milestones: list[MilestoneState], speed: float, scale: LogScale
) -> str:
    push = "Add any new files to git, commit and push." if credit else ""
    if credit == 1:
        return push
    ahead = next((each for each in milestones if not each.reached), None)
    goal, needs = (f'"{ahead.name}"', ahead.ratio) if ahead else ("Full marks", scale.full)
    doubling = math.log(2, scale.full / scale.start)
    return (
        f"{push} {goal} is {figures.level(needs / speed, 'speedup')} away, and each doubling of "
        f"the speed is worth {doubling:.0%} of the points."
    ).strip()
