"""What staff decide about one student. Each decision is a record, and none is ever erased."""

import getpass
import math
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.commands import shared
from perflab.classroom.records import StaffDecision, Student
from perflab.classroom.scores import Scorer
from perflab.classroom.sheet import score_text
from perflab.classroom.store import ClassStore
from perflab.classroom.student_screen import describe_decision
from perflab.course.deadlines import parse_moment, resolve_moment
from perflab.course.lab import Lab
from perflab.errors import UsageError
from perflab.ui import options
from perflab.ui.terminal import say, warn

LabName = Annotated[str, typer.Argument(metavar="LAB")]
Why = Annotated[str, typer.Option("--why", help="The reason, for the record. Staff only.")]
By = Annotated[str | None, typer.Option("--by", help="Who decided.", show_default="your login")]


class Timeliness(StrEnum):
    ON_TIME = "on-time"
    LATE = "late"


def _run_decision(
    student: str, lab: str, why: str, by: str | None, results: Path | None, **fields: object
) -> None:
    scorer, store = shared.open_class(results)
    _decide(scorer, store, store.student(student), scorer.course.lab(lab), why, by, **fields)


def _decide(
    scorer: "Scorer",
    store: "ClassStore",
    student: "Student",
    lab: Lab,
    why: str,
    by: str | None,
    **fields: object,
) -> None:
    if not 0 < len(why.strip()) <= 2000:
        raise UsageError("--why needs a reason, of at most 2,000 characters.")
    who = by or getpass.getuser()
    decision = StaffDecision.model_validate(
        {"time": datetime.now(UTC), "lab": lab.name, "who": who, "why": why, **fields}
    )
    what, usual = "deadline", lab.deadline
    if decision.kind == "checkpoint extension":
        what, usual = "checkpoint", lab.checkpoint_at
    if decision.until and (usual is None or decision.until <= usual):
        raise UsageError(f"That extends nothing: {lab.name} has no {what} before that time.")
    if decision.points is not None and decision.points > lab.most_points:
        raise UsageError(
            f"{decision.points:g} is too much: {lab.name} is worth {lab.points:g} points, and "
            f"{lab.most_points:g} with the bonus. Give the score in points, not as a percentage."
        )
    causes = scorer.lab_score(store.record(student), lab).causes if decision.until else None
    if causes and causes.closed:
        warn(
            f"{lab.name} had closed, so a feedback page may already have shown its answers. This "
            "extension lets the student name the causes again. `class withdraw` cancels it."
        )
    store.add(student, decision)
    lab_score = scorer.lab_score(store.record(student), lab)
    say(describe_decision(decision, scorer.course.manifest.timezone), "dim")
    say(f"{student.id}  {lab.name}  {lab_score.state}  {score_text(lab_score)}")


def extend(
    student: shared.StudentId,
    lab: LabName,
    until: Annotated[str, typer.Argument(help="Such as 2027-03-01 or 2027-03-01T17:00.")],
    why: Why,
    checkpoint: Annotated[
        bool, typer.Option("--checkpoint", help="Move a project's checkpoint instead.")
    ] = False,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Give a student a later deadline."""
    timezone = shared.open_class(results)[0].course.manifest.timezone
    try:
        moment = resolve_moment(parse_moment(until), timezone)
    except ValueError as error:
        raise UsageError(f"{error}.") from error
    kind = "checkpoint extension" if checkpoint else "extension"
    _run_decision(student, lab, why, by, results, kind=kind, until=moment)


def excuse(
    student: shared.StudentId, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Excuse a student from a lab."""
    _run_decision(student, lab, why, by, results, kind="excusal")


def override(
    student: shared.StudentId,
    lab: LabName,
    points: Annotated[float, typer.Argument(min=0, help="The final score, in points.")],
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Set a score by hand. No penalty, submission or regrade changes it."""
    if math.isnan(points):
        raise UsageError("The score must be a number.")
    _run_decision(student, lab, why, by, results, kind="override", points=points)


def settle(
    student: shared.StudentId,
    lab: LabName,
    ruling: Timeliness,
    why: Why,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Count the work so far from when it was last seen to be absent, or from when first seen."""
    _run_decision(student, lab, why, by, results, kind=ruling.value)


def withdraw(
    student: shared.StudentId, lab: LabName, why: Why, by: By = None, results: shared.Results = None
) -> None:
    """Cancel the earlier decisions about this student and lab, apart from confirmations."""
    _run_decision(student, lab, why, by, results, kind="withdrawal")


def confirm(
    why: Why,
    labs: options.Labs = None,
    student: Annotated[
        str | None, typer.Option(help="Only this student.", show_default="all")
    ] = None,
    by: By = None,
    results: shared.Results = None,
) -> None:
    """Accept the scores that await confirmation after a regrade or an upgrade."""
    scorer, store = shared.open_class(results)
    chosen, changed = scorer.course.select(labs), 0
    for each in [store.student(student)] if student else store.students():
        record = store.record(each)
        for lab in chosen:
            if scorer.lab_score(record, lab).proposal:
                _decide(scorer, store, each, lab, why, by, kind="confirmation")
                changed += 1
    say(f"Scores changed: {changed}.")
