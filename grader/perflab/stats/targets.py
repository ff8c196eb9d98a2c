"""Places a speed-up target, given the speed-ups that the staff's solutions reach."""

from collections.abc import Sequence

from perflab.stats.interval import Interval

# A target lies this share of the way from the tier below to the staff's solution, on a log scale:
# 3.4x gives 2.4x. Other ways of writing the same fix then pass too.
SHARE = 0.7
# The margin between a target and the interval of any solution that must miss it or must reach it.
CLEARANCE = 1.15
# A reference that gains less than this teaches too little to grade.
LEAST_GAIN = 2.0
# A race against the staff needs less gain, since the gain decides no tier. It need only be real.
_LEAST_GAIN_IN_A_RACE = 1.5


def least_gain(threshold: float) -> float:
    """Returns the least gain the reference needs. With less, the baseline would nearly pass."""
    return max(_LEAST_GAIN_IN_A_RACE, CLEARANCE / threshold)


def place_target(step_below: float, must_miss: Sequence[Interval], goal: Interval) -> float | None:
    """Returns a target that `goal` reaches and all of `must_miss` miss, or None if none exists."""
    lowest = max((interval.high for interval in must_miss), default=step_below) * CLEARANCE
    highest = goal.low / CLEARANCE
    if lowest > highest:
        return None
    ideal = step_below * (goal.median / step_below) ** SHARE
    return float(f"{min(max(ideal, lowest), highest):.3g}")
