"""Adapts a filled gradebook to Moodle's importer, which rejects the whole file for one bad cell."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from perflab.classroom.gradebook.columns import MOODLE_TIME
from perflab.classroom.gradebook.rows import Join
from perflab.classroom.tables import Table, cell, simplified
from perflab.errors import UsageError

BONUS_HEADING = "perflab expert bonus"
_YEAR = timedelta(days=365)


def add_bonus_column(table: Table, bonuses: Mapping[int, str]) -> None:
    """Adds `bonuses`, by row, as a new column to map, even if an item holds earlier bonuses."""
    width = len(table.header)
    for number, row in table.body():
        row[:] = [*row[:width], *[""] * (width - len(row)), bonuses.get(number, "")]
    table.header.append(BONUS_HEADING)


def keep_rows_that_import(table: Table, joined: Join) -> list[str]:
    """Removes rows that Moodle could not identify. Returns warnings and upload instructions."""
    body = dict(table.body())

    def usable(column: int) -> set[int]:
        values = {number: cell(row, column).casefold() for number, row in body.items()}
        counts = Counter(values.values())
        return {number for number, value in values.items() if value and counts[value] == 1}

    column = next((c for c in joined.columns if joined.students.keys() <= usable(c)), None)
    if column is None:
        names = " nor ".join(repr(table.header[column]) for column in joined.columns)
        raise UsageError(
            f"{table.path}: Moodle finds students by one column, and some have no value of their "
            f"own in {names}. Complete one of those in Moodle, and download it again."
        )
    heading, lost = table.header[column], sorted(body.keys() - usable(column))
    # Moodle reads the first row as the header, and an empty row as a student with no ID.
    table.rows = [table.header, *(row for number, row in body.items() if number not in lost)]
    table.header_at = 0
    return [
        *(f"Row {n} is left out: Moodle cannot find its student by {heading!r}." for n in lost),
        f"In Moodle, identify users by {heading!r}, map only the columns above, and ignore the "
        "rest. One locked grade, or one that has changed since this download, stops the import.",
    ]


def staleness(table: Table, now: datetime) -> list[str]:
    columns = [n for n, heading in enumerate(table.header) if simplified(heading) == MOODLE_TIME]
    times = [cell(row, column) for column in columns for _, row in table.body()]
    if any(time.isdecimal() and float(time) < (now - _YEAR).timestamp() for time in times):
        return ["This download is over a year old, so Moodle will refuse it. Download it again."]
    return []
