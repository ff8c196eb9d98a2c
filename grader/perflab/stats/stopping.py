"""The stopping rule: takes trials until it can say which tier they earn."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from perflab.stats.interval import Interval
from perflab.stats.sequential import SequentialTest, Side, latest_look

Tier = Literal["pass", "expert"]

# A burst of other work ends within a few seconds. Longer noise is unlikely to stop, so give up.
PATIENCE_IN_A_ROW_SECONDS = 5.0
PATIENCE_IN_ALL_SECONDS = 16.0


@dataclass(frozen=True)
class Sample:
    value: float  # what the report shows
    # For each tier, the readings that must all clear its target, such as wall and CPU time.
    readings: Mapping[Tier, tuple[float, ...]]


@dataclass(frozen=True)
class Dropped:
    """A trial that is discarded, for a reason that the solution cannot influence."""

    reason: str
    seconds: float
    by_control: bool = False


Trial = Sample | Dropped


class Conclusion(Enum):
    EARNED = auto()
    BELOW = auto()
    TOO_WIDE = auto()
    READINGS_DISAGREE = auto()
    TOO_FEW = auto()


@dataclass
class Tally:
    """The values of the trials that have counted so far, and the trials that were dropped."""

    values: list[float] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)

    def samples(self, trials: Iterable[Trial]) -> Iterator[Sample]:
        """Yields the trials that count, and stops once dropped trials have taken too long."""
        in_a_row = in_all = 0.0
        for trial in trials:
            if isinstance(trial, Sample):
                in_a_row = 0.0
                self.values.append(trial.value)
                yield trial
                continue
            self.dropped.append(trial)
            in_a_row += trial.seconds
            in_all += trial.seconds
            if in_a_row > PATIENCE_IN_A_ROW_SECONDS or in_all > PATIENCE_IN_ALL_SECONDS:
                return


@dataclass(frozen=True)
class TierDecision:
    conclusion: Conclusion
    tier: Tier | None
    undecided: Tier | None  # a tier above the earned one, which was neither reached nor missed
    intervals: Mapping[Tier, Interval]  # per tier, the interval of the first reading
    tally: Tally

    @property
    def interval(self) -> Interval | None:
        return self.intervals.get(self.tier or "pass")


def decide(trials: Iterable[Trial], targets: Mapping[Tier, float]) -> TierDecision:
    tally = Tally()
    tests: dict[Tier, list[SequentialTest]] = {}
    firsts: dict[Tier, list[float]] = {tier: [] for tier in targets}
    for sample in tally.samples(trials):
        for tier, target in targets.items():
            readings = sample.readings[tier]
            firsts[tier].append(readings[0])
            tests.setdefault(tier, [SequentialTest(target) for _ in readings])
            for test, reading in zip(tests[tier], readings, strict=True):
                test.add(reading)
        if all(test.side is not Side.OPEN for group in tests.values() for test in group):
            break

    sides = {tier: {test.side for test in group} for tier, group in tests.items()}
    intervals = {
        tier: interval
        for tier, group in tests.items()
        if (interval := _shown_interval(group[0], firsts[tier]))
    }
    if sides.get("expert") == {Side.ABOVE}:
        return TierDecision(Conclusion.EARNED, "expert", None, intervals, tally)
    if sides.get("pass") == {Side.ABOVE}:
        is_open = sides.get("expert", {Side.BELOW}) != {Side.BELOW}
        return TierDecision(
            Conclusion.EARNED, "pass", "expert" if is_open else None, intervals, tally
        )
    return TierDecision(
        _without_a_tier(sides.get("pass", {Side.OPEN})), None, None, intervals, tally
    )


def _shown_interval(test: SequentialTest, readings: Sequence[float]) -> Interval | None:
    latest = latest_look(readings)
    # An earned tier stands, so if a later interval dips below the target, show the one that won.
    blurred = test.side is Side.ABOVE and latest is not None and latest.low < test.target
    return test.interval if blurred else latest


def _without_a_tier(sides: set[Side]) -> Conclusion:
    if sides == {Side.BELOW}:
        return Conclusion.BELOW
    if Side.OPEN in sides:
        return Conclusion.TOO_FEW
    return Conclusion.TOO_WIDE if Side.UNCLEAR in sides else Conclusion.READINGS_DISAGREE
