from contextlib import suppress
from datetime import datetime

from rich.rule import Rule

from perflab.cli import common
from perflab.cli.grade import save_attempt
from perflab.course.saves import follow_slot
from perflab.course.source import Source
from perflab.errors import UsageError
from perflab.render.history import render_history
from perflab.render.text import plain
from perflab.results.progress import progress
from perflab.results.store import Attempt, AttemptStore


def watch(name: common.OneLab, container: common.Container = False) -> None:
    """Grade a lab again on every save, and show the history of attempts."""
    lab = common.open_course().lab(name)
    graded: Source | None = None
    reported = ""
    with suppress(KeyboardInterrupt):
        for slot in follow_slot(lab):
            trouble = ""
            if slot.data is None:
                trouble = f"{slot.name} is missing or cannot be read."
            elif slot != graded:
                try:
                    _grade(lab.name, slot, container=container)
                    graded = slot
                except (UsageError, OSError) as error:
                    trouble = str(error)
            if trouble and trouble != reported:
                common.warn(f"{trouble}\nGrading resumes once that is mended. Ctrl-C stops.")
            reported = trouble
    common.out.print("\nStopped watching.")


def _grade(name: str, slot: Source, *, container: bool) -> None:
    from perflab.render.result import render_result

    # Opened afresh, since a pull or an author may have changed the lab meanwhile.
    course = common.open_course()
    lab = course.lab(name)
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    with status.about(name):
        environment = grader.environment()
        result = grader.grade(lab, slot)
    save_attempt(course, Attempt(environment=environment, result=result))
    common.out.print(Rule(style="dim"), render_result(result, common.out.width))

    history = AttemptStore.of_course(course.root).history(name)
    for problem in history.unreadable.values():
        common.warn(f"Passing over an attempt. {problem}")
    if attempts := [attempt for attempt in history.attempts if attempt.result.source == slot.name]:
        best = progress(lab, result.targets, None, attempts).metric
        common.out.print(render_history(attempts, best, datetime.now().astimezone()))
    common.out.print(plain(f"Watching {slot.name}. Ctrl-C stops.", "dim"))
