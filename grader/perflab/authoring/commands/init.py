import shlex
from pathlib import Path
from typing import Annotated

import typer

from perflab.authoring.edition import (
    BUNDLED,
    stale_calibrations,
    unpublished,
    update_edition,
    write_edition,
)
from perflab.course.course import load_course
from perflab.ui.context import course_root
from perflab.ui.terminal import say, warn


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    update: Annotated[
        bool, typer.Option("--update", help="DIR is an edition: renew all of it but its slots.")
    ] = False,
) -> None:
    """Write the student edition: the course without staff files, and with its slots reset."""
    course = load_course(course_root() or BUNDLED)
    stale = stale_calibrations(course)
    typed = shlex.quote(str(folder))
    if update:
        git = f"git -C {typed}"
        publish = f'Next: {git} add -A && {git} commit -m "Update the course" && {git} push'
        changes = update_edition(course, folder)
        lines = [*changes, publish] if changes else ["It is up to date."]
    else:
        write_edition(course.root, folder)
        next_step = f"cd {typed} && ./perflab grade"
        if any(course.root.glob("labs/*/staff")):
            next_step = "publish it, as in step 2 of docs/instructors.md."
        count = len(course.labs)
        lines = [f"Wrote {count} lab{'' if count == 1 else 's'}. Next: {next_step}"]
    for lab, runner in stale:
        warn(
            f"The calibration of {lab} on {runner} is stale, so the edition's default targets "
            "apply: its code or the grader has changed. On that runner, run "
            f"`./perflab calibrate {lab} --container`, then update the edition."
        )
    if left := unpublished(course.root, folder):
        heading = "Left out, as neither course.toml, a lab nor the site's navigation names them:"
        lines = [heading, *(f"  {name}" for name in left), *lines]
    say("\n".join(lines))
