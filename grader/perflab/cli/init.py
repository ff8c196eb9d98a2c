import shlex
from pathlib import Path
from typing import Annotated

import typer

from perflab.cli import common
from perflab.course.course import load_course
from perflab.course.edition import BUNDLED, write_edition
from perflab.render.text import plain


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Write the student edition: the course without staff files, and with its slots reset."""
    course = load_course(common.course_root() or BUNDLED)
    write_edition(course.root, folder)
    common.out.print(
        plain(
            f"Wrote {len(course.labs)} labs. Next: cd {shlex.quote(str(folder))} && ./perflab grade"
        ),
        soft_wrap=True,
    )
