"""One student's deadlines: their section's, moved by accommodations and extensions."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from perflab.classroom.records import StaffDecision
from perflab.classroom.store import StudentRecord
from perflab.classroom.submission_scores import decisions_on, last_decision
from perflab.course.lab import Lab
from perflab.course.schedule import group_key


def standing_deadline(record: StudentRecord, lab: Lab, *, checkpoint: bool) -> datetime | None:
    """The deadline before any decision about this one lab."""
    sections = lab.section_checkpoints if checkpoint else lab.section_deadlines
    usual = lab.checkpoint_at if checkpoint else lab.deadline
    if usual is None:
        return None
    student = record.student
    names = [*(name for name, _ in student.former_sections), student.section]
    deadline, *later = (sections.get(group_key(name), usual) for name in names)
    for (_, moved), new in zip(student.former_sections, later, strict=True):
        # A move to another section changes no deadline that has passed, in either of the two.
        if moved < min(deadline, new):
            deadline = new
    granted = [a.days for a in record.accommodations if a.days is not None and a.since <= deadline]
    return deadline + timedelta(days=granted[-1] if granted else 0)


def final_deadline(record: StudentRecord, lab: Lab) -> tuple[datetime | None, bool]:
    """Returns the deadline, and whether it is waived for a late joiner until staff decide."""
    return _decided(record, lab, decisions_on(record, lab), checkpoint=False)


def checkpoint_deadline(record: StudentRecord, lab: Lab) -> datetime | None:
    # A ruling on lateness must not impose a checkpoint from before the student joined.
    moves = [each for each in decisions_on(record, lab) if each.kind != "late"]
    deadline, _ = _decided(record, lab, moves, checkpoint=True)
    # For someone who joined after it, its points are due with the rest.
    return deadline or final_deadline(record, lab)[0]


def next_cutoff(record: StudentRecord, labs: Sequence[Lab], now: datetime) -> datetime | None:
    """The next moment from which this student's work would be late, or later by a day."""
    day, moments = timedelta(days=1), []
    for lab in labs:
        for due in filter(None, (final_deadline(record, lab)[0], checkpoint_deadline(record, lab))):
            moments += [due if due >= now else now + (due - now) % day, due + lab.late.grace]
    ahead = min((moment for moment in moments if moment >= now), default=None)
    return ahead and ahead + timedelta(seconds=1)


def _decided(
    record: StudentRecord, lab: Lab, decisions: Sequence[StaffDecision], *, checkpoint: bool
) -> tuple[datetime | None, bool]:
    deadline, joined = standing_deadline(record, lab, checkpoint=checkpoint), record.student.joined
    extension = last_decision(decisions, "checkpoint extension" if checkpoint else "extension")
    if deadline and extension and extension.until:
        return max(deadline, extension.until), False
    if deadline and joined and joined > deadline:
        ruling = last_decision(decisions, "on-time", "late")
        if ruling is None or ruling.kind == "on-time":
            return None, ruling is None and lab.required
    return deadline, False
