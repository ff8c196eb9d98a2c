"""How often the stopping rule is wrong: by simulation, and as a bound on a counted rate."""

import math
import random

from perflab.stats.interval import binomial_cdf
from perflab.stats.sequential import SequentialTest, Side


def upper_bound(errors: int, trials: int, confidence: float = 0.95) -> float:
    """The exact one-sided (Clopper-Pearson) bound on the true rate."""
    low, high = errors / trials, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        if binomial_cdf(errors, trials, middle) > 1 - confidence:
            low = middle
        else:
            high = middle
    return high


def simulated_pass_rate(
    speed: float, spread: float, correlation: float, runs: int, seed: int = 1
) -> float:
    """Simulates a solution at `speed` times its target, with Gaussian AR(1) noise in log ratios."""
    generator = random.Random(seed)
    innovation = math.sqrt(1 - correlation**2)
    passes = 0
    for _ in range(runs):
        test = SequentialTest(1.0)
        noise = generator.gauss()
        while test.side is Side.OPEN:
            test.add(speed * math.exp(spread * noise))
            noise = correlation * noise + innovation * generator.gauss()
        passes += test.side is Side.ABOVE
    return passes / runs
