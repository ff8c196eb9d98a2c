"""A set of files to grade: a student's solution, the starter or one of the staff's."""

import codecs
import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from perflab.course.paths import ONE_FILE, sources_in

MAX_SOURCE_BYTES = 256 * 1024
MAX_FILES = 100
_PLAIN_PATH = re.compile(r"(?=.{1,200}$)([\w-][\w.-]*/)*[\w-][\w.-]*", re.ASCII)
# A comment, a literal, a word or a run of operators.
_TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\w+|[-+<>&|=]+|\S""", re.DOTALL
)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def text_digest(data: bytes) -> str:
    """Hashes text, ignoring what editors change silently: a BOM, line endings, trailing spaces."""
    lines = data.removeprefix(codecs.BOM_UTF8).rstrip().splitlines()
    return _sha256(b"\n".join(line.rstrip() for line in lines))


def code_digest(data: bytes) -> str:
    """Hashes C++ like `text_digest`, but also ignores comments and whitespace between tokens."""
    tokens = _TOKEN.findall(data.removeprefix(codecs.BOM_UTF8))
    return text_digest(b" ".join(token for token in tokens if token[:2] not in (b"//", b"/*")))


@dataclass(frozen=True)
class Submission:
    name: str  # as shown in reports; ends with a slash if it is a folder
    files: Mapping[str, bytes]  # by path within the solution; empty if the solution is missing

    @classmethod
    def of_file(cls, name: str, data: bytes) -> Self:
        return cls(name, {ONE_FILE: data})

    @classmethod
    def read(cls, path: Path, name: str) -> Self:
        """Reads a file or folder. Stops once past a size or file limit, which `defect` reports."""
        paths = sources_in(path) if name.endswith("/") else {ONE_FILE: path}
        files = {}
        for file, each in islice(paths.items(), MAX_FILES + 1):
            if each.is_file():
                with each.open("rb") as stream:
                    files[file] = stream.read(MAX_SOURCE_BYTES + 1)
        return cls(name, files)

    @property
    def text(self) -> bytes:
        """The contents of all the files, concatenated."""
        return b"\n".join(self.files[file] for file in sorted(self.files))

    @property
    def units(self) -> list[str]:
        """The files to compile."""
        return sorted(file for file in self.files if file.endswith(".cpp"))

    @property
    def sha256(self) -> str | None:
        return self._digest(_sha256) if self.files else None

    @property
    def text_digest(self) -> str:
        return self._digest(text_digest)

    @property
    def code_digest(self) -> str:
        return self._digest(code_digest)

    def _digest(self, of_file: Callable[[bytes], str]) -> str:
        """Hashes the files. One file keeps its own hash, by which stored records identify it."""
        if self.files.keys() == {ONE_FILE}:
            return of_file(self.files[ONE_FILE])
        return _sha256(repr(sorted((n, of_file(data)) for n, data in self.files.items())).encode())

    def path_of(self, file: str) -> str:
        """Returns the path that reports show for one of the submission's files."""
        return self.name + file if self.name.endswith("/") else self.name

    def write(self, folder: Path) -> None:
        for file, data in self.files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(data)

    def defect(self) -> str | None:
        """Returns why the submission cannot be compiled, worded to follow its name, or None."""
        if not self.files:
            return "is missing"
        if problem := over_limits({file: len(data) for file, data in self.files.items()}):
            return problem
        if b"\0" in self.text:
            return "is not UTF-8 text (it may have been saved as UTF-16)"
        if not self.text.removeprefix(codecs.BOM_UTF8).strip():
            return "is empty"
        return None if self.units else "has no .cpp file"


def over_limits(sizes: Mapping[str, int]) -> str | None:
    """Returns why files with these names and sizes are refused without being read, or None."""
    if len(sizes) > MAX_FILES:
        return f"is over the limit of {MAX_FILES} files"
    if sum(sizes.values()) > MAX_SOURCE_BYTES:
        return f"is over the limit of {MAX_SOURCE_BYTES // 1024} KiB"
    if not all(map(_PLAIN_PATH.fullmatch, sizes)):
        return "has a path that is too long, or has other characters than a-z, 0-9, _, - and ."
    if any(other.startswith(f"{file}/") for file in sizes for other in sizes):
        return "has a file and a folder of the same name"
    return None
