import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import typer

from perflab.student.project_programs import Program, build_program
from perflab.toolchain.native import without_address_randomisation
from perflab.ui import options
from perflab.ui.context import native_toolchain, open_course, read_solution
from perflab.ui.terminal import warn


def run_tests(lab: options.OneLab, solution: options.Solution = None) -> None:
    """Run a project's visible tests on your solution, under AddressSanitizer."""
    # As in grading, memory that is kept until the program ends is no fault.
    prefix = ["env", "ASAN_OPTIONS=detect_leaks=0", *without_address_randomisation()]
    _execute([*prefix, _build(lab, solution, "tests")])


def run_program(
    context: typer.Context, lab: options.OneLab, solution: options.Solution = None
) -> None:
    """Run a lab's command-line program, built on your solution, with any other arguments."""
    _execute([_build(lab, solution, "cli"), *context.args])


def _build(name: str, solution: Path | None, program: Program) -> Path:
    lab = open_course().lab(name)
    return build_program(native_toolchain(lab.root), lab, read_solution(lab, solution), program)


def _execute(command: Sequence[str | Path]) -> NoReturn:
    status = subprocess.run(command, check=False).returncode
    if status < 0:
        warn(f"It was ended by a signal: {signal.strsignal(-status)}.")
    raise typer.Exit(1 if status < 0 else status)
