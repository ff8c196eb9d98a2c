"""What one verdict is worth, and what lateness costs."""

import math
from datetime import datetime

from perflab.course.deadlines import days_late
from perflab.course.lab import Lab
from perflab.course.schedule import LatePolicy
from perflab.grading.result import Outcome, Result


def points_for_result(lab: Lab, result: Result, partial_credit: float) -> float:
    """Uses the current course.toml, so that changing a lab's points needs no regrade."""
    if result.outcome is not Outcome.BELOW_TARGET or not result.metric or result.kind == "project":
        return lab.points_for(result.tier, result.credit)
    # Use the confidence interval's lower bound, as tiers do, so that resubmitting is not a lottery.
    low, target = result.metric.low, result.targets.pass_
    if result.thresholds and result.of_staff:
        # Start the log scale at lab.toml's estimate of the baseline, since a measured one drifts.
        low = target * result.of_staff.low / result.thresholds.pass_
    way = low / target if result.metric.kind == "accuracy" else math.log(max(low, 1), target)
    return lab.points_for("pass") * partial_credit * min(way, 1)


def final_points(lab: Lab, result: Result, partial_credit: float) -> float:
    """The part of a verdict's points that goes by the final deadline."""
    weight = lab.entry.checkpoint.weight if lab.entry.checkpoint else 0
    return points_for_result(lab, result, partial_credit) * (1 - weight)


def checkpoint_points(lab: Lab, result: Result) -> float:
    if (checkpoint := lab.entry.checkpoint) is None:
        return 0
    return lab.points * checkpoint.weight * min(1, (result.credit or 0) / checkpoint.goal)


def penalty(policy: LatePolicy, received: datetime | None, deadline: datetime | None) -> float:
    """Returns the fraction of the points that is lost for lateness."""
    if deadline is None or received is None:
        return 0
    days = days_late(received, deadline, policy.grace_minutes)
    if policy.last_day is not None and days > policy.last_day:
        return 1
    return min(1, days * policy.percent_per_day / 100)
