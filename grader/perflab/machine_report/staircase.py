"""Finds the caches in a curve of latency against working set, and checks them against sysfs."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, groupby, pairwise

from perflab.host.cpu import Cache
from perflab.machine_report.model import CacheLevel

Point = tuple[int, float]  # bytes, and nanoseconds per load

# On a plateau, latency grows more slowly than this power of the size. Past a cache's end it grows
# about as fast as the size, or faster.
_FLAT_SLOPE = 0.5
# Each level is at least 2.5 times as slow as the previous one. TLB misses add less than this.
_LEAST_STEP = 2.0
# Sizes agree within this factor: a cache keeps part of too big a set, and loses part of a full one.
_AGREEMENT = 1.5


@dataclass(frozen=True)
class Step:
    size: int  # the largest working set that is nearer to this level than to the next
    nanoseconds: float


def find_steps(curve: Sequence[Point]) -> list[Step]:
    """Returns a step per plateau except the last, whose end is not measured. Sizes must ascend."""
    # A larger set is never truly faster, so a spike is noise.
    floors = list(accumulate((time for _, time in reversed(curve)), min))[::-1]
    points = [(size, floor) for (size, _), floor in zip(curve, floors, strict=True)]
    steps = []
    for lower, upper in pairwise(_plateaus(points)):
        halfway = math.sqrt(lower[-1][1] * upper[0][1])
        steps.append(Step(max(size for size, time in points if time <= halfway), _latency(lower)))
    return steps


def _plateaus(points: Sequence[Point]) -> list[list[Point]]:
    def is_flat(index: int) -> bool:
        before, after = points[max(index - 1, 0)], points[min(index + 1, len(points) - 1)]
        return after[1] / before[1] < math.pow(after[0] / before[0], _FLAT_SLOPE)

    plateaus: list[list[Point]] = []
    for flat, indices in groupby(range(len(points)), is_flat):
        run = [points[index] for index in indices]
        # A short flat stretch is not a cache level, unless the curve ends on it.
        if not flat or (len(run) < 3 and run[-1] != points[-1]):
            continue
        if plateaus and _latency(run) < _LEAST_STEP * _latency(plateaus[-1]):
            plateaus[-1] += run
        else:
            plateaus.append(run)
    return plateaus


def _latency(plateau: Sequence[Point]) -> float:
    return statistics.median(time for _, time in plateau)


def compare(steps: Sequence[Step], caches: Sequence[Cache], largest: int) -> list[CacheLevel]:
    """Compares steps with reported caches. `largest` is the biggest working set that was tried."""
    if not caches:
        return [_unreported_level(f"L{level}", step) for level, step in enumerate(steps, 1)]
    matched = _match_steps_to_caches(steps, caches)
    levels = [_compare_level(cache, matched.get(cache), largest) for cache in caches]
    levels += [_unreported_level("Step", step) for step in steps if step not in matched.values()]
    return sorted(levels, key=lambda level: level.reported_bytes or level.measured_bytes or 0)


def _match_steps_to_caches(steps: Sequence[Step], caches: Sequence[Cache]) -> dict[Cache, Step]:
    """Pairs caches with the nearest steps in order, so a missing or extra step shifts no others."""
    count = min(len(steps), len(caches))
    pairings = (
        dict(zip(some_caches, some_steps, strict=True))
        for some_caches in combinations(caches, count)
        for some_steps in combinations(steps, count)
    )
    return min(pairings, key=lambda p: sum(abs(math.log(s.size / c.size)) for c, s in p.items()))


def _unreported_level(name: str, step: Step) -> CacheLevel:
    return CacheLevel(
        name=name,
        measured_bytes=step.size,
        latency_ns=step.nanoseconds,
        remark="The system reports no such cache. It may not know it, or a TLB may end here.",
    )


def _compare_level(cache: Cache, step: Step | None, largest: int) -> CacheLevel:
    shared = cache.level >= 3
    agrees: bool | None = False
    if step is None and 2 * cache.size > largest:
        agrees, remark = None, "Its end lies beyond the working sets that were tried."
    elif step is None:
        remark = "The staircase has no clear step for it. Other work on the machine can blur one."
    elif step.size > cache.size * _AGREEMENT:
        remark = (
            "More than reported. A level that keeps no copy of the one before adds to it, "
            "and a virtual machine may report a made-up size."
        )
    elif step.size >= cache.size / _AGREEMENT:
        agrees, remark = True, ""
    elif shared:
        remark = (
            "Less than reported. The system gives the size of the whole cache, which this core "
            "shares with others, and in a virtual machine with other guests."
        )
    else:
        remark = (
            "Less than reported. Another hardware thread may be using the same core, "
            "or small pages may fill the cache unevenly."
        )
    return CacheLevel(
        name=f"L{cache.level}",
        reported_bytes=cache.size,
        measured_bytes=step.size if step else None,
        latency_ns=step.nanoseconds if step else None,
        agrees=agrees,
        remark=remark,
    )
