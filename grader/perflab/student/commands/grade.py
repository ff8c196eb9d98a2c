from pathlib import Path

import typer

from perflab.course.course import Course
from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.grading.result import Report, Result, worst_status
from perflab.grading.slot_history import SlotHistory
from perflab.grading.store import Attempt, AttemptStore, SourceStore
from perflab.student.history_table import compare_with_best
from perflab.ui import options, terminal
from perflab.ui.context import open_course, open_grader, read_solution
from perflab.ui.terminal import print_json, say, status, warn
from perflab.ui.verdict import render_result


def grade(
    labs: options.Labs = None,
    solution: options.Solution = None,
    container: options.Container = False,
    json: options.Json = False,
) -> None:
    """Check and time solutions: the named labs, or every lab whose slot you edited."""
    course = open_course()
    candidates = _solutions_to_grade(course, labs, solution)
    grader = open_grader(course, container=container, marks_causes=True)
    with status.about():
        environment = grader.environment()
    results = []
    for lab, source in candidates:
        with status.about(lab.name):
            result = grader.grade(lab, source)
        results.append(result)
        save_attempt(course, Attempt(environment=environment, result=result), source)
        if not json:
            terminal.out.print(render_result(result, terminal.out.width))
            _follow_up(lab, result)
    if json:
        print_json(Report(environment=environment, results=results))
    named = bool(labs or solution)
    raise typer.Exit(worst_status(result.outcome.exit_status(named=named) for result in results))


def _follow_up(lab: Lab, result: Result) -> None:
    history = SlotHistory.read(lab)
    if history.attempts and history.attempts[-1].result == result:
        if comparison := compare_with_best(history):
            say(f" {comparison}")
        if result.tier and not any(each.result.tier for each in history.attempts[:-1]):
            say(f" `./perflab debrief {lab.name}` shows how much is left to gain.")
    if (points := lab.entry.writeup_points) and not (lab.root / lab.writeup_name).exists():
        say(f" A write-up earns {points:g} more points: `./perflab writeup {lab.name}`.")


def save_attempt(course: Course, attempt: Attempt, source: Submission) -> None:
    try:
        SourceStore.of_course(course.root).add(source)
        AttemptStore.of_course(course.root).add(attempt)
    except OSError as error:
        warn(f"This attempt could not be saved: {error}")


def _solutions_to_grade(
    course: Course, names: list[str] | None, solution: Path | None
) -> list[tuple[Lab, Submission]]:
    labs = course.select(names)
    if solution is None:
        slots = [(lab, lab.slot()) for lab in labs]
        edited = [(lab, slot) for lab, slot in slots if not lab.is_starter(slot)]
        return slots if names else edited or slots[:1]
    if not names:
        labs = [lab for lab in labs if solution.resolve().is_relative_to(lab.folder)]
    if len(labs) != 1:
        raise UsageError("--solution needs exactly one lab: perflab grade LAB --solution FILE")
    return [(labs[0], read_solution(labs[0], solution))]
