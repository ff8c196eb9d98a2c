"""The class's results folder.

    class.json   secret   sources/SHA256.cpp
    runners/*.json
    students/KEY/contact.json
    students/KEY/{submissions,notices,decisions}/*.json   and   attempts/LAB/*.json

Every write is atomic and all but two kinds of file are immutable, so a kill loses nothing, and
merging two folders is taking their union.
"""

import fcntl
import hashlib
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import TypeVar

from perflab.classroom.records import (
    ClassList,
    Contact,
    Decision,
    Notice,
    Stored,
    Student,
    Submission,
    canonical_id,
)
from perflab.errors import UsageError
from perflab.files import read_json, read_text, suggestion, write_atomically
from perflab.results.store import Attempt, AttemptStore

_MAX_RECORD_BYTES = 64 * 1024 * 1024
_FOLDERS: dict[type[Stored], str] = {
    Submission: "submissions",
    Notice: "notices",
    Decision: "decisions",
}
Kind = TypeVar("Kind", bound=Stored)


@dataclass(frozen=True)
class Dossier:
    """All that is known about one student, each list oldest first."""

    student: Student
    contact: Contact | None
    submissions: list[Submission]
    attempts: list[Attempt]
    decisions: list[Decision]
    notices: list[Notice]


@dataclass(frozen=True)
class ClassStore:
    folder: Path

    def _own(self, student: Student) -> Path:
        return self.folder / "students" / student.key

    def _write(self, path: Path, record: Stored) -> None:
        write_atomically(path, record.model_dump_json(indent=1).encode())

    @contextmanager
    def lock(self, job: str, on_wait: Callable[[], None]) -> Iterator[None]:
        """Two runs of one job would do its work twice. Different jobs may overlap."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with (self.folder / f".{job}.lock").open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def set_class(self, students: ClassList) -> None:
        if not (self.folder / "secret").exists():
            write_atomically(self.folder / "secret", secrets.token_hex(32).encode())
        self._write(self.folder / "class.json", students)

    def has_class(self) -> bool:
        return (self.folder / "class.json").exists()

    def students(self) -> list[Student]:
        if not self.has_class():
            raise UsageError(f"{self.folder} holds no class. Run `perflab class collect` first.")
        return read_json(self.folder / "class.json", ClassList, _MAX_RECORD_BYTES).students

    def student(self, typed: str) -> Student:
        by_id = {canonical_id(student.id): student for student in self.students()}
        if (wanted := canonical_id(typed)) not in by_id:
            raise UsageError(f"No student has the ID {typed!r}.{suggestion(wanted, by_id)}")
        return by_id[wanted]

    def secret(self) -> bytes:
        """The key to aliases and feedback addresses."""
        secret = read_text(self.folder / "secret", 1024).strip()
        if len(secret) < 64:
            raise UsageError(f"{self.folder / 'secret'} is damaged. Restore it from a backup.")
        return secret.encode()

    def add_source(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        if not (path := self.source_path(digest)).exists():
            write_atomically(path, data)
        return digest

    def source_path(self, digest: str) -> Path:
        return self.folder / "sources" / f"{digest}.cpp"

    def source(self, digest: str) -> bytes:
        data = self.source_path(digest).read_bytes()
        if hashlib.sha256(data).hexdigest() != digest:
            raise UsageError(f"{self.source_path(digest)} was altered. Restore it from a backup.")
        return data

    def add(self, student: Student, record: Submission | Notice | Decision) -> None:
        name = f"{record.time.astimezone(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(6)}.json"
        self._write(self._own(student) / _FOLDERS[type(record)] / name, record)

    def all(self, student: Student, kind: type[Kind]) -> list[Kind]:
        paths = sorted((self._own(student) / _FOLDERS[kind]).glob("*.json"))
        return sorted((read_json(path, kind) for path in paths), key=lambda record: record.time)

    def contact(self, student: Student) -> Contact | None:
        path = self._own(student) / "contact.json"
        return read_json(path, Contact) if path.exists() else None

    def set_contact(self, student: Student, contact: Contact) -> None:
        self._write(self._own(student) / "contact.json", contact)

    @property
    def runners(self) -> Path:
        """The folder that says which labs' thresholds each runner has confirmed."""
        return self.folder / "runners"

    def attempts(self, student: Student) -> AttemptStore:
        return AttemptStore(self._own(student) / "attempts")

    def dossier(self, student: Student) -> Dossier:
        history = self.attempts(student).history("*")
        if history.unreadable:
            # Passing over it could change a grade.
            raise UsageError(f"{history.unreadable[0]} Restore it, or delete it to grade again.")
        return Dossier(
            student,
            self.contact(student),
            self.all(student, Submission),
            history.attempts,
            self.all(student, Decision),
            self.all(student, Notice),
        )

    def merge(self, other: "ClassStore") -> int:
        """Takes in what only `other` has, and returns the number of files."""
        other.students()
        if (self.folder / "secret").exists() and self.secret() != other.secret():
            raise UsageError(
                f"{other.folder} is from a separate collection, with its own aliases and times. "
                "Collect once, and give each shard a copy of that folder."
            )
        # Sources before what refers to them, and a contact after the submissions that it covers.
        patterns = ("secret", "sources/*.cpp", "students/*/*/**/*.json", "students/*/contact.json")
        taken = 0
        for pattern in (*patterns, "runners/*.json", "class.json"):
            for theirs in other.folder.glob(pattern):
                ours = self.folder / theirs.relative_to(other.folder)
                replaceable = theirs.name in ("contact.json", "class.json")
                if not ours.exists() or (replaceable and _written(theirs) > _written(ours)):
                    write_atomically(ours, theirs.read_bytes())
                    taken += 1
        return taken


def _written(path: Path) -> float:
    return read_json(path, Stored, _MAX_RECORD_BYTES).time.timestamp()
