"""The geometry of the overview's histograms."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from perflab import figures

_BINS = 24


@dataclass(frozen=True)
class Distribution:
    """Positions and heights run from 0 to 1."""

    bars: list[tuple[float, float, int]]  # left edge, height, count
    bar_width: float
    marks: list[tuple[float, str]]
    ends: tuple[str, str]


def distribution(values: Sequence[float], kind: str, targets: Mapping[str, float]) -> Distribution:
    """Bins the values. Speed-ups and shares use a log scale, and accuracy a linear one."""
    low, high = 0.0, 1.0
    if kind != "accuracy":
        low, high = (
            min([*values, *targets.values(), 1.0]) / 1.2,
            max([*values, *targets.values()]) * 1.5,
        )

    def position(value: float) -> float:
        return value if kind == "accuracy" else math.log(value / low, high / low)

    counts = Counter(min(int(position(value) * _BINS), _BINS - 1) for value in values)
    tallest = max(counts.values(), default=1)
    return Distribution(
        bars=[(step / _BINS, count / tallest, count) for step, count in sorted(counts.items())],
        bar_width=1 / _BINS,
        marks=[(position(v), f"{tier} {figures.target(v, kind)}") for tier, v in targets.items()],
        ends=(figures.level(low, kind), figures.level(high, kind)),
    )
