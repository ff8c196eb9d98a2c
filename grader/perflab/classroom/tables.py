"""CSV files as spreadsheets save them, and as spreadsheets may safely open them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from perflab.errors import UsageError
from perflab.files import read_text

MAX_TABLE_BYTES = 16 * 1024 * 1024
_ROWS_BEFORE_HEADER = 20


def simplified(heading: str) -> str:
    """So that "Student ID", "student_id" and "STUDENT-ID" are one heading."""
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass
class Table:
    path: Path
    rows: list[list[str]]  # all of them, title rows and empty ones too
    header_at: int
    delimiter: str
    line_end: str
    has_bom: bool

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_at]

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows below the header that hold anything, each with its number in a spreadsheet."""
        numbered = list(enumerate(self.rows, 1))[self.header_at + 1 :]
        return [(number, row) for number, row in numbered if any(map(str.strip, row))]

    def overflow(self, row: Sequence[str]) -> str | None:
        """Why this row's cells may be in the wrong columns."""
        if any(map(str.strip, row[len(self.header) :])):
            return f"it has more cells than the header; quote a cell that holds {self.delimiter!r}"
        return None

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end).writerows(
            self.rows
        )
        return text.getvalue().encode("utf-8-sig" if self.has_bom else "utf-8")


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def read_table(path: Path, is_header: Callable[[set[str]], bool], expected: str) -> Table:
    """The delimiter is the one under which a header appears."""
    text = read_text(path, MAX_TABLE_BYTES)
    with path.open("rb") as file:
        has_bom = file.read(3) == codecs.BOM_UTF8
    for delimiter in ",;\t":
        rows: list[list[str]] = []
        header_at = None
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        try:
            for row in reader:
                if header_at is None and len(row) > 1 and is_header(set(map(simplified, row))):
                    header_at = len(rows)
                rows.append(row)
                if header_at is None and len(rows) > _ROWS_BEFORE_HEADER:
                    break
        except csv.Error as error:
            if header_at is not None:
                raise UsageError(
                    f"{path}, row {len(rows) + 1}: check its quotes ({error})."
                ) from error
        if header_at is not None:
            return Table(
                path, rows, header_at, delimiter, "\r\n" if "\r\n" in text else "\n", has_bom
            )
    raise UsageError(f"{path}: found no header row. It needs {expected}.")


def new_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With a BOM, which tells a spreadsheet how to read accents."""

    def as_text(value: str) -> str:
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    # Quoting everything keeps a semicolon from starting a new cell, and with it a formula.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")
