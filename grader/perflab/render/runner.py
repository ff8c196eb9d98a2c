"""The screens of `doctor`, `calibrate` and `audit`."""

from collections.abc import Sequence

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from perflab.course.profiles import Calibration
from perflab.render.text import plain
from perflab.results import figures
from perflab.results.model import Outcome
from perflab.runner.audit import Cell, Identical, Simulated
from perflab.runner.host_checks import Check
from perflab.runner.readiness import Readiness

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red"}


def _table(title: str, *headings: str) -> Table:
    table = Table(
        title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title)
    )
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left")
    return table


def _columns(*widths: int) -> Table:
    """With fixed widths, so that rows which are printed one at a time line up."""
    table = Table.grid(padding=(0, 2))
    for width in widths:
        table.add_column(min_width=width, no_wrap=True)
    return table


def render_check(check: Check) -> Table:
    table = _columns(len("warning"), len("sanitizers"))
    table.add_row(Text(check.state, _STYLES[check.state]), check.name, plain(check.found))
    if check.fix:
        table.add_row("", "", plain(f"Fix: {check.fix}", "dim"))
    return table


def render_readiness(lab: Readiness) -> Table:
    table = _columns(len("yes"), 20)
    state = Text("yes", "green") if lab.gradable else Text("no", "bold red")
    table.add_row(state, lab.lab, plain(lab.remark, "dim" if lab.gradable else ""))
    return table


def render_calibration(lab: str, calibration: Calibration) -> Group:
    table = Table.grid(padding=(0, 2))
    kind = "speedup"
    for file, metric in calibration.measured.items():
        kind = metric.kind
        median, low, high = (
            figures.level(v, kind) for v in (metric.median, metric.low, metric.high)
        )
        table.add_row(plain(f"  {file:<28}"), f"{median:>6}", Text(f"{low} to {high}", "dim"))
    summary = Text("unsupported", "magenta")
    if targets := calibration.targets:
        tiers = (f"{tier} at {figures.target(v, kind)}" for tier, v in targets.by_tier().items())
        summary = Text(", ".join(tiers), "green")
    remark = [plain(f"  {calibration.remark}")] if calibration.remark else []
    return Group(Text.assemble((lab, "bold"), "  ", summary), table, *remark)


def render_audit(
    cells: Sequence[Cell], identical: Sequence[Identical], simulated: Sequence[Simulated]
) -> Group:
    def counts(outcomes: dict[Outcome, int]) -> str:
        order = (Outcome.PASS, Outcome.BELOW_TARGET, Outcome.INCONCLUSIVE)
        return "/".join(str(outcomes.get(outcome, 0)) for outcome in order)

    known = _table(
        "Solutions of known speed (pass/below-target/inconclusive)",
        *("Solution", "Machine", "Reads as", "10% under", "25% over"),
    )
    for cell in cells:
        reading = figures.level(cell.median_reading, "speedup") if cell.median_reading else "-"
        name = f"{cell.lab} {cell.speedup:.3g}x"
        known.add_row(name, cell.condition, reading, counts(cell.under), counts(cell.over))

    same = _table("The baseline against itself, idle", "Lab", "Within 2%", "Lowest", "Highest")
    for row in identical:
        ends = (f"{end(row.readings):.3f}" if row.readings else "-" for end in (min, max))
        same.add_row(row.lab, f"{row.within} of {row.runs}", *ends)

    model = _table("Simulated false passes", "Correlation", "Runs", "At the target", "10% under")
    for line in simulated:
        rates = (f"{line.at_target:.3%}", f"{line.under_target:.3%}")
        model.add_row(f"{line.correlation:g}", f"{line.runs:,}", *rates)
    return Group(known, same, model)
