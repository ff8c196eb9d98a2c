from pathlib import Path
from typing import Annotated

import typer

from perflab.classroom.cause_marking import mark_causes
from perflab.classroom.commands import shared
from perflab.classroom.grading_run import grade_backlog
from perflab.classroom.queue import Shard, backlog
from perflab.classroom.selection import select_students, with_teammates
from perflab.classroom.store import ClassStore
from perflab.ui import options
from perflab.ui.terminal import say


def grade(
    labs: options.Labs = None,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="Only the I-th of N parts of the class.")
    ] = "1/1",
    retry: Annotated[
        bool, typer.Option("--retry", help="Also try what stayed inconclusive or unsupported.")
    ] = False,
    lanes: shared.Lanes = None,
    results: shared.Results = None,
) -> None:
    """Grade what is new or out of date, in the container. After any interruption, run it again."""
    scorer, store = shared.open_class(results)
    part, chosen = Shard.parse(shard), scorer.course.select(labs)
    students = part.of(store.students())
    with store.lock("grade", shared.waiting):
        mark_causes(store, students, chosen)
        work = backlog(store, scorer, students, chosen, retry=retry)
        raise typer.Exit(grade_backlog(scorer, store, work, chosen, lanes, retry=retry))


def regrade(
    students: shared.Students, labs: options.Labs = None, results: shared.Results = None
) -> None:
    """Grade students' submissions again. A lower score counts only after `class confirm`."""
    scorer, store = shared.open_class(results)
    who, chosen = (
        with_teammates(store, select_students(store, students)),
        scorer.course.select(labs),
    )
    with store.lock("grade", shared.waiting):
        mark_causes(store, who, chosen, again=True)
        work = backlog(store, scorer, who, chosen, everything=True)
        raise typer.Exit(grade_backlog(scorer, store, work, chosen))


def merge(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Shards' class folders.")],
    results: shared.Results = None,
) -> None:
    """Take in the results of other machines."""
    scorer, store = shared.open_class(results)
    with store.lock("collect", shared.waiting):
        for folder in folders:
            say(f"{folder}: took {store.merge(ClassStore(folder))} files.")
    shared.migrate_if_needed(store, scorer)
