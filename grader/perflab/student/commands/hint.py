from typing import Annotated

import typer

from perflab.errors import UsageError
from perflab.files import MAX_SETTINGS_BYTES, read_text
from perflab.grading.diagnosis import true_causes
from perflab.student.hints import hints_shown, record_hints_shown, render_hints, render_walkthrough
from perflab.ui import options, terminal
from perflab.ui.context import open_course
from perflab.ui.terminal import say, warn


def hint(
    name: options.OneLab,
    walkthrough: Annotated[
        bool, typer.Option("--walkthrough", help="Show the staff's answer, and why it works.")
    ] = False,
) -> None:
    """Reveal one more of a lab's hints."""
    lab = open_course().lab(name)
    answer = lab.folder / "staff" / "walkthrough.md"
    if walkthrough:
        if not answer.is_file():
            raise UsageError(
                f"This edition has no walkthrough for {lab.name}: those stay in the staff's copy. "
                f"`./perflab hint {lab.name}` gives a hint."
            )
        terminal.out.print(render_walkthrough(read_text(answer, MAX_SETTINGS_BYTES)))
        own = lab.variant_of(lab.slot())
        if causes := [f"{each.cause} in {each.function}" for each in true_causes(own)]:
            say(f"\nVariant {own.variant_number} has {', then '.join(causes)}.", "bold")
        return
    count = min(hints_shown(lab) + 1, len(lab.manifest.hints))
    terminal.out.print(render_hints(lab, count, has_walkthrough=answer.is_file()))
    try:
        record_hints_shown(lab, count)
    except OSError as error:
        warn(f"Your place in the hints could not be saved: {error}. lab.toml has them all.")
