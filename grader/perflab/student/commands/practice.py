import os
from pathlib import Path

import typer

from perflab.grading.result import worst_status
from perflab.student.job_summary import annotations, job_summary
from perflab.ui import actions_log, options, terminal
from perflab.ui.context import open_course, open_grader
from perflab.ui.terminal import status
from perflab.ui.verdict import render_result


def practice(container: options.Container = False) -> None:
    """Grade the edited labs for GitHub Actions. Noise or an unfit runner is not a failure."""
    course = open_course()
    grader = open_grader(course, container=container, marks_causes=True)
    results = []
    for lab in course.labs:
        if not lab.is_starter(slot := lab.slot()):
            with status.about(lab.name):
                results.append(grader.grade(lab, slot))
            terminal.out.print(render_result(results[-1], terminal.out.width))
    if not results:
        terminal.out.print("No slot is edited yet.")
    actions_log.send_commands(annotations(results))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(job_summary(results))
    worst = worst_status(result.outcome.exit_status(named=False) for result in results)
    raise typer.Exit(0 if worst == 3 else worst)
