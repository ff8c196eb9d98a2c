"""The screens of `doctor` and `calibrate`."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.grading.profiles import Calibration
from perflab.grading.readiness import Readiness
from perflab.runner.host_checks import Check
from perflab.ui.terminal import plain

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red"}


def _columns(*widths: int) -> Table:
    """Returns a grid with fixed column widths, so that rows printed one at a time line up."""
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
