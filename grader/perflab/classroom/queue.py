"""Works out which submissions need a verdict, and gets them one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from perflab.classroom.lanes import in_lanes
from perflab.classroom.records import Student, Submission
from perflab.classroom.scores import TRIES_WHEN_INCONCLUSIVE, Scorer
from perflab.classroom.store import ClassStore
from perflab.course.lab import Lab
from perflab.course.source import Source
from perflab.errors import UsageError
from perflab.results.model import Environment, Outcome, Result
from perflab.results.store import Attempt

# By what factor a busy neighbour can move a figure.
_SHARE_DRIFT = 1.15
_SPEEDUP_DRIFT = 2.5


class Grades(Protocol):
    def environment(self) -> Environment: ...
    def grade(self, lab: Lab, source: Source) -> Result: ...


@dataclass(frozen=True)
class Shard:
    index: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise UsageError(f"--shard {text}: write I/N with I from 1 to N, such as 2/4.")
        return cls(int(found[1]), int(found[2]))

    def of(self, students: Sequence[Student]) -> list[Student]:
        return sorted(students, key=lambda student: student.key)[self.index - 1 :: self.count]


@dataclass(frozen=True)
class Job:
    student: Student
    lab: Lab
    submission: Submission
    tries: int


@dataclass
class Backlog:
    jobs: list[Job] = field(default_factory=list)
    left_to_staff: int = 0
    anything_graded: bool = False


def backlog(
    store: ClassStore,
    scorer: Scorer,
    students: Sequence[Student],
    labs: Sequence[Lab],
    *,
    retry: bool = False,
    everything: bool = False,
) -> Backlog:
    found = Backlog()
    tried_before: list[Job] = []
    for student in students:
        dossier = store.dossier(student)
        found.anything_graded |= bool(dossier.attempts)
        for lab in labs:
            standing = scorer.standing(dossier, lab)
            for entry in standing.entries:
                used = 0 if retry or everything else entry.inconclusive_tries
                if entry.up_to_date and not everything:
                    continue
                if used >= TRIES_WHEN_INCONCLUSIVE:
                    found.left_to_staff += standing.incomplete
                    continue
                job = Job(student, lab, entry.submission, TRIES_WHEN_INCONCLUSIVE - used)
                # What failed before goes last, so that it cannot hold up the rest of the class.
                (tried_before if entry.failed_last_time else found.jobs).append(job)
    found.jobs += tried_before
    return found


def _is_close(result: Result) -> bool:
    """Whether other lanes, which share the caches, could have put it on the wrong side."""
    if result.thresholds:
        shares = (result.of_staff, result.of_expert)
        pairs = zip(shares, result.thresholds.by_tier().values(), strict=False)
        ratios = [share.median / threshold for share, threshold in pairs if share]
        return any(1 / _SHARE_DRIFT < ratio < _SHARE_DRIFT for ratio in ratios)
    if result.metric is None or result.metric.kind == "accuracy":
        return result.outcome is Outcome.BELOW_TARGET
    ratios = [result.metric.median / target for target in result.targets.by_tier().values()]
    return any(1 / _SPEEDUP_DRIFT < ratio < _SPEEDUP_DRIFT for ratio in ratios)


def _graded(
    grade: Callable[[Job], Result], jobs: Sequence[Job], lanes: int
) -> Iterator[tuple[Job, Result]]:
    """A close result from a lane is thrown away, and graded again with the other lanes at rest."""
    close = []
    for job, result in in_lanes(grade, jobs, lanes):
        if lanes > 1 and _is_close(result):
            close.append(job)
        else:
            yield job, result
    yield from in_lanes(grade, close, 1)


def run_jobs(
    store: ClassStore, grader: Grades, jobs: Sequence[Job], lanes: int = 1
) -> Iterator[tuple[Job, Result, bool]]:
    """Yields each result once it is stored, and whether that was the job's last try."""

    def grade(job: Job) -> Result:
        source = Source(job.lab.slot().name, store.source(job.submission.sha256))
        return grader.grade(job.lab, source)

    # Retries wait for the end of the queue, by when the noise may have passed.
    for attempt in range(1, TRIES_WHEN_INCONCLUSIVE + 1):
        again = []
        for job, result in _graded(grade, jobs, lanes if attempt == 1 else 1):
            store.attempts(job.student).add(
                Attempt(environment=grader.environment(), result=result)
            )
            last = not result.was_noisy or attempt == job.tries
            if not last:
                again.append(job)
            yield job, result, last
        jobs = again
