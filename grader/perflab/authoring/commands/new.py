from typing import Annotated

import typer

from perflab.authoring.scaffold import scaffold
from perflab.host.cpu import Host
from perflab.ui.context import require_root
from perflab.ui.terminal import say


def new(
    name: Annotated[str, typer.Argument(metavar="LAB", help="A name such as hash-join.")],
    unit: Annotated[
        str | None,
        typer.Option(
            "--unit", metavar="TITLE", help="The unit to join or start. By default, the last."
        ),
    ] = None,
    project: Annotated[
        bool, typer.Option("--project", help="Make it a project: several files, scored on a scale.")
    ] = False,
) -> None:
    """Add a small working lab to the course, to be rewritten into yours."""
    # The sample's target is for the kind of machine on which its author will verify it.
    architecture = "aarch64" if Host().architecture == "aarch64" else "x86_64"
    added = scaffold(require_root(), name, unit, architecture, "project" if project else "drill")
    place = f"the {'new ' if added.starts_unit else ''}unit “{added.unit}”"
    if unit is None:
        place += ", the last one (--unit TITLE chooses another)"
    sample = "a spelling checker" if project else "a sliding-window sum"
    lines = (
        f"Wrote labs/{added.name}/, and listed it in course.toml under {place}.",
        f"It holds a sample, {sample}. Comments marked AUTHOR say what to change.",
        f"Next: ./perflab verify {added.name}",
    )
    say("\n".join(lines))
