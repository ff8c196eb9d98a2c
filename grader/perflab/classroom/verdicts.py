"""Which of a submission's verdicts counts. Timing the same bytes again must not change a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from perflab.grading.result import Result
from perflab.grading.store import Attempt

# Two timings of one project's code may differ by this share of its points.
_CREDIT_NOISE = 0.03


@dataclass(frozen=True)
class Verdicts:
    counted: Result | None
    proposed: Result | None  # a regrade's verdict, which counts once staff confirm it


@dataclass
class _Grading:
    """A verdict together with the retries of any tier it left undecided. `result` is the best."""

    time: datetime
    result: Result
    requested: bool


def is_valid_verdict(attempt: Attempt) -> bool:
    """Rejects a verdict against default targets, which schema 1 used for a stale calibration."""
    result = attempt.result
    stale = any("is for another version of this lab" in note for note in result.notes)
    by_speedup = result.metric is not None and result.metric.kind == "speedup"
    return result.outcome.is_verdict and not (stale and by_speedup and not result.estimate)


def _criteria(result: Result) -> tuple[object, ...]:
    return result.lab_fingerprint, result.opponents_fingerprint, result.thresholds or result.targets


def _agree(one: Result, other: Result) -> bool:
    """Whether two verdicts decided the same, apart from what differs on every run."""
    if (one.thresholds or one.targets) != (other.thresholds or other.targets):
        return False
    if one.credit is not None and other.credit is not None:
        return abs(one.credit - other.credit) <= _CREDIT_NOISE
    return (one.outcome, one.tier) == (other.outcome, other.tier)


def _group_retries(verdicts: Sequence[Attempt]) -> list[_Grading]:
    gradings: list[_Grading] = []
    for before, attempt in zip([None, *verdicts], verdicts, strict=False):
        result = attempt.result
        repeats = before is not None and _criteria(before.result) == _criteria(result)
        if repeats and before and before.result.undecided and not attempt.requested:
            if result.tier in (before.result.undecided, before.result.tier):
                gradings[-1].result = result
        else:
            # Older attempts do not record `requested`. In those, only staff could cause a repeat.
            requested = repeats if attempt.requested is None else attempt.requested
            gradings.append(_Grading(attempt.time, result, requested))
    return gradings


def verdicts_of(
    attempts: Sequence[Attempt], confirmations: Sequence[datetime], worth: Callable[[Result], float]
) -> Verdicts:
    """The first verdict counts, unless staff confirm a later one or request one worth as much."""
    gradings = _group_retries([attempt for attempt in attempts if is_valid_verdict(attempt)])
    if not gradings:
        return Verdicts(None, None)
    counted, proposed = gradings[0].result, None
    for grading, following in zip(gradings[1:], [*gradings[2:], None], strict=False):
        result = grading.result
        if grading.requested and worth(result) >= worth(counted):
            counted, proposed = result, None
        elif not grading.requested and _agree(result, counted):
            proposed = None
        elif not result.undecided or worth(result) > worth(counted):
            proposed = result
        if proposed and any(
            grading.time <= time and (following is None or time < following.time)
            for time in confirmations
        ):
            counted, proposed = proposed, None
    return Verdicts(counted, proposed)
