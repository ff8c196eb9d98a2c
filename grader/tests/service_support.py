"""The service's three parts, stepped by hand over a classroom with a fake clock and grader."""

from concurrent.futures import wait
from datetime import timedelta

from classroom_support import DEADLINE
from perflab.classroom.forge.clients import connect
from perflab.classroom.report.writing import write_report
from perflab.classroom.service.changes import WatchedCourse
from perflab.classroom.service.grading import Grading
from perflab.classroom.service.poller import Poller
from perflab.classroom.service.posting import Posting
from perflab.classroom.status import class_status

EVERY = timedelta(seconds=20)


class FakeRunner:
    lanes = 1

    def __init__(self, grader):
        self._grader, self.obstacle, self.checked = grader, None, []

    def why_unfit(self, lab):
        self.checked.append(lab.key)
        return self.obstacle

    def grader(self, _):
        return self._grader


class Service:
    def __init__(self, room, account=None):
        self.room, self.account, self.runner = room, account, FakeRunner(room.grader)
        room.now = DEADLINE - timedelta(hours=5)
        self.restart()

    def clock(self):
        self.room.now += timedelta(microseconds=1)
        return self.room.now

    def restart(self):
        room = self.room

        def shared():
            return WatchedCourse(room.root, self.clock), room.store, self.clock

        def report(scorer):
            write_report(room.store, scorer, room.store.folder / "report", "")

        self.poller = Poller(*shared(), room.root / "roster.csv", EVERY)
        self.grading = Grading(*shared(), lambda *_: self.runner, report)
        if self.account:
            self.posting = Posting(*shared(), self.account, connect(self.account))

    def wait(self, **time):
        self.room.now += timedelta(**time)

    def poll(self):
        """One whole round."""
        self.room.now += EVERY
        self.poller.step_safely()
        while not self.poller.is_idle:
            wait([future for _, _, future in self.poller._running.values()])
            self.wait(seconds=0.5)
            self.poller.step_safely()

    def grade(self):
        while self.grading.step_safely() < 1:
            pass

    def post(self):
        while self.posting.step_safely() < 1:
            pass
        assert not self.posting.problems["failure"]

    def answer(self):
        self.poll()
        self.grade()
        self.post()

    def status(self):
        return class_status(self.room.store, self.room.scorer())
