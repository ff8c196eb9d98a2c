from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.commands import shared
from perflab.classroom.report.writing import write_report
from perflab.classroom.sheet import StudentScores
from perflab.classroom.store import ClassStore
from perflab.classroom.student_screen import render_student
from perflab.ui import terminal
from perflab.ui.terminal import say, short_path, warn


def report(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where to write.", show_default="report, in the class's folder"
        ),
    ] = None,
    base_url: shared.BaseUrl = "",
    results: shared.Results = None,
) -> None:
    """Write the staff's overview, the leaderboard and each student's feedback page."""
    scorer, store = shared.open_class(results)
    folder = out or store.folder / "report"
    sheet = write_report(store, scorer, folder, base_url)
    folder = short_path(folder)
    say(f"For staff:  {folder / 'overview.html'} and {folder / 'links.csv'}")
    say(f"To publish: {folder / 'public'}")
    if count := sum(bool(line.attention()) for line in sheet):
        warn(f"Students who need attention: {count}.")


def show(student: shared.StudentId, results: shared.Results = None) -> None:
    """Show a student's submissions, verdicts and decisions."""
    scorer, store = shared.open_class(results)
    record = store.record(store.student(student))
    line, nearby = (
        StudentScores(record, scorer.lab_scores(record)),
        ClassStore(short_path(store.folder)),
    )
    if record.student not in store.students():
        say("Dropped from the class. A row in the roster would bring them back.", "yellow")
    for text in render_student(line, nearby, scorer.course.manifest.timezone):
        terminal.out.print(text, soft_wrap=True)
