"""Collects every student's slots, and notes when each was first seen."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime

from perflab.classroom import repositories
from perflab.classroom.addresses import same_repository_key, without_password
from perflab.classroom.enrolling import Enrolled
from perflab.classroom.git import FetchError
from perflab.classroom.records import (
    LastFetch,
    Misplaced,
    Notice,
    Outage,
    Student,
    SubmissionRecord,
)
from perflab.classroom.roster import Enrolment
from perflab.classroom.store import ClassStore, Damage
from perflab.course.cause_lines import variant_named_in
from perflab.course.course import Course
from perflab.course.submission import Submission
from perflab.records import Record

# Fetches mostly wait on the network. More at once would meet hosts' rate limits.
_PARALLEL_FETCHES = 8


class Collected(Record):
    student: str
    reached: bool
    new: list[str]  # the labs that have a new submission
    problems: list[str]


def is_outage(reached: Sequence[bool]) -> bool:
    """Whether most fetches failed. `reached` covers the students who have a repository."""
    return 2 * sum(reached) < len(reached) or not reached


@dataclass(frozen=True)
class Collector:
    course: Course
    store: ClassStore
    clock: Callable[[], datetime] = field(default=lambda: datetime.now(UTC))

    def collect(self, enrolled: Enrolled) -> Iterator[Collected]:
        before = self.store.class_list().time if self.store.has_class() else None
        class_list, reached = enrolled.class_list, {}
        self.store.set_class(class_list)
        pool = ThreadPoolExecutor(_PARALLEL_FETCHES)
        try:
            results = pool.map(self._collect_one, enrolled.enrolments)
            for enrolment, collected in zip(enrolled.enrolments, results, strict=True):
                reached[enrolment] = collected.reached
                yield collected
        finally:
            pool.shutdown(cancel_futures=True)
        # Only once every fetch has ended can an outage be told from individual failures.
        if is_outage([success for enrolment, success in reached.items() if enrolment.address]):
            outages = list(class_list.outages)
            first = outages.pop().first if outages and outages[-1].last == before else None
            outages.append(Outage(first=first or class_list.time, last=class_list.time))
            self.store.set_class(class_list.with_fields(outages=outages))
            return
        for student in (enrolment.student for enrolment in reached if not reached[enrolment]):
            if last_fetch := self.store.last_fetch(student, []):
                counted = last_fetch.with_fields(counted_at=self._updated_counted_at(last_fetch))
                self.store.set_last_fetch(student, counted)

    def _updated_counted_at(self, last_fetch: LastFetch) -> dict[str, datetime]:
        """Advances each lab's time to this fetch. A lab that is switched off keeps its old time."""
        return last_fetch.counted_at | {lab.name: last_fetch.time for lab in self.course.labs}

    def _collect_one(self, enrolment: Enrolment) -> Collected:
        student, start = enrolment.student, self.clock()
        damage: list[Damage] = []
        before = self.store.last_fetch(student, damage) or LastFetch(time=start)
        if damage:
            text = "the record of earlier collections was damaged, and has begun again"
            self.store.add(student, Notice(time=start, text=text))
        try:
            if enrolment.address is None:
                raise FetchError(enrolment.problem)
            return self._fetch(student, enrolment.address, before, start)
        except FetchError as error:
            failed = before.with_fields(time=start, problem=str(error))
            self.store.set_last_fetch(student, failed)
            return Collected(student=student.id, reached=False, new=[], problems=[str(error)])

    def _fetch(
        self, student: Student, address: str, before: LastFetch, start: datetime
    ) -> Collected:
        branch, labs = self.course.manifest.classroom.branch, [lab.name for lab in self.course.labs]
        repository = without_password(address)
        notices = []
        new: list[str] = []
        if same_repository_key(before.repository) != same_repository_key(repository):
            if before.repository:
                notices.append(
                    f"the repository was {before.repository}; work from there still counts"
                )
            # Forget what was seen in the old repository, but keep the times of past collections.
            before = LastFetch(time=start, counted_at=before.counted_at)
        tips = repositories.tips(address, branch)
        # The time is from before the fetch, since a push during the fetch may have been missed.
        now = {"time": start, "repository": repository, "problem": ""}
        last_fetch = before.model_copy(update={**now, "looked_at": dict.fromkeys(labs, start)})
        unchanged = (tips.commit, tips.others_digest) == (before.commit, before.branches)
        if self.store.count_submissions(student) < before.submissions:
            unchanged = False
            notices.append("a submission's record is lost; if it is seen again, it counts from now")
        if not unchanged or not set(labs) <= before.looked_at.keys():
            found = repositories.snapshot(address, branch, self.course.labs, before.commit, tips)
            if found.rewritten:
                notices.append(
                    f"force-push: {before.commit[:10]} is gone; work seen earlier still counts"
                )
            new, misplaced = self._store_new_work(student, repository, found, before)
            last_fetch = last_fetch.with_fields(
                commit=found.commit,
                submissions=self.store.count_submissions(student),
                branches=tips.others_digest,
                slot_problems=found.problems,
                not_pulled=found.not_pulled,
                misplaced=misplaced,
            )
        for text in notices:
            self.store.add(student, Notice(time=start, text=text))
        # Written last, so that if this run is killed, the next one reads the repository again.
        counted = last_fetch.with_fields(counted_at=self._updated_counted_at(last_fetch))
        self.store.set_last_fetch(student, counted)
        problems = [*notices, *filter(None, map(last_fetch.slot_problems.get, labs))]
        return Collected(student=student.id, reached=True, new=new, problems=problems)

    def _is_work(self, name: str, source: Submission) -> bool:
        """Ignores comments, or a new comment in the starter would make every slot count as work."""
        lab = self.course.lab(name)
        return not lab.is_starter(source) and source.code_digest != lab.starter().code_digest

    def _store_new_work(
        self, student: Student, repository: str, found: repositories.Snapshot, before: LastFetch
    ) -> tuple[list[str], dict[str, Misplaced]]:
        """Returns the labs that have new work, and where any misplaced work is, by lab."""
        seen = self.clock()
        earlier = self.store.all(student, SubmissionRecord, [])
        known = {(old.lab, old.sha256) for old in earlier}
        latest = {old.lab: old.sha256 for old in earlier}
        new = []
        for lab, source in found.slots.items():
            if (digest := source.sha256) is None or not self._is_work(lab, source):
                continue
            self.store.sources.add(source)
            # The causes in the last submission count, even if it is a return to an earlier one.
            names_causes = (own := self.course.lab(lab)).is_diagnosis
            if (lab, digest) in known and not (names_causes and latest[lab] != digest):
                continue
            submission = SubmissionRecord(
                time=seen,
                lab=lab,
                sha256=digest,
                text_digest=source.text_digest,
                code_digest=source.code_digest,
                variant=variant_named_in(source) if names_causes else None,
                assigned_variant=own.variant_for(student.id).variant_number,
                commit=found.commit,
                repository=repository,
                absent_at=before.looked_at.get(lab),
                counts_from=before.counted_at.get(lab),
            )
            self.store.add(student, submission)
            known.add((lab, digest))
            new.append(lab)
        misplaced = {
            lab: place
            for lab, place, source in reversed(found.strays)
            if (lab, source.sha256) not in known and self._is_work(lab, source)
        }
        return new, misplaced
