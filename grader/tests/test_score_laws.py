"""The four laws of a class's scores, over seeded random histories.

Repositories are dictionaries here, so that thousands of steps take seconds. test_collecting.py
plays the same events on real ones.
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

import pytest

from classroom_support import DEADLINE, Classroom, FakeGrader
from perflab.classroom import repositories
from perflab.classroom.collecting import Collector
from perflab.classroom.enrolling import enrol
from perflab.classroom.git import FetchError
from perflab.classroom.gradebook.filling import Choices, fill_gradebook
from perflab.classroom.policy import points_for_result
from perflab.classroom.queue import backlog, run_jobs
from perflab.classroom.records import StaffDecision, Student
from perflab.classroom.roster import Enrolment, Roster
from perflab.classroom.scores import Scorer
from perflab.classroom.sheet import StudentScores, class_sheet
from perflab.classroom.store import ClassStore
from perflab.course.course import load_course
from perflab.course.submission import Submission
from support import CLAMP, copy_course, edit

STEPS = 70
LAST_DAY = 3


@dataclass
class Pupil:
    """A student as the test knows them, apart from anything that perflab stored."""

    id: str
    address: str
    joined_late: bool | None = None  # None until they are first collected
    slot: bytes | None = None  # None for the starter
    deleted: bool = False
    hidden: bool = False
    listed: bool = True
    commits: int = 0
    counted: object = None  # the last collection that counts for them
    work: dict = field(default_factory=dict)  # the share of its points that each version keeps
    decided: bool = False


def share_kept(counts_from):
    days = math.ceil((counts_from - DEADLINE) / timedelta(days=1)) if counts_from else 0
    return 0 if days > LAST_DAY else 1 - max(days, 0) / 10


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """The course as first published, after a comment was edited, and after two upgrades."""
    room = Classroom(copy_course(tmp_path_factory.mktemp("laws") / "course"))
    room.configure(f"partial_credit = 0.5\n[late]\nlast_day = {LAST_DAY}")
    changes = [
        lambda: None,
        lambda: edit(room.root / "grader/harness/judge/race.cpp", "// Every", "// Each"),
        lambda: edit(room.root / "docker/Dockerfile", "debian:13", "debian:14"),
        lambda: room.set_threshold(0.45),
    ]
    courses = []
    for change in changes:
        change()
        courses.append(load_course(room.root))
        assert courses[-1].labs[0].fingerprint  # now, while these are the files
    return courses


class History:
    def __init__(self, seed, releases, folder):
        self.random = random.Random(seed)
        self.releases, self.course = releases, releases[0]
        self.store, self.folder = ClassStore(folder / "class"), folder
        self.now = DEADLINE - timedelta(days=3)
        self.pupils = [Pupil(f"s{n}", f"/r{n}") for n in range(4)]
        self.outage = False
        self.first_worth = {}
        self.seen = Counter()

    # What perflab is shown

    def clock(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def at(self, address):
        (pupil,) = (pupil for pupil in self.pupils if pupil.address == address)
        if self.outage or pupil.hidden:
            raise FetchError("unreachable")
        return pupil

    def tips(self, address, _):
        return repositories.Tips(str(self.at(address).commits), {})

    def snapshot(self, address, *_):
        pupil = self.at(address)
        found = repositories.Snapshot(str(pupil.commits), rewritten=self.random.random() < 0.2)
        if pupil.deleted:
            found.problems[CLAMP] = "it is not in the repository"
        else:
            found.slots[CLAMP] = Submission.of_file(
                "", pupil.slot or self.course.labs[0].starter().text
            )
        return found

    def environment(self):
        return FakeGrader().environment()

    def grade(self, lab, source):
        """No two timings agree, so a solution near the threshold both passes and fails."""
        word = source.text.split()[0]
        text = b"%d" % (int(word) * self.random.uniform(0.7, 1.4)) if word.isdigit() else word
        result = FakeGrader().grade(lab, Submission.of_file("", text))
        self.first_worth.setdefault(source.text, points_for_result(lab, result, 0.5))
        return result.model_copy(update={"source_sha256": source.sha256})

    # Events. Each returns the students whose score it may change.

    def push(self, pupil):
        word = self.random.choice([b"99", b"33", b"9", b"wrong", b"build-error"])
        pupil.slot, pupil.deleted = b"%b %f" % (word, self.random.random()), False
        pupil.commits += 1

    def delete_slot(self, pupil):
        pupil.deleted = True
        pupil.commits += 1

    def hide_or_restore(self, pupil):
        pupil.hidden = not pupil.hidden

    def rename(self, pupil):
        pupil.address += "x"

    def start_or_end_outage(self, _):
        self.outage = not self.outage and self.random.random() < 0.5

    def leave_or_return(self, pupil):
        pupil.listed = not pupil.listed or pupil is self.pupils[0]

    def join(self, _):
        self.pupils.append(Pupil(f"s{len(self.pupils)}", f"/r{len(self.pupils)}"))

    def upgrade(self, _):
        self.course = self.random.choice(self.releases)

    def collect(self, _):
        listed = [pupil for pupil in self.pupils if pupil.listed]
        rows = [Enrolment(Student(id=pupil.id), pupil.address) for pupil in listed]
        start, is_first = self.clock(), not self.store.has_class()
        roster = Roster(rows, [], True, {}, [])
        drop = self.random.random() < 0.2
        enrolled = enrol(self.course, self.store, roster, start, drop_missing=drop, same_class=True)
        list(Collector(self.course, self.store, lambda: start).collect(enrolled))

        reached = [pupil for pupil in listed if not (self.outage or pupil.hidden)]
        counts = len(listed) - len(reached) <= len(listed) / 2
        assert counts != any(each.last == start for each in self.store.class_list().outages)
        self.seen["outage"] += not counts
        changed = []
        for pupil in listed:
            if pupil.joined_late is None:
                pupil.joined_late = not is_first and start > DEADLINE
            if (
                pupil in reached
                and pupil.slot
                and not pupil.deleted
                and pupil.slot not in pupil.work
            ):
                pupil.work[pupil.slot] = 1 if pupil.joined_late else share_kept(pupil.counted)
                changed.append(pupil)
            if counts or pupil in reached:
                pupil.counted = start
        return changed

    def grade_class(self, _):
        waiting = [p for p in self.pupils if p.work.keys() - self.first_worth.keys()]
        self._run(self.store.students())
        return waiting

    def regrade(self, pupil):
        if pupil.joined_late is not None:
            self._run([self.store.student(pupil.id)], everything=True)
            pupil.decided = True
        return [pupil]

    def decide(self, pupil):
        if pupil.joined_late is None:
            return []
        kinds = [
            "extension",
            "excusal",
            "override",
            "withdrawal",
            "confirmation",
            "on-time",
            "late",
        ]
        kind = self.random.choice(kinds)
        until = DEADLINE + timedelta(days=2) if kind == "extension" else None
        points = self.random.choice([0, 7]) if kind == "override" else None
        fields = {"kind": kind, "lab": CLAMP, "who": "x", "why": "y"}
        decision = StaffDecision(time=self.clock(), until=until, points=points, **fields)
        self.store.add(self.store.student(pupil.id), decision)
        pupil.decided = True
        return [pupil]

    def _run(self, students, **options):
        jobs = backlog(self.store, self._scorer(), students, self.course.labs, **options).jobs
        list(run_jobs(self.store, self, jobs, clock=self.clock))

    def _scorer(self):
        return Scorer(self.course, [], self.now)

    # The laws

    def play(self):
        events = {
            self.collect: 9, self.push: 6, self.grade_class: 5, self.hide_or_restore: 3,
            self.upgrade: 2, self.start_or_end_outage: 2, self.rename: 1, self.delete_slot: 1,
            self.leave_or_return: 1, self.join: 0.5, self.decide: 1, self.regrade: 0.5,
        }  # fmt: skip
        self.collect(None)
        scores = {}
        for _ in range(STEPS):
            self.now += timedelta(hours=self.random.uniform(0, 6))
            (event,) = self.random.choices(list(events), list(events.values()))
            may_change = event(self.random.choice(self.pupils)) or []
            scorer, listed = self._scorer(), self.store.class_list()
            for record in map(self.store.record, (*listed.students, *listed.dropped)):
                line = StudentScores(record, scorer.lab_scores(record))
                (pupil,) = (each for each in self.pupils if each.id == line.record.student.id)
                before, score = scores.get(pupil.id), line.lab_scores[0].score
                if pupil not in may_change and before != score:
                    # Laws 1 and 2: all that may happen is that a lab falls due.
                    assert event == self.collect
                    assert before is None
                    assert score == 0
                self.check(pupil, line)
                scores[pupil.id] = score
        self.check_export(class_sheet(self.store, self._scorer()))

    def check(self, pupil, line):
        (lab_score,) = line.lab_scores
        if lab_score.score == 0:
            # Law 4
            assert lab_score.advice
            last_fetch = line.record.last_fetch
            if lab_score.state != "overridden" and (last_fetch.problem or last_fetch.slot_problems):
                assert any(flag.startswith("a zero, and") for flag in lab_score.flags)
                self.seen["mishap"] += 1
        if pupil.decided or pupil.work.keys() - self.first_worth.keys():
            return
        # Laws 1 to 3: the score is that of the first verdicts, and of the collections that count.
        earned = max(
            (self.first_worth[data] * kept for data, kept in pupil.work.items()), default=0
        )
        due = not pupil.joined_late and pupil.counted is not None and pupil.counted > DEADLINE
        expected = pytest.approx(earned, abs=0.006) if earned else 0 if due else None
        assert lab_score.score == expected
        self.seen["late"] += any(0 < kept < 1 for kept in pupil.work.values())
        self.seen["regrade waits"] += lab_score.proposal is not None
        self.seen["joined late"] += bool(pupil.joined_late)

    def check_export(self, sheet):
        """Law 3: nothing that staff typed is overwritten."""
        rows = "".join(f"{line.record.student.id},4.25\n" for line in sheet)
        path = self.folder / "download.csv"
        path.write_text(f"Student ID,{CLAMP}\n{rows}")
        assert fill_gradebook(path, sheet, [], Choices(), self.now).data == path.read_bytes()


def test_the_laws_hold_for_any_history(releases, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    seen = Counter()
    for seed in range(25):
        history = History(seed, releases, tmp_path / str(seed))
        monkeypatch.setattr(repositories, "tips", history.tips)
        monkeypatch.setattr(repositories, "snapshot", history.snapshot)
        print("seed", seed)
        history.play()
        seen += history.seen
    assert set(seen) == {"outage", "mishap", "late", "regrade waits", "joined late"}
