"""The part that posts: it works out each repository's answer whenever its records change."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from perflab.classroom.addresses import same_repository_key
from perflab.classroom.forge.account import Account
from perflab.classroom.forge.answers import answer_for, next_deadline
from perflab.classroom.forge.clients import Forge
from perflab.classroom.forge.outbox import Outbox
from perflab.classroom.forge.posts import PostStore
from perflab.classroom.records import LastFetch, Student, list_ids
from perflab.classroom.service.changes import WatchedCourse, records_stamp
from perflab.classroom.service.heartbeat import Part
from perflab.classroom.service.loop import Worker
from perflab.classroom.sheet import StudentScores
from perflab.classroom.store import ClassStore

_CHANGES_EACH_ROUND = {"time", "looked_at", "counted_at"}


@dataclass(frozen=True)
class _Known:
    """What is kept of a student between changes to their records."""

    stamp: object
    until: datetime | None
    open_diagnoses: set[str]


class Posting(Worker):
    part = Part.POST

    def __init__(
        self,
        watched: WatchedCourse,
        store: ClassStore,
        clock: Callable[[], datetime],
        account: Account,
        forge: Forge,
    ) -> None:
        super().__init__(watched, store, clock)
        self._account = account
        self.outbox = Outbox(forge, PostStore(store.folder / "posts"), clock)
        self._fetches: dict[str, tuple[object, LastFetch | None, str]] = {}  # by student's key
        self._known: dict[str, _Known] = {}  # by repository, or else by student's key
        self._revealed: set[str] = set()

    def step(self) -> float:
        if not self.store.has_class():
            self.doing = "waiting for the first collection"
            return 1
        began = self.clock()
        if self.watched.refresh():
            self._known.clear()
        groups = self._by_repository()
        self._update_answers(groups)
        # The answers of a diagnosis lab come out for everyone at once, after the last deadline.
        diagnoses = {lab.name for lab in self.watched.course.labs if lab.is_diagnosis}
        revealed = diagnoses.difference(*(each.open_diagnoses for each in self._known.values()))
        if revealed != self._revealed:
            self._revealed = revealed
            self._known.clear()
            self._update_answers(groups)
        reading = (self.clock() - began).total_seconds()
        sent = self.outbox.send_some()
        self._describe(groups)
        return 0.05 if sent else min(max(2, 20 * reading), 10)

    def _last_fetch(self, student: Student) -> tuple[LastFetch | None, str]:
        """Returns it with a text of all in it that an answer can depend on, apart from the time."""
        path = self.store.folder_of(student) / "contact.json"
        stamp = (path.stat().st_mtime_ns, path.stat().st_ino) if path.exists() else None
        if self._fetches.get(student.key, (False,))[0] != stamp:
            last = self.store.last_fetch(student, [])
            content = last.model_dump_json(exclude=_CHANGES_EACH_ROUND) if last else ""
            self._fetches[student.key] = stamp, last, content
        return self._fetches[student.key][1:]

    def _by_repository(self) -> dict[str, list[Student]]:
        groups = defaultdict(list)
        for student in (each for each in self.store.students() if not each.unlisted_since):
            last, _ = self._last_fetch(student)
            is_read = last and last.repository and not last.problem
            key = same_repository_key(last.repository) if last and is_read else student.key
            groups[key].append(student)
        return groups

    def _update_answers(self, groups: Mapping[str, Sequence[Student]]) -> None:
        for gone in self._known.keys() - groups.keys():
            del self._known[gone]
        for gone in self.outbox.mailboxes.keys() - groups.keys():
            del self.outbox.mailboxes[gone]
        closed = self.store.closed_labs()
        for key, students in groups.items():
            fetches = [self._fetches[each.key] for each in students]
            records = [records_stamp(self.store, each) for each in students]
            stamp = closed, students, records, [content for _, _, content in fetches]
            known = self._known.get(key)
            is_due = (
                known and known.until and any(f and f.time > known.until for _, f, _ in fetches)
            )
            if known is None or known.stamp != stamp or is_due:
                self._update_answer(key, students, stamp)
                self.beat()

    def _update_answer(self, key: str, students: Sequence[Student], stamp: object) -> None:
        scorer = self.watched.scorer
        records = list(map(self.store.record, students))
        lines = [StudentScores(record, scorer.lab_scores(record)) for record in records]
        still_open = set().union(*(line.open_diagnoses for line in lines))
        self._known[key] = _Known(stamp, next_deadline(lines), still_open)
        # The collector may have moved a student to another repository since they were grouped.
        fetches = [each.last_fetch for each in records if each.last_fetch]
        if [same_repository_key(each.repository) for each in fetches] != [key] * len(records):
            self.outbox.mailboxes.pop(key, None)
        elif path := self._account.path_of(fetches[0].repository):
            shared = len(records) > 1 or students[0].team != "" or fetches[0].was_shared
            answer = answer_for(
                fetches[0].repository,
                lines,
                scorer,
                since=self.outbox.quota.since,
                shared=shared,
                revealed=self._revealed - still_open,
            )
            self.outbox.put(key, path, answer)

    def _describe(self, groups: Mapping[str, Sequence[Student]]) -> None:
        now, outbox, url = self.clock(), self.outbox, self._account.url
        troubled: dict[str, list[Student]] = defaultdict(list)
        without_status = 0
        for key, students in groups.items():
            if box := outbox.mailboxes.get(key):
                refusals = box.refusals(now)
                without_status += "status" in refusals
                for what, why in refusals.items():
                    troubled[f"no {what} is posted, as {why}"] += students
            elif key != students[0].key:
                troubled[f"nothing is posted, as the repository is not on {url}"] += students
        self.notes = [f"{list_ids(students)}: {why}" for why, students in troubled.items()]
        answered = sum(bool(box.answer.statuses) for box in outbox.mailboxes.values())
        refusing = (
            f"{url} refuses most statuses. Check that the token may write to the repositories."
        )
        self.problems["rights"] = refusing if 2 * without_status > answered else ""
        self.problems["forge"] = (
            outbox.down.reason and f"Nothing is posted on {url}: {outbox.down.reason}."
        )
        short = ", and is saving the forge's quota for verdicts" * outbox.quota.is_short(now)
        self.doing = f"has {outbox.waiting()} to send{short}"
        self.last_contact = outbox.last_contact
