import shlex
import shutil
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from perflab.cli import common
from perflab.course.lab import SLOT, Lab
from perflab.course.source import Source
from perflab.errors import UsageError
from perflab.render.text import plain
from perflab.results.model import Finding, Outcome
from perflab.results.store import AttemptStore

if TYPE_CHECKING:
    from perflab.workbench.debugging import Replay


def debug(
    lab: common.OneLab,
    solution: common.Solution = None,
    case: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The case that a feedback page or a JSON result names."),
    ] = None,
) -> None:
    """Replay the failing case in an unoptimised build, under gdb if this is a terminal."""
    from perflab.render.result import render_finding
    from perflab.toolchain.native import NativeToolchain
    from perflab.workbench.building import Builder
    from perflab.workbench.debugging import CASE_PATTERN, build_replay

    course = common.open_course()
    chosen = course.lab(lab)
    source = common.read_solution(course, solution) if solution else chosen.slot()
    if case is not None and not CASE_PATTERN.fullmatch(case):
        raise UsageError("--case takes a case's ID, such as size9-seed27-calls1.")
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=False)
    with status.about(chosen.name):
        finding = grader.check(chosen, source, case)
        # A failure in the timed rounds had secret seeds, which only its attempt remembers.
        if finding is None and case is None and (case := _last_failing_case(chosen, source)):
            finding = grader.check(chosen, source, case)
    if finding:
        common.out.print(render_finding(finding, chosen.name, common.out.width))
        case = finding.case.id if finding.case else None
    elif case:
        common.out.print(plain(f"{source.name} passes case {case} on this machine.\n"))
    else:
        common.out.print(plain(f"{source.name} passes every check, so there is no case to replay."))
    if case:
        toolchain = NativeToolchain(course.root, grader.toolchain.host, status)
        file = (solution or chosen.folder / SLOT).resolve()
        in_threads = finding and finding.case and finding.case.build == "thread"
        with status.about(chosen.name), toolchain.turn():
            replay = build_replay(
                Builder(toolchain), chosen, file, case, "thread" if in_threads else "address"
            )
        _open(replay, finding)
    raise typer.Exit(finding.outcome.exit_status(named=True) if finding else 0)


def _last_failing_case(lab: Lab, source: Source) -> str | None:
    attempts = AttemptStore.of_course(lab.root).history(lab.name).attempts
    results = [attempt.result for attempt in attempts if attempt.result.source == source.name]
    last = results[-1] if results else None
    return last.case.id if last and last.case and last.lab_fingerprint == lab.fingerprint else None


def _open(replay: "Replay", finding: Finding | None) -> None:
    from perflab.workbench.debugging import REPLAY_SECONDS

    say = common.out.print
    say(plain("To debug it in an IDE, run this, and break at perflab_failing_call:", "bold"))
    say(plain(f"{shlex.join(replay.command)}\n"), soft_wrap=True)
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if at_terminal and shutil.which("gdb"):
        # A failure with a line is one at which a sanitizer stops the program.
        stops = bool(finding and (finding.location or finding.outcome is Outcome.CRASH))
        where = "where it fails" if stops else "in the call that fails"
        say(plain(f"gdb stops {where}. Try `info locals`, `next`, `backtrace` and `quit`.\n"))
        replay.debug(to_the_fault=stops)
        return
    if at_terminal:
        common.warn("Install gdb to step through it here.")
    finished = replay.run()
    say(plain("The unoptimised build says:", "bold"))
    ending = f"It was stopped after {REPLAY_SECONDS} s." if finished.killed else ""
    say(plain(f"{finished.output[-8000:]}{ending}".rstrip()), soft_wrap=True)
