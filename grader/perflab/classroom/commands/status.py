from datetime import datetime

import typer

from perflab.classroom.commands import shared
from perflab.classroom.service.health import NAMES
from perflab.classroom.service.heartbeat import Part
from perflab.classroom.status import ClassStatus, class_status
from perflab.course.deadlines import show_moment
from perflab.ui import options
from perflab.ui.terminal import print_json, say

_MOST_TASKS = 20
_LAST = {Part.COLLECT: "last fetch", Part.GRADE: "last verdict", Part.POST: "last post"}


def status(results: shared.Results = None, json: options.Json = False) -> None:
    """Show the queue, the last contact, and whatever needs a person."""
    scorer, store = shared.open_class(results)
    found = class_status(store, scorer)
    if json:
        print_json(found)
    else:
        _show(found, scorer.course.manifest.timezone)
    raise typer.Exit(3 if found.problems else 0)


def _show(found: ClassStatus, timezone: str | None) -> None:
    def at(label: str, moment: datetime | None) -> str:
        return f"; {label} {show_moment(moment, timezone)}" if moment else ""

    reached = f"{found.reached} of {found.students} reached"
    outdated = f"; {found.outdated} to grade again" if found.outdated else ""
    say(f"Students    {reached}{at('last contact', found.last_contact)}")
    oldest = at("the oldest since", found.waiting_since)
    say(f"Queue       {found.waiting} waiting{oldest}{outdated}")
    for each in found.service:
        doing = f": {each.doing}" if each.doing else ""
        line = f"{NAMES[each.part]:<12}{each.state}{doing}{at(_LAST[each.part], each.last_contact)}"
        say(line, "" if each.state in ("running", "off") else "red")
    if not found.service:
        say("Service     none; `perflab class serve` collects and grades unattended")
    say(
        "\nNeeds a person" if found.problems or found.tasks else "\nNothing needs a person.", "bold"
    )
    for problem in found.problems:
        say(f"- {problem}", "red")
    for task in found.tasks[:_MOST_TASKS]:
        say(f"- {task}", "yellow")
    if (more := len(found.tasks) - _MOST_TASKS) > 0:
        say(f"- and {more} more, which --json lists", "yellow")
