"""The compiler's warnings about the student's own file."""

import re
from dataclasses import dataclass

from perflab.toolchain.base import SUBMISSION

MAX_WARNINGS = 10
_PLACE = rf"{re.escape(SUBMISSION)}:(\d+)(?::\d+)?"
_OWN = re.compile(rf"^{_PLACE}: warning: (.*)$", re.MULTILINE)
# A library's function that was handed one of the student's variables.
_HANDED_OVER = re.compile(
    rf"^/\S+ warning: ('\w+' .*uninitialized\])\n(?:.*: In .*\n)?{_PLACE}: note: ", re.MULTILINE
)


@dataclass(frozen=True, order=True)
class CompilerWarning:
    line: int
    text: str


def own_warnings(output: str) -> list[CompilerWarning]:
    """In the order of their lines. Inlining makes the compiler repeat itself, so each is once."""
    found = {CompilerWarning(int(line), text) for line, text in _OWN.findall(output)}
    found |= {CompilerWarning(int(line), text) for text, line in _HANDED_OVER.findall(output)}
    return sorted(found)


def show_warnings(warnings: list[CompilerWarning], file: str) -> list[str]:
    shown = [f"{file}:{each.line}: {_explained(each.text)}" for each in warnings[:MAX_WARNINGS]]
    more = len(warnings) - len(shown)
    return [*shown, f"{file}: and {more} more"] if more else shown


def _explained(text: str) -> str:
    if text.startswith("ignoring '#pragma omp"):
        return f"OpenMP is not available, so this pragma does nothing: {text[:200]}"
    return text[:300]
