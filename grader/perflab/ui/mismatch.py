"""A failing case: its inputs, and the expected and actual answers with the differences marked."""

from collections.abc import Collection, Sequence
from itertools import zip_longest

from rich.table import Table
from rich.text import Text

from perflab.grading.result import BufferExcerpt, Mismatch
from perflab.ui.terminal import plain

_GAP = 2
_ELLIPSES = len("… ") + len(" …")


def _cells(row: BufferExcerpt) -> list[str]:
    if row.text:
        marks = {"\n": "↵", "\t": "→"}
        return [c if " " <= c <= "~" else marks.get(c, "·") for c in row.cells]
    return row.cells


def _label(row: BufferExcerpt, name: str) -> str:
    return f"{name} ({row.length // row.columns:,} by {row.columns:,})" if row.columns else name


def _describe_index(row: BufferExcerpt, index: int) -> str:
    where = f"{row.name}[{index}]"
    if row.columns:
        return f"{where}, in row {index // row.columns} and column {index % row.columns}"
    return where


def _line(row: BufferExcerpt, shown: range, widths: list[int], wrong: Collection[int] = ()) -> Text:
    if row.length == 0:
        return Text("(empty)", style="dim")
    line = Text.assemble(("… " if shown.start > 0 else "", "dim"))
    for index, width in zip(shown, widths, strict=True):
        if index - row.start < len(row.cells):
            cell = _cells(row)[index - row.start].rjust(width)
            line.append(cell, style="bold red" if index in wrong else "")
            line.append("" if row.text else " ")
    if shown.stop < row.length:
        line.append("…", style="dim")
    return line


def _marks(row: BufferExcerpt, shown: range, widths: list[int], marked: Collection[int]) -> str:
    marks = (("^" if i in marked else " ") * w for i, w in zip(shown, widths, strict=True))
    return ("  " if shown.start > 0 else "") + ("" if row.text else " ").join(marks).rstrip()


def _visible_columns(rows: list[BufferExcerpt], focus: int, room: int) -> tuple[range, list[int]]:
    """Returns as many columns around `focus` as fit in `room`, and their widths."""
    columns = zip_longest(*map(_cells, rows), fillvalue="")
    widths = [max(map(len, column)) for column in columns]
    start, gap = rows[0].start, 0 if rows[0].text else 1
    while len(widths) > 1 and sum(widths) + gap * len(widths) > room:
        if 2 * (focus - start) >= len(widths):
            start, widths = start + 1, widths[1:]
        else:
            widths = widths[:-1]
    return range(start, start + len(widths)), widths


def _add_input(table: Table, row: BufferExcerpt, room: int, name: str = "") -> None:
    label = plain(_label(row, name or row.name))
    if row.focus is None or row.length < 2 or row.focus - row.start >= len(row.cells):
        shown = range(row.start, row.start + len(row.cells))
        table.add_row(label, _line(row, shown, [0] * len(shown)))
        return
    shown, widths = _visible_columns([row], row.focus, room)
    table.add_row(label, _line(row, shown, widths))
    table.add_row("", plain(f"{_marks(row, shown, widths, {row.focus})} [{row.focus}]", "dim"))


def _table() -> Table:
    table = Table.grid(padding=(0, _GAP))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    return table


def render_inputs(rows: Sequence[BufferExcerpt], width: int) -> Table:
    table = _table()
    for row in rows:
        _add_input(table, row, width)
    return table


def render_mismatch(mismatch: Mismatch, width: int) -> Table:
    actual, expected = mismatch.actual, mismatch.expected
    # An input that is modified in place is shown aligned with the answer.
    before = [row for row in mismatch.inputs if row.name == actual.name]
    inputs = [
        *((row, row.name) for row in mismatch.setup),
        *((row, f"earlier {row.name}") for row in mismatch.earlier),
        *((row, row.name) for row in mismatch.inputs if row not in before),
    ]
    labels = [_label(*each) for each in [*inputs, (actual, "expected"), (actual, actual.name)]]
    room = width - max(map(len, labels)) - _GAP - _ELLIPSES
    answers = [row for row in (expected, actual) if row]
    shown, widths = _visible_columns([*answers, *before], mismatch.index, room)
    wrong = {mismatch.index}
    if expected:
        pairs = zip_longest(expected.cells, actual.cells)
        wrong |= {actual.start + i for i, (wanted, got) in enumerate(pairs) if wanted != got}

    table = _table()
    for row, name in inputs:
        _add_input(table, row, room, name)
    for row in before:
        table.add_row(plain(row.name), _line(row, shown, widths))
    if expected:
        table.add_row(_label(expected, "expected"), _line(expected, shown, widths))
    table.add_row(_label(actual, "actual"), _line(actual, shown, widths, wrong))
    table.add_row("", Text(_marks(actual, shown, widths, wrong), "bold red"))
    place = f"The first wrong element is {_describe_index(actual, mismatch.index)}."
    if expected and expected.length != actual.length:
        place += f" There are {actual.length:,} elements instead of {expected.length:,}."
    table.add_row("", plain(place, "dim"))
    return table
