"""Reads the CSV and .xlsx files that spreadsheets save, and writes CSV that is safe to open."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from perflab.errors import UsageError
from perflab.files import read_bytes
from perflab.ui.terminal import printable

MAX_TABLE_BYTES = 16 * 1024 * 1024
_ROWS_BEFORE_HEADER = 20
_MAX_UNPACKED_BYTES = 128 * 1024 * 1024
_MAX_CELLS = 4_000_000
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)

IsHeader = Callable[[set[str]], bool]


def simplified(heading: str) -> str:
    """Normalises a heading, so that "Student ID", "student_id" and "STUDENT-ID" are equal."""
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass
class Table:
    path: Path
    rows: list[list[str]]  # every row, including title rows and empty ones
    header_at: int
    delimiter: str = ","
    line_end: str = "\r\n"
    has_bom: bool = False

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_at]

    def body(self) -> list[tuple[int, list[str]]]:
        """Returns the non-empty rows below the header, each with its spreadsheet row number."""
        numbered = list(enumerate(self.rows, 1))[self.header_at + 1 :]
        return [(number, row) for number, row in numbered if any(map(str.strip, row))]

    def overflow(self, row: Sequence[str]) -> str | None:
        """Returns a message if the row has extra cells, which may have shifted its columns."""
        if any(map(str.strip, row[len(self.header) :])):
            return f"it has more cells than the header; quote a cell that holds {self.delimiter!r}"
        return None

    def require_whole_ids(self, column: int) -> None:
        for number, row in self.body():
            if _ROUNDED.fullmatch(cell(row, column)):
                raise UsageError(
                    f"{self.path}, row {number}: a spreadsheet has rounded the ID to "
                    f"{cell(row, column)}, and its last digits are lost. Download the file again, "
                    "and use it as it is, or format that column as text before you save it."
                )

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end).writerows(
            self.rows
        )
        return text.getvalue().encode("utf-8-sig" if self.has_bom else "utf-8")


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def read_table(path: Path, is_header: IsHeader, expected: str) -> Table:
    data = read_bytes(path, MAX_TABLE_BYTES)
    if data.startswith(_OLD_WORKBOOK):
        raise UsageError(f"{path}: it is an .xls file, or has a password. Save it as .xlsx or CSV.")
    read = _read_workbook if data.startswith(_WORKBOOK) else _read_csv
    if (table := read(path, data, is_header)) is None:
        raise UsageError(f"{path}: found no header row. It needs {expected}.")
    return table


def _find_header_row(rows: Iterable[Sequence[str]], is_header: IsHeader) -> int | None:
    first = enumerate(islice(rows, _ROWS_BEFORE_HEADER + 1))
    return next((n for n, row in first if row[1:] and is_header(set(map(simplified, row)))), None)


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit  # `--help` loads this module before bs4 is installed

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _read_csv(path: Path, data: bytes, is_header: IsHeader) -> Table | None:
    """Tries each delimiter, and uses the first that gives a recognisable header."""
    text = decode(data)
    for delimiter in ",;\t":
        rows: list[list[str]] = []
        broken = None
        try:
            rows += csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        except csv.Error as error:
            broken = error
        if (header_at := _find_header_row(rows, is_header)) is None:
            continue
        if broken:
            raise UsageError(f"{path}, row {len(rows) + 1}: check its quotes ({broken}).")
        line_end = "\r\n" if "\r\n" in text else "\n"
        return Table(path, rows, header_at, delimiter, line_end, data.startswith(codecs.BOM_UTF8))
    return None


def _read_workbook(path: Path, data: bytes, is_header: IsHeader) -> Table | None:
    try:
        if (
            sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _MAX_UNPACKED_BYTES
        ):
            raise UsageError(f"{path}: it unpacks to over {_MAX_UNPACKED_BYTES >> 20} MiB.")
        sheets = dict(_sheets(path, data))
    except UsageError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged file causes
        raise UsageError(f"{path}: it cannot be read as an .xlsx workbook ({error}).") from error
    tables = {
        title: Table(path, rows, header_at)
        for title, rows in sheets.items()
        if (header_at := _find_header_row(rows, is_header)) is not None
    }
    if len(tables) > 1:
        raise UsageError(
            f"{path}: the sheets {' and '.join(tables)} could each be meant. Keep one."
        )
    return next(iter(tables.values()), None)


def _sheets(path: Path, data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    import openpyxl

    def as_text(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer() and value < 1e15
        return "" if value is None else f"{value:.0f}" if whole else str(value)

    cells = 0
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles and parts it skips
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
            # Some programs record the wrong dimensions for a sheet.
            sheet.reset_dimensions()
            rows = []
            for row in sheet.iter_rows(values_only=True):
                if (cells := cells + 1 + len(row)) > _MAX_CELLS:
                    raise UsageError(f"{path}: it is over the limit of {_MAX_CELLS:,} cells.")
                rows.append(list(map(as_text, row)))
            yield sheet.title, rows


def new_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Returns CSV with a BOM, so that a spreadsheet decodes it as UTF-8."""

    def as_text(value: str) -> str:
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    # Quote every cell, or a semicolon could start a new cell that holds a formula.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def new_workbook(rows: Iterable[Sequence[str | float]], widths: Sequence[int]) -> bytes:
    """For cells of many lines, which a spreadsheet that expects semicolons would split in CSV."""
    import openpyxl
    from openpyxl.styles import Alignment

    book, data = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            made = sheet.cell(number, column, printable(value) if isinstance(value, str) else value)
            made.alignment = Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[made.column_letter].width = widths[column - 1]
            if made.data_type == "f":
                made.data_type, made.quotePrefix = "s", True  # text, never a formula
    sheet.freeze_panes = "C2"
    book.save(data)
    return data.getvalue()
