"""How many of a lab's hints have been shown."""

from pathlib import Path

from pydantic import Field
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from perflab.course.lab import Lab
from perflab.errors import UsageError
from perflab.files import read_json, write_atomically
from perflab.records import Versioned
from perflab.ui.terminal import plain


class _Count(Versioned):
    shown: int = Field(ge=0, strict=True)


def _path(lab: Lab) -> Path:
    return lab.root / "results" / "hints" / f"{lab.name}.json"


def hints_shown(lab: Lab) -> int:
    if not _path(lab).exists():
        return 0
    try:
        return read_json(_path(lab), _Count).shown
    except UsageError as error:
        raise UsageError(f"{error}\nTo start again from the first hint, delete it.") from error


def record_hints_shown(lab: Lab, shown: int) -> None:
    write_atomically(_path(lab), _Count(shown=shown).model_dump_json().encode())


_STEPS = ("where to look", "what is happening", "what to do")


def render_hints(lab: Lab, count: int, *, has_walkthrough: bool) -> RenderableType:
    hints = lab.hints
    blocks: list[RenderableType] = []
    for number, (step, hint) in enumerate(zip(_STEPS, hints[:count], strict=False), 1):
        style = "bold cyan" if number == count else "bold"
        blocks.append(Text(f"Hint {number} of {len(hints)}: {step}", style))
        blocks.append(Padding(plain(hint.strip()), (0, 0, 1, 1), expand=False))
    if count < len(hints):
        advice = f"Try it. If you are still stuck, `./perflab hint {lab.name}` has another."
    elif has_walkthrough:
        advice = f"That was the last. `./perflab hint {lab.name} --walkthrough` gives the answer."
    elif lab.manifest.metric == "speedup":
        advice = (
            f"That was the last. Bring what `./perflab explain {lab.name}` says to your instructor."
        )
    else:
        advice = "That was the last. Bring your latest verdict to your instructor."
    return Group(*blocks, Text.assemble(("Next: ", "bold"), advice))
