"""Finds a submission's own files and lines in what the compiler and binutils print."""

import posixpath
import re

from perflab.course.submission import Submission
from perflab.grading.result import Location
from perflab.toolchain.base import SUBMISSION

# Its one group is `file:line`.
PLACE = rf"{re.escape(SUBMISSION)}/([\w./-]+:\d+)"


def locations_in(text: str, source: Submission) -> list[Location]:
    return list(filter(None, (locate(place, source) for place in re.findall(PLACE, text))))


def locate(place: str, source: Submission) -> Location | None:
    written, _, number = place.rpartition(":")
    file, line = posixpath.normpath(written), int(number)
    if file not in source.files or not line:
        return None
    code = b"".join(source.files[file].splitlines()[line - 1 : line])
    shown = code.decode("utf-8-sig", "replace")[:200]
    return Location(file=source.path_of(file), line=line, code=shown)


def with_own_paths(text: str, source: Submission) -> str:
    for file in source.files:
        text = text.replace(f"{SUBMISSION}/{file}", source.path_of(file))
    return text
