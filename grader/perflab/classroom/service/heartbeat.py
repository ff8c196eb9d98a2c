"""What each part of the service last said about itself, in the class's service/ folder."""

from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from pydantic import AwareDatetime, Field

from perflab.classroom.records import Stored
from perflab.classroom.store import ClassStore
from perflab.errors import UsageError
from perflab.files import read_json, write_atomically

_MAX_BYTES = 4 << 20


class Part(StrEnum):
    COLLECT = "collect"
    GRADE = "grade"
    POST = "post"


class Heartbeat(Stored):
    code: str  # which perflab it runs
    doing: str = ""
    last_contact: AwareDatetime | None = None  # its last success
    problems: list[str] = Field(default_factory=list)  # that hold up the class
    notes: list[str] = Field(default_factory=list)  # about single students
    stopped: bool = False
    off: bool = False  # posting, without a token


def _path(store: ClassStore, part: Part) -> Path:
    return store.folder / "service" / f"{part}.json"


def write_heartbeat(store: ClassStore, part: Part, heartbeat: Heartbeat) -> None:
    with suppress(OSError):  # on a full disk, its silence tells
        write_atomically(_path(store, part), heartbeat.model_dump_json(indent=1).encode())


def read_heartbeats(store: ClassStore) -> dict[Part, Heartbeat]:
    found = {}
    for part in Part:
        with suppress(UsageError):
            found[part] = read_json(_path(store, part), Heartbeat, _MAX_BYTES)
    return found
