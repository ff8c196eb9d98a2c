"""A candidate solution, as bytes."""

import codecs
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from perflab.results.model import Location

MAX_SOURCE_BYTES = 256 * 1024
# A comment, a literal, a word or a run of operators.
_TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\w+|[-+<>&|=]+|\S""", re.DOTALL
)


def text_digest(data: bytes) -> str:
    """A hash that ignores what editors change unasked: a BOM, line ends and trailing space."""
    lines = data.removeprefix(codecs.BOM_UTF8).rstrip().splitlines()
    return hashlib.sha256(b"\n".join(line.rstrip() for line in lines)).hexdigest()


def code_digest(data: bytes) -> str:
    """A hash of C++ that also ignores comments, and how the tokens are laid out."""
    tokens = _TOKEN.findall(data.removeprefix(codecs.BOM_UTF8))
    return text_digest(b" ".join(token for token in tokens if token[:2] not in (b"//", b"/*")))


@dataclass(frozen=True)
class Source:
    name: str  # as reports show it
    data: bytes | None  # None if there is no such file

    @classmethod
    def read(cls, path: Path, name: str) -> "Source":
        if not path.is_file():
            return cls(name, None)
        with path.open("rb") as file:
            return cls(name, file.read(MAX_SOURCE_BYTES + 1))

    @property
    def sha256(self) -> str | None:
        return None if self.data is None else hashlib.sha256(self.data).hexdigest()

    def line(self, number: int) -> str:
        lines = (self.data or b"").splitlines()[number - 1 : number]
        return b"".join(lines).decode("utf-8-sig", "replace")[:200]

    def location(self, line: int | None) -> Location | None:
        return Location(file=self.name, line=line, code=self.line(line)) if line else None

    def defect(self) -> str | None:
        """Why these bytes are not worth showing to a compiler."""
        if self.data is None:
            return "is missing"
        if len(self.data) > MAX_SOURCE_BYTES:
            return f"is over the limit of {MAX_SOURCE_BYTES // 1024} KiB"
        if b"\0" in self.data:
            return "is not UTF-8 text (it may have been saved as UTF-16)"
        if not self.data.removeprefix(codecs.BOM_UTF8).strip():
            return "is empty"
        return None
