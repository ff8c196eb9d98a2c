"""Students' code as the staff's pages show it: listings, diffs, and two files side by side."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from perflab.course.submission import Submission
from perflab.ui.terminal import printable

# Comparing takes time in proportion to the product of the two lengths.
_MOST_LINES_COMPARED = 4000


@dataclass(frozen=True)
class Line:
    kind: str  # its class in the page's style
    text: str


def lines_of(data: bytes) -> list[str]:
    text = "\n".join(line.rstrip() for line in data.decode("utf-8-sig", "replace").splitlines())
    return (text if text.replace("\n", "").isprintable() else printable(text)).splitlines()


def diff_from(starter: Submission, source: Submission) -> Iterator[Line]:
    for file in sorted(starter.files.keys() | source.files.keys()):
        old, new = (lines_of(each.files.get(file, b"")) for each in (starter, source))
        if old != new:
            yield Line("file", file)
        for text in list(difflib.unified_diff(old, new[:_MOST_LINES_COMPARED], lineterm=""))[2:]:
            yield Line({"+": "added", "-": "removed", "@": "soft"}.get(text[0], ""), text)
        if len(new) > _MOST_LINES_COMPARED:
            yield Line("soft", f"Only the first {_MOST_LINES_COMPARED:,} lines are compared.")


def side_by_side(left: bytes, right: bytes, starter: bytes) -> Iterator[tuple[str, str, str]]:
    """Yields each row's class and its two lines. Lines that both add to the starter are marked."""
    ours, theirs = (lines_of(each)[:_MOST_LINES_COMPARED] for each in (left, right))
    given = {_without_spaces(line) for line in lines_of(starter)}
    one_side, other_side = (list(map(_without_spaces, each)) for each in (ours, theirs))
    matcher = difflib.SequenceMatcher(None, one_side, other_side)
    for tag, start, end, their_start, their_end in matcher.get_opcodes():
        for one, other in zip_longest(ours[start:end], theirs[their_start:their_end], fillvalue=""):
            is_given = _without_spaces(one) in given
            yield "" if tag != "equal" else "soft" if is_given else "same", one, other


def _without_spaces(line: str) -> str:
    return "".join(line.split())
