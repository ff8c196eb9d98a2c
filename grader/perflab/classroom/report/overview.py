"""The staff's overview of the class."""

import base64
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from perflab.classroom.report.histogram import Distribution, distribution
from perflab.classroom.report.pages import Report, measured
from perflab.classroom.report.pairs import ShownMatch
from perflab.classroom.service.health import heartbeats_in_use, service_problems
from perflab.grading.result import Result

_LAST_OUTAGES = 20


def write_overview(report: Report, matches: Mapping[str, Sequence[ShownMatch]]) -> None:
    script = Path(__file__).with_name("overview.js").read_text()
    scorer, sheet = report.scorer, report.sheet
    heartbeats = heartbeats_in_use(report.store)
    report.write(
        "overview.html",
        "overview.html",
        sheet=sheet,
        sections=sorted({line.record.student.section for line in sheet} - {""}),
        problems=service_problems(heartbeats, scorer.now, scorer.course.manifest.timezone),
        attention=[(line, found) for line in sheet if (found := line.attention())],
        labs=[_summary(report, index) for index in range(len(scorer.course.labs))],
        matches=matches,
        outages=report.store.class_list().outages[-_LAST_OUTAGES:],
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _summary(report: Report, index: int) -> dict[str, Any]:
    lab = report.scorer.course.labs[index]
    lab_scores = [line.lab_scores[index] for line in report.sheet]
    chart = _histogram(list(filter(None, map(measured, lab_scores))), lab.manifest.metric)
    states = Counter(each.state for each in lab_scores).most_common()
    return {"lab": lab, "chart": chart, "states": states}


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
