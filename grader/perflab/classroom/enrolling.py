"""Brings the class list up to date with a roster. Nobody leaves the class unless staff say so."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from perflab.classroom.addresses import same_repository_key
from perflab.classroom.records import ClassList, Notice, Student, list_ids
from perflab.classroom.roster import Enrolment, Roster
from perflab.classroom.store import ClassStore
from perflab.classroom.teams import settle_sharing
from perflab.course.course import Course
from perflab.course.schedule import group_key
from perflab.course.variants import canonical_id
from perflab.errors import UsageError
from perflab.files import suggestion

# Longer than a break within a term, and shorter than any term.
_ANOTHER_TERM = timedelta(days=60)


@dataclass
class Enrolled:
    class_list: ClassList
    enrolments: list[Enrolment]  # each student here is the one in `class_list`
    remarks: list[str]
    mistakes: list[str]  # remarks that someone has to act on


def enrol(
    course: Course,
    store: ClassStore,
    roster: Roster,
    now: datetime,
    *,
    drop_missing: bool = False,
    same_class: bool = False,
) -> Enrolled:
    deadlines = {lab.name: lab.deadline for lab in course.labs if lab.deadline}
    old = store.class_list() if store.has_class() else ClassList(time=now, students=[])
    repositories = {
        student.key: same_repository_key(last_fetch.repository)
        for student in (*old.dropped, *old.students)
        if (last_fetch := store.last_fetch(student, [])) and last_fetch.repository
    }
    matches = _match_rows(roster, old, repositories)
    present = {student.key for student in matches.values()}
    missing = [student for student in old.students if student.key not in present]
    if not same_class:
        size = len(roster.enrolments)
        _require_same_class(
            store, old, deadlines, now, min(len(missing), size - len(matches)), size
        )

    taken = {student.key for student in (*old.students, *old.dropped)}
    enrolments, remarks = [], []
    for index, enrolment in enumerate(roster.enrolments):
        listed = enrolment.student
        if known := matches.get(index):
            student = _updated(known, listed, keep_id=not roster.has_ids and bool(listed.account))
            # A first section is no move: it says where they have been all along.
            if known.section and group_key(known.section) != group_key(student.section):
                moves = (*known.former_sections, (known.section, now))
                student = student.with_fields(former_sections=moves)
            if canonical_id(student.id) != canonical_id(known.id):
                text = f"their ID was {known.id}; their work and decisions have followed"
                store.add(student, Notice(time=now, text=text))
                remarks.append(f"{student.id}: {text}.")
        else:
            filed_under = f"{listed.id} {now:%Y%m%d%H%M%S}" if listed.key in taken else ""
            # Schema 1 kept the records of a student who left, but did not list them.
            returns = not filed_under and store.last_fetch(listed, []) is not None
            joined = now if old.students and not returns else None
            student = listed.with_fields(joined=joined, filed_under=filed_under)
        enrolments.append(replace(enrolment, student=student))

    enrolments = settle_sharing(enrolments, [*old.students, *old.dropped], repositories)
    left = {canonical_id(identifier) for identifier in roster.dropped}
    dropped = [each for each in missing if drop_missing or canonical_id(each.id) in left]
    unlisted = [
        student.with_fields(unlisted_since=student.unlisted_since or now)
        for student in missing
        if student not in dropped
    ]
    if dropped:
        remarks.append(f"Dropped from the class, with their records kept: {list_ids(dropped)}.")
    if unlisted:
        remarks.append(
            f"Not in this roster, and so not collected: {list_ids(unlisted)}. They stay in the "
            "class. If they have left it, run `perflab class collect --drop-missing` once."
        )
    class_list = ClassList(
        time=now,
        students=[*(enrolment.student for enrolment in enrolments), *unlisted],
        dropped=[*(student for student in old.dropped if student.key not in present), *dropped],
        deadlines=deadlines,
        outages=old.outages,
    )
    return Enrolled(class_list, enrolments, remarks, _unknown_sections(course, class_list.students))


def _match_rows(roster: Roster, old: ClassList, repositories: dict[str, str]) -> dict[int, Student]:
    """Maps roster rows to known students by ID, account or repository, most reliable first."""

    def signs(student: Student, repository: str) -> list[str]:
        identifier = canonical_id(student.id)
        first = [identifier, student.account] if roster.has_ids else [student.account, identifier]
        return [*first, repository]

    rows = [
        signs(each.student, same_repository_key(each.address) if each.address else "")
        for each in roster.enrolments
    ]
    free = {student.key: student for student in (*old.dropped, *old.students)}
    matches: dict[int, Student] = {}
    for sign in range(3):
        known = {signs(each, repositories.get(key, ""))[sign]: key for key, each in free.items()}
        counts = Counter(row[sign] for row in rows)
        for index, row in enumerate(rows):
            if index not in matches and row[sign] and counts[row[sign]] == 1 and row[sign] in known:
                matches[index] = free.pop(known[row[sign]])
    return matches


def _updated(known: Student, listed: Student, *, keep_id: bool) -> Student:
    identifier = known.id if keep_id else listed.id
    unchanged = canonical_id(identifier) == canonical_id(known.id)
    filed_under = known.filed_under or ("" if unchanged else known.id)
    update = {"id": identifier, "filed_under": filed_under, "joined": known.joined}
    return listed.with_fields(**update, former_sections=known.former_sections)


def _unknown_sections(course: Course, students: list[Student]) -> list[str]:
    named = {s for lab in course.labs for s in (*lab.section_deadlines, *lab.section_checkpoints)}
    known = {group_key(student.section) for student in students}
    return [
        f"course.toml has deadlines for the section {section!r}, but the roster has nobody in it."
        f"{suggestion(section, known - {''})}"
        for section in sorted(named - known)
    ]


def _require_same_class(
    store: ClassStore,
    old: ClassList,
    deadlines: dict[str, datetime],
    now: datetime,
    replaced: int,
    size: int,
) -> None:
    """Refuses what looks like a new term, where a repeating student would inherit old work."""
    moves = [deadlines[lab] - before for lab, before in old.deadlines.items() if lab in deadlines]
    usual_move = sorted(moves)[(len(moves) - 1) // 2] if moves else timedelta()
    if now - old.time > _ANOTHER_TERM:
        sign = f"it was last collected on {old.time:%Y-%m-%d}"
    elif usual_move > _ANOTHER_TERM:
        sign = f"the deadlines have moved by {usual_move.days} days"
    elif replaced > 1 and 2 * replaced >= min(len(old.students), size):
        sign = f"this roster replaces {replaced} of its {len(old.students)} students"
    else:
        return
    raise UsageError(
        f"{store.folder} seems to hold another class: {sign}. Nothing was collected. For a new "
        "term, run `perflab class next-year` or give another folder with --results. If it is the "
        "same class, run `perflab class collect --same-class` once."
    )
