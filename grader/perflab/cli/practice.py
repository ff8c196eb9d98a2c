import os
from pathlib import Path

import typer

from perflab.cli import actions_log, common
from perflab.results.model import worst_status


def practice(container: common.Container = False) -> None:
    """Grade the edited labs for GitHub Actions. Noise or an unfit runner is not a failure."""
    from perflab.render.actions import annotations, job_summary
    from perflab.render.result import render_result

    course = common.open_course()
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    results = []
    for lab in course.labs:
        if not lab.is_starter(slot := lab.slot()):
            with status.about(lab.name):
                results.append(grader.grade(lab, slot))
            common.out.print(render_result(results[-1], common.out.width))
    if not results:
        common.out.print("No slot is edited yet.")
    actions_log.send_commands(annotations(results))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(job_summary(results))
    worst = worst_status(result.outcome.exit_status(named=False) for result in results)
    raise typer.Exit(0 if worst == 3 else worst)
