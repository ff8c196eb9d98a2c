from pathlib import Path
from typing import Annotated

import typer

from perflab.cli import common
from perflab.cli.classroom import shared
from perflab.errors import UsageError
from perflab.files import write_atomically


def export(
    gradebook: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fill in this download from Canvas or Moodle."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write.", show_default="report/, in the class's folder"
        ),
    ] = None,
    mapping: Annotated[
        list[str] | None, typer.Option("--map", metavar="LAB=COLUMN", help="May be repeated.")
    ] = None,
    id_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The gradebook's column with the roster's IDs."),
    ] = None,
    results: shared.Results = None,
) -> None:
    """Write the scores as CSV, or fill in a copy of a gradebook."""
    from perflab.classroom.gradebook import fill_gradebook
    from perflab.classroom.sheet import class_sheet, plain_csv

    scorer, store = shared.open_class(results)
    sheet = class_sheet(store, scorer)
    target = out or store.folder / "report" / ("gradebook.csv" if gradebook else "grades.csv")
    if target.exists() and not target.is_file():
        raise UsageError(f"--out: {target} is not a regular file.")
    if gradebook is None:
        if mapping or id_column:
            raise UsageError("--map and --id-column need --gradebook.")
        write_atomically(target, plain_csv(sheet))
        for line in sheet:
            if line.incomplete:
                common.warn(
                    f"{line.dossier.student.id} is not fully judged: {'; '.join(line.attention())}"
                )
    else:
        if target.resolve() == gradebook.resolve():
            raise UsageError("That would overwrite the download. Choose another file with --out.")
        if malformed := [pair for pair in mapping or [] if "=" not in pair]:
            raise UsageError(f"--map {malformed[0]}: write LAB=COLUMN.")
        pairs = (pair.split("=", 1) for pair in mapping or [])
        columns = {scorer.course.lab(lab).name: column for lab, column in pairs}
        filled = fill_gradebook(gradebook, sheet, id_column, columns)
        write_atomically(target, filled.data)
        shared.say(f"Joined on {filled.id_column!r}.", "dim")
        for lab, column in filled.columns.items():
            shared.say(f"{lab} goes to {column!r}.", "dim")
        for change in filled.changes:
            shared.say(change)
        for warning in filled.warnings:
            shared.say(warning, "yellow")
        shared.say(f"Cells changed: {len(filled.changes)}.")
    shared.say(f"Wrote {shared.shown(target)}")
