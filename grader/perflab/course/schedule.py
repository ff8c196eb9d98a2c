"""The settings of course.toml that say when a lab opens and is due, and what lateness costs."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field

from perflab.course.settings import Moment, Settings

Days = Annotated[int, Field(ge=0, le=365, strict=True)]


def group_key(name: str) -> str:
    """Makes two spellings of a section's or a team's name equal if only case or spaces differ."""
    return " ".join(name.casefold().split())


def _by_section(deadlines: dict[str, date]) -> dict[str, date]:
    keyed = {group_key(section): moment for section, moment in deadlines.items()}
    if len(keyed) < len(deadlines) or "" in keyed:
        raise ValueError("each section needs a name, and only one deadline")
    return keyed


SectionDeadlines = Annotated[dict[str, Moment], AfterValidator(_by_section)]


class LatePolicy(Settings):
    percent_per_day: float = Field(default=10, ge=0, le=100, strict=True)
    grace_minutes: int = Field(default=0, ge=0, le=100_000, strict=True)
    last_day: int | None = Field(default=None, ge=0, strict=True)
    most_slip_days: Days | None = None  # on one lab

    @property
    def grace(self) -> timedelta:
        return timedelta(minutes=self.grace_minutes)

    def changed_by(self, *others: "LatePolicy | None") -> "LatePolicy":
        """Returns this policy with the fields that the others state. The last one wins."""
        policy = self
        for other in filter(None, others):
            policy = policy.model_copy(update=other.model_dump(exclude_unset=True))
        return policy


class Schedule(Settings):
    """What a unit sets for all of its labs, and a lab for itself."""

    release: Moment | None = None
    deadline: Moment | None = None
    section_deadlines: SectionDeadlines = Field(default_factory=dict)
    late: LatePolicy | None = None
    walkthrough_release: Moment | None = None


def section_deadlines(unit: Schedule, lab: Schedule) -> dict[str, date]:
    """A lab with a deadline of its own does not take its unit's deadlines for sections either."""
    return ({} if lab.deadline else unit.section_deadlines) | lab.section_deadlines
