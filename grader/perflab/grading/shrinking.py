"""Narrows a failure down to the smallest case that still shows it."""

from collections.abc import Sequence

from perflab.grading.judge import Judge, WorkerFailedError
from perflab.toolchain.base import Build

# Rerunning any other kind of failure would take seconds per attempt.
_WORTH_SHRINKING = ("wrong", "overrun", "exited", "signalled")
# These failures accumulate over all of a worker's cases.
_CUMULATIVE = ("memory", "threads")
FIRST_CASES = "first"


def shrink(judge: Judge, error: WorkerFailedError, builds: Sequence[Build]) -> WorkerFailedError:
    failure = error.failure
    if failure.case is None or failure.kind not in _WORTH_SHRINKING + _CUMULATIVE:
        return error
    if failure.kind in _CUMULATIVE:
        return with_earlier_cases(error)
    smallest = judge.rerun("shrink", failure.case.id, error.build)
    if smallest is None or smallest.failure.case is None:
        return with_earlier_cases(error)
    if error.build == "optimised" and "address" in builds:
        # The sanitizers skip large cases, but they can say on which line this one goes wrong.
        located = judge.rerun("replay", smallest.failure.case.id, "address")
        if located and located.failure.kind in ("exited", "signalled"):
            return located
    return smallest


def with_earlier_cases(error: WorkerFailedError) -> WorkerFailedError:
    """Changes the failing case's ID so that replaying it also runs all the earlier cases."""
    failure = error.failure
    if failure.case is None or not failure.position:
        return error
    case = failure.case.model_copy(update={"id": f"{FIRST_CASES}{failure.position}"})
    return WorkerFailedError(failure.with_fields(case=case), error.build)
