"""The part of a score that assistants give for a write-up."""

from dataclasses import dataclass
from datetime import datetime

from perflab.classroom.policy import penalty
from perflab.classroom.records import Writeup, WriteupMarks
from perflab.classroom.store import StudentRecord
from perflab.classroom.submission_scores import after_penalty, arrival, decisions_on
from perflab.course.lab import Lab


@dataclass(frozen=True)
class WriteupVersion:
    writeup: Writeup
    marks: WriteupMarks | None
    penalty: float
    penalty_if_on_time: float


@dataclass(frozen=True)
class WriteupScore:
    most: float
    versions: list[WriteupVersion]  # oldest first
    withheld: bool  # marks would tell a student who can still name causes whether theirs are right

    def points(self, version: WriteupVersion) -> float:
        share = version.marks.share if version.marks else 0
        return after_penalty(self.most * share, version.penalty)

    @property
    def best(self) -> WriteupVersion | None:
        marked = (each for each in reversed(self.versions) if each.marks and not self.withheld)
        return max(marked, key=self.points, default=None)

    @property
    def score(self) -> float:
        return self.points(self.best) if self.best else 0.0

    @property
    def summary(self) -> str:
        """For the student, who has handed in at least one version."""
        if (best := self.best) is None or best.marks is None:
            return "received, and not marked yet" if self.to_mark else "too late to earn points"
        parts = (f"{part} {got:g}/{most}" for part, (got, most) in best.marks.marks.items())
        late = f", with {best.penalty:.0%} off for lateness" if best.penalty else ""
        return f"{self.score:g} of {self.most:g}{late} ({', '.join(parts)})"

    @property
    def to_mark(self) -> list[WriteupVersion]:
        """The last version at each late penalty that leaves it any points, oldest first."""
        return list({each.penalty: each for each in self.versions if each.penalty < 1}.values())

    @property
    def awaits_marks(self) -> bool:
        """Whether a version that is still to be marked could raise the score."""
        return any(
            (self.withheld or not each.marks)
            and after_penalty(self.most, each.penalty) > self.score
            for each in self.to_mark
        )


def marks_for(record: StudentRecord, writeup: Writeup) -> list[WriteupMarks]:
    wanted = writeup.lab, writeup.sha256
    return [each for each in record.writeup_marks if (each.lab, each.sha256) == wanted]


def writeup_score(
    record: StudentRecord, lab: Lab, deadline: datetime | None, *, withheld: bool
) -> WriteupScore | None:
    if not lab.entry.writeup_points:
        return None
    decisions, versions = decisions_on(record, lab), []
    for writeup in (each for each in record.writeups if each.lab == lab.name):
        marks, times = marks_for(record, writeup), arrival(writeup, decisions)
        usual, least = (penalty(lab.late, at, deadline) for at in (times.counted, times.earliest))
        versions.append(WriteupVersion(writeup, marks[-1] if marks else None, usual, least))
    return WriteupScore(lab.entry.writeup_points, versions, withheld)
