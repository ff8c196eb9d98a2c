import shlex
import shutil
import sys
from typing import Annotated

import typer

from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.debug.replay import CASE_PATTERN, REPLAY_SECONDS, Replay, build_replay
from perflab.errors import UsageError
from perflab.grading.result import Finding, Outcome
from perflab.grading.store import AttemptStore
from perflab.ui import options, terminal
from perflab.ui.context import native_toolchain, open_course, open_grader, open_solution
from perflab.ui.terminal import plain, say, short_path, status, warn
from perflab.ui.verdict import render_finding
from perflab.workbench.building import Builder


def debug(
    lab: options.OneLab,
    solution: options.Solution = None,
    case: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The case that a feedback page or a JSON result names."),
    ] = None,
) -> None:
    """Replay the failing case in an unoptimised build, under gdb if this is a terminal."""
    course = open_course()
    chosen, source = open_solution(course, lab, solution)
    if case is not None and not CASE_PATTERN.fullmatch(case):
        raise UsageError("--case takes a case's ID, such as size9-seed27-calls1.")
    grader = open_grader(course, container=False)
    with status.about(chosen.name):
        finding = grader.check(chosen, source, case)
        # Timed rounds use secret seeds, so only the stored attempt has a case that failed there.
        if finding is None and case is None and (case := _last_failing_case(chosen, source)):
            finding = grader.check(chosen, source, case)
    if finding:
        terminal.out.print(render_finding(finding, chosen.name, terminal.out.width))
        case = finding.case.id if finding.case else None
    elif case:
        terminal.out.print(plain(f"{source.name} passes case {case} on this machine.\n"))
    else:
        terminal.out.print(
            plain(f"{source.name} passes every check, so there is no case to replay.")
        )
    if case:
        toolchain = native_toolchain(course.root)
        in_threads = finding and finding.case and finding.case.build == "thread"
        with status.about(chosen.name), toolchain.lease_machine():
            replay = build_replay(
                Builder(toolchain), chosen, source, case, "thread" if in_threads else "address"
            )
        _debug_or_run(replay, finding)
    raise typer.Exit(finding.outcome.exit_status(named=True) if finding else 0)


def _last_failing_case(lab: Lab, source: Submission) -> str | None:
    attempts = AttemptStore.of_course(lab.root).history(lab.name).attempts
    results = [attempt.result for attempt in attempts if attempt.result.source == source.name]
    last = results[-1] if results else None
    return last.case.id if last and last.case and last.lab_fingerprint == lab.fingerprint else None


def _debug_or_run(replay: "Replay", finding: Finding | None) -> None:
    say("To debug it in an IDE, run this, and break at perflab_failing_call:", "bold")
    say(f"{shlex.join(replay.command)}\n")
    if replay.inputs:
        say(f"It saves the inputs of the failing call in {short_path(replay.inputs)}/.\n")
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if at_terminal and shutil.which("gdb"):
        # If a failure has a source location, a sanitizer stops the program there.
        stops = bool(finding and (finding.location or finding.outcome is Outcome.CRASH))
        where = "where it fails" if stops else "in the call that fails"
        say(f"gdb stops {where}. Try `info locals`, `next`, `backtrace` and `quit`.\n")
        replay.debug(to_the_fault=stops)
        return
    if at_terminal:
        warn("Install gdb to step through it here.")
    finished = replay.run()
    say("The unoptimised build says:", "bold")
    ending = f"It was stopped after {REPLAY_SECONDS} s." if finished.killed else ""
    say(f"{finished.output[-8000:]}{ending}".rstrip())
