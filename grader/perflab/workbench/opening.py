"""Opens the baseline and a solution for `bench` and `explain`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from perflab.ui import terminal
from perflab.ui.context import native_toolchain, open_course, read_solution
from perflab.ui.terminal import plain, status
from perflab.workbench.building import Builder
from perflab.workbench.programs import SolutionError, Variant, variants


@contextmanager
def open_variants(name: str, solution: Path | None) -> Iterator[tuple[Variant, Variant]]:
    """Yields the lab's baseline and solution, while holding a lease on the whole machine."""
    course = open_course()
    lab = course.lab(name)
    source = read_solution(lab, solution)
    toolchain = native_toolchain(course.root)
    toolchain.host.cpus_for(lab.manifest.needs)
    try:
        with status.about(lab.name), toolchain.lease_machine():
            yield variants(Builder(toolchain), lab, source)
    except SolutionError as error:
        finding = error.finding
        terminal.err.print(plain(finding.message, "red"), soft_wrap=True)
        for text in filter(None, (finding.log, finding.printed, finding.next_step)):
            terminal.err.print(plain(text), soft_wrap=True)
        raise typer.Exit(1) from error
