"""Renders one accuracy trial: its stages, its histogram and its answers."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from perflab.grading.result import AccuracyTrial
from perflab.ui.terminal import plain

_BYTES_PER_LINE = 16
_BINS = 10
_BAR_WIDTH = 24
_SERIES_STYLES = ("green", "blue")


def render_score(score: AccuracyTrial) -> Iterator[RenderableType]:
    stages = Table.grid(padding=(0, 2))
    for number, stage in enumerate(score.stages, 1):
        style = "green" if stage.right >= 0.9 * stage.total else "yellow"
        result = Text(f"{stage.right} of {stage.total}", style)
        stages.add_row(Text(f"stage {number}", "dim"), plain(stage.name), result)
    budget = f"{score.calls:,}; expert allows {score.expert_calls:,}"
    if score.expert_calls:
        stages.add_row(Text("calls", "dim"), budget)
    if stages.rows:
        yield stages
    if any(series.values for series in score.histogram):
        yield Group(plain(score.histogram_title, "bold"), _histogram(score))
    if score.answers:
        yield _answers(score)
    else:
        yield Group(Text("The bytes recovered, with wrong ones in brackets", "bold"), _bytes(score))


def _answers(score: AccuracyTrial) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column()
    for _ in range(2):
        table.add_column(justify="right")
    table.add_row("A typical trial", "yours", "true", style="bold")
    for answer, wanted, got in zip(score.answers, score.expected, score.actual, strict=False):
        mark = Text("right", "green") if wanted == got else Text("wrong", "red")
        table.add_row(*map(plain, (answer.name, answer.actual, answer.expected)), mark)
    return table


def _histogram(score: AccuracyTrial) -> Table:
    values = sorted(value for series in score.histogram for value in series.values)
    # The slowest few samples were interrupted. They go in the last bin to keep the scale short.
    width = values[len(values) * 97 // 100] // _BINS + 1
    counts = [Counter(min(v // width, _BINS - 1) for v in s.values) for s in score.histogram]
    tallest = max(count for series in counts for count in series.values())
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="dim")
    table.add_row("", *(plain(series.name) for series in score.histogram))
    for step in range(_BINS):
        label = f"{step * width}{'+' if step == _BINS - 1 else f'-{(step + 1) * width - 1}'}"
        bars = (
            Text("█" * -(-series[step] * _BAR_WIDTH // tallest), _SERIES_STYLES[index % 2])
            for index, series in enumerate(counts)
        )
        table.add_row(label, *bars)
    return table


def _bytes(score: AccuracyTrial) -> Text:
    text = Text()
    for index, (wanted, got) in enumerate(zip(score.expected, score.actual, strict=False)):
        if index and index % _BYTES_PER_LINE == 0:
            text.append("\n")
        text.append(*((f" {got:02x} ", "green") if got == wanted else (f"[{got:02x}]", "red")))
    return text
