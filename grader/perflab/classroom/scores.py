"""Derives a student's score in a lab from submissions, attempts and staff decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from perflab.classroom.policy import penalty, worth
from perflab.classroom.records import Decision, Submission
from perflab.classroom.store import Dossier
from perflab.course.course import Course
from perflab.course.lab import Lab
from perflab.course.profiles import Profile
from perflab.grading.goals import goals_for
from perflab.results.model import Result
from perflab.results.store import Attempt

TRIES_WHEN_INCONCLUSIVE = 3


@dataclass(frozen=True)
class Entry:
    """One submission, with what it has earned."""

    submission: Submission
    result: Result | None  # the verdict that counts, or else the last try
    judged: bool
    up_to_date: bool  # its last verdict that decided every tier is for today's lab and targets
    inconclusive_tries: int  # since that verdict, for today's lab and targets
    failed_last_time: bool  # its last try gave no verdict
    points: float
    latest_points: float  # lower than `points` while a regrade awaits confirmation
    penalty: float
    penalty_if_late: float  # higher than `penalty` if it arrived during a gap in collection

    @property
    def score(self) -> float:
        return round(self.points * (1 - self.penalty), 2)

    @property
    def is_queued(self) -> bool:
        return self.inconclusive_tries >= TRIES_WHEN_INCONCLUSIVE


@dataclass(frozen=True)
class Standing:
    lab: Lab
    state: str  # an outcome, or excused, overridden, ungraded or uncollected
    score: float | None  # None where a number would be a guess, or is not due
    deadline: datetime | None
    entries: list[Entry]
    best: Entry | None
    incomplete: bool  # the grader has yet to see or judge something that could raise the score
    unconfirmed: float | None  # the lower score that a regrade gave
    flags: list[str]


def _last(decisions: Sequence[Decision], *kinds: str) -> Decision | None:
    """A withdrawal cancels whatever was decided before it."""
    found = [decision for decision in decisions if decision.kind in (*kinds, "withdrawal")]
    return found[-1] if found and found[-1].kind != "withdrawal" else None


@dataclass(frozen=True)
class Scorer:
    course: Course
    profiles: Sequence[Profile]
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def standings(self, dossier: Dossier) -> list[Standing]:
        return [self.standing(dossier, lab) for lab in self.course.labs]

    def standing(self, dossier: Dossier, lab: Lab) -> Standing:
        decisions = [decision for decision in dossier.decisions if decision.lab == lab.name]
        deadline, extension = lab.deadline, _last(decisions, "extension")
        if deadline and extension and extension.until:
            deadline = max(deadline, extension.until)
        first_seen = {
            s.sha256: s
            for s in reversed(dossier.submissions)
            # An old starter is collected as work until lab.toml names it.
            if s.lab == lab.name and s.text_digest not in lab.released_starters
        }
        entries = [
            self._entry(lab, submission, dossier.attempts, decisions, deadline)
            for submission in sorted(first_seen.values(), key=lambda s: s.time)
        ]
        best = max(entries, key=_merit, default=None)
        if ruling := _last(decisions, "excusal", "override"):
            state = "excused" if ruling.kind == "excusal" else "overridden"
            return Standing(lab, state, ruling.points, deadline, entries, best, False, None, [])

        earned = best.score if best else 0.0
        unseen, unjudged = (
            _unseen(dossier, lab, deadline, self.now),
            _unjudged(lab, entries, earned),
        )
        lowered = max((round(e.latest_points * (1 - e.penalty), 2) for e in entries), default=0)
        unconfirmed = lowered if lowered < earned else None
        flags = [*filter(None, [unseen, unjudged]), *_doubts(entries, best, unconfirmed)]
        state = best.result.outcome.value if best and best.result else "not-started"
        score: float | None = earned
        if earned == 0 and (unseen or unjudged):
            state, score = "ungraded" if unjudged else "uncollected", None
        elif best is None and not _is_due(dossier, lab, deadline):
            score = None
        elif best and best.result is None:
            state = "too-late"
        incomplete = bool(unseen or unjudged)
        return Standing(lab, state, score, deadline, entries, best, incomplete, unconfirmed, flags)

    def _is_current(self, lab: Lab, attempt: Attempt) -> bool:
        """For the runner that made it, so that every shard and the report agree."""
        goals, result = goals_for(lab, attempt.environment, self.profiles), attempt.result
        return (
            result.lab_fingerprint == lab.fingerprint
            and result.opponents_fingerprint == lab.opponents_fingerprint
            and (result.thresholds or result.targets) == (goals.thresholds or goals.targets)
        )

    def _entry(
        self,
        lab: Lab,
        submission: Submission,
        attempts: Sequence[Attempt],
        decisions: Sequence[Decision],
        deadline: datetime | None,
    ) -> Entry:
        wanted = (lab.name, submission.sha256)
        own = [a for a in attempts if (a.result.lab, a.result.source_sha256) == wanted]
        verdicts = [attempt for attempt in own if attempt.result.outcome.is_verdict]
        # Confirming drops the verdicts that were superseded by then. The best of the rest counts.
        if confirmed := _last(decisions, "confirmation"):
            earlier = sum(attempt.time <= confirmed.time for attempt in verdicts)
            verdicts = verdicts[_first_try(verdicts, max(earlier - 1, 0)) :]
        manifest = self.course.manifest
        worths = [worth(lab, attempt.result, manifest.partial_credit) for attempt in verdicts]
        counted = max(range(len(worths)), key=lambda i: (worths[i], i), default=None)
        shown = verdicts[counted] if counted is not None else own[-1] if own else None
        # A verdict that leaves a tier undecided earns its points, and is tried again all the same.
        settled = [attempt for attempt in verdicts if not attempt.result.undecided]
        since = own[own.index(settled[-1]) + 1 :] if settled else own
        latest = _first_try(verdicts, verdicts.index(settled[-1])) if settled else 0

        at_best = penalty(manifest.late, submission.absent_at, deadline)
        at_worst = penalty(manifest.late, submission.time, deadline)
        if (ruling := _last(decisions, "on-time", "late")) and submission.time <= ruling.time:
            at_best = at_worst = at_worst if ruling.kind == "late" else at_best
        return Entry(
            submission=submission,
            result=shown.result if shown else None,
            judged=bool(verdicts),
            up_to_date=bool(settled) and self._is_current(lab, settled[-1]),
            inconclusive_tries=sum(a.result.was_noisy and self._is_current(lab, a) for a in since),
            failed_last_time=bool(since),
            points=max(worths, default=0),
            latest_points=max(worths[latest:], default=0),
            penalty=at_best,
            penalty_if_late=at_worst,
        )


def _first_try(verdicts: Sequence[Attempt], index: int) -> int:
    """Trying an undecided tier again is no regrade, and must not cost the tier below it."""

    def demand(attempt: Attempt) -> tuple[object, ...]:
        result = attempt.result
        demanded = result.thresholds or result.targets
        return result.lab_fingerprint, result.opponents_fingerprint, demanded

    while index and (before := verdicts[index - 1]).result.undecided:
        if demand(before) != demand(verdicts[index]):
            break
        index -= 1
    return index


def _merit(entry: Entry) -> tuple[float, bool, tuple[float, float], datetime]:
    speed = entry.result.speed if entry.result and entry.score else (0, 0)
    return entry.score, entry.judged, speed, entry.submission.time


def _is_due(dossier: Dossier, lab: Lab, deadline: datetime | None) -> bool:
    """Whether an untouched slot is a zero by now."""
    looked_at = dossier.contact.looked_at.get(lab.name) if dossier.contact else None
    passed = deadline is None or (looked_at is not None and looked_at > deadline)
    return passed and lab.required


def _unseen(dossier: Dossier, lab: Lab, deadline: datetime | None, now: datetime) -> str | None:
    contact = dossier.contact
    if contact is None:
        return "not collected yet"
    looked_at = contact.looked_at.get(lab.name)
    if contact.problem and (looked_at is None or deadline is None or looked_at <= deadline):
        return contact.problem
    if looked_at is None:
        return "not collected yet"
    if deadline and looked_at <= deadline < now:
        return "not collected since the deadline"
    return contact.slot_problems.get(lab.name)


def _unjudged(lab: Lab, entries: Sequence[Entry], earned: float) -> str | None:
    for entry in reversed(entries):
        most = lab.points_for("expert" if lab.has_expert_tier else "pass") * (1 - entry.penalty)
        if entry.up_to_date or round(most, 2) <= earned:
            continue
        undecided = entry.result.undecided if entry.result and entry.inconclusive_tries else None
        if entry.is_queued:
            what = f"{undecided} was undecided" if undecided else "inconclusive"
            return f"{what} {entry.inconclusive_tries} times: regrade it, or override"
        if undecided:
            return f"{undecided} is undecided, and will be tried again"
        if entry.judged:
            return "awaits a regrade, since the lab or its targets changed"
        return (
            f"{entry.result.outcome}: {entry.result.message}" if entry.result else "not graded yet"
        )
    return None


def _doubts(entries: Sequence[Entry], best: Entry | None, unconfirmed: float | None) -> list[str]:
    if best is None:
        return []
    flags = []
    if_late = max(round(e.points * (1 - e.penalty_if_late), 2) for e in entries)
    if if_late < best.score:
        flags.append(
            "first seen late, but it may have been pushed during a gap in collection, so that is "
            f"not penalised; `class settle` it ({if_late:g} if late)"
        )
    if unconfirmed is not None:
        flags.append(
            f"a regrade gives {unconfirmed:g}; {best.score:g} stands until `class confirm`"
        )
    if best.result and best.result.review:
        flags.append("far beyond the staff's best: read the code")
    return flags
