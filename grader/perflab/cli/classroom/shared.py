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
    scorer = Scorer(course, load_profiles(course.root))
    bring_up_to_date(store, scorer)
    return scorer, store


def bring_up_to_date(store: "ClassStore", scorer: "Scorer") -> None:
    from perflab.classroom.migration import migrate, needs_migration

    if not needs_migration(store):
        return
    with store.lock("collect", waiting):
        if needs_migration(store) and (differing := migrate(store, scorer)):
            common.warn(
                f"This class is from an earlier release. Scores that today's rules would change: "
                f"{differing}. They stand until `perflab class confirm`, and `perflab class "
                "report` lists them."
            )


def say(text: str, style: str = "") -> None:
    common.out.print(plain(text, style), soft_wrap=True)


def shown(path: Path) -> Path:
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def waiting() -> None:
    common.warn("Waiting for another run of this command.")
