"""Collects every student's slots, and notes when each was first seen."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime

from perflab.classroom import repositories
from perflab.classroom.addresses import same_repository_key, without_password
from perflab.classroom.records import ClassList, Contact, Notice, Student, Submission
from perflab.classroom.roster import Enrolment
from perflab.classroom.store import ClassStore
from perflab.course.course import Course
from perflab.course.source import Source, text_digest
from perflab.results.model import Record

# Fetches mostly wait on the network. More at once would meet hosts' rate limits.
_AT_ONCE = 8


class Collected(Record):
    student: str
    reached: bool
    new: list[str]  # labs
    problems: list[str]


@dataclass(frozen=True)
class Collector:
    course: Course
    store: ClassStore
    clock: Callable[[], datetime] = field(default=lambda: datetime.now(UTC))

    def collect(self, enrolments: Sequence[Enrolment]) -> Iterator[Collected]:
        self._notice_changed_ids(enrolments)
        self.store.set_class(ClassList(time=self.clock(), students=[e.student for e in enrolments]))
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            yield from pool.map(self._collect_one, enrolments)
        finally:
            pool.shutdown(cancel_futures=True)

    def _notice_changed_ids(self, enrolments: Sequence[Enrolment]) -> None:
        """Records go by ID, so a corrected one would leave a student's earlier work behind."""
        enrolled = {enrolment.student.key for enrolment in enrolments}
        left = {
            same_repository_key(contact.repository): student
            for student in (self.store.students() if self.store.has_class() else [])
            if student.key not in enrolled and (contact := self.store.contact(student))
        }
        for enrolment in enrolments:
            if enrolment.address and (old := left.get(same_repository_key(enrolment.address))):
                text = (
                    f"this repository was {old.id}'s; earlier work and decisions stay under that ID"
                )
                self.store.add(enrolment.student, Notice(time=self.clock(), text=text))

    def _collect_one(self, enrolment: Enrolment) -> Collected:
        student, start = enrolment.student, self.clock()
        before = self.store.contact(student) or Contact(time=start)
        try:
            if enrolment.address is None:
                raise repositories.FetchError(enrolment.problem)
            return self._look(student, enrolment.address, before, start)
        except repositories.FetchError as error:
            failed = before.model_copy(update={"time": start, "problem": str(error)})
            self.store.set_contact(student, failed)
            return Collected(student=student.id, reached=False, new=[], problems=[str(error)])

    def _look(self, student: Student, address: str, before: Contact, start: datetime) -> Collected:
        branch = self.course.manifest.classroom.branch
        labs = [lab.name for lab in self.course.labs]
        repository = without_password(address)
        notices, new = [], []
        if same_repository_key(before.repository) != same_repository_key(repository):
            if before.repository:
                notices.append(
                    f"the repository was {before.repository}; work from there still counts"
                )
            before = Contact(time=start)  # what was absent there says nothing about this one
        commit, slot_problems = repositories.tip(address, branch), before.slot_problems
        if commit != before.commit or not set(labs) <= set(before.looked_at):
            found = repositories.snapshot(address, branch, labs, before.commit)
            commit, slot_problems = found.commit, found.problems
            if found.rewritten:
                notices.append(
                    f"force-push: {before.commit[:10]} is gone; work seen earlier still counts"
                )
            new = self._keep(student, repository, found, before)
        for text in notices:
            self.store.add(student, Notice(time=start, text=text))
        # Last, so that after a kill the next run looks again. The time is from before the fetch,
        # since a push during the fetch may have been missed.
        contact = Contact(
            time=start,
            repository=repository,
            commit=commit,
            looked_at=dict.fromkeys(labs, start),
            slot_problems=slot_problems,
        )
        self.store.set_contact(student, contact)
        problems = [*notices, *(slot_problems[lab] for lab in labs if lab in slot_problems)]
        return Collected(student=student.id, reached=True, new=new, problems=problems)

    def _keep(
        self, student: Student, repository: str, found: repositories.Snapshot, before: Contact
    ) -> list[str]:
        seen = self.clock()
        known = {(old.lab, old.sha256) for old in self.store.all(student, Submission)}
        new = []
        for lab, data in found.slots.items():
            source = Source("", data)
            if (lab, source.sha256) in known or self.course.lab(lab).is_starter(source):
                continue
            submission = Submission(
                time=seen,
                lab=lab,
                sha256=self.store.add_source(data),
                text_digest=text_digest(data),
                commit=found.commit,
                repository=repository,
                absent_at=before.looked_at.get(lab),
            )
            self.store.add(student, submission)
            new.append(lab)
        return new
