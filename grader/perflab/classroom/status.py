"""The state of a class: its queue, its service, and whatever needs a person."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from perflab.classroom.attention import NOT_COLLECTED, NOT_GRADED, WRITEUP_WAITS
from perflab.classroom.queue import backlog
from perflab.classroom.scores import Scorer
from perflab.classroom.service.health import heartbeats_in_use, service_problems, state_of
from perflab.classroom.service.heartbeat import Part
from perflab.classroom.sheet import StudentScores, class_sheet
from perflab.classroom.store import ClassStore
from perflab.course.deadlines import show_moment
from perflab.records import Record, Versioned

_TOO_LONG = timedelta(hours=1)
_NOTICES_FOR = timedelta(days=7)  # the report keeps them
_ROUTINE = (NOT_COLLECTED, NOT_GRADED, WRITEUP_WAITS)  # these are counted, not listed


class PartStatus(Record):
    part: Part
    state: str
    doing: str
    last_contact: datetime | None


class ClassStatus(Versioned):
    students: int
    reached: int  # at their last fetch
    last_contact: datetime | None
    waiting: int  # submissions without a verdict
    waiting_since: datetime | None
    outdated: int  # verdicts that are to be made again
    service: list[PartStatus]
    problems: list[str]  # that hold up the class
    tasks: list[str]  # for staff, in their own time


def class_status(store: ClassStore, scorer: Scorer) -> ClassStatus:
    heartbeats, now = heartbeats_in_use(store), scorer.now
    # A service that fails from the start has no class yet.
    sheet = [] if heartbeats and not store.has_class() else class_sheet(store, scorer)
    work = backlog(store, scorer, [line.record.student for line in sheet], scorer.course.labs)
    new = [job for job in work.jobs if not job.judged]
    fetches = [line.record.last_fetch for line in sheet if line.record.last_fetch]
    timezone = scorer.course.manifest.timezone
    problems = service_problems(heartbeats, now, timezone)
    problems += [f"{path} is lost or altered. Restore it." for path in set(work.lost_sources)]
    oldest = min((job.submission.time for job in new if not job.superseded), default=None)
    if heartbeats and oldest and now - oldest > _TOO_LONG:
        problems.append(f"Work has waited for a verdict since {show_moment(oldest, timezone)}.")
    return ClassStatus(
        students=len(sheet),
        reached=sum(not each.problem for each in fetches),
        last_contact=max((at for each in fetches for at in each.looked_at.values()), default=None),
        waiting=len(new),
        waiting_since=min((job.submission.time for job in new), default=None),
        outdated=len(work.jobs) - len(new),
        service=[
            PartStatus(
                part=part,
                state=(state := state_of(part, each, now)),
                doing=each.doing if state in ("running", "off") else "",
                last_contact=each.last_contact,
            )
            for part, each in heartbeats.items()
        ],
        problems=problems,
        tasks=[
            *_lab_tasks(sheet, scorer),
            *(note for each in heartbeats.values() for note in each.notes),
            *(
                f"{line.record.student.id}: {text}"
                for line in sheet
                for text in line.attention(_ROUTINE, since=now - _NOTICES_FOR)
            ),
        ],
    )


def _lab_tasks(sheet: Sequence[StudentScores], scorer: Scorer) -> Iterator[str]:
    fetches = [line.record.last_fetch for line in sheet if line.record.last_fetch]
    for index, lab in enumerate(scorer.course.labs):
        seen = [each for each in fetches if lab.name in each.looked_at]
        is_out = lab.release and lab.is_released(scorer.now)
        if is_out and seen and all(lab.name in each.not_pulled for each in seen):
            yield f"{lab.name} is released, but no student has it. Publish it with `init --update`."
        waiting = {
            line.record.team_key for line in sheet if WRITEUP_WAITS in line.lab_scores[index].flags
        }
        if waiting:
            yield f"Write-ups to mark: {len(waiting)}. Run `class writeups {lab.name}`."
