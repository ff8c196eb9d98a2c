"""The part that collects: round after round, with one small request for each repository."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from perflab.classroom.collecting import PARALLEL_FETCHES, Collector, Fetch, is_outage
from perflab.classroom.enrolling import Enrolled, enrol
from perflab.classroom.lanes import in_background
from perflab.classroom.records import Student
from perflab.classroom.roster import Enrolment, Roster, read_roster
from perflab.classroom.service.changes import WatchedCourse
from perflab.classroom.service.failing import Failing, host_of
from perflab.classroom.service.heartbeat import Part
from perflab.classroom.service.loop import Worker, give_way, log
from perflab.classroom.store import ClassStore
from perflab.classroom.teams import by_repository
from perflab.errors import UsageError

FETCHES_A_SECOND = 5
# A fetch that takes longer goes on in the background, and holds up neither a lane nor its round.
_PATIENCE = timedelta(seconds=10)
_MOST_IN_BACKGROUND = 32
Members = tuple[Enrolment, ...]  # those who have one repository


@dataclass
class _Round:
    began: datetime
    previous: datetime | None
    repositories: Sequence[Members]
    waiting: deque[Members]
    started: int = 0
    failed: list[Student] = field(default_factory=list)


class Poller(Worker):
    part = Part.COLLECT

    def __init__(
        self,
        watched: WatchedCourse,
        store: ClassStore,
        clock: Callable[[], datetime],
        roster: Path,
        every: timedelta,
    ) -> None:
        super().__init__(watched, store, clock)
        self._roster_path, self._every = roster, every
        self._roster: Roster | None = None  # the last one that was accepted
        self._round: _Round | None = None
        self._next_round = clock()
        self._running: dict[Members, tuple[datetime, Collector, Future[Fetch]]] = {}
        self._reached: dict[Members, bool] = {}  # by each one's latest fetch
        self._failing = Failing()

    @property
    def is_idle(self) -> bool:
        return self._round is None and not self._running

    def step(self) -> float:
        if self._round is None and self.clock() < self._next_round:
            return 0.5
        with self.store.lock("collect", give_way):
            self._round = current = self._round or self._begin_round()
            self._record_finished(current)
            self._start_fetches(current)
            if not current.waiting and not self._recent_fetches():
                self._round = None
                self._end_round(current)
        return 0.2

    def _begin_round(self) -> _Round:
        self.watched.refresh(at_once=True)
        now = self.clock()
        self._next_round = now + self._every
        enrolled = self._enrol(now)
        self.problems["sections"] = " ".join(enrolled.mistakes)
        repositories = list(map(tuple, by_repository(enrolled.enrolments)))
        self._reached = {each: self._reached[each] for each in self._reached.keys() & repositories}
        previous = self._collector().begin(enrolled)
        return _Round(now, previous, repositories, deque(repositories))

    def _enrol(self, now: datetime) -> Enrolled:
        course = self.watched.course
        try:
            roster = read_roster(self._roster_path, course.manifest.classroom.repository)
            enrolled = enrol(course, self.store, roster, now)
        except UsageError as error:
            if self._roster is None:
                raise
            self.problems["roster"] = f"The roster is used as it last was. {error}"
            return enrol(course, self.store, self._roster, now)
        self._roster, self.problems["roster"] = roster, ""
        notes = [*roster.remarks, *enrolled.remarks]
        for note in (each for each in notes if each not in self.notes):
            log(note)
        self.notes = notes
        return enrolled

    def _collector(self) -> Collector:
        return Collector(self.watched.course, self.store, self.clock)

    def _recent_fetches(self) -> int:
        return sum(self.clock() - since < _PATIENCE for since, _, _ in self._running.values())

    def _start_fetches(self, current: _Round) -> None:
        now, collector = self.clock(), self._collector()
        allowed = PARALLEL_FETCHES + FETCHES_A_SECOND * (now - current.began).total_seconds()
        while (
            current.waiting
            and current.started < allowed
            and self._recent_fetches() < PARALLEL_FETCHES
            and len(self._running) < _MOST_IN_BACKGROUND
        ):
            members = current.waiting.popleft()
            host = host_of(members[0].address)
            if members not in self._running and self._failing.take_turn(members, host, now):
                self._running[members] = now, collector, in_background(collector.fetch, members)
                current.started += 1

    def _record_finished(self, current: _Round) -> None:
        for members, (_, collector, future) in list(self._running.items()):
            if not future.done():
                continue
            del self._running[members]
            fetch, host = future.result(), host_of(members[0].address)
            is_host_down = self._failing.note(members, host, fetch, self.clock())
            self._record(current, collector, fetch)
            if is_host_down and fetch.error:
                for others in current.repositories:
                    if host_of(others[0].address) == host and others != members:
                        self._record(current, collector, collector.failure(others, fetch.error))

    def _record(self, current: _Round, collector: Collector, fetch: Fetch) -> None:
        self._reached[tuple(fetch.members)] = not fetch.error
        if collector.is_outdated(fetch):
            return
        current.failed += [each.student for each in fetch.members if fetch.error]
        self.last_contact = self.last_contact if fetch.error else fetch.start
        for collected in collector.record(fetch):
            if collected.new:
                log(f"{collected.student}  {', '.join(collected.new)}  received")

    def _end_round(self, current: _Round) -> None:
        # A fetch that still hangs has not reached anything.
        reached = [
            self._reached.get(members, False) and members not in self._running
            for members in current.repositories
            for each in members
            if each.address
        ]
        self._collector().finish(current.previous, current.began, reached, current.failed)
        self.doing = f"reached {sum(reached)} of {len(reached)} students in its last round"
        down = (f"{host} is {why}." for host, why in self._failing.hosts_down().items())
        outage = "Most repositories cannot be read. Check the roster, network and credentials."
        self.problems["hosts"] = " ".join([*([outage] if is_outage(reached) else []), *down])
