"""A project's measurements, for the terminal: its milestones as a ladder, and its workloads."""

import math

from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.grading.result import Metric, Result
from perflab.ui.terminal import plain, style_of

_BAR_WIDTH = 24


def render_ladder(result: Result, metric: Metric) -> Table:
    ends, own = result.thresholds or result.targets, result.of_staff or metric
    kind, full = "share" if result.of_staff else "speedup", ends.expert or ends.pass_
    spread = f"yours: the low end counts (high end {figures.level(own.high, kind)})"
    rungs = [
        (ends.pass_, "points begin", "dim"),
        *((each.ratio, each.name, "" if each.reached else "dim") for each in result.milestones),
        (full, "full marks", "" if result.credit == 1 else "dim"),
        (own.low, spread, f"bold {style_of(result.outcome)}"),
    ]
    top = max(ratio for ratio, _, _ in rungs)
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right")
    for ratio, name, style in sorted(rungs, reverse=True):
        # Speeds multiply, so the bars are logarithmic, as the score is.
        length = round(_BAR_WIDTH * math.log(ratio / ends.pass_, top / ends.pass_))
        cells = (figures.level(ratio, kind), "━" * max(1, length), name)
        table.add_row(*(plain(cell, style) for cell in cells))
    return table


def render_workloads(result: Result, item: str) -> Table:
    table = Table.grid(padding=(0, 2))
    for justify in ("left", "right", "right"):
        table.add_column(justify=justify)
    for workload in result.workloads:
        table.add_row(
            plain(workload.name),
            Text(figures.level(workload.ratio, "share" if result.of_staff else "speedup")),
            plain(f"{figures.duration(workload.solution_ns)} per {item}", "dim"),
        )
    return table
