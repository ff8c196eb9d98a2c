"""What one verdict is worth, and what lateness costs."""

import math
from datetime import datetime

from perflab.course.deadlines import days_late
from perflab.course.lab import Lab
from perflab.course.manifests import LatePolicy
from perflab.grading.result import Outcome, Result


def points_for_result(lab: Lab, result: Result, partial_credit: float) -> float:
    """By today's course.toml, so that changing the points needs no regrade."""
    if result.outcome is not Outcome.BELOW_TARGET or result.metric is None:
        return lab.points_for(result.tier)
    # From the interval's low end, as tiers are: resubmitting must not be a lottery.
    low, target = result.metric.low, result.targets.pass_
    if result.thresholds and result.of_staff:
        # The log scale starts where lab.toml's estimate puts the baseline. A measured one drifts.
        low = target * result.of_staff.low / result.thresholds.pass_
    way = low / target if result.metric.kind == "accuracy" else math.log(max(low, 1), target)
    return lab.points * partial_credit * min(way, 1)


def penalty(policy: LatePolicy, received: datetime | None, deadline: datetime | None) -> float:
    """The share of the points that is lost."""
    if deadline is None or received is None:
        return 0
    days = days_late(received, deadline, policy.grace_minutes)
    if policy.last_day is not None and days > policy.last_day:
        return 1
    return min(1, days * policy.percent_per_day / 100)
