"""The screen of `audit`."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.grading.result import Outcome
from perflab.runner.audit import SHARES, AuditVerdict, ErrorRate, SelfRace, VerdictCounts
from perflab.runner.gauge import GaugeSummary, Simulated
from perflab.ui.terminal import plain


def _table(title: str, *headings: str) -> Table:
    table = Table(
        title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, min_width=len(title)
    )
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left")
    return table


def render_audit(
    cells: Sequence[GaugeSummary],
    counts: Sequence[VerdictCounts],
    identical: Sequence[SelfRace],
    simulated: Sequence[Simulated],
) -> Group:
    same = _table("Each opponent against itself", "Lab", "Within 10%", "Lowest", "Highest")
    for row in identical:
        ends = (f"{end(row.readings):.3f}" if row.readings else "-" for end in (min, max))
        same.add_row(row.lab, f"{row.within_tenth} of {row.runs}", *ends)

    model = _table("Simulated false passes", "Correlation", "Runs", "At the target", "10% under")
    for line in simulated:
        rates = (f"{line.at_target:.3%}", f"{line.under_target:.3%}")
        model.add_row(f"{line.correlation:g}", f"{line.runs:,}", *rates)
    tables = (_gauge_table(cells), _staff_table(counts), same, model)
    return Group(*(table for table in tables if table.row_count))


def _gauge_table(cells: Sequence[GaugeSummary]) -> Table:
    def counted(outcomes: dict[Outcome, int]) -> str:
        order = (Outcome.PASS, Outcome.BELOW_TARGET, Outcome.INCONCLUSIVE)
        return "/".join(str(outcomes.get(outcome, 0)) for outcome in order)

    table = _table(
        "Solutions of known speed (pass/below-target/inconclusive)",
        *("Solution", "Machine", "Reads as", "10% under", "25% over"),
    )
    for cell in cells:
        reading = figures.level(cell.median_reading, "speedup") if cell.median_reading else "-"
        name = f"{cell.lab} {cell.speedup:.3g}x"
        table.add_row(name, cell.condition, reading, counted(cell.under), counted(cell.over))
    return table


def _staff_table(counts: Sequence[VerdictCounts]) -> Table:
    headings = (condition.capitalize() for condition in SHARES)
    table = _table("The staff's solutions (right/wrong/undecided)", "Lab", *headings)
    for lab, own in groupby(counts, key=lambda count: count.lab):
        cells = dict.fromkeys(SHARES, Text("-"))
        for count in own:
            wrong = count.false_passes + count.false_failures
            text = f"{count.runs - wrong - count.undecided}/{wrong}/{count.undecided}"
            cells[count.condition] = Text(text, "bold red" if wrong else "")
        table.add_row(lab, *cells.values())
    return table


def render_error_rates(
    errors: Mapping[str, ErrorRate],
    counts: Sequence[VerdictCounts],
    identical: Sequence[SelfRace],
    wrong: Sequence[AuditVerdict],
) -> Text:
    lines = [
        f"Wrong: {each.lab}/{each.file} should earn {each.expected}, and got "
        f"{each.tier or each.outcome} ({each.condition})."
        for each in wrong
    ]
    for name, rate in errors.items():
        lines.append(
            f"{name.replace('_', ' ').capitalize()}: {rate.count:,} of {rate.of:,}; "
            f"under {rate.upper_bound_95:.2%} with 95% confidence."
        )
    if idle := [count for count in counts if count.condition == "idle"]:
        undecided, runs = sum(count.undecided for count in idle), sum(count.runs for count in idle)
        lines.append(f"The staff's solutions, idle: {undecided:,} of {runs:,} were undecided.")
        within, runs = sum(r.within_tenth for r in identical), sum(r.runs for r in identical)
        lines.append(f"An opponent against itself: {within:,} of {runs:,} were within 10%.")
    return plain("\n".join(lines))
