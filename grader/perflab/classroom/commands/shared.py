"""What the class commands share."""

from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.migration import migrate, needs_migration
from perflab.classroom.scores import Scorer
from perflab.classroom.store import ClassStore
from perflab.grading.profiles import load_profiles
from perflab.ui.context import open_course
from perflab.ui.terminal import warn

Results = Annotated[
    Path | None,
    typer.Option(
        "--results", metavar="DIR", help="The class's folder.", show_default="results/class"
    ),
]
StudentId = Annotated[str, typer.Argument(metavar="STUDENT", help="An ID from the roster.")]


def open_class(results: Path | None) -> tuple["Scorer", "ClassStore"]:
    course = open_course()
    store = ClassStore(results or course.root / "results" / "class")
    scorer = Scorer(course, load_profiles(course.root))
    migrate_if_needed(store, scorer)
    return scorer, store


def migrate_if_needed(store: "ClassStore", scorer: "Scorer") -> None:
    if not needs_migration(store):
        return
    with store.lock("collect", waiting):
        if needs_migration(store) and (differing := migrate(store, scorer)):
            warn(
                f"This class is from an earlier release. Scores that today's rules would change: "
                f"{differing}. They stand until `perflab class confirm`, and `perflab class "
                "report` lists them."
            )


def waiting() -> None:
    warn("Waiting for another run of this command.")
