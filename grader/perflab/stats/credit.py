"""A project's continuous score, and the rule for how many rounds it rests on."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from perflab.stats.interval import Interval, median_interval
from perflab.stats.stopping import Tally, Trial

LOOKS = (6, 12, 24, 48)
# Missing a tier costs all of its points, and here an error costs a sliver. So the low end can be
# the 3rd of 12 rounds and not the slowest, which one interruption would decide.
ERROR = 0.025
# How far apart the scores of the interval's ends may be: to stop, to stop when the rounds have
# taken long, and to give a score at all.
SETTLED = 0.01
GOOD_ENOUGH = 0.025
TOO_WIDE = 0.05
# Each look doubles the time, so after this only a second one is begun.
SECONDS_FOR_MORE_ROUNDS = 4.0


@dataclass(frozen=True)
class LogScale:
    start: float  # up to this speed, the score is 0
    full: float  # from this speed, it is 1

    def credit(self, speed: float) -> float:
        return min(1.0, max(0.0, 1 + math.log(speed / self.full, self.full / self.start)))

    def doubt(self, interval: Interval) -> float:
        return self.credit(interval.high) - self.credit(interval.low)


def measure_speed(
    trials: Iterable[Trial], scale: LogScale, clock: Callable[[], float] = time.monotonic
) -> tuple[Interval | None, Tally]:
    """Takes rounds until the score is settled. The interval is None if too few of them count."""
    tally, interval, start = Tally(), None, clock()
    for _ in tally.samples(trials):
        if (count := len(tally.values)) not in LOOKS:
            continue
        interval = median_interval(tally.values, ERROR)
        doubt, is_late = scale.doubt(interval), clock() - start > SECONDS_FOR_MORE_ROUNDS
        if doubt <= (GOOD_ENOUGH if is_late else SETTLED) or count == LOOKS[-1]:
            break
        if is_late and count > LOOKS[0]:
            break
    return interval, tally
