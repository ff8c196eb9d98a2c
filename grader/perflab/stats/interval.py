"""The median, with an exact sign-test interval.

Order statistics assume no distribution, and give the same interval on a log scale, so speed-ups
are used as they are.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Interval:
    median: float
    low: float
    high: float


def binomial_cdf(successes: int, trials: int, chance: float) -> float:
    return sum(
        math.exp(math.log(math.comb(trials, k)) + k * math.log(chance))
        * (1 - chance) ** (trials - k)
        for k in range(successes + 1)
    )


@cache
def rank(count: int, error: float) -> int:
    """The largest k such that the k-th smallest sample is above the median at most this often."""
    k = 0
    while binomial_cdf(k, count, 0.5) <= error:
        k += 1
    if k == 0:
        raise ValueError(f"{count} samples cannot bound a median with an error of {error}")
    return k


def median_interval(samples: Sequence[float], error: float) -> Interval:
    """Returns the median and its interval. Each bound is wrong with probability at most `error`."""
    ordered = sorted(samples)
    k = rank(len(ordered), error)
    return Interval(statistics.median(ordered), ordered[k - 1], ordered[-k])
