"""One verdict, for the terminal."""

import io
import shlex
from collections.abc import Iterable, Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from perflab.grading.result import Finding, Outcome, Result
from perflab.ui.accuracy import render_score
from perflab.ui.diagnosis import render_diagnosis
from perflab.ui.measurements import render_measurements
from perflab.ui.mismatch import render_inputs, render_mismatch
from perflab.ui.project import render_ladder, render_workloads
from perflab.ui.terminal import plain, style_of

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
        yield render_measurements(result, result.metric, width)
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
