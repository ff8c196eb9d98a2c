"""What all of a report's pages share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from perflab.classroom.records import Student
from perflab.classroom.scores import LabScore, Scorer
from perflab.classroom.sheet import StudentScores, score_text
from perflab.classroom.store import ClassStore
from perflab.course.deadlines import show_moment
from perflab.grading.result import Result
from perflab.ui.pages import render_page


@dataclass(frozen=True)
class Report:
    store: ClassStore
    scorer: Scorer
    sheet: Sequence[StudentScores]
    folder: Path

    @cached_property
    def secret(self) -> bytes:
        return self.store.secret()

    @cached_property
    def teams(self) -> dict[str, list[Student]]:
        """By `team_key`. A student who is in none is a team of one."""
        teams: dict[str, list[Student]] = {}
        for line in self.sheet:
            teams.setdefault(line.record.team_key, []).append(line.record.student)
        return teams

    def write(self, name: str, template: str, **values: Any) -> None:
        """A reader may have the page open, so it is replaced whole. It is not worth an fsync."""
        course = self.scorer.course
        moment = partial(show_moment, timezone=course.manifest.timezone)
        shared = {"caption": f"{course.manifest.title} · as of {moment(self.scorer.now)}"}
        text = render_page(
            f"classroom/report/{template}",
            **shared | values,
            course=course,
            moment=moment,
            score=score_text,
        )
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.folder / ".page.partial"
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(path)

    def remove_others(self, pattern: str, kept: Collection[str]) -> None:
        for path in self.folder.glob(pattern):
            if path.relative_to(self.folder).as_posix() not in kept:
                path.unlink()


def measured(lab_score: LabScore) -> Result | None:
    result = lab_score.best.result if lab_score.best else None
    return result if result and result.metric and result.outcome.is_verdict else None
