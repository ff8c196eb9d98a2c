from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from perflab.classroom.commands import shared
from perflab.classroom.forge.account import forge_account
from perflab.classroom.forge.clients import connect
from perflab.classroom.report.writing import write_report
from perflab.classroom.roster import read_roster
from perflab.classroom.service.changes import WatchedCourse
from perflab.classroom.service.container_runner import ContainerRunner
from perflab.classroom.service.grading import Grading
from perflab.classroom.service.heartbeat import Heartbeat, Part, write_heartbeat
from perflab.classroom.service.loop import Worker, log, run_worker
from perflab.classroom.service.poller import Poller
from perflab.classroom.service.posting import Posting
from perflab.classroom.service.supervisor import supervise
from perflab.classroom.store import ClassStore
from perflab.classroom.tokens import FORGE_TOKEN
from perflab.errors import UsageError
from perflab.toolchain.image import require_engine
from perflab.ui.terminal import warn
from perflab.version import describe_version


def serve(
    roster: shared.Roster = None,
    only: Annotated[
        list[Part] | None, typer.Option(help="Run only this part. May be repeated.")
    ] = None,
    every: Annotated[
        int,
        typer.Option(min=1, max=600, metavar="SECONDS", help="The least time between two polls."),
    ] = 20,
    lanes: shared.Lanes = None,
    base_url: shared.BaseUrl = "",
    results: shared.Results = None,
    worker: Annotated[Part | None, typer.Option(hidden=True)] = None,
) -> None:
    """Collect, grade, report and answer students, until it is stopped."""
    scorer, store = shared.open_class(results)
    root = scorer.course.root
    roster = roster or root / "roster.csv"
    if worker:
        with store.lock(
            f"{worker}-worker", lambda: warn(f"Waiting for the last {worker} process.")
        ):
            run_worker(_worker(worker, root, store, roster, every, lanes, base_url))
        return
    parts = list(dict.fromkeys(only or Part))
    account = forge_account()
    if Part.COLLECT in parts:
        read_roster(roster, scorer.course.manifest.classroom.repository)
    if Part.GRADE in parts:
        require_engine()
    with ExitStack() as locks:
        for part in parts:
            locks.enter_context(store.lock(f"serve-{part}", partial(_refuse_a_second, store, part)))
        if Part.POST in parts and account is None:
            parts.remove(Part.POST)
            why = f"{FORGE_TOKEN} is not set"
            if not parts:
                raise UsageError(f"There is nothing to do, as {why}.")
            off = Heartbeat(time=datetime.now(UTC), code=describe_version(), doing=why, off=True)
            write_heartbeat(store, Part.POST, off)
            log(f"Nothing will be posted, as {why}.")
        for part in parts:  # so that one which never comes up is missed
            starting = Heartbeat(time=datetime.now(UTC), code=describe_version(), doing="starting")
            write_heartbeat(store, part, starting)
        log(f"{describe_version()} serves {store.folder}: {', '.join(parts)}. Ctrl-C stops it.")
        options = [f"--results={store.folder}", f"--every={every}", f"--base-url={base_url}"]
        supervise(parts, [*options, *([f"--lanes={lanes}"] if lanes else []), "--", str(roster)])


def _refuse_a_second(store: ClassStore, part: Part) -> NoReturn:
    raise UsageError(f"Another `class serve` runs the {part} part for {store.folder}.")


def _worker(
    part: Part,
    root: Path,
    store: ClassStore,
    roster: Path,
    every: int,
    lanes: int | None,
    base_url: str,
) -> Worker:
    clock = partial(datetime.now, UTC)
    watched = WatchedCourse(root, clock)
    if part is Part.COLLECT:
        return Poller(watched, store, clock, roster, timedelta(seconds=every))
    if part is Part.GRADE:
        return Grading(
            watched,
            store,
            clock,
            lambda scorer, on_progress: ContainerRunner(scorer, store, on_progress, lanes),
            lambda scorer: write_report(store, scorer, store.folder / "report", base_url),
        )
    if (account := forge_account()) is None:
        raise UsageError(f"{FORGE_TOKEN} is not set.")
    return Posting(watched, store, clock, account, connect(account))
