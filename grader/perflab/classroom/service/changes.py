"""Notices changes to the course and to students' records, by their files' times."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from perflab.classroom.records import Student
from perflab.classroom.scores import Scorer
from perflab.classroom.store import ClassStore
from perflab.course.course import load_course
from perflab.errors import UsageError
from perflab.grading.profiles import load_profiles

_COURSE = ("course.toml", "labs", "runners", "staff", "docker", "grader/harness")
_LOOK_EVERY = timedelta(seconds=5)
# A file's time is coarse, so a second write within this time may not change it.
_SETTLED_NS = 2 * 10**9


def files_stamp(paths: Iterable[Path | str]) -> int:
    """A number that changes when any file at or under these paths does."""

    def walk(path: Path | str) -> Iterator[tuple[str, int, int]]:
        with suppress(OSError):
            try:
                inside = [each.path for each in os.scandir(path) if each.name != "__pycache__"]
            except NotADirectoryError:
                found = os.stat(path)  # noqa: PTH116, as Path would take most of the time
                yield str(path), found.st_mtime_ns, found.st_size
            else:
                yield from (stamp for each in inside for stamp in walk(each))

    return hash(frozenset(stamp for path in paths for stamp in walk(path)))


def records_stamp(store: ClassStore, student: Student) -> int:
    """The same for a student's records, which are only ever added. Their last fetch is left out."""
    times: list[int] = []
    folder = store.folder_of(student)
    for parent in (folder, folder / "attempts"):
        with suppress(OSError):
            times += [each.stat().st_mtime_ns for each in os.scandir(parent) if each.is_dir()]
    if (now := time.time_ns()) - max(times, default=0) < _SETTLED_NS:
        return now
    return hash(frozenset(times))


class WatchedCourse:
    """The course as it is now or, while it has a mistake, as it last was."""

    def __init__(self, root: Path, clock: Callable[[], datetime]) -> None:
        self._root, self._clock = root, clock
        self._stamp, self._looked = self._current_stamp(), clock()
        self.problem = ""
        self._load()

    @property
    def scorer(self) -> Scorer:
        return Scorer(self.course, self._profiles, self._clock())

    def refresh(self, *, at_once: bool = False) -> bool:
        """Returns whether the course has changed."""
        if not at_once and self._clock() - self._looked < _LOOK_EVERY:
            return False
        self._looked = self._clock()
        if (stamp := self._current_stamp()) == self._stamp:
            return False
        self._stamp = stamp
        try:
            self._load()
        except UsageError as error:
            self.problem = f"The course cannot be read. {error}"
            return False
        self.problem = ""
        return True

    def _load(self) -> None:
        self.course, self._profiles = load_course(self._root), load_profiles(self._root)

    def _current_stamp(self) -> int:
        return files_stamp(self._root / name for name in _COURSE)
