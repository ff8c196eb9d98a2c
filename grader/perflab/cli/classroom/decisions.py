"""What staff decide about one student. Each decision is a record, and none is ever erased."""

import getpass
import math
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perflab.cli.classroom import shared
from perflab.course.deadlines import parse_moment, resolve_moment
from perflab.errors import UsageError

LabName = Annotated[str, typer.Argument(metavar="LAB")]
Why = Annotated[str, typer.Option("--why", help="The reason, for the record. Staff only.")]
By = Annotated[str | None, typer.Option("--by", help="Who decided.", show_default="your login")]


class Timeliness(StrEnum):
    ON_TIME = "on-time"
    LATE = "late"


def _record(
    student: str, lab: str, why: str, by: str | None, results: Path | None, **fields: object
) -> None:
    from perflab.classroom.records import Decision
    from perflab.classroom.sheet import score_text
    from perflab.render.student import describe_decision

    scorer, store = shared.open_class(results)
    who, chosen = store.student(student), scorer.course.lab(lab)
    if not 0 < len(why.strip()) <= 2000:
        raise UsageError("--why needs a reason, of at most 2,000 characters.")
    decision = Decision.model_validate(
        {
            "time": datetime.now(UTC),
            "lab": chosen.name,
            "who": by or getpass.getuser(),
            "why": why,
            **fields,
        }
    )
    if decision.until and (chosen.deadline is None or decision.until <= chosen.deadline):
        raise UsageError(f"That extends nothing: {chosen.name} has no deadline before that time.")
    store.add(who, decision)
    standing = scorer.standing(store.dossier(who), chosen)
    shared.say(describe_decision(decision, scorer.course.manifest.timezone), "dim")
    shared.say(f"{who.id}  {chosen.name}  {standing.state}  {score_text(standing)}")


def extend(
    student: shared.StudentId,
    lab: LabName,
    until: Annotated[str, typer.Argument(help="Such as 2027-03-01 or 2027-03-01T17:00.")],
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Give a student a later deadline."""
    timezone = shared.open_class(results)[0].course.manifest.timezone
    try:
        moment = resolve_moment(parse_moment(until), timezone)
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    _record(student, lab, why, by, results, kind="extension", until=moment)


def excuse(
    student: shared.StudentId, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Excuse a student from a lab."""
    _record(student, lab, why, by, results, kind="excusal")


def override(
    student: shared.StudentId,
    lab: LabName,
    points: Annotated[float, typer.Argument(min=0, max=10_000, help="The final score.")],
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Set a score by hand. No penalty, submission or regrade changes it."""
    if math.isnan(points):
        raise UsageError("The score must be a number.")
    _record(student, lab, why, by, results, kind="override", points=points)


def settle(
    student: shared.StudentId,
    lab: LabName,
    ruling: Timeliness,
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Rule on work that arrived during a gap in collection: at its start, or at its end."""
    _record(student, lab, why, by, results, kind=ruling.value)


def withdraw(
    student: shared.StudentId, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Cancel every earlier decision about this student and lab."""
    _record(student, lab, why, by, results, kind="withdrawal")


def confirm(
    lab: LabName,
    why: Why,
    student: Annotated[
        str | None, typer.Option(help="Only this student.", show_default="all")
    ] = None,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Accept the lower scores that a regrade of this lab gave."""
    scorer, store = shared.open_class(results)
    chosen = scorer.course.lab(lab)
    students = [store.student(student)] if student else store.students()
    lowered = [
        s for s in students if scorer.standing(store.dossier(s), chosen).unconfirmed is not None
    ]
    for each in lowered:
        _record(each.id, lab, why, by, results, kind="confirmation")
    shared.say(f"Scores lowered: {len(lowered)}.")
