import shlex
from pathlib import Path
from typing import Annotated

import typer

from perflab.authoring.edition import (
    BUNDLED,
    require_empty,
    stale_calibrations,
    unpublished,
    update_edition,
    write_edition,
)
from perflab.authoring.edition_files import released_labs
from perflab.course.course import load_course
from perflab.course.deadlines import show_moment
from perflab.course.variant_generator import RECIPE_FILE, SEED_FILE, create_seed, has_seed
from perflab.errors import UsageError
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
    released = released_labs(course.root)
    if not released:
        raise UsageError("No lab has reached its release date. Let the first unit do without one.")
    if not update:
        require_empty(folder)
    if course.root == BUNDLED and any(lab.is_diagnosis for lab in course.labs):
        warn(
            "The diagnosis labs have the variants that this perflab was built with. For a class, "
            "run `init` in your own copy of the repository, which makes private ones."
        )
    if _needs_a_seed(course.root, folder if update else None):
        create_seed(course.root)
        course = load_course(course.root)
        warn(
            f"Wrote {SEED_FILE}, from which the diagnosis labs' variants are made. Commit it in "
            "your private copy: they cannot be graded without it, and it gives away their answers."
        )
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
        count = len(released)
        lines = [f"Wrote {count} lab{'' if count == 1 else 's'}. Next: {next_step}"]
    for lab, runner in stale:
        warn(
            f"The calibration of {lab} on {runner} is stale, so the edition's default targets "
            "apply: its code or the grader has changed. On that runner, run "
            f"`./perflab calibrate {lab} --container`, then update the edition."
        )
    withheld = {
        f"labs/{lab.name}/": show_moment(lab.release, course.manifest.timezone)
        for lab in course.labs
        if lab.release and not (folder / "labs" / lab.name).exists()
    }
    lines[:0] = (f"{name} comes with the first update after {at}." for name, at in withheld.items())
    if left := [name for name in unpublished(course.root, folder) if name not in withheld]:
        heading = "Left out, as neither course.toml, a lab nor the site's navigation names them:"
        lines = [heading, *(f"  {name}" for name in left), *lines]
    say("\n".join(lines))


def _needs_a_seed(root: Path, edition: Path | None) -> bool:
    """An edition that has variants already needs its own seed back, and not a new one."""
    if has_seed(root) or not any(root.glob(f"labs/*/{RECIPE_FILE}")):
        return False
    if edition and any(edition.glob("labs/*/variants")):
        raise UsageError(
            f"Nothing was changed. The edition's variants were made from {SEED_FILE}, which is "
            "missing. Restore it."
        )
    return True
