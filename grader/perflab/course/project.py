"""The settings that only a project has: its scale, its milestones and its checkpoint."""

from pydantic import Field

from perflab.course.schedule import SectionDeadlines
from perflab.course.settings import Level, Moment, Settings, Share


class ScoreScale(Settings):
    full_marks: Share = 0.9  # of the speed of staff/expert/
    distance: float = Field(ge=2, strict=True)  # the score is zero at this many times as slow
    staff_best: float = Field(ge=2, strict=True)  # that solution's speed-up, for estimates

    @property
    def first_points(self) -> float:
        """The share of the staff's speed above which the score is more than zero."""
        return self.full_marks / self.distance


class Milestone(Settings):
    name: str = Field(min_length=1, max_length=60)
    share: Level  # of the speed of staff/expert/
    staff: str | None = None  # the folder in staff/ that `verify` holds to this share


class Checkpoint(Settings):
    deadline: Moment
    section_deadlines: SectionDeadlines = Field(default_factory=dict)
    weight: Share = 0.2  # of the project's points
    goal: float = Field(default=0.4, gt=0, le=1, strict=True)  # the score that earns all of those
