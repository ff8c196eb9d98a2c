"""A sequential test of whether the median of a series of samples reaches a target."""

from collections.abc import Sequence
from enum import Enum, auto

from perflab.stats.interval import Interval, median_interval

# Twelve is the fewest samples whose minimum bounds the median within one look's share of the error.
LOOKS = (12, 24, 48)
# Students resubmit until they pass, so the customary 5% would be far too generous.
TOTAL_ERROR = 0.001
ERROR_PER_LOOK = TOTAL_ERROR / len(LOOKS)
# An interval this tight that still contains the target means "too close", not "too noisy".
NARROW = 1.1


class Side(Enum):
    OPEN = auto()
    ABOVE = auto()
    BELOW = auto()
    UNCLEAR = auto()


def latest_look(samples: Sequence[float]) -> Interval | None:
    """The interval at the last planned look that these samples reach."""
    reached = [look for look in LOOKS if look <= len(samples)]
    return median_interval(samples[: reached[-1]], ERROR_PER_LOOK) if reached else None


class SequentialTest:
    """Tests only at the sample counts in LOOKS. Once it has decided, it ignores later samples."""

    def __init__(self, target: float) -> None:
        self.target = target
        self.side = Side.OPEN
        self.interval: Interval | None = None
        self._samples: list[float] = []

    def add(self, sample: float) -> None:
        if self.side is not Side.OPEN:
            return
        self._samples.append(sample)
        if len(self._samples) not in LOOKS:
            return
        self.interval = interval = median_interval(self._samples, ERROR_PER_LOOK)
        if interval.low >= self.target:
            self.side = Side.ABOVE
        elif interval.high < self.target:
            self.side = Side.BELOW
        elif len(self._samples) == LOOKS[-1]:
            self.side = Side.BELOW if interval.high <= NARROW * interval.low else Side.UNCLEAR
