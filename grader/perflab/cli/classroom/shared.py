"""What the class commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from perflab.cli import common
from perflab.course.profiles import load_profiles
from perflab.render.text import plain

if TYPE_CHECKING:
    from perflab.classroom.scores import Scorer
    from perflab.classroom.store import ClassStore

Results = Annotated[
    Path | None,
    typer.Option(
        "--results", metavar="DIR", help="The class's folder.", show_default="results/class"
    ),
]
StudentId = Annotated[str, typer.Argument(metavar="STUDENT", help="An ID from the roster.")]


def open_class(results: Path | None) -> tuple["Scorer", "ClassStore"]:
    from perflab.classroom.scores import Scorer
    from perflab.classroom.store import ClassStore

    course = common.open_course()
    store = ClassStore(results or course.root / "results" / "class")
    return Scorer(course, load_profiles(course.root)), store


def say(text: str, style: str = "") -> None:
    common.out.print(plain(text, style), soft_wrap=True)


def shown(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def waiting() -> None:
    common.warn("Waiting for another run of this command.")
