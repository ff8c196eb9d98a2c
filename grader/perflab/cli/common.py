"""What the commands share: options, the course, the consoles and the status line."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic_core import to_jsonable_python
from rich.console import Console

from perflab.course.course import Course, find_root, load_course
from perflab.course.profiles import load_profiles
from perflab.course.source import Source
from perflab.errors import UsageError
from perflab.machine.host import Host
from perflab.render.text import plain

if TYPE_CHECKING:
    from perflab.grading.grader import Grader

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)


def lab_names() -> list[str]:
    """For completion, where an error would land in the prompt."""
    try:
        return [lab.name for lab in open_course().labs]
    except (UsageError, OSError):
        return []


Labs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[LAB]...", help="Lab names.", show_default=False, autocompletion=lab_names
    ),
]
OneLab = Annotated[
    str,
    typer.Argument(
        metavar="LAB", help="A lab's name.", show_default=False, autocompletion=lab_names
    ),
]
Solution = Annotated[
    Path | None,
    typer.Option("--solution", metavar="FILE", help="Use this file in the slot's place."),
]
Container = Annotated[
    bool, typer.Option("--container", help="Compile and run in the official container.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document on stdout.")]


def course_root() -> Path | None:
    """The launcher names its own course. An installed perflab takes the nearest one."""
    named = os.environ.get("PERFLAB_COURSE")
    return Path(named).resolve() if named else find_root(Path.cwd())


def require_root() -> Path:
    root = course_root()
    if root is None:
        raise UsageError(
            "There is no course.toml in this folder or above it. `perflab init DIR` writes one."
        )
    return root


def open_course() -> Course:
    return load_course(require_root())


def read_solution(course: Course, path: Path) -> Source:
    """The file that --solution names."""
    if not path.is_file():
        raise UsageError(f"--solution: {path} is not a file.")
    path = path.resolve()
    shown = path.relative_to(course.root) if path.is_relative_to(course.root) else path
    return Source.read(path, bytes(shown).decode(errors="replace"))


def print_json(document: object) -> None:
    print(json.dumps(to_jsonable_python(document), indent=2))


def warn(message: str) -> None:
    err.print(plain(message, "yellow"), soft_wrap=True)


class StatusLine:
    """A spinner on a terminal. Without one, only the steps that take long get a line."""

    _SLOW_STEPS = ("building", "confirming", "waiting")

    def __init__(self) -> None:
        self.subject = ""
        self._spinner = err.status("", refresh_per_second=4)
        self._spinning = False
        self._logged = ""

    def __call__(self, doing: str) -> None:
        line = f"{self.subject}: {doing}" if self.subject else doing
        self._spinner.update(plain(line))
        step = line.partition(" [")[0]
        if not self._spinning and doing.startswith(self._SLOW_STEPS) and step != self._logged:
            self._logged = step
            err.print(plain(step), soft_wrap=True)

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        self.subject = subject
        if not err.is_terminal or err.is_dumb_terminal:
            yield
            return
        self._spinning = True
        try:
            with self._spinner:
                yield
        finally:
            self._spinning = False


def open_grader(course: Course, status: StatusLine, *, container: bool) -> "Grader":
    from perflab.grading.grader import Grader
    from perflab.toolchain.container import ContainerToolchain
    from perflab.toolchain.native import NativeToolchain

    toolchain = ContainerToolchain if container else NativeToolchain
    return Grader(toolchain(course.root, Host(), status), load_profiles(course.root))
