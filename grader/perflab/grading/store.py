"""Attempts and their sources. No file ever changes, so merging two stores is copying files."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AwareDatetime, Field

from perflab.course.paths import ONE_FILE
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.files import read_json, write_atomically
from perflab.grading.result import Result
from perflab.records import Versioned
from perflab.toolchain.environment import Environment

_MAX_ATTEMPT_BYTES = 1024 * 1024


class Attempt(Versioned):
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    environment: Environment
    result: Result
    requested: bool | None = None  # in a class, whether staff asked for it with `class regrade`


@dataclass(frozen=True)
class History:
    attempts: list[Attempt]  # oldest first
    unreadable: dict[Path, str]  # the files that were skipped, each with its error message


@dataclass(frozen=True)
class AttemptStore:
    folder: Path

    @classmethod
    def of_course(cls, root: Path) -> "AttemptStore":
        return cls(root / "results" / "attempts")

    def add(self, attempt: Attempt) -> None:
        name = f"{attempt.time.astimezone(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(6)}.json"
        data = attempt.model_dump_json(indent=1).encode()
        write_atomically(self.folder / attempt.result.lab / name, data)

    def history(self, lab: str) -> History:
        """Reads the attempts at one lab, or at all labs if `lab` is "*"."""
        attempts, unreadable = [], {}
        for path in sorted(self.folder.glob(f"{lab}/*.json")):
            try:
                attempts.append(read_json(path, Attempt, _MAX_ATTEMPT_BYTES))
            except UsageError as error:
                unreadable[path] = str(error).splitlines()[0]
        return History(sorted(attempts, key=lambda attempt: attempt.time), unreadable)


@dataclass(frozen=True)
class SourceStore:
    """Stores submissions by `sha256`: SH/SHA256.cpp for one file, or SH/SHA256/ for several."""

    folder: Path

    @classmethod
    def of_course(cls, root: Path) -> "SourceStore":
        return cls(root / "results" / "sources")

    def path(self, digest: str) -> Path:
        # Git hosts slow down on a folder of thousands of files.
        several = self.folder / digest[:2] / digest
        return several if several.is_dir() else several.with_suffix(".cpp")

    def add(self, source: Submission) -> None:
        """Stores the files. A copy truncated by a kill has the wrong hash, so is rewritten."""
        if (digest := source.sha256) is None or self.get(digest):
            return
        place = self.folder / digest[:2] / digest
        for file, data in source.files.items():
            is_alone = source.files.keys() == {ONE_FILE}
            write_atomically(place.with_suffix(".cpp") if is_alone else place / file, data)

    def get(self, digest: str) -> Submission | None:
        """Returns the submission with this hash, or None if it is missing or has been altered."""
        path = self.path(digest)
        source = Submission.read(path, f"{path}/" if path.is_dir() else str(path))
        return source if source.sha256 == digest else None
