from pathlib import Path
from typing import Annotated

import typer

from perflab.cli import common
from perflab.cli.classroom import shared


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
    from perflab.classroom.sheet import class_sheet
    from perflab.classroom.similarity import find_matches
    from perflab.render.class_pages import ClassPages

    scorer, store = shared.open_class(results)
    sheet = class_sheet(store, scorer)
    matches = {}
    for index, lab in enumerate(scorer.course.labs):
        submitted = [
            (line.dossier.student.id, store.source(entry.submission.sha256) or b"")
            for line in sheet
            for entry in line.standings[index].entries
        ]
        matches[lab.name] = find_matches(lab, submitted)
    folder = out or store.folder / "report"
    pages = ClassPages(scorer.course, sheet, store.secret(), scorer.now)
    pages.write(folder, matches, store.class_list().outages, base_url)
    folder = shared.shown(folder)
    shared.say(f"For staff:  {folder / 'overview.html'} and {folder / 'links.csv'}")
    shared.say(f"To publish: {folder / 'public'}")
    if count := sum(bool(line.attention()) for line in sheet):
        common.warn(f"Students who need attention: {count}.")


def show(student: shared.StudentId, results: shared.Results = None) -> None:
    """Show a student's submissions, verdicts and decisions."""
    from perflab.classroom.sheet import Line
    from perflab.classroom.store import ClassStore
    from perflab.render.student import render_student

    scorer, store = shared.open_class(results)
    dossier = store.dossier(store.student(student))
    line, nearby = Line(dossier, scorer.standings(dossier)), ClassStore(shared.shown(store.folder))
    if dossier.student not in store.students():
        shared.say("Dropped from the class. A row in the roster would bring them back.", "yellow")
    for text in render_student(line, nearby, scorer.course.manifest.timezone):
        common.out.print(text, soft_wrap=True)
