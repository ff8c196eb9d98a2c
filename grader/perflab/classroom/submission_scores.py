"""What each of a student's submissions has earned, after its late penalty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from perflab.classroom.policy import checkpoint_points, final_points, penalty
from perflab.classroom.records import Received, StaffDecision, SubmissionRecord
from perflab.classroom.store import StudentRecord
from perflab.classroom.verdicts import is_valid_verdict, verdicts_of
from perflab.course.lab import Lab
from perflab.course.manifests import CourseManifest
from perflab.grading.result import Result
from perflab.grading.store import Attempt

TRIES_WHEN_INCONCLUSIVE = 3


@dataclass(frozen=True)
class SubmissionScore:
    submission: SubmissionRecord
    result: Result | None  # the verdict that counts, or else the last try
    judged: bool
    up_to_date: bool  # its last verdict that decided every tier is for today's lab and targets
    settled: bool  # some verdict has decided every tier
    inconclusive_tries: int  # since that verdict, for today's lab and targets
    failed_tries: list[datetime]  # every try since that verdict
    points: float
    proposed_points: float  # differs from `points` while a regrade awaits confirmation
    penalty: float
    penalty_if_late: float  # higher than `penalty` if it arrived during a gap in collection
    penalty_if_on_time: float  # lower if the repository could not be read before it arrived

    @property
    def score(self) -> float:
        return after_penalty(self.points, self.penalty)

    @property
    def is_left_to_staff(self) -> bool:
        return self.inconclusive_tries >= TRIES_WHEN_INCONCLUSIVE


def after_penalty(points: float, share_lost: float) -> float:
    return round(points * (1 - share_lost), 2)


def decisions_on(record: StudentRecord, lab: Lab) -> list[StaffDecision]:
    return [decision for decision in record.decisions if decision.lab == lab.name]


def last_decision(decisions: Sequence[StaffDecision], *kinds: str) -> StaffDecision | None:
    """Returns the latest decision of these kinds that no withdrawal has cancelled."""
    standing: list[StaffDecision] = []
    for decision in decisions:
        if decision.kind == "withdrawal":  # one for many leaves personal decisions alone
            standing = [each for each in standing if decision.for_many and not each.for_many]
        elif decision.kind in kinds:
            standing.append(decision)
    return standing[-1] if standing else None


class Arrival(NamedTuple):
    earliest: datetime | None
    counted: datetime | None  # the time by which lateness is judged
    latest: datetime | None


def arrival(submission: Received, decisions: Sequence[StaffDecision]) -> Arrival:
    ruling = last_decision(decisions, "on-time", "late")
    if ruling and submission.time <= ruling.time:
        ruled = submission.time if ruling.kind == "late" else submission.absent_at
        return Arrival(ruled, ruled, ruled)
    counted = submission.counts_from or submission.absent_at
    return Arrival(submission.absent_at, counted, submission.time)


def entries_of(
    record: StudentRecord,
    lab: Lab,
    course: CourseManifest,
    deadline: datetime | None,
    is_current: Callable[[Attempt], bool],
    *,
    at_checkpoint: bool = False,
) -> list[SubmissionScore]:
    """Scores each of the student's submissions, oldest first, for one of the lab's deadlines."""
    decisions = decisions_on(record, lab)
    confirmations = [decision.time for decision in decisions if decision.kind == "confirmation"]
    worth = partial(final_points, lab, partial_credit=course.partial_credit)
    value: Callable[[Result], float] = partial(checkpoint_points, lab) if at_checkpoint else worth

    def entry(submission: SubmissionRecord) -> SubmissionScore:
        own = attempts_at(record, submission)
        verdicts = verdicts_of(own, confirmations, worth)
        counted = verdicts.counted
        # A verdict that leaves a tier undecided earns its points, but is still retried.
        settled = [each for each in own if is_valid_verdict(each) and not each.result.undecided]
        since = own[own.index(settled[-1]) + 1 :] if settled else own
        failed = [each.result for each in own if not each.result.outcome.is_verdict]
        early, usual, late = (
            penalty(lab.late, moment, deadline) for moment in arrival(submission, decisions)
        )
        points = value(counted) if counted else 0
        return SubmissionScore(
            submission=submission,
            result=counted or (failed[-1] if failed else None),
            judged=counted is not None,
            up_to_date=bool(settled) and is_current(settled[-1]),
            settled=bool(settled),
            inconclusive_tries=sum(each.result.was_noisy and is_current(each) for each in since),
            failed_tries=[each.time for each in since],
            points=points,
            proposed_points=value(verdicts.proposed) if verdicts.proposed else points,
            penalty=usual,
            penalty_if_late=late,
            penalty_if_on_time=early,
        )

    # Skip code that was already timed, or editing a comment would buy another try at a lucky run.
    entries, timed = [], set()
    for submission in submissions_in(record, lab):
        if submission.code_digest not in timed:
            entries.append(latest := entry(submission))
            if submission.code_digest and latest.judged and latest.result and latest.result.metric:
                timed.add(submission.code_digest)
    return entries


def submissions_in(record: StudentRecord, lab: Lab) -> list[SubmissionRecord]:
    """Returns the earliest record of each distinct submission to the lab, oldest first."""
    first_seen = {
        submission.sha256: submission
        for submission in reversed(record.submissions)
        # An old starter is collected as work until lab.toml names it.
        if submission.lab == lab.name and submission.text_digest not in lab.released_starters
    }
    return sorted(first_seen.values(), key=lambda submission: submission.time)


def attempts_at(record: StudentRecord, submission: SubmissionRecord) -> list[Attempt]:
    wanted = (submission.lab, submission.sha256)
    return [a for a in record.attempts if (a.result.lab, a.result.source_sha256) == wanted]
