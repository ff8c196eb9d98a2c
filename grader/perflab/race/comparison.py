"""Whether one program is faster than another, from the ratios of paired rounds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from perflab.stats.interval import Interval, median_interval

LOOKS = (20, 40, 80, 160, 320)
# The chance that any interval of a whole race misses its true ratio, if rounds are independent.
TOTAL_ERROR = 0.005
MOST_COMPARISONS = 200  # beyond which the first look has too few rounds for its share of the error
# Where a file happens to lie in memory can cost this much in every round, so less proves nothing.
NEGLIGIBLE = 1.01
_NARROW = 1.03

Finding = Literal["faster", "slower", "same", "unclear"]


@dataclass(frozen=True)
class Comparison:
    interval: Interval | None  # None if there were too few rounds
    rounds: int

    @property
    def finding(self) -> Finding:
        if self.interval is None:
            return "unclear"
        low, high = self.interval.low, self.interval.high
        if low > NEGLIGIBLE:
            return "faster"
        if high < 1 / NEGLIGIBLE:
            return "slower"
        return "same" if low >= 1 / NEGLIGIBLE and high <= NEGLIGIBLE else "unclear"

    @property
    def is_settled(self) -> bool:
        """Whether the interval is narrow, in itself or beside its distance from 1."""
        if self.interval is None or self.finding == "unclear":
            return False
        low, high = self.interval.low, self.interval.high
        return high / low <= max(_NARROW, max(low, 1 / high) ** 0.25)


def compare_ratios(ratios: Iterable[float], comparisons: int = 1) -> Comparison:
    """Takes ratios until one of the planned looks settles it, or until they end.

    `comparisons` is how many share the error. The end of the ratios counts as one more look.
    """
    error = TOTAL_ERROR / 2 / (len(LOOKS) + 1) / comparisons
    taken: list[float] = []
    for ratio in ratios:
        taken.append(ratio)
        if len(taken) in LOOKS:
            found = Comparison(median_interval(taken, error), len(taken))
            if found.is_settled or len(taken) == LOOKS[-1]:
                return found
    return Comparison(median_interval(taken, error) if len(taken) >= LOOKS[0] else None, len(taken))
