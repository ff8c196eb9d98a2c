"""Builds a project's visible tests or its command-line program around a solution."""

import hashlib
import subprocess
from pathlib import Path
from typing import Literal

import typer

from perflab.course.lab import Lab
from perflab.course.paths import with_includes
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.toolchain.base import Build
from perflab.toolchain.native import NativeToolchain, clean_environment
from perflab.ui.terminal import status, warn

Program = Literal["tests", "cli"]
_BUILDS: dict[Program, Build] = {"tests": "address", "cli": "optimised"}


def build_program(
    toolchain: NativeToolchain, lab: Lab, source: Submission, program: Program
) -> Path:
    """Compiles the files in place, with the grader's flags, unless nothing has changed."""
    main = lab.folder / f"{program}.cpp"
    if not main.is_file():
        raise UsageError(f"{lab.name} has no {main.name}. Every project comes with one.")
    if defect := source.defect():
        warn(f"{source.name} {defect}.")
        raise typer.Exit(1)
    with status.about(lab.name):
        recipe = toolchain.kit(lab).recipe
    built = lab.root / "build" / "programs" / lab.name / program
    includes = (lab.folder, lab.root / "grader" / "harness" / "include")
    command = [
        *(recipe.compiler, *recipe.flags[_BUILDS[program]], "-w", "-fmax-errors=3"),
        *(f"-I{folder}" for folder in includes),
        *(str(main), *map(source.path_of, source.units), *recipe.libraries, "-o", str(built)),
    ]
    given = [path.read_bytes() for path in sorted(with_includes([main], *includes))]
    digest = hashlib.sha256(repr((command, source.sha256, given)).encode()).hexdigest()
    stamp = built.with_suffix(".sha256")
    if built.exists() and stamp.exists() and stamp.read_text() == digest:
        return built
    built.parent.mkdir(parents=True, exist_ok=True)
    stamp.unlink(missing_ok=True)
    with status.about(lab.name), toolchain.lease_machine():
        status("compiling")
        compiled = subprocess.run(
            command,
            cwd=lab.root,
            env=clean_environment(built.parent),
            capture_output=True,
            errors="replace",
            check=False,
        )
    if compiled.returncode != 0:
        warn("\n".join(line[:300] for line in compiled.stderr.splitlines()[:60]))
        raise typer.Exit(1)
    stamp.write_text(digest)
    return built
