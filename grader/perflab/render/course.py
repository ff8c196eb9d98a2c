"""The course as a table."""

from collections.abc import Sequence
from itertools import groupby

from rich import box
from rich.table import Table
from rich.text import Text

from perflab.course.deadlines import show_moment
from perflab.render.text import plain, style_of
from perflab.results import figures
from perflab.results.progress import Progress


def _pass_target(row: Progress) -> str:
    here = figures.target(row.targets.pass_, row.metric_kind)
    if row.runner_targets is None:
        return here
    return f"{here} ({figures.target(row.runner_targets.pass_, row.metric_kind)})"


def render_course(title: str, rows: Sequence[Progress], timezone: str | None) -> Table:
    earned = sum(row.points for row in rows)
    possible = sum(row.points_possible for row in rows if row.required)
    caption = f"{earned:g} of {possible:g} points. These runs are practice."
    if any(row.runner_targets for row in rows):
        caption += "\nIn brackets: the target on the course's runner."
    table = Table(
        title=plain(title, "bold"),
        caption=caption,
        title_justify="left",
        caption_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    table.add_column("Lab", no_wrap=True)
    table.add_column("Level")
    for heading in ("Time", "Pass", "Best", "Points"):
        table.add_column(heading, justify="right")
    table.add_column("Slot", no_wrap=True)
    if any(row.deadline for row in rows):
        table.add_column("Due")
    for unit, members in groupby(rows, key=lambda row: row.unit):
        table.add_row(plain(unit, "bold"))
        for row in members:
            table.add_row(
                plain(f"  {row.lab}{'' if row.required else ' (optional)'}"),
                row.difficulty,
                f"{row.minutes} min",
                _pass_target(row),
                figures.level(row.metric.median, row.metric.kind) if row.metric else "",
                f"{row.points:g}/{row.points_possible:g}",
                Text(row.state, style_of(row.state)),
                *([show_moment(row.deadline, timezone)] if row.deadline else []),
            )
    return table
