from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.commands import shared
from perflab.classroom.pages import ClassPages
from perflab.classroom.sheet import StudentScores, class_sheet
from perflab.classroom.similarity import find_matches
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
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="Where public/ will be, for the list of links.")
    ] = "",
    results: shared.Results = None,
) -> None:
    """Write the staff's overview, the leaderboard and each student's feedback page."""
    scorer, store = shared.open_class(results)
    sheet = class_sheet(store, scorer)
    matches = {}
    for index, lab in enumerate(scorer.course.labs):
        submitted = [
            (line.record.student.id, source.text)
            for line in sheet
            for entry in line.lab_scores[index].entries
            if (source := store.sources.get(entry.submission.sha256))
        ]
        matches[lab.name] = find_matches(lab, submitted)
    folder = out or store.folder / "report"
    pages = ClassPages(scorer.course, sheet, store.secret(), scorer.now)
    pages.write(folder, matches, store.class_list().outages, base_url)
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
