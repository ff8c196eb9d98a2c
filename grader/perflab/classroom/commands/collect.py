import shutil
from datetime import UTC, datetime
from typing import Annotated

import typer

from perflab.classroom.collecting import Collector
from perflab.classroom.commands import shared
from perflab.classroom.enrolling import enrol
from perflab.classroom.forge.account import forge_account
from perflab.classroom.roster import read_roster
from perflab.errors import UnfitMachineError
from perflab.ui import options, terminal
from perflab.ui.terminal import plain, print_json, say, status, warn


def collect(
    roster: shared.Roster = None,
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Whoever this roster lacks has left the class.")
    ] = False,
    same_class: Annotated[
        bool, typer.Option("--same-class", help="Go on, though it looks like a new term.")
    ] = False,
    results: shared.Results = None,
    json: options.Json = False,
) -> None:
    """Fetch every student's slots, and note when each was first seen."""
    scorer, store = shared.open_class(results)
    course = scorer.course
    read = read_roster(roster or course.root / "roster.csv", course.manifest.classroom.repository)
    if not shutil.which("git"):
        raise UnfitMachineError("git is not installed. Try: sudo apt-get install git")
    forge_account()  # refuses a token whose forge is not named, before anything is stored
    chosen = ", ".join(f"{heading!r} for {what}" for what, heading in read.columns.items())
    terminal.err.print(plain(f"Columns: {chosen}.", "dim"), soft_wrap=True)
    collected = []
    with store.lock("collect", shared.waiting):
        now = datetime.now(UTC)
        enrolled = enrol(course, store, read, now, drop_missing=drop_missing, same_class=same_class)
        for remark in (*read.remarks, *enrolled.remarks, *enrolled.mistakes):
            warn(remark)
        with status.about("collecting"):
            for one in Collector(course, store).collect(enrolled):
                collected.append(one)
                status(f"{len(collected)} of {len(read.enrolments)}")
        if any(outage.last == now for outage in store.class_list().outages):
            warn(
                "This collection failed for most of the class, so it makes nobody late and gives "
                "no zero to those that it missed. Check the roster, network and credentials."
            )
    reached = sum(one.reached for one in collected)
    if json:
        print_json({"schema": 1, "students": collected})
    else:
        for one in collected:
            for problem in one.problems:
                say(f"{one.student}: {problem}", "yellow")
        new = sum(len(one.new) for one in collected)
        say(f"Reached {reached} of {len(collected)} students. New submissions: {new}.")
    # One failed fetch is routine. If all fail, the network or the credentials are at fault.
    raise typer.Exit(0 if reached else 3)
