"""Which of a submission's verdicts counts. Timing the same bytes again must not change a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from perflab.grading.result import Result
from perflab.grading.store import Attempt


@dataclass(frozen=True)
class Verdicts:
    counted: Result | None
    proposed: Result | None  # a regrade's, which would count once staff confirm it


@dataclass
class _Grading:
    """A verdict, or the best of it and of the tries at a tier that it left undecided."""

    time: datetime
    result: Result
    requested: bool


def is_valid_verdict(attempt: Attempt) -> bool:
    """Releases before schema 2 fell back on the default targets when a calibration was stale."""
    result = attempt.result
    stale = any("is for another version of this lab" in note for note in result.notes)
    by_speedup = result.metric is not None and result.metric.kind == "speedup"
    return result.outcome.is_verdict and not (stale and by_speedup and not result.estimate)


def _demand(result: Result) -> tuple[object, ...]:
    return result.lab_fingerprint, result.opponents_fingerprint, result.thresholds or result.targets


def _finding(result: Result) -> tuple[object, ...]:
    """Without the figure, which no two timings agree on."""
    return result.outcome, result.tier, result.thresholds or result.targets


def _gradings(verdicts: Sequence[Attempt]) -> list[_Grading]:
    gradings: list[_Grading] = []
    for before, attempt in zip([None, *verdicts], verdicts, strict=False):
        result = attempt.result
        repeats = before is not None and _demand(before.result) == _demand(result)
        if repeats and before and before.result.undecided and not attempt.requested:
            if result.tier in (before.result.undecided, before.result.tier):
                gradings[-1].result = result
        else:
            # Where that was not recorded, only staff could have caused a repeat.
            requested = repeats if attempt.requested is None else attempt.requested
            gradings.append(_Grading(attempt.time, result, requested))
    return gradings


def verdicts_of(
    attempts: Sequence[Attempt], confirmations: Sequence[datetime], worth: Callable[[Result], float]
) -> Verdicts:
    """The first counts, until staff confirm a later one, or ask for one that is worth more."""
    gradings = _gradings([attempt for attempt in attempts if is_valid_verdict(attempt)])
    if not gradings:
        return Verdicts(None, None)
    counted, proposed = gradings[0].result, None
    for grading, following in zip(gradings[1:], [*gradings[2:], None], strict=False):
        result = grading.result
        if grading.requested and worth(result) >= worth(counted):
            counted, proposed = result, None
        elif not grading.requested and _finding(result) == _finding(counted):
            proposed = None
        elif not result.undecided or worth(result) > worth(counted):
            proposed = result
        if proposed and any(
            grading.time <= time and (following is None or time < following.time)
            for time in confirmations
        ):
            counted, proposed = proposed, None
    return Verdicts(counted, proposed)
