"""Derives a student's score in a lab from what was observed and what staff decided.

docs/instructors.md states the four laws that hold here, and test_score_laws.py checks them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from perflab.classroom import doubts
from perflab.classroom.entries import Entry, after_penalty, attempts_at, entries_of, last_decision
from perflab.classroom.records import Decision
from perflab.classroom.store import Dossier
from perflab.course.course import Course
from perflab.course.lab import Lab
from perflab.course.profiles import Profile
from perflab.grading.goals import goals_for
from perflab.results.store import Attempt


@dataclass(frozen=True)
class Proposal:
    """Another score, which counts once staff confirm it."""

    score: float | None
    cause: str


@dataclass(frozen=True)
class Standing:
    lab: Lab
    state: str  # an outcome, or excused, overridden, ungraded, uncollected or damaged
    score: float | None  # None where a number would be a guess, or is not due
    deadline: datetime | None
    entries: list[Entry]
    best: Entry | None
    incomplete: bool = False  # something that could raise the score is yet to be seen or judged
    proposal: Proposal | None = None
    flags: list[str] = field(default_factory=list)  # for staff
    advice: list[str] = field(default_factory=list)  # for the student; it never identifies them


@dataclass(frozen=True)
class Scorer:
    course: Course
    profiles: Sequence[Profile]
    now: datetime = field(default_factory=lambda: datetime.now(UTC))

    def standings(self, dossier: Dossier) -> list[Standing]:
        return [self.standing(dossier, lab) for lab in self.course.labs]

    def standing(self, dossier: Dossier, lab: Lab) -> Standing:
        decisions = [decision for decision in dossier.decisions if decision.lab == lab.name]
        standing = _with_former_score(self._earned(dossier, lab, decisions), dossier, decisions)
        if any(damage.may_change_score(lab.name) for damage in dossier.damage):
            advice = ["One of the staff's records cannot be read. That is no mark against you."]
            standing = replace(standing, state="damaged", score=None, advice=advice)
            return replace(standing, incomplete=True, proposal=None, flags=[])
        if proposal := standing.proposal:
            flag = (
                f"{proposal.cause} {doubts.in_words(proposal.score)}; "
                f"{doubts.in_words(standing.score)} stands until `class confirm`"
            )
            return replace(standing, flags=[*standing.flags, flag])
        return standing

    def _earned(self, dossier: Dossier, lab: Lab, decisions: Sequence[Decision]) -> Standing:
        deadline, waived = _deadline(dossier, lab, decisions)
        is_current = partial(self._is_current, lab)
        entries = entries_of(dossier, lab, self.course.manifest, deadline, is_current)
        best = max(entries, key=_merit, default=None)
        if ruling := last_decision(decisions, "excusal", "override"):
            state = "excused" if ruling.kind == "excusal" else "overridden"
            advice = [] if ruling.points is None else ["Staff set this score, and can say why."]
            flags = doubts.about_override(lab, ruling.points)
            standing = Standing(lab, state, ruling.points, deadline, entries, best)
            return replace(standing, flags=flags, advice=advice)

        earned = best.score if best else 0.0
        counted_at = dossier.contact.counted_at.get(lab.name) if dossier.contact else None
        due = deadline is not None and counted_at is not None and counted_at > deadline
        unjudged = doubts.unjudged(lab, entries, earned)
        unseen = None if due else doubts.unseen(dossier, lab, deadline, self.now)
        nothing = 0.0 if due and not unjudged and (best or lab.required) else None
        score = earned or nothing

        state = best.result.outcome.value if best and best.result else "not-started"
        if not earned and (unjudged or unseen):
            state = "ungraded" if unjudged else "uncollected"
        elif best and (best.result is None or (best.points and not earned)):
            state = "too-late" if best.penalty else state
        proposed = max((after_penalty(e.proposed_points, e.penalty) for e in entries), default=0)
        proposal = Proposal(proposed or nothing, "a regrade gives") if proposed != earned else None
        flags = [*filter(None, [unseen, unjudged]), *doubts.about_work(entries, best)]
        if waived:
            flags.append(doubts.JOINED_LATE)
        advice = []
        if not earned:
            flags += doubts.possible_mishaps(dossier, lab, deadline, best, is_zero=score == 0)
            advice = doubts.advice(dossier, lab, best, is_zero=score == 0)
        standing = Standing(lab, state, score, deadline, entries, best, bool(unseen or unjudged))
        return replace(standing, proposal=proposal, flags=list(dict.fromkeys(flags)), advice=advice)

    def _is_current(self, lab: Lab, attempt: Attempt) -> bool:
        """For the runner that made it, so that every shard and the report agree."""
        goals, result = goals_for(lab, attempt.environment, self.profiles), attempt.result
        return (
            result.lab_fingerprint == lab.fingerprint
            and result.opponents_fingerprint == lab.opponents_fingerprint
            and (result.thresholds or result.targets) == (goals.thresholds or goals.targets)
        )


def _deadline(
    dossier: Dossier, lab: Lab, decisions: Sequence[Decision]
) -> tuple[datetime | None, bool]:
    """And whether it is waived, until staff decide, for a student who joined after it."""
    deadline, joined = lab.deadline, dossier.student.joined
    if deadline and (extension := last_decision(decisions, "extension")) and extension.until:
        return max(deadline, extension.until), False
    if deadline and joined and joined > deadline:
        ruling = last_decision(decisions, "on-time", "late")
        if ruling is None or ruling.kind == "on-time":
            return None, ruling is None and lab.required
    return deadline, False


def _merit(entry: Entry) -> tuple[float, bool, float, tuple[float, float], datetime]:
    speed = entry.result.speed if entry.result and entry.score else (0, 0)
    # Among zeros, work that would have earned something says most about why.
    too_late = 0 if entry.score else entry.points
    return entry.score, entry.judged, too_late, speed, entry.submission.time


def _with_former_score(
    standing: Standing, dossier: Dossier, decisions: Sequence[Decision]
) -> Standing:
    """An earlier release's score stands until staff replace it, or something new beats it."""
    name = standing.lab.name
    former = next((record for record in dossier.former if name in record.scores), None)
    if former is None or (score := former.scores[name]) == standing.score:
        return standing
    since = {decision.kind for decision in decisions if decision.time >= former.time}
    tries = attempts_at(dossier, standing.best.submission) if standing.best else []
    is_new = bool(tries) and (tries[0].time >= former.time or bool(tries[-1].requested))
    beaten = (since or is_new) and (standing.score or 0) >= (score or 0)
    if beaten or since & {"confirmation", "override", "excusal"}:
        return standing
    lawful = standing.proposal.score if standing.proposal else standing.score
    proposal = Proposal(lawful, "this release's rules give") if lawful != score else None
    advice = standing.advice if score != 0 else [*standing.advice, doubts.FORMER_ZERO]
    return replace(standing, score=score, proposal=proposal, advice=advice)
