"""What is stored about a class. Only a ClassList and a Contact are ever replaced."""

import hashlib
import re
import unicodedata
from typing import Literal

from pydantic import AwareDatetime, Field

from perflab.results.model import Record


def canonical_id(written: str) -> str:
    return unicodedata.normalize("NFC", written.strip()).casefold()


class Stored(Record):
    version: Literal[1] = Field(default=1, serialization_alias="schema", validation_alias="schema")
    time: AwareDatetime


class Student(Record):
    id: str
    name: str = ""
    email: str = ""

    @property
    def key(self) -> str:
        """A folder name that is safe whatever the ID holds."""
        identifier = canonical_id(self.id)
        digest = hashlib.sha256(identifier.encode()).hexdigest()
        return f"{re.sub('[^a-z0-9]+', '_', identifier)[:32]}-{digest[:12]}"


class ClassList(Stored):
    """The roster as of the last collection."""

    students: list[Student]


class Submission(Stored):
    """Bytes that were new in a slot. `time` is when they were first seen."""

    lab: str
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    text_digest: str  # the hash by which starters are known
    commit: str
    repository: str
    # When the slot was last known to hold something else. They were pushed between the two.
    absent_at: AwareDatetime | None


class Contact(Stored):
    """The last attempt to reach a student's repository."""

    repository: str = ""
    problem: str = ""  # why it failed, if it did
    # The rest describes the last success.
    commit: str = ""
    looked_at: dict[str, AwareDatetime] = Field(default_factory=dict)  # by lab
    slot_problems: dict[str, str] = Field(default_factory=dict)


class Notice(Stored):
    """Something that happened to a repository, such as a force-push."""

    text: str


class Decision(Stored):
    kind: Literal[
        "extension", "excusal", "override", "withdrawal", "confirmation", "on-time", "late"
    ]
    lab: str
    who: str
    why: str
    until: AwareDatetime | None = None
    points: float | None = None
