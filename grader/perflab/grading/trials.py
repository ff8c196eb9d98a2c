"""Turns the judge's rounds into samples for the stopping rule."""

import statistics
import time
from collections.abc import Callable, Iterator

from perflab.errors import GraderError
from perflab.grading.judge import Race, Reply
from perflab.results.model import Score, Timing
from perflab.stats.stopping import Dropped, Sample, Trial

# A neighbour preempts the long call and misses the short one, which can double a ratio or cut it
# to a third. Pairing cannot cancel that, so such rounds go. Only the baseline's wait counts: a
# solution must not be able to discard its own bad rounds.
MAX_WAITING_SHARE = 0.05


def race_trial(race: Race, *, threaded: bool, seconds: float) -> Trial:
    baseline, solution = race.baseline, race.solution
    waited = baseline.waited_ns
    if not threaded:
        # Also covers time that a hypervisor took, which no run queue shows.
        waited = max(waited, baseline.wall_ns - baseline.cpu_ns)
    if waited > MAX_WAITING_SHARE * baseline.wall_ns:
        return Dropped("other programs kept taking the CPU", seconds)
    wall = baseline.wall_ns / solution.wall_ns
    # CPU time misses threads that wait for each other, so it is a second opinion only for one.
    readings = (wall,) if threaded else (wall, baseline.cpu_ns / max(solution.cpu_ns, 1))
    return Sample(wall, {"pass": readings, "expert": readings})


def accuracy_trial(score: Score) -> Sample:
    thrifty = score.accuracy if score.calls <= score.expert_calls else 0.0
    return Sample(score.accuracy, {"pass": (score.accuracy,), "expert": (thrifty,)})


class Trials:
    """An endless series of trials, which keeps the evidence of those that count."""

    def __init__(
        self,
        ask: Callable[[], Reply],
        *,
        threaded: bool,
        status: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._ask = ask
        self._threaded = threaded
        self._status = status
        self._clock = clock
        self._races: list[Race] = []
        self._scores: list[Score] = []

    def __iter__(self) -> Iterator[Trial]:
        counted = dropped = 0
        while True:
            noise = f" ({dropped} dropped)" if dropped else ""
            self._status(f"measuring, round {counted + 1}{noise}")
            trial = self._next()
            counted += isinstance(trial, Sample)
            dropped += isinstance(trial, Dropped)
            yield trial

    def _next(self) -> Trial:
        start = self._clock()
        reply = self._ask()
        seconds = self._clock() - start
        if reply.unfit is not None:
            return Dropped(reply.unfit, seconds, by_control=True)
        if reply.score is not None:
            self._scores.append(reply.score)
            return accuracy_trial(reply.score)
        if reply.race is None:
            raise GraderError("The judge did not answer a trial.")
        trial = race_trial(reply.race, threaded=self._threaded, seconds=seconds)
        if isinstance(trial, Sample):
            self._races.append(reply.race)
        return trial

    def typical_score(self) -> Score | None:
        ordered = sorted(self._scores, key=lambda score: (score.accuracy, -score.calls))
        return ordered[len(ordered) // 2] if ordered else None

    def timing(self, item: str) -> Timing | None:
        if not self._races:
            return None
        return Timing(
            item=item,
            baseline_ns=statistics.median(r.baseline.wall_ns / r.items for r in self._races),
            solution_ns=statistics.median(r.solution.wall_ns / r.items for r in self._races),
        )
