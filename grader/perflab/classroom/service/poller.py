"""The part that collects: round after round, with one small request for each repository.

A failed fetch counts for lateness, or hiding a repository would stop its clock. But an outage
begins and ends in the middle of a round. So a failure counts only if its own round, the one before
and the one after were no outage, and its repository is not fetched again until that is known.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from perflab.classroom.collecting import PARALLEL_FETCHES, Collector, Fetch, is_outage
from perflab.classroom.due_dates import next_cutoff
from perflab.classroom.enrolling import Enrolled, enrol
from perflab.classroom.git import FetchError
from perflab.classroom.lanes import in_background
from perflab.classroom.roster import Enrolment, Roster, read_roster
from perflab.classroom.service.changes import WatchedCourse
from perflab.classroom.service.failing import Failing, host_of, is_hosts_fault
from perflab.classroom.service.heartbeat import Part
from perflab.classroom.service.loop import Worker, describe, give_way, log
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
    failed: set[Members] = field(default_factory=set)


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
        self._to_count: set[Members] = set()  # the last round's failures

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
            is_free = members not in self._running and members not in self._to_count
            if is_free and self._failing.take_turn(members, host, now):
                self._running[members] = now, collector, in_background(collector.fetch, members)
                current.started += 1

    def _record_finished(self, current: _Round) -> None:
        for members, (_, collector, future) in list(self._running.items()):
            if not future.done():
                continue
            del self._running[members]
            try:
                self._record(collector, fetch := future.result())
                self.problems.pop(members[0].student.key, None)
            except Exception as error:
                student = members[0].student
                self.problems[student.key] = f"The repository of {student.id}: {describe(error)}"
                if isinstance(error, OSError):  # such as a full disk, which makes nobody late
                    continue
                failure = FetchError("perflab failed on it; `class status` says how")
                self._record(collector, fetch := collector.failure(members, failure))
            self._note(current, collector, members, fetch)

    def _record(self, collector: Collector, fetch: Fetch) -> None:
        if collector.is_outdated(fetch):
            return
        self.last_contact = self.last_contact if fetch.error else fetch.start
        for collected in collector.record(fetch):
            if collected.new:
                log(f"{collected.student}  {', '.join(collected.new)}  received")

    def _note(self, current: _Round, collector: Collector, members: Members, fetch: Fetch) -> None:
        now, host = self.clock(), host_of(members[0].address)
        neighbours = [
            each
            for each in current.repositories
            if fetch.error and host_of(each[0].address) == host
        ]
        # The host of most of the class is not the student's own, so one slip of it is overlooked.
        is_slip = (
            is_hosts_fault(fetch)
            and 2 * len(neighbours) > len(current.repositories)
            and not self._failing.has_failed_before(members)
        )
        self._reached[members] = not fetch.error
        self._failing.note(
            members, host, fetch, now, self._cutoff(members) if fetch.error else None
        )
        if fetch.error and not is_slip:
            current.failed.add(members)
        if fetch.error and self._failing.stays_down(host):
            for others in set(neighbours) - {members} - self._running.keys():
                self._record(collector, collector.failure(others, fetch.error))
                self._reached[others] = False
                current.failed.add(others)

    def _cutoff(self, members: Members) -> datetime | None:
        records = (self.store.record(each.student) for each in members)
        cutoffs = (next_cutoff(each, self.watched.course.labs, self.clock()) for each in records)
        return min(filter(None, cutoffs), default=None)

    def _end_round(self, current: _Round) -> None:
        down = self._failing.hosts_down()
        reached = [
            # Neither a fetch that still hangs nor one that is put off has reached anything.
            self._reached.get(members, False)
            and members not in self._running
            and host_of(each.address) not in down
            for members in current.repositories
            for each in members
            if each.address
        ]
        collector, outages = self._collector(), self.store.class_list().outages
        if is_outage(reached):
            collector.note_outage(current.previous, current.began)
            self._to_count = set()
        else:
            collector.count_failures(each.student for members in self._to_count for each in members)
            follows_outage = outages and outages[-1].last == current.previous
            self._to_count = set() if follows_outage else current.failed
        self.doing = f"reached {sum(reached)} of {len(reached)} students in its last round"
        problems = [f"{host} is {why}." for host, why in down.items()]
        if is_outage(reached):
            problems.append(
                "Most repositories cannot be read. Check the roster, network and credentials."
            )
        self.problems["hosts"] = " ".join(problems)
