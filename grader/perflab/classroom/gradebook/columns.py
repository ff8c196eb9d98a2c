"""Which of a gradebook's columns belongs to which lab, and what each is out of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from perflab.classroom.tables import Table, cell, simplified
from perflab.course.lab import Lab
from perflab.errors import UsageError
from perflab.files import suggestion

System = Literal["Canvas", "Moodle", "Blackboard", "Brightspace", "other"]

_NOT_POINTS = re.compile(r"\((?:percentage|prozentsatz|letter|note|feedback)\)\s*$", re.I)
_BLACKBOARD = re.compile(r"\[Total Pts: *(?:up to )?([\d.,]+)[^]]*\](?: *\|\d+)?\s*$", re.I)
_BRIGHTSPACE = re.compile(r"Points Grade(?: *<Numeric MaxPoints:([\d.,]+)[^>]*>)?\s*$", re.I)
_MOODLE = re.compile(r"\((?:real|punkte)\)\s*$", re.I)
_CANVAS = re.compile(r"\(\d+\)\s*$")
_ENDINGS = (_BLACKBOARD, _BRIGHTSPACE, _MOODLE, _CANVAS)
_PREFIX = re.compile(r"^\s*(?:(?:assignment|aufgabe):\s*)?(?:(?:perf)?lab\s*\d*\b)?", re.I)
MOODLE_TIME = "lastdownloadedfromthiscourse"


@dataclass(frozen=True)
class Column:
    lab: Lab
    index: int
    heading: str
    out_of: float | None  # None if neither the file nor the command says

    @property
    def scale(self) -> float:
        """The factor from points to the column's units: 1 if its maximum includes the bonus."""
        if not self.out_of or not self.lab.full_points or self.out_of == self.lab.most_points:
            return 1
        return self.out_of / self.lab.full_points


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None


def system_of(table: Table) -> System:
    headings = set(map(simplified, table.header))
    if any(map(_BLACKBOARD.search, table.header)):
        return "Blackboard"
    if "endoflineindicator" in headings:
        return "Brightspace"
    if any(map(_MOODLE.search, table.header)) or headings & {MOODLE_TIME, "idnumber", "idnummer"}:
        return "Moodle"
    return "Canvas" if headings & {"sisloginid", "section"} else "other"


def holds_grades(heading: str) -> bool:
    return any(ending.search(heading) for ending in _ENDINGS)


def is_points_row(row: Sequence[str]) -> bool:
    return "pointspossible" in map(simplified, row)


def title_of(heading: str) -> str:
    """Strips what an LMS adds, such as "Assignment: " and "(Real)", and a leading "Lab 3"."""
    for ending in _ENDINGS:
        heading = ending.sub("", heading)
    return _PREFIX.sub("", heading)


def _matching_columns(header: Sequence[str], lab: Lab, named: str | None) -> list[int]:
    def where(name: str) -> list[int]:
        return [index for index, spellings in usable.items() if name in spellings]

    usable = {
        index: {simplified(heading), simplified(title_of(heading))}
        | {simplified(ending.sub("", heading)) for ending in _ENDINGS}
        for index, heading in enumerate(header)
        if not _NOT_POINTS.search(heading)
    }
    if named is not None:
        return where(simplified(named))
    return where(simplified(lab.name)) or where(simplified(lab.manifest.title))


def _stated_maximum(table: Table, index: int) -> float | None:
    heading = table.header[index]
    if found := _BLACKBOARD.search(heading) or _BRIGHTSPACE.search(heading):
        return number(found[1] or "")
    possible = next((cell(row, index) for _, row in table.body() if is_points_row(row)), "")
    if "read only" in possible.casefold():
        raise UsageError(f"The column {heading!r} is read-only.")
    return number(possible)


def lab_columns(
    table: Table, labs: Sequence[Lab], mapping: Mapping[str, str], out_of: Mapping[str, float]
) -> dict[str, Column]:
    """Maps each lab's name to its column. Labs without a column are left out."""
    columns: dict[str, Column] = {}
    for lab in labs:
        named = mapping.get(lab.name, lab.entry.column)
        found = _matching_columns(table.header, lab, named)
        how = f'Name one with --map "{lab.name}=COLUMN".'
        if len(found) > 1:
            names = " or ".join(repr(table.header[index]) for index in found)
            raise UsageError(f"{table.path}: {lab.name} could be {names}. {how}")
        if named is not None and not found:
            hint = suggestion(named, table.header)
            raise UsageError(f"{table.path}: no column of points is called {named!r}.{hint}")
        for index in found:
            heading = table.header[index]
            if any(column.index == index for column in columns.values()):
                raise UsageError(f"{table.path}: two labs would share {heading!r}. {how}")
            stated = _stated_maximum(table, index)
            maximum = out_of.get(lab.name) if stated is None else stated
            columns[lab.name] = Column(lab, index, heading, maximum)
    if not columns:
        raise UsageError(f'{table.path}: no column matches a lab. Use --map "LAB=COLUMN".')
    return columns
