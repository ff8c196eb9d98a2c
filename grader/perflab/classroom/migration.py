"""Brings a class folder of schema 1 up to date, without changing any score unasked.

Schema 1 was scored by other rules. Where they gave another score, that one is recorded, and stands
until staff confirm the new one. Each step can be repeated, and class.json is written last.
"""

from collections.abc import Sequence

from perflab.classroom.collecting import is_outage
from perflab.classroom.entries import after_penalty, attempts_at, last_decision
from perflab.classroom.policy import worth
from perflab.classroom.records import Contact, Decision, FormerScores, Student
from perflab.classroom.scores import Scorer, Standing
from perflab.classroom.store import ClassStore, Dossier
from perflab.results.store import Attempt


def needs_migration(store: ClassStore) -> bool:
    return store.has_class() and store.class_list().version == 1


def migrate(store: ClassStore, scorer: Scorer) -> int:
    """Returns the number of scores that await confirmation."""
    old = store.class_list()
    for path in list(store.folder.glob("sources/*.cpp")):
        store.source_path(path.stem).parent.mkdir(exist_ok=True)
        path.replace(store.source_path(path.stem))
    contacts = {student: store.contact(student, []) for student in old.students}
    linked = [each for each in contacts.values() if each and "roster" not in each.problem]
    counts = not is_outage([not contact.problem for contact in linked])
    differing = 0
    for student, contact in contacts.items():
        if contact and not contact.counted_at:
            tried = {lab.name: contact.time for lab in scorer.course.labs if counts}
            counted_at = tried if contact.problem and counts else contact.looked_at
            # The next collection then reads the repository again, and finds any misplaced work.
            update = {"counted_at": counted_at, "branches": "unknown"}
            store.set_contact(student, contact.model_copy(update=update))
        differing += _keep_former_scores(store, scorer, student)
    deadlines = {lab.name: lab.deadline for lab in scorer.course.labs if lab.deadline}
    dropped = _dropped(store, old.students)
    store.set_class(
        old.model_copy(update={"version": 2, "deadlines": deadlines, "dropped": dropped})
    )
    return differing


def _dropped(store: ClassStore, students: Sequence[Student]) -> list[Student]:
    """Schema 1 forgot their IDs, but a folder's name shows any that has no punctuation in it."""
    dropped = []
    for folder in sorted(store.folder.glob("students/*")):
        student = Student(id=folder.name.rpartition("-")[0])
        if student.key == folder.name:
            dropped.append(student)
    enrolled = {student.key for student in students}
    return [student for student in dropped if student.key not in enrolled]


def _keep_former_scores(store: ClassStore, scorer: Scorer, student: Student) -> int:
    dossier = store.dossier(student)
    if dossier.former:
        return len(dossier.former[0].scores)
    scores = {
        standing.lab.name: former
        for standing in scorer.standings(dossier)
        if standing.state not in ("excused", "overridden", "damaged")
        and (former := _former_score(scorer, dossier, standing)) != standing.score
    }
    if scores:
        store.add(student, FormerScores(time=scorer.now, scores=scores))
    return len(scores)


def _former_score(scorer: Scorer, dossier: Dossier, standing: Standing) -> float | None:
    lab, deadline, contact = standing.lab, standing.deadline, dossier.contact
    decisions = [decision for decision in dossier.decisions if decision.lab == lab.name]
    earned, unjudged = 0.0, False
    for entry in standing.entries:
        verdicts = _former_verdicts(attempts_at(dossier, entry.submission), decisions)
        credit = scorer.course.manifest.partial_credit
        points = max((worth(lab, attempt.result, credit) for attempt in verdicts), default=0)
        earned = max(earned, after_penalty(points, entry.penalty))
        unjudged |= not verdicts and entry.penalty < 1
    if earned:
        return earned
    if unjudged or contact is None or _was_unseen(contact, standing, scorer):
        return None
    passed = deadline is None or contact.looked_at[lab.name] > deadline
    return 0.0 if standing.entries or (passed and lab.required) else None


def _former_verdicts(attempts: Sequence[Attempt], decisions: Sequence[Decision]) -> list[Attempt]:
    """The best of these counted: all since a confirmed one, unless that was withdrawn."""
    verdicts = [attempt for attempt in attempts if attempt.result.outcome.is_verdict]
    confirmed = last_decision(decisions, "confirmation")
    earlier = sum(attempt.time <= confirmed.time for attempt in verdicts) if confirmed else 0
    first = max(earlier - 1, 0)
    while first and verdicts[first - 1].result.undecided:
        first -= 1
    return verdicts[first:]


def _was_unseen(contact: Contact, standing: Standing, scorer: Scorer) -> bool:
    looked_at, deadline = contact.looked_at.get(standing.lab.name), standing.deadline
    if looked_at is None or standing.lab.name in contact.slot_problems:
        return True
    if deadline is None:
        return bool(contact.problem)
    return looked_at <= deadline and (bool(contact.problem) or deadline < scorer.now)
