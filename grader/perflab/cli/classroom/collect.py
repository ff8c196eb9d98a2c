import shutil
from pathlib import Path
from typing import Annotated

import typer

from perflab.cli import common
from perflab.cli.classroom import shared
from perflab.errors import UnfitMachineError


def collect(
    roster: Annotated[
        Path | None, typer.Argument(help="A CSV file.", show_default="roster.csv in the course")
    ] = None,
    results: shared.Results = None,
    json: common.Json = False,
) -> None:
    """Fetch every student's slots, and note when each was first seen."""
    from perflab.classroom.collecting import Collector
    from perflab.classroom.roster import read_roster

    scorer, store = shared.open_class(results)
    course = scorer.course
    read = read_roster(roster or course.root / "roster.csv", course.manifest.classroom.repository)
    if not shutil.which("git"):
        raise UnfitMachineError("git is not installed. Try: sudo apt-get install git")
    for remark in read.remarks:
        common.warn(remark)
    status, collected = common.StatusLine(), []
    with store.lock("collect", shared.waiting), status.about("collecting"):
        for one in Collector(course, store).collect(read.enrolments):
            collected.append(one)
            status(f"{len(collected)} of {len(read.enrolments)}")
    reached = sum(one.reached for one in collected)
    if json:
        common.print_json({"schema": 1, "students": collected})
    else:
        for one in collected:
            for problem in one.problems:
                shared.say(f"{one.student}: {problem}", "yellow")
        new = sum(len(one.new) for one in collected)
        shared.say(f"Reached {reached} of {len(collected)} students. New submissions: {new}.")
    # One student's trouble is routine. Everyone's is the network's, or the credentials'.
    raise typer.Exit(0 if reached else 3)
