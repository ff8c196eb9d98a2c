"""The recent attempts at one lab, as a table."""

from collections.abc import Sequence
from datetime import datetime

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.grading.result import Metric, Result
from perflab.grading.store import Attempt
from perflab.ui.terminal import style_of

# Few enough to share a 24-line terminal with a verdict.
_RECENT = 5


def _format_measurement(result: Result) -> str:
    if result.of_staff:
        return figures.share(result.of_staff.median)
    return figures.level(result.metric.median, result.metric.kind) if result.metric else ""


def render_history(
    attempts: Sequence[Attempt], best: Metric | None, now: datetime
) -> RenderableType:
    """Shows the last few attempts, preceded by the one that measured `best` if it is older."""
    numbered = list(enumerate(attempts, 1))
    record = next((n for n, attempt in numbered if best and attempt.result.metric == best), None)
    table = Table.grid(padding=(0, 2))
    for justify in ("right", "right", "left", "right", "left"):
        # Rich measures an empty column as 0 wide but draws it 1 wide, at another column's cost.
        table.add_column(justify=justify, min_width=1)
    for number, attempt in numbered:
        if number <= len(attempts) - _RECENT and number != record:
            continue
        result, time = attempt.result, attempt.time.astimezone(now.tzinfo)
        badge = "expert" if result.tier == "expert" else result.outcome
        table.add_row(
            Text(str(number), "dim"),
            f"{time:%H:%M:%S}" if time.date() == now.date() else f"{time:%Y-%m-%d %H:%M}",
            Text(badge, style_of(badge)),
            _format_measurement(result),
            Text("best" if number == record else "", "bold"),
        )
    return Group(Text("Attempts", "bold"), Padding(table, (0, 0, 1, 1), expand=False))
