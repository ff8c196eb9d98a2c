"""One verdict, for the terminal."""

import io
import math
import shlex
from collections.abc import Iterable, Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.grading.result import Finding, Metric, Outcome, Result, Targets
from perflab.ui.accuracy import render_score
from perflab.ui.diagnosis import render_diagnosis
from perflab.ui.mismatch import render_inputs, render_mismatch
from perflab.ui.project import render_ladder, render_workloads
from perflab.ui.terminal import plain, style_of

_BAR_WIDTH = 32
_TEXT_WIDTH = 96


def render_result(result: Result, width: int) -> RenderableType:
    in_parts = result.kind != "drill" and result.points_possible
    out_of = f" of {result.points_possible:g}" if in_parts else ""
    points = f"  {result.points:g}{out_of} points" if result.tier or result.points else ""
    lab = f"{result.lab}, variant {result.variant}" if result.variant else result.lab
    return _panel(result, lab, points, _blocks(result, width - 1))


def verdict_as_text(result: Result) -> str:
    """An official verdict, without the heading, whose points take no account of lateness."""
    # The student's copy has no record of this run, and they have pushed already.
    steps = ["" if result.outcome is Outcome.PASS else result.next_step]
    steps += (
        [f"To replay it: {_debug_command(result)} --case {result.case.id}"] if result.case else []
    )
    result = result.with_fields(next_step="\n".join(filter(None, steps)))
    text = io.StringIO()
    console = Console(file=text, width=_TEXT_WIDTH, color_system=None, markup=False, emoji=False)
    for block in _blocks(result, _TEXT_WIDTH, replay=False):
        console.print(block, "", sep="\n", highlight=False)
    return text.getvalue()


def render_finding(finding: Finding, lab: str, width: int) -> RenderableType:
    """Renders the outcome of the checks alone, without measurements or points."""
    return _panel(finding, lab, "", [plain(finding.message), *_evidence(finding, width - 1)])


def _panel(finding: Finding, lab: str, points: str, blocks: Iterable[RenderableType]) -> Group:
    badge = "expert" if finding.tier == "expert" else finding.outcome
    heading = Text.assemble(
        (f" {badge.upper()} ", f"bold reverse {style_of(badge)}"), " ", (lab, "bold"), points
    )
    return Group(heading, *(Padding(block, (0, 0, 1, 1), expand=False) for block in blocks))


def _blocks(result: Result, width: int, *, replay: bool = True) -> Iterator[RenderableType]:
    yield plain(result.message)
    if result.metric and result.kind == "project":
        yield render_ladder(result, result.metric)
    if len(result.workloads) > 1 and result.timing:
        yield render_workloads(result, result.timing.item)
    if result.metric:
        yield _measurements(result, result.metric)
    if result.score:
        yield from render_score(result.score)
    yield from _evidence(result, width)
    if result.diagnosis:
        yield render_diagnosis(result.diagnosis)
    for note in result.notes:
        yield Text.assemble(("Note: ", "bold"), plain(note))
    if result.next_step:
        yield Text.assemble(("Next: ", "bold"), plain(result.next_step))
    if result.case and replay:
        yield Text.assemble(("Replay: ", "bold"), plain(_debug_command(result)))
    has_program = result.kind != "diagnosis" or result.variant
    if result.outcome in (Outcome.BELOW_TARGET, Outcome.NOT_STARTED) and has_program:
        # A target above 1 marks a speed-up lab. `result.metric` cannot tell: a noisy run has none.
        on_speed = result.kind == "project" or result.targets.pass_ > 1
        commands = ("explain", "hint") if on_speed else ("hint",)
        offer = " or ".join(f"`./perflab {command} {result.lab}`" for command in commands)
        yield Text.assemble(("Stuck? ", "bold"), plain(offer))


def _evidence(finding: Finding, width: int) -> Iterator[RenderableType]:
    if finding.mismatch:
        yield render_mismatch(finding.mismatch, width)
    elif finding.case and finding.case.given:
        yield render_inputs(finding.case.given, width)
    if place := finding.location:
        yield Group(plain(str(place), "bold"), plain(f"{place.line:>5} | {place.code}"))
    if finding.log:
        yield plain(finding.log, "dim")
    if finding.printed:
        lines = (f"│ {line}" for line in finding.printed.splitlines())
        yield Group(Text("Your solution printed:", "bold"), plain("\n".join(lines)))
    if finding.warnings:
        yield Group(
            Text("The compiler warns:", "bold"), plain("\n".join(finding.warnings), "yellow")
        )


def _debug_command(result: Result) -> str:
    slots = (f"labs/{result.lab}/solution{suffix}" for suffix in (".cpp", "/"))
    other = ["--solution", result.source] if result.source not in slots else []
    return shlex.join(["./perflab", "debug", result.lab, *other])


def _bar(share: float, style: str) -> Text:
    return Text("━" * max(1, round(share * _BAR_WIDTH)), style=style)


def _bar_table() -> Table:
    scale = Table.grid(padding=(0, 2))
    scale.add_column(justify="right")
    return scale


def _target_bars(result: Result, metric: Metric) -> tuple[list[str], list[RenderableType]]:
    targets = result.targets.by_tier()
    top = max(metric.median, *targets.values())

    def bar(value: float, style: str) -> Text:
        # Speed-ups multiply, so their bars are logarithmic.
        share = value if metric.kind == "accuracy" else math.log(max(value, 1)) / math.log(top)
        return _bar(share, style)

    low, high = (figures.level(end, metric.kind) for end in (metric.low, metric.high))
    scale = _bar_table()
    scale.add_row(
        Text(figures.level(metric.median, metric.kind), "bold"),
        bar(metric.median, style_of(result.outcome)),
        Text(f"{low} to {high}", "dim"),
    )
    for value in targets.values():
        scale.add_row(figures.target(value, metric.kind), bar(value, "dim"))
    return ["yours", *targets], [scale]


def _threshold_bars(
    result: Result, metric: Metric, thresholds: Targets
) -> tuple[list[str], list[RenderableType]]:
    labels, scale = [], _bar_table()
    races = [("pass", "reference", result.of_staff, thresholds.pass_)]
    if result.tier and thresholds.expert:
        races.append(("expert", "expert", result.of_expert, thresholds.expert))
    for tier, opponent, share, threshold in races:
        if share is None:
            continue
        top = max(share.median, 1)
        style = style_of("pass" if result.tier in (tier, "expert") else "below-target")
        labels += ["yours", tier]
        scale.add_row(
            Text(figures.share(share.median), "bold"),
            _bar(share.median / top, style),
            Text(f"{figures.share(share.low)} to {figures.share(share.high)}", "dim"),
        )
        scale.add_row(
            figures.share(threshold),
            _bar(threshold / top, "dim"),
            Text(f"of the {opponent}", "dim"),
        )
    return [*labels, "gain"], [*([scale] if labels else []), _gain(metric)]


def _gain(metric: Metric) -> Text:
    return plain(f"{figures.level(metric.median, metric.kind)} as fast as the baseline")


def _measurements(result: Result, metric: Metric) -> Table:
    labels: list[str] = []
    facts: list[RenderableType] = []
    if result.kind == "project":
        if result.of_staff:
            labels, facts = ["gain"], [_gain(metric)]
    elif result.thresholds:
        labels, facts = _threshold_bars(result, metric, result.thresholds)
    else:
        labels, facts = _target_bars(result, metric)
    if timing := result.timing:
        labels.append("time")
        yours, baseline = map(figures.duration, (timing.solution_ns, timing.baseline_ns))
        facts.append(plain(f"{yours} per {timing.item}; the baseline takes {baseline}"))
    if rounds := result.rounds:
        labels.append("rounds")
        dropped = f", and {rounds.dropped} dropped as disturbed" if rounds.dropped else ""
        facts.append(plain(f"{rounds.counted}{dropped}"))
    table = Table.grid(padding=(0, 2))
    table.add_row(Text("\n".join(labels), "dim"), Group(*facts))
    return table
