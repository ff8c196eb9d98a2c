"""Runs one part of the service until it is stopped, or until perflab itself is upgraded."""

import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import NoReturn

from perflab.classroom.service.changes import WatchedCourse, files_stamp
from perflab.classroom.service.heartbeat import Heartbeat, Part, write_heartbeat
from perflab.classroom.store import ClassStore
from perflab.errors import GraderError, UnfitMachineError, UsageError
from perflab.ui.terminal import say, warn
from perflab.version import PACKAGE, describe_version

_BEAT_EVERY = timedelta(seconds=10)
_SECONDS_AFTER_A_FAILURE = 30


class BusyError(Exception):
    """A staff command holds the lock, and goes first."""


def give_way() -> NoReturn:
    raise BusyError


def log(text: str) -> None:
    say(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}  {text}")


def describe(error: Exception) -> str:
    if isinstance(error, (OSError, UsageError, UnfitMachineError, GraderError)):
        return str(error)
    traceback.print_exc()
    return f"perflab failed with {error!r:.300}. Its log has the details."


class Worker(ABC):
    part: Part

    def __init__(
        self, watched: WatchedCourse, store: ClassStore, clock: Callable[[], datetime]
    ) -> None:
        self.watched, self.store, self.clock = watched, store, clock
        self.doing = "starting"
        self.last_contact: datetime | None = None
        self.problems: dict[str, str] = {}  # by topic; an empty text means that it is solved
        self.notes: list[str] = []
        self._last_beat: Heartbeat | None = None
        self._code = describe_version()

    @abstractmethod
    def step(self) -> float:
        """Does a little work. Returns the seconds to rest for."""

    def step_safely(self) -> float:
        """Turns a failure into a problem for `class status`, since the next try may succeed."""
        try:
            rest = self.step()
            self.problems["failure"] = ""
        except BusyError:
            self.doing, rest = "waiting for a staff command", 1
        except Exception as error:
            self.problems["failure"] = describe(error)
            rest = _SECONDS_AFTER_A_FAILURE
        self.beat()
        return rest

    @contextmanager
    def contained(self, topic: str) -> Iterator[None]:
        """Keeps a failure in one piece of work from stopping the rest, and reports it."""
        try:
            yield
            self.problems.pop(topic, None)
        except Exception as error:
            self.problems[topic] = f"{topic}: {describe(error)}"

    def beat(self, *, stopped: bool = False) -> None:
        """Called by the working thread itself, so that a hang shows as silence."""
        now, last = self.clock(), self._last_beat
        problems = list(
            dict.fromkeys(filter(None, [self.watched.problem, *self.problems.values()]))
        )
        if last and not stopped and problems == last.problems and now - last.time < _BEAT_EVERY:
            return
        for problem in (each for each in problems if not last or each not in last.problems):
            warn(f"{self.part}: {problem}")
        self._last_beat = Heartbeat(
            time=now,
            code=self._code,
            doing=self.doing,
            last_contact=self.last_contact,
            problems=problems,
            notes=self.notes,
            stopped=stopped,
        )
        write_heartbeat(self.store, self.part, self._last_beat)


def run_worker(worker: Worker) -> None:
    """Returns after an upgrade, or old code would give verdicts under the new fingerprints."""
    code, looked = files_stamp([PACKAGE]), time.monotonic()
    try:
        while True:
            time.sleep(worker.step_safely())
            if time.monotonic() - looked > 1:
                if files_stamp([PACKAGE]) != code:
                    log(f"perflab has changed, so the {worker.part} process starts again.")
                    return
                looked = time.monotonic()
    except KeyboardInterrupt:
        worker.beat(stopped=True)
