"""What staff decide about students. Each decision is a record, and none is ever erased."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.commands import shared
from perflab.classroom.commands.shared import By, Students, Why
from perflab.classroom.due_dates import standing_deadline
from perflab.classroom.records import Accommodation, StaffDecision, Student, list_ids
from perflab.classroom.scores import Scorer
from perflab.classroom.selection import names_a_group, select_students
from perflab.classroom.sheet import score_text
from perflab.classroom.store import ClassStore
from perflab.classroom.student_screen import describe_accommodation, describe_decision
from perflab.classroom.submission_scores import decisions_on, last_decision
from perflab.course.deadlines import parse_moment, resolve_moment, resolve_start
from perflab.course.lab import Lab
from perflab.errors import UsageError
from perflab.ui import options
from perflab.ui.terminal import say, warn

LabName = Annotated[str, typer.Argument(metavar="LAB")]
_RIVAL_KINDS = (("excusal", "override"), ("on-time", "late"))


class Timeliness(StrEnum):
    ON_TIME = "on-time"
    LATE = "late"


def _run_decision(
    who: str, name: str, why: str, by: str | None, results: Path | None, **fields: object
) -> None:
    scorer, store = shared.open_class(results)
    students, lab = select_students(store, who), scorer.course.lab(name)
    fields["for_many"] = names_a_group(who, students)
    decision = StaffDecision.model_validate(
        {**shared.signature(why, by), "lab": lab.name, **fields}
    )
    if decision.points is not None and decision.points > lab.most_points:
        raise UsageError(
            f"{decision.points:g} is too much: {lab.name} is worth {lab.full_points:g} points, and "
            f"{lab.most_points:g} with the bonus. Give the score in points, not as a percentage."
        )
    if decision.until:
        students = _those_it_extends(scorer, store, students, lab, decision)
    elif decision.for_many:
        students = _without_own_ruling(store, students, lab, decision)
    _record(scorer, store, students, lab, decision)


def _without_own_ruling(
    store: ClassStore, students: Sequence[Student], lab: Lab, decision: StaffDecision
) -> list[Student]:
    kinds = next((each for each in _RIVAL_KINDS if decision.kind in each), ())
    rulings = {
        each: last_decision(decisions_on(store.record(each), lab), *kinds) for each in students
    }
    if own := [each for each, ruling in rulings.items() if ruling and not ruling.for_many]:
        warn(f"Left as they are, since each has a decision of their own: {list_ids(own)}.")
    return [each for each in students if each not in own]


def _those_it_extends(
    scorer: Scorer,
    store: ClassStore,
    students: Sequence[Student],
    lab: Lab,
    decision: StaffDecision,
) -> list[Student]:
    if lab.name in store.closed_labs():
        raise UsageError(f"{lab.name} is closed. `class override` and `class excuse` still work.")
    is_checkpoint, extended, had_answers = decision.kind == "checkpoint extension", [], []
    for record in map(store.record, students):
        usual = standing_deadline(record, lab, checkpoint=is_checkpoint)
        earlier = last_decision(decisions_on(record, lab), decision.kind)
        if usual and earlier and earlier.until and len(students) > 1:
            usual = max(usual, earlier.until)  # only naming one student shortens an extension
        if usual and decision.until and usual < decision.until:
            extended.append(record.student)
            causes = scorer.lab_score(record, lab).causes
            had_answers += [record.student] if causes and causes.closed else []
    what = "checkpoint" if is_checkpoint else "deadline"
    if not extended:
        raise UsageError(f"That extends nothing: {lab.name} has no {what} before that time.")
    if others := [each for each in students if each not in extended]:
        warn(f"Left as they are, since their {what} is no earlier: {list_ids(others)}.")
    if had_answers:
        warn(
            f"{lab.name} had closed, so a feedback page may already have shown its answers. This "
            f"extension lets {list_ids(had_answers)} name the causes again. `class withdraw` "
            "cancels it."
        )
    return extended


def _record(
    scorer: Scorer,
    store: ClassStore,
    students: Sequence[Student],
    lab: Lab,
    decision: StaffDecision,
) -> None:
    for student in students:
        store.add(student, decision)
    say(describe_decision(decision, scorer.course.manifest.timezone), "dim")
    for student in students:
        lab_score = scorer.lab_score(store.record(student), lab)
        say(f"{student.id}  {lab.name}  {lab_score.state}  {score_text(lab_score)}")


def _moment(
    typed: str, results: Path | None, resolve: Callable[[date, str | None], datetime]
) -> datetime:
    timezone = shared.open_class(results)[0].course.manifest.timezone
    try:
        return resolve(parse_moment(typed), timezone)
    except ValueError as error:
        raise UsageError(f"{error}.") from error


def extend(
    students: Students,
    lab: LabName,
    until: Annotated[str, typer.Argument(help="Such as 2027-03-01 or 2027-03-01T17:00.")],
    why: Why,
    checkpoint: Annotated[
        bool, typer.Option("--checkpoint", help="Move a project's checkpoint instead.")
    ] = False,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Give students a later deadline for one lab."""
    moment = _moment(until, results, resolve_moment)
    kind = "checkpoint extension" if checkpoint else "extension"
    _run_decision(students, lab, why, by, results, kind=kind, until=moment)


def accommodate(
    students: Students,
    why: Why,
    days: Annotated[
        int | None, typer.Option(min=0, max=365, help="Days added to each deadline. 0 ends that.")
    ] = None,
    slip_days: Annotated[
        int | None, typer.Option(min=0, max=365, help="Slip days on top of the course's.")
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="--days is for deadlines from then.", show_default="now"),
    ] = None,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Give students more time in every lab, from now on."""
    if days is None and (slip_days is None or since):
        raise UsageError("Give --days, or --slip-days without --since.")
    scorer, store = shared.open_class(results)
    start = _moment(since, results, resolve_start) if since else datetime.now(UTC)
    granted = Accommodation(
        **shared.signature(why, by), days=days, slip_days=slip_days, since=start
    )
    chosen = select_students(store, students)
    say(describe_accommodation(granted, scorer.course.manifest.timezone), "dim")
    for student in chosen:
        before = scorer.lab_scores(store.record(student))
        store.add(student, granted)
        say(f"{student.id}  recorded")
        for old, new in zip(before, scorer.lab_scores(store.record(student)), strict=True):
            if old.score != new.score:
                say(f"  {new.lab.name}: {score_text(old) or 'none'} -> {score_text(new) or 'none'}")
            if old.causes and new.causes and old.causes.closed and not new.causes.closed:
                warn(f"  {new.lab.name} is open again, and they may already have seen its answers.")


def excuse(
    students: Students, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Excuse students from a lab."""
    _run_decision(students, lab, why, by, results, kind="excusal")


def override(
    students: Students,
    lab: LabName,
    points: Annotated[float, typer.Argument(min=0, help="The final score, in points.")],
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Set a score by hand. No penalty, submission or regrade changes it."""
    if math.isnan(points):
        raise UsageError("The score must be a number.")
    _run_decision(students, lab, why, by, results, kind="override", points=points)


def settle(
    students: Students,
    lab: LabName,
    ruling: Timeliness,
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Count the work so far from when it was last seen to be absent, or from when first seen."""
    _run_decision(students, lab, why, by, results, kind=ruling.value)


def withdraw(
    students: Students, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Cancel the earlier decisions about these students and this lab, apart from confirmations."""
    _run_decision(students, lab, why, by, results, kind="withdrawal")


def confirm(
    why: Why,
    labs: options.Labs = None,
    student: Annotated[str, typer.Option(metavar="STUDENTS", help="Only these students.")] = "",
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Accept the scores that await confirmation after a regrade or an upgrade."""
    scorer, store = shared.open_class(results)
    chosen, signed, changed = scorer.course.select(labs), shared.signature(why, by), 0
    for each in select_students(store, student) if student else store.students():
        for lab_score in scorer.lab_scores(store.record(each)):
            if lab_score.proposal and (lab := lab_score.lab) in chosen:
                decision = StaffDecision(**signed, lab=lab.name, kind="confirmation")
                _record(scorer, store, [each], lab, decision)
                changed += 1
    say(f"Scores changed: {changed}.")
