"""A lab's write-up: its parts, each with a prompt and a rubric, and its blank file."""

from collections.abc import Sequence
from textwrap import wrap

from pydantic import Field

from perflab.course.settings import Settings

WRITEUP_FILE = "writeup.md"
MAX_WRITEUP_BYTES = 64 * 1024


class WriteupPart(Settings):
    part: str = Field(pattern=r"^\w[\w ]{0,39}$")
    prompt: str
    # What earns 0 marks, then 1, and so on.
    rubric: tuple[str, ...] = Field(min_length=2, max_length=11)

    @property
    def marks(self) -> int:
        return len(self.rubric) - 1


def usual_parts() -> tuple[WriteupPart, ...]:
    """The parts for a lab that states none."""
    parts = {
        "Hypothesis": (
            "What did you think made the starter slow, and why would that cost time?",
            "It names no cause.",
            "It names a cause, but not how that costs time.",
            "It names a cause, and how the hardware or the compiler turns it into time.",
        ),
        "Evidence": (
            "Which measurement tested that? Give the command, and the figures that matter.",
            "There is no measurement.",
            "There are figures, but another cause would give the same ones.",
            "The figures tell this cause from the others that are plausible.",
        ),
        "Change": (
            "What did you change, and why does that remove the cause?",
            "It does not match the code.",
            "It matches the code, but does not say why it works.",
            "It matches the code, and follows from the evidence.",
        ),
        "Result": (
            "What did you gain, how sure is that figure, and what limits the speed now?",
            "There is no figure.",
            "There is a gain, without its spread or the next limit.",
            "There is a gain with its spread, and the next limit.",
        ),
    }
    return tuple(
        WriteupPart(part=part, prompt=prompt, rubric=tuple(rubric))
        for part, (prompt, *rubric) in parts.items()
    )


def template(lab: str, parts: Sequence[WriteupPart]) -> str:
    lines = [f"# Write-up: {lab}"]
    for part in parts:
        levels = (f"{marks} of {part.marks}: {text}" for marks, text in enumerate(part.rubric))
        guidance = [line for text in (part.prompt, *levels) for line in wrap(text, 96)]
        lines += ["", f"## {part.part}", "", "<!--", *guidance, "-->", ""]
    return "\n".join(lines) + "\n"


def is_written(text: str, blank: str) -> bool:
    """Whether the text has any line that the blank template lacks."""
    return not set(map(str.strip, text.splitlines())) <= set(map(str.strip, blank.splitlines()))
