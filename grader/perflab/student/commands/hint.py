from typing import Annotated

import typer

from perflab.errors import UsageError
from perflab.files import MAX_SETTINGS_BYTES, read_text
from perflab.grading.diagnosis import true_causes
from perflab.student.hints import hints_shown, record_hints_shown, render_hints
from perflab.ui import options, terminal
from perflab.ui.context import open_course
from perflab.ui.terminal import say, warn
from perflab.ui.walkthrough import render_walkthrough


def hint(
    name: options.OneLab,
    walkthrough: Annotated[
        bool, typer.Option("--walkthrough", help="Show the staff's answer, and why it works.")
    ] = False,
) -> None:
    """Reveal one more of a lab's hints."""
    lab = open_course().lab(name)
    if walkthrough:
        if lab.walkthrough is None:
            raise UsageError(
                f"This edition has no walkthrough for {lab.name}: it is not released. "
                f"`./perflab hint {lab.name}` gives a hint."
            )
        terminal.out.print(render_walkthrough(read_text(lab.walkthrough, MAX_SETTINGS_BYTES)))
        own = lab.variant_of(lab.slot())
        if causes := [f"{each.cause} in {each.function}" for each in true_causes(own)]:
            say(f"\nVariant {own.variant_number} has {', then '.join(causes)}.", "bold")
        return
    count = min(hints_shown(lab) + 1, len(lab.hints))
    terminal.out.print(render_hints(lab, count, has_walkthrough=lab.walkthrough is not None))
    try:
        record_hints_shown(lab, count)
    except OSError as error:
        warn(f"Your place in the hints could not be saved: {error}. hints.toml has them all.")
