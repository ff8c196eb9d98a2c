"""Writes scores into a gradebook's cells, and never over what staff typed."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from perflab.classroom.gradebook import moodle
from perflab.classroom.gradebook.columns import (
    Column,
    holds_grades,
    is_points_row,
    lab_columns,
    number,
    system_of,
)
from perflab.classroom.gradebook.rows import ID_HEADINGS, join
from perflab.classroom.records import Export, Student
from perflab.classroom.scores import LabScore
from perflab.classroom.sheet import StudentScores
from perflab.classroom.tables import Table, cell, read_table, simplified
from perflab.errors import UsageError

_EMPTY = ("", "-")
_KEPT = ("ex", "n/a")


@dataclass(frozen=True)
class Choices:
    id_column: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # this and `out_of` are keyed by lab
    out_of: Mapping[str, float] = field(default_factory=dict)
    overwrite: bool = False


@dataclass(frozen=True)
class Filled:
    data: bytes
    record: Export
    decisions: list[str]  # how the file was read
    changes: list[str]
    warnings: list[str]


def fill_gradebook(
    path: Path,
    sheet: Sequence[StudentScores],
    earlier: Sequence[Export],
    choices: Choices,
    now: datetime,
) -> Filled:
    named = choices.id_column
    wanted = {simplified(named)} if named else set(ID_HEADINGS)
    needs = f"a column {named!r}" if named else "a column such as `SIS User ID` or `ID number`"
    table = read_table(path, lambda headings: not headings.isdisjoint(wanted), needs)
    download = hashlib.sha256(table.to_bytes()).hexdigest()
    return fill_table(table, download, sheet, earlier, choices, now)


def fill_table(
    table: Table,
    download: str,
    sheet: Sequence[StudentScores],
    earlier: Sequence[Export],
    choices: Choices,
    now: datetime,
) -> Filled:
    """Changes the table's cells. `download` is the same whenever the same file is filled in."""
    path, named = table.path, choices.id_column
    lines = {line.record.student: line for line in sheet}
    joined = join(table, list(lines), named)
    labs = [lab_score.lab for lab_score in sheet[0].lab_scores]
    columns = lab_columns(table, labs, choices.columns, choices.out_of)
    cells = _Cells(table, download, columns, earlier, overwrite=choices.overwrite)
    warnings, bonuses = cells.warnings, {}
    if without := [lab.name for lab in labs if lab.name not in columns]:
        warnings.append(f'No column for {", ".join(without)}. Name one with --map "LAB=COLUMN".')

    for at, row in table.body():
        if overflow := table.overflow(row):
            raise UsageError(f"{path}, row {at}: {overflow}.")
        identifier = cell(row, joined.columns[0])
        if student := joined.students.get(at):
            lab_scores = (each for each in lines[student].lab_scores if each.lab.name in columns)
            if bonus := sum(cells.fill(row, student, lab_score) for lab_score in lab_scores):
                bonuses[at] = cells.as_text(bonus)
        # Canvas's row of posting policies has neither an ID nor a name.
        elif (identifier or cell(row, 0)) and not is_points_row(row):
            warnings.append(f"Row {at} ({cell(row, 0)}, ID {identifier!r}) is not in the roster.")
    present = set(joined.students.values())
    warnings += [f"{each.id} is not in the gradebook." for each in lines if each not in present]

    joined_on = " and then ".join(repr(table.header[column]) for column in joined.columns)
    decisions = [f"Joined on {joined_on}.", *map(cells.describe, columns.values())]
    if cells.system == "Moodle":
        if bonuses:
            moodle.add_bonus_column(table, bonuses)
            decisions.append(
                f"Moodle takes no grade over the maximum, so the sum of each student's expert "
                f"bonuses goes to {moodle.BONUS_HEADING!r}. Map that to an extra-credit item "
                "that holds nothing else."
            )
        warnings += [*moodle.staleness(table, now), *moodle.keep_rows_that_import(table, joined)]
    elif bonuses:
        warnings.append("Scores stop at each column's maximum. Enter the expert bonuses by hand.")
    record = Export(time=now, download=cells.download, cells=cells.wrote, replaced=cells.replaced)
    return Filled(table.to_bytes(), record, decisions, cells.changes, warnings)


class _Cells:
    def __init__(
        self,
        table: Table,
        download: str,
        columns: Mapping[str, Column],
        earlier: Sequence[Export],
        *,
        overwrite: bool,
    ) -> None:
        self.system = system_of(table)
        self.download = download
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.wrote: dict[str, dict[str, float]] = defaultdict(dict)
        self.replaced: dict[str, dict[str, float]] = defaultdict(dict)
        self._columns = columns
        self._overwrite = overwrite
        self._ours = _exported_values(earlier, self.download)
        # Look for decimal commas only in grade columns, since a section may be called "1,2".
        graded = {column.index for column in columns.values()}
        graded |= {index for index, heading in enumerate(table.header) if holds_grades(heading)}
        self._decimal_comma = any(
            re.fullmatch(r"\d+,\d\d?", cell(row, index))
            for _, row in table.body()
            for index in graded
        )

    def as_text(self, value: float) -> str:
        text = f"{value:.2f}".rstrip("0").rstrip(".")
        return text.replace(".", ",") if self._decimal_comma else text

    def describe(self, column: Column) -> str:
        lab = column.lab
        said = f"{lab.name} goes to {column.heading!r}"
        if column.out_of is None:
            return f"{said}, taken to be out of {lab.full_points:g}; if it is not, give --out-of."
        scaled = (
            f", scaled from {lab.full_points:g} to {column.out_of:g}" if column.scale != 1 else ""
        )
        return f"{said}{scaled}."

    def fill(self, row: list[str], student: Student, lab_score: LabScore) -> float:
        """Fills one cell. Returns any points that did not fit under the column's maximum."""
        column = self._columns[lab_score.lab.name]
        old, place = cell(row, column.index), f"{student.id}, {lab_score.lab.name}"
        if old.casefold() in _KEPT:
            if lab_score.score:
                self.warnings.append(
                    f"{place}: kept {old}, though the score is {lab_score.score:g}."
                )
            return 0
        value, excess = self._value(lab_score, column, old)
        new = "" if value is None else self.as_text(value)
        if lab_score.flags:
            what = "this score may still change" if new else "left as it was"
            self.warnings.append(f"{place}: {what}: {'; '.join(lab_score.flags)}.")
        if lab_score.state == "excused" and self.system == "Canvas":
            new = "EX"
        elif lab_score.state == "excused":
            self.warnings.append(
                f"{place}: excused, which only Canvas can import. Exclude it by hand."
            )
        before = number(old)
        is_ours = before in self._ours.get((student.key, lab_score.lab.name), ())
        if not new and is_ours:
            self.warnings.append(f"{place}: has no score now, but an earlier export's {old} stays.")
        if value is not None and before == value and self._overwrite:
            self.wrote[student.key][lab_score.lab.name] = value
        if not new or (value is not None and before == value):
            return excess
        if old not in _EMPTY and not is_ours and not self._overwrite:
            self.warnings.append(
                f"{place}: kept {old}, which no export wrote. The score is {new}; --overwrite "
                "would write that."
            )
            return 0
        row.extend([""] * (column.index + 1 - len(row)))
        row[column.index] = new
        self.changes.append(f"{place}: {old or 'blank'} -> {new}")
        if value is not None:
            self.wrote[student.key][lab_score.lab.name] = value
        if is_ours and before is not None:
            self.replaced[student.key][lab_score.lab.name] = before
        return excess

    def _value(self, lab_score: LabScore, column: Column, old: str) -> tuple[float | None, float]:
        lab, score = lab_score.lab, lab_score.score
        if score is None or score > lab.most_points:
            return None, 0
        # A gradebook counts a zero but skips a blank. So write no zero for trying an optional lab,
        # or where the current rules would not give one.
        if score == 0 and (lab_score.proposal or (not lab.required and old in _EMPTY)):
            return None, 0
        value = round(score * column.scale, 2)
        most = column.out_of or lab.full_points
        if self.system in ("Moodle", "Brightspace") and value > most:
            return most, (value - most) / column.scale
        return value, 0


def _exported_values(earlier: Sequence[Export], download: str) -> dict[tuple[str, str], set[float]]:
    """Returns each cell's last exported value and, for the same download, the one it replaced."""
    ours = {}
    for export in earlier:
        for student, cells in export.cells.items():
            replaced = export.replaced.get(student, {}) if export.download == download else {}
            for lab, value in cells.items():
                ours[student, lab] = {value, replaced.get(lab, value)}
    return ours
