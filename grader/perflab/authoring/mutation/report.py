"""The lines that `verify --mutants` prints."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from perflab.authoring.mutation.survivors import SURVIVORS_FILE, LabMutants
from perflab.ui.terminal import plain


def _counts(labs: Sequence[LabMutants]) -> str:
    mutants, killed = sum(lab.mutants for lab in labs), sum(lab.killed for lab in labs)
    unresolved = sum(len(lab.unresolved) for lab in labs)
    return (
        f"{mutants:,} mutants: {killed:,} killed, {mutants - killed - unresolved:,} harmless, "
        f"{unresolved:,} unresolved"
    )


def render_lab_mutants(lab: LabMutants) -> Iterator[Text]:
    yield Text.assemble((f"{lab.lab:<20}", "bold"), f" {_counts([lab])}")
    for survivor in lab.survivors:
        mark = ("harmless  ", "dim") if survivor.harmless_because else ("UNRESOLVED", "bold red")
        style = "dim" if survivor.harmless_because else ""
        yield Text.assemble("  ", mark, plain(f" {survivor.line:>3}  {survivor.name}", style))
    for name in lab.stale:
        yield Text.assemble("  ", ("no survivor", "yellow"), plain(f"     {name}"))


def render_mutant_totals(labs: Sequence[LabMutants]) -> Text:
    if not any(lab.unresolved for lab in labs):
        return Text(f"{_counts(labs)}.", "bold green")
    return Text.assemble(
        (f"{_counts(labs)}.\n", "bold red"),
        "Add a case that kills each survivor that breaks the contract. Give the reason for each "
        f"of the others in the lab's {SURVIVORS_FILE}.",
    )
