from typing import Annotated

import typer

from perflab.course.cause_lines import variant_named_in
from perflab.course.paths import ONE_FILE
from perflab.errors import UsageError
from perflab.files import write_atomically
from perflab.ui import options
from perflab.ui.context import open_course
from perflab.ui.terminal import say


def start(
    name: options.OneLab,
    student_id: Annotated[
        str,
        typer.Option(
            "--id", metavar="ID", help="Your ID on the class's roster. On your own, any word."
        ),
    ],
) -> None:
    """Write your variant of a diagnosis lab into its slot."""
    lab = open_course().lab(name)
    if not lab.is_diagnosis:
        raise UsageError(f"{lab.name} has no variants. Its starter is in {lab.slot_name} already.")
    if not student_id.strip():
        raise UsageError("--id is empty. Give your ID as the class's roster has it.")
    own, slot = lab.variant_for(student_id), lab.slot()
    number = variant_named_in(own.starter())
    if slot.text.strip() and not lab.is_starter(slot):
        held = variant_named_in(slot)
        raise UsageError(
            f"{lab.slot_name} holds your work{f' on variant {held}' if held else ''}, and is left "
            f"as it is. This ID has variant {number}. To start again, move that file aside first."
        )
    write_atomically(lab.folder / ONE_FILE, own.starter().text)
    own.write_variant()
    say(f"Wrote variant {number} into {lab.slot_name}. Its rules are at the top.")
    say(f"It is timed on the data that {own.own_folder}/data.cpp describes.")
    say(f"Next: read labs/{lab.name}/README.md, and run `./perflab explain {lab.name}`.")
