import getpass
from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.commands import shared
from perflab.classroom.marking_sheet import marking_sheet, read_marks
from perflab.classroom.records import list_ids
from perflab.classroom.selection import select_students
from perflab.classroom.sheet import class_sheet
from perflab.errors import UsageError
from perflab.files import write_atomically
from perflab.ui import options
from perflab.ui.terminal import say, short_path


def writeups(
    name: options.OneLab,
    students: Annotated[
        str, typer.Option(metavar="STUDENTS", help="Only these, such as section:A.")
    ] = "all",
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A new file.", show_default="report/, in the class's folder"
        ),
    ] = None,
    results: shared.Results = None,
) -> None:
    """Write a spreadsheet of a lab's write-ups, for assistants to mark."""
    scorer, store = shared.open_class(results)
    lab = scorer.course.lab(name)
    if not lab.entry.writeup_points:
        raise UsageError(
            f"{lab.name} asks for no write-up. Give it `writeup_points` in course.toml."
        )
    target = out or store.folder / "report" / f"writeups-{lab.name}.xlsx"
    if target.suffix.lower() != ".xlsx":
        raise UsageError(f"--out {target}: the sheet is a workbook, so end its name with .xlsx.")
    if target.exists():
        raise UsageError(
            f"{target} exists, and may hold marks. Remove it, or choose another --out."
        )
    chosen = select_students(store, students)
    data, count, unmarked = marking_sheet(class_sheet(store, scorer), lab, chosen)
    if not count:
        say(f"Nobody has handed in a write-up for {lab.name}.")
        return
    write_atomically(target, data)
    for part in lab.manifest.writeup:
        say(f"{part.part}: {part.prompt}", "bold")
        for marks, text in enumerate(part.rubric):
            say(f"  {marks}  {text}")
    say(f"\nWrote {short_path(target)}. Write-ups: {count}, of which {unmarked} are unmarked.")
    say("Fill in the marks and comments, then run `perflab class mark FILE`.")


def mark(
    file: Annotated[Path, typer.Argument(help="A filled-in sheet, as CSV or .xlsx.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace marks that are newer than the sheet.")
    ] = False,
    by: shared.By = None,
    results: shared.Results = None,
) -> None:
    """Check a sheet of marks and comments, and add them to the scores."""
    scorer, store = shared.open_class(results)
    listed, who = store.class_list(), by or getpass.getuser()
    with store.lock("mark", shared.waiting):
        records = map(store.record, (*listed.students, *listed.dropped))
        new = read_marks(file, records, scorer.course.labs, scorer.now, who, overwrite=overwrite)
        for row, marks in new:
            for student in row.students:
                store.add(student, marks)
            most = row.lab.entry.writeup_points
            say(f"{list_ids(row.students)}  {row.lab.name}  {most * marks.share:.3g} of {most:g}")
    say(f"Write-ups marked: {len(new)}.")
