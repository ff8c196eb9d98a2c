"""The compiler's warnings about the student's own files."""

import re
from dataclasses import dataclass

from perflab.course.submission import Submission
from perflab.grading.locations import PLACE, locate
from perflab.grading.result import Location

MAX_WARNINGS = 10
_PLACE = rf"{PLACE}(?::\d+)?"
_OWN = re.compile(rf"^{_PLACE}: warning: (.*)$", re.MULTILINE)
# Matches a warning inside a library function that was passed one of the student's variables.
_HANDED_OVER = re.compile(
    rf"^/\S+ warning: ('\w+' .*uninitialized\])\n(?:.*: In .*\n)?{_PLACE}: note: ", re.MULTILINE
)


@dataclass(frozen=True)
class CompilerWarning:
    location: Location
    text: str


def own_warnings(output: str, source: Submission) -> list[CompilerWarning]:
    """Returns the submission's warnings in line order, without duplicates from inlining."""
    said = {*_OWN.findall(output), *((at, text) for text, at in _HANDED_OVER.findall(output))}
    found = [CompilerWarning(at, text) for place, text in said if (at := locate(place, source))]
    return sorted(found, key=lambda each: (each.location.file, each.location.line, each.text))


def show_warnings(warnings: list[CompilerWarning], file: str) -> list[str]:
    shown = [f"{each.location}: {_warning_text(each.text)}" for each in warnings[:MAX_WARNINGS]]
    more = len(warnings) - len(shown)
    return [*shown, f"{file}: and {more} more"] if more else shown


def _warning_text(text: str) -> str:
    if text.startswith("ignoring '#pragma omp"):
        return f"OpenMP is not available, so this pragma does nothing: {text[:200]}"
    return text[:300]
