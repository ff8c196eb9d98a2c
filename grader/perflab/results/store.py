"""Attempts: one immutable file each, so that merging two stores is copying files."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, Field

from perflab.errors import UsageError
from perflab.files import read_json, write_atomically
from perflab.results.model import Environment, Record, Result

_MAX_ATTEMPT_BYTES = 1024 * 1024


class Attempt(Record):
    version: Literal[1] = Field(default=1, serialization_alias="schema", validation_alias="schema")
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    environment: Environment
    result: Result
    requested: bool | None = None  # in a class, whether staff asked for it with `class regrade`


@dataclass(frozen=True)
class History:
    attempts: list[Attempt]  # oldest first
    unreadable: dict[Path, str]  # the files that were passed over, each with a message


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
        """Of one lab, or of all for "*"."""
        attempts, unreadable = [], {}
        for path in sorted(self.folder.glob(f"{lab}/*.json")):
            try:
                attempts.append(read_json(path, Attempt, _MAX_ATTEMPT_BYTES))
            except UsageError as error:
                unreadable[path] = str(error).splitlines()[0]
        return History(sorted(attempts, key=lambda attempt: attempt.time), unreadable)
