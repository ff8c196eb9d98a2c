"""Verdicts for GitHub Actions: a job summary, and annotations on the student's lines."""

import html
from collections.abc import Sequence

from perflab import figures
from perflab.grading.result import Outcome, Result
from perflab.ui.diagnosis import diagnosis_summary
from perflab.ui.terminal import printable

# GitHub silently drops a summary of over 1 MiB, and all but ten annotations of each kind.
_MAX_DETAIL_CHARACTERS = 3000
_MAX_ANNOTATIONS = 10


def _escaped(text: str, more: str = "") -> str:
    for character in f"%\r\n{more}":
        text = text.replace(character, f"%{ord(character):02X}")
    return text


def annotations(results: Sequence[Result]) -> list[str]:
    commands = []
    for result in results:
        if result.outcome is Outcome.PASS:
            continue
        kind = "error" if result.outcome.exit_status(named=False) in (1, 4) else "notice"
        fields = {"title": f"{result.lab}: {result.outcome}", "file": result.source.rstrip("/")}
        if result.location:
            fields |= {"file": result.location.file, "line": str(result.location.line)}
        properties = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in fields.items())
        commands.append(f"::{kind} {properties}::{_escaped(printable(result.message)[:1000])}")
    return commands[:_MAX_ANNOTATIONS]


def job_summary(results: Sequence[Result]) -> str:
    if not results:
        return "## perflab\n\nNo slot is edited yet. Change a lab's solution, and push.\n"
    lines = ["## perflab", "", "| Lab | Verdict | Measured | Pass |", "|---|---|---|---|"]
    for result in results:
        measured = target = ""
        if result.kind == "project":
            measured = f"{result.credit:.0%} of the points" if result.credit is not None else ""
        elif result.thresholds and result.of_staff:
            measured = f"{figures.share(result.of_staff.median)} of the reference"
            target = figures.share(result.thresholds.pass_)
        elif metric := result.metric:
            measured = figures.level(metric.median, metric.kind)
            target = figures.target(result.targets.pass_, metric.kind)
        lines.append(f"| {result.lab} | {result.tier or result.outcome} | {measured} | {target} |")
    for result in results:
        replay = f"./perflab debug {result.lab} --case {result.case.id}" if result.case else ""
        reached = "\n".join(f"[{' x'[each.reached]}] {each.name}" for each in result.milestones)
        causes = []
        if diagnosis := result.diagnosis:
            causes = [diagnosis_summary(diagnosis), *diagnosis.problems]
        evidence = (reached, *causes, result.log, result.printed, "\n".join(result.warnings))
        parts = (result.message, replay, *evidence, *result.notes, result.next_step)
        detail = printable("\n\n".join(filter(None, parts)))[:_MAX_DETAIL_CHARACTERS]
        # Markdown is not read inside a <pre> block.
        lines += ["", f"### {result.lab}", "", f"<pre>{html.escape(detail)}</pre>"]
    lines += ["", "This is practice on a shared runner. Official grades come from your instructor."]
    return "\n".join(lines) + "\n"
