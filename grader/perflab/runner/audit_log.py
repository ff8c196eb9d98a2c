"""The audit's verdicts so far, one file each, so that an audit can be stopped and resumed."""

import hashlib
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from perflab.files import read_json, write_atomically
from perflab.records import Record
from perflab.toolchain.environment import Environment

LogEntry = TypeVar("LogEntry", bound=Record)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class AuditLog:
    folder: Path

    @classmethod
    def of(cls, root: Path, environment: Environment) -> "AuditLog":
        return cls(root / "results" / "audit" / _short_hash(environment.runner))

    def series(self, lab: str, *key: str) -> "AuditLog":
        """The verdicts of one solution in one condition. A changed key starts a new series."""
        return AuditLog(self.folder / lab / _short_hash(repr(key)))

    def rows(self, kind: type[LogEntry]) -> list[LogEntry]:
        return [read_json(path, kind) for path in sorted(self.folder.glob("*.json"))]

    def add(self, row: Record) -> None:
        path = self.folder / f"{secrets.token_hex(6)}.json"
        write_atomically(path, row.model_dump_json().encode())

    def forget(self, lab: str) -> None:
        if (self.folder / lab).exists():
            shutil.rmtree(self.folder / lab)
