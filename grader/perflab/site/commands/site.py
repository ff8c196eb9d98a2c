import importlib.util
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from perflab.errors import UnfitMachineError, UsageError
from perflab.host.leases import lease_machine
from perflab.ui.context import open_course
from perflab.ui.terminal import status

# The macros plugin logs its whole environment, and --quiet would hide the warnings too.
_MKDOCS = (
    "import logging, mkdocs.__main__;"
    "logging.getLogger('mkdocs.plugins.mkdocs_macros').setLevel(logging.WARNING);"
    "mkdocs.__main__.cli()"
)
_RECORD = ".perflab-site"  # lists what the last build wrote


def site(
    build: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write it there, and do not serve it.")
    ] = None,
    mine: Annotated[
        bool, typer.Option("--mine", help="Use what `experiment` has measured on this machine.")
    ] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="On this computer only.")] = 8000,
) -> None:
    """Serve the course's site, with its chapters and manuals."""
    root = open_course().root
    if importlib.util.find_spec("mkdocs") is None:
        raise UnfitMachineError("MkDocs is not installed. Run the course's own ./perflab site.")
    action = ["serve", f"--dev-addr=127.0.0.1:{port}"]
    if build is not None:
        _require_replaceable(build)
        action = ["build", "--strict", f"--site-dir={build.resolve()}"]
    settings = {"NO_MKDOCS_2_WARNING": "1", "PERFLAB_OWN_FIGURES": "1" if mine else ""}
    with lease_machine(lambda holder: status(f"waiting for {holder}")) if build else nullcontext():
        argv = [sys.executable, "-P", "-c", _MKDOCS, *action]
        finished = subprocess.run(argv, cwd=root, env=os.environ | settings, check=False)
    if build is not None and build.is_dir():
        (build / _RECORD).write_text("\n".join(sorted(_visible_files(build))))
    raise typer.Exit(1 if finished.returncode else 0)


def _require_replaceable(folder: Path) -> None:
    """Raises if the folder holds the user's files, as MkDocs deletes all but hidden ones."""
    record = folder / _RECORD
    built = set(record.read_text().splitlines()) if record.is_file() else set()
    if folder.is_file() or _visible_files(folder) - built:
        raise UsageError(f"--build: {folder} holds other files. Name a new or empty folder.")


def _visible_files(folder: Path) -> set[str]:
    names = (str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())
    return {name for name in names if not name.startswith(".")}
