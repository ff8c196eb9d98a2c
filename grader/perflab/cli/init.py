import shlex
from pathlib import Path
from typing import Annotated

import typer

from perflab.cli import common
from perflab.course.course import load_course
from perflab.course.edition import BUNDLED, update_edition, write_edition
from perflab.render.text import plain


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    update: Annotated[
        bool, typer.Option("--update", help="DIR is an edition: renew all of it but its slots.")
    ] = False,
) -> None:
    """Write the student edition: the course without staff files, and with its slots reset."""
    course = load_course(common.course_root() or BUNDLED)
    if update:
        lines = update_edition(course, folder) or ["It is up to date."]
    else:
        write_edition(course.root, folder)
        next_step = f"cd {shlex.quote(str(folder))} && ./perflab grade"
        lines = [f"Wrote {len(course.labs)} labs. Next: {next_step}"]
    common.out.print(plain("\n".join(lines)), soft_wrap=True)
