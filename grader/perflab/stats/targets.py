"""Where a target belongs, given what the staff's solutions reach."""

from collections.abc import Sequence

from perflab.stats.interval import Interval

# Of the way from the step below to the staff's solution, on a log scale: 3.4x gives 2.4x. Other
# ways of writing the same fix then pass too.
SHARE = 0.7
# The room between a target and the interval of anything that must miss it, or must clear it.
CLEARANCE = 1.15
# A reference that gains less than this teaches too little to grade.
LEAST_GAIN = 2.0
# A race against the staff needs less, since the gain decides no tier. It only has to be real.
_LEAST_GAIN_IN_A_RACE = 1.5


def least_gain(threshold: float) -> float:
    """What the reference must gain on a machine, or the baseline itself would nearly pass there."""
    return max(_LEAST_GAIN_IN_A_RACE, CLEARANCE / threshold)


def place_target(step_below: float, must_miss: Sequence[Interval], goal: Interval) -> float | None:
    """None if no target separates the goal from those that must miss it."""
    lowest = max((interval.high for interval in must_miss), default=step_below) * CLEARANCE
    highest = goal.low / CLEARANCE
    if lowest > highest:
        return None
    ideal = step_below * (goal.median / step_below) ** SHARE
    return float(f"{min(max(ideal, lowest), highest):.3g}")
