"""Migrates a class folder from schema 1, without changing any score until staff confirm it.

Schema 1 had different scoring rules. Where they gave a different score, it is recorded and stands
until staff confirm the new one. Each step can be repeated, and class.json is written last.
"""

from collections.abc import Sequence

from perflab.classroom.collecting import is_outage
from perflab.classroom.policy import points_for_result
from perflab.classroom.records import FormerScores, LastFetch, StaffDecision, Student
from perflab.classroom.scores import LabScore, Scorer
from perflab.classroom.store import ClassStore, StudentRecord
from perflab.classroom.submission_scores import after_penalty, attempts_at, last_decision
from perflab.grading.store import Attempt


def needs_migration(store: ClassStore) -> bool:
    return store.has_class() and store.class_list().version == 1


def migrate(store: ClassStore, scorer: Scorer) -> int:
    """Returns the number of scores that await confirmation."""
    old = store.class_list()
    for path in list(store.folder.glob("sources/*.cpp")):
        store.sources.path(path.stem).parent.mkdir(exist_ok=True)
        path.replace(store.sources.path(path.stem))
    last_fetches = {student: store.last_fetch(student, []) for student in old.students}
    linked = [each for each in last_fetches.values() if each and "roster" not in each.problem]
    counts = not is_outage([not last_fetch.problem for last_fetch in linked])
    differing = 0
    for student, last_fetch in last_fetches.items():
        if last_fetch and not last_fetch.counted_at:
            tried = {lab.name: last_fetch.time for lab in scorer.course.labs if counts}
            counted_at = tried if last_fetch.problem and counts else last_fetch.looked_at
            # The next collection then reads the repository again, and finds any misplaced work.
            update = {"counted_at": counted_at, "branches": "unknown"}
            store.set_last_fetch(student, last_fetch.with_fields(**update))
        differing += _keep_former_scores(store, scorer, student)
    deadlines = {lab.name: lab.deadline for lab in scorer.course.labs if lab.deadline}
    dropped = _dropped_students(store, old.students)
    store.set_class(old.with_fields(version=2, deadlines=deadlines, dropped=dropped))
    return differing


def _dropped_students(store: ClassStore, students: Sequence[Student]) -> list[Student]:
    """Recovers from folder names the IDs that schema 1 forgot, except those with punctuation."""
    dropped = []
    for folder in sorted(store.folder.glob("students/*")):
        student = Student(id=folder.name.rpartition("-")[0])
        if student.key == folder.name:
            dropped.append(student)
    enrolled = {student.key for student in students}
    return [student for student in dropped if student.key not in enrolled]


def _keep_former_scores(store: ClassStore, scorer: Scorer, student: Student) -> int:
    record = store.record(student)
    if record.former:
        return len(record.former[0].scores)
    scores = {
        lab_score.lab.name: former
        for lab_score in scorer.lab_scores(record)
        if lab_score.state not in ("excused", "overridden", "damaged")
        and (former := _former_score(scorer, record, lab_score)) != lab_score.score
    }
    if scores:
        store.add(student, FormerScores(time=scorer.now, scores=scores))
    return len(scores)


def _former_score(scorer: Scorer, record: StudentRecord, lab_score: LabScore) -> float | None:
    lab, deadline, last_fetch = lab_score.lab, lab_score.deadline, record.last_fetch
    decisions = [decision for decision in record.decisions if decision.lab == lab.name]
    earned, unjudged = 0.0, False
    for entry in lab_score.entries:
        verdicts = _former_verdicts(attempts_at(record, entry.submission), decisions)
        credit = scorer.course.manifest.partial_credit
        points = max(
            (points_for_result(lab, attempt.result, credit) for attempt in verdicts), default=0
        )
        earned = max(earned, after_penalty(points, entry.penalty))
        unjudged |= not verdicts and entry.penalty < 1
    if earned:
        return earned
    if unjudged or last_fetch is None or _was_unseen(last_fetch, lab_score, scorer):
        return None
    passed = deadline is None or last_fetch.looked_at[lab.name] > deadline
    return 0.0 if lab_score.entries or (passed and lab.required) else None


def _former_verdicts(
    attempts: Sequence[Attempt], decisions: Sequence[StaffDecision]
) -> list[Attempt]:
    """Returns the verdicts whose best counted in schema 1: those since a standing confirmation."""
    verdicts = [attempt for attempt in attempts if attempt.result.outcome.is_verdict]
    confirmed = last_decision(decisions, "confirmation")
    earlier = sum(attempt.time <= confirmed.time for attempt in verdicts) if confirmed else 0
    first = max(earlier - 1, 0)
    while first and verdicts[first - 1].result.undecided:
        first -= 1
    return verdicts[first:]


def _was_unseen(last_fetch: LastFetch, lab_score: LabScore, scorer: Scorer) -> bool:
    looked_at, deadline = last_fetch.looked_at.get(lab_score.lab.name), lab_score.deadline
    if looked_at is None or lab_score.lab.name in last_fetch.slot_problems:
        return True
    if deadline is None:
        return bool(last_fetch.problem)
    return looked_at <= deadline and (bool(last_fetch.problem) or deadline < scorer.now)
