"""The class's results folder.

    class.json   secret   sources/SH/SHA256.cpp
    runners/*.json   exports/*.json
    students/KEY/contact.json
    students/KEY/{submissions,notices,decisions,former}/*.json   and   attempts/LAB/*.json

Every write is atomic and all but two kinds of file are immutable, so a kill loses nothing, and
merging two folders is taking their union.
"""

import fcntl
import hashlib
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import TypeVar

from perflab.classroom.records import (
    ClassList,
    Contact,
    Decision,
    Export,
    FormerScores,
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
    FormerScores: "former",
}
Kind = TypeVar("Kind", bound=Stored)


@dataclass(frozen=True)
class Damage:
    """A record that cannot be read."""

    path: Path
    message: str

    def may_change_score(self, lab: str) -> bool:
        folder = self.path.parent
        return folder.name == lab if folder.parent.name == "attempts" else folder.name != "notices"


@dataclass(frozen=True)
class Dossier:
    """All that is known about one student, each list oldest first."""

    student: Student
    contact: Contact | None
    submissions: list[Submission]
    attempts: list[Attempt]
    decisions: list[Decision]
    notices: list[Notice]
    former: list[FormerScores]
    damage: list[Damage]


@dataclass(frozen=True)
class ClassStore:
    folder: Path

    def _own(self, student: Student) -> Path:
        return self.folder / "students" / student.key

    def _write(self, path: Path, record: Stored | ClassList) -> None:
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

    def class_list(self) -> ClassList:
        if not self.has_class():
            raise UsageError(f"{self.folder} holds no class. Run `perflab class collect` first.")
        return read_json(self.folder / "class.json", ClassList, _MAX_RECORD_BYTES)

    def students(self) -> list[Student]:
        return self.class_list().students

    def student(self, typed: str) -> Student:
        """Also finds one who was dropped."""
        listed = self.class_list()
        by_id = {canonical_id(each.id): each for each in (*listed.dropped, *listed.students)}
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
        if self.source(digest) is None:
            write_atomically(self.source_path(digest), data)
        return digest

    def source_path(self, digest: str) -> Path:
        # Git hosts slow down on a folder of thousands of files.
        return self.folder / "sources" / digest[:2] / f"{digest}.cpp"

    def source(self, digest: str) -> bytes | None:
        """None if the file is lost or altered."""
        path = self.source_path(digest)
        data = path.read_bytes() if path.is_file() else None
        return data if data is not None and hashlib.sha256(data).hexdigest() == digest else None

    def add(self, student: Student, record: Submission | Notice | Decision | FormerScores) -> None:
        self._write(self._own(student) / _FOLDERS[type(record)] / _new_name(record), record)

    def all(self, student: Student, kind: type[Kind], damage: list[Damage]) -> list[Kind]:
        """Those that cannot be read are added to `damage`."""
        return _read_each((self._own(student) / _FOLDERS[kind]).glob("*.json"), kind, damage)

    def count_submissions(self, student: Student) -> int:
        return len(list((self._own(student) / _FOLDERS[Submission]).glob("*.json")))

    def contact(self, student: Student, damage: list[Damage]) -> Contact | None:
        found = _read_each(self._own(student).glob("contact.json"), Contact, damage)
        return found[0] if found else None

    def add_export(self, export: Export) -> None:
        self._write(self.folder / "exports" / _new_name(export), export)

    def exports(self) -> list[Export]:
        """Without a damaged one, its cells count as the staff's, and so are left alone."""
        return _read_each(self.folder.glob("exports/*.json"), Export, [])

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
        damage = [Damage(path, message) for path, message in history.unreadable.items()]
        return Dossier(
            student,
            self.contact(student, damage),
            self.all(student, Submission, damage),
            history.attempts,
            self.all(student, Decision, damage),
            self.all(student, Notice, damage),
            self.all(student, FormerScores, damage),
            damage,
        )

    def merge(self, other: "ClassStore") -> int:
        """Takes in what only `other` has, and returns the number of files."""
        their_list = other.class_list()
        if (self.folder / "secret").exists() and self.secret() != other.secret():
            raise UsageError(
                f"{other.folder} is from a separate collection, with its own aliases and times. "
                "Collect once, and give each shard a copy of that folder."
            )
        # Sources before what refers to them, and a contact after the submissions that it covers.
        patterns = ("secret", "sources/**/*.cpp", "students/*/*/**/*.json")
        taken = 0
        for pattern in (*patterns, "students/*/contact.json", "runners/*.json", "exports/*.json"):
            for theirs in other.folder.glob(pattern):
                ours = self.folder / theirs.relative_to(other.folder)
                if theirs.suffix == ".cpp":
                    ours = self.source_path(theirs.stem)
                replaceable = theirs.name == "contact.json"
                if not ours.exists() or (replaceable and _written(theirs) > _written(ours)):
                    write_atomically(ours, theirs.read_bytes())
                    taken += 1
        if not self.has_class() or their_list.time > self.class_list().time:
            self.set_class(their_list)
            taken += 1
        return taken


def _new_name(record: Stored) -> str:
    return f"{record.time.astimezone(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(6)}.json"


def _read_each(paths: Iterable[Path], kind: type[Kind], damage: list[Damage]) -> list[Kind]:
    records = []
    for path in sorted(paths):
        try:
            records.append(read_json(path, kind, _MAX_RECORD_BYTES))
        except UsageError as error:
            damage.append(Damage(path, str(error).splitlines()[0]))
    return sorted(records, key=lambda record: record.time)


def _written(path: Path) -> float:
    """A damaged record is older than any other."""
    return max((record.time.timestamp() for record in _read_each([path], Stored, [])), default=0)
