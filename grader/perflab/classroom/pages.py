"""The class's static pages: the staff's overview, and the folder that may be published."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from perflab.classroom import aliases
from perflab.classroom.attention import JOINED_LATE
from perflab.classroom.histogram import Distribution, distribution
from perflab.classroom.records import Outage
from perflab.classroom.scores import LabScore
from perflab.classroom.sheet import StudentScores, score_text
from perflab.classroom.similarity import Match
from perflab.classroom.tables import new_csv
from perflab.course.course import Course
from perflab.course.deadlines import show_moment
from perflab.grading.result import Outcome, Result
from perflab.ui.diagnosis import MARK_TEXTS
from perflab.ui.pages import render_page

_LEADERS = 20
_FEEDBACK_NAME = re.compile(r"[0-9a-f]{32}\.html")
_AGAIN = "Run ./perflab grade to see the details, or read the run on your last push."
# The grader's messages for these outcomes can quote the student's code, and so reveal their name.
_PUBLIC_WORDING = {
    Outcome.BUILD_ERROR: f"It does not compile, or it reads an uninitialised variable. {_AGAIN}",
    Outcome.CRASH: f"It crashes, a sanitizer stops it, or it uses AVX-512. {_AGAIN}",
    **dict.fromkeys(
        (Outcome.INCONCLUSIVE, Outcome.UNSUPPORTED, Outcome.ERROR),
        "The runner could not judge it. That is no mark against you, and staff can see it.",
    ),
}


def _public_message(result: Result) -> str:
    is_other_variant = result.variant and not result.diagnosis
    if result.outcome is Outcome.WRONG and not (result.case or is_other_variant):
        return f"{result.message} Run ./perflab grade {result.lab} to see the case."
    if result.outcome is Outcome.CRASH and result.case:
        return f"It crashes, or a sanitizer stops it, on a case of {result.case.described}."
    return _PUBLIC_WORDING.get(result.outcome, result.message)


def _measured(lab_score: LabScore) -> Result | None:
    result = lab_score.best.result if lab_score.best else None
    return result if result and result.metric and result.outcome.is_verdict else None


def _histogram(results: Sequence[Result], kind: str) -> Distribution | None:
    if raced := [result for result in results if result.of_staff and result.thresholds]:
        # The expert threshold is relative to a different solution, so it is not on this scale.
        usual = Counter(each.thresholds for each in raced if each.thresholds).most_common(1)[0][0]
        marks = {"pass": usual.pass_}
        if raced[0].kind == "project" and usual.expert:
            marks = {"points from": usual.pass_, "full marks": usual.expert}
        return distribution([result.speed[0] for result in raced], "share", marks)
    if not results:
        return None
    usual = Counter(result.targets for result in results).most_common(1)[0][0]
    targets = {str(tier): value for tier, value in usual.by_tier().items()}
    return distribution([result.speed[1] for result in results], kind, targets)


@dataclass(frozen=True)
class ClassPages:
    course: Course
    sheet: Sequence[StudentScores]
    secret: bytes
    now: datetime

    def write(
        self,
        folder: Path,
        matches: Mapping[str, Sequence[Match]],
        outages: Sequence[Outage],
        base_url: str,
    ) -> None:
        moment = partial(show_moment, timezone=self.course.manifest.timezone)
        shared = {
            "caption": f"{self.course.manifest.title} · as of {moment(self.now)}",
            "course": self.course,
            "moment": moment,
            "score": score_text,
            "public": _public_message,
            "revealed": self._closed_labs(),
            "mark_texts": MARK_TEXTS,
        }
        public = folder / "public"
        public.mkdir(parents=True, exist_ok=True)

        def page(path: Path, template: str, **values: Any) -> None:
            text = render_page(f"classroom/templates/{template}", **shared, **values)
            path.write_text(text, encoding="utf-8", errors="replace")

        links = [["student_id", "name", "email", "alias", "link"]]
        names = {}
        for line in self.sheet:
            student = line.record.student
            name = names[student.id] = aliases.feedback_page(self.secret, student)
            alias = aliases.alias(self.secret, student)
            # The template is not given the record, so it cannot name the student.
            page(
                public / name,
                "feedback.html",
                alias=alias,
                lab_scores=line.lab_scores,
                total=line.total,
            )
            link = f"{base_url.rstrip('/')}/{name}" if base_url else name
            links.append([student.id, student.name, student.email, alias, link])
        for stale in {path.name for path in public.iterdir()} - set(names.values()):
            if _FEEDBACK_NAME.fullmatch(stale):
                (public / stale).unlink()
        page(public / "index.html", "leaderboard.html", boards=self._leaderboards())
        page(
            folder / "overview.html",
            "overview.html",
            sheet=self.sheet,
            attention=[(line, found) for line in self.sheet if (found := line.attention())],
            labs=[self._summary(index) for index in range(len(self.course.labs))],
            matches=matches,
            outages=outages,
            pages=names,
        )
        (folder / "links.csv").write_bytes(new_csv(links))

    def _closed_labs(self) -> set[str]:
        """The labs whose causes nobody can still hand in. Classmates may share a variant."""
        listed = (line for line in self.sheet if not line.record.student.unlisted_since)
        scores = [each for line in listed for each in line.lab_scores if each.causes]
        # Someone who joined after the deadline may yet be given one of their own.
        waiting = (each for each in scores if each.deadline or JOINED_LATE in each.flags)
        still_open = {each.lab.name for each in waiting if each.causes and not each.causes.closed}
        return {each.lab.name for each in scores} - still_open

    def _leaderboards(self) -> dict[str, list[tuple[str, Result]]]:
        boards = {}
        for index, lab in enumerate(self.course.labs):
            rows = [
                (aliases.alias(self.secret, line.record.student), result)
                for line in self.sheet
                if (result := _measured(line.lab_scores[index])) and result.tier
            ]
            # Break ties by alias, because the roster's order would hint at who is who.
            rows.sort(key=lambda row: row[0])
            rows.sort(key=lambda row: (row[1].tier == "expert", row[1].speed), reverse=True)
            boards[lab.name] = rows[:_LEADERS]
        return boards

    def _summary(self, index: int) -> dict[str, Any]:
        lab = self.course.labs[index]
        lab_scores = [line.lab_scores[index] for line in self.sheet]
        chart = _histogram(list(filter(None, map(_measured, lab_scores))), lab.manifest.metric)
        return {
            "lab": lab,
            "chart": chart,
            "states": Counter(s.state for s in lab_scores).most_common(),
        }
