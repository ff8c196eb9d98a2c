from collections.abc import Iterator
from typing import Annotated

import typer
from rich.console import RenderableType

from perflab.grading.grader import Grader
from perflab.grading.readiness import readiness
from perflab.runner.host_checks import Check, host_checks, warning
from perflab.runner.screens import render_check, render_readiness
from perflab.runner.tool_checks import docker_check, tool_checks
from perflab.toolchain.image import image_is_built
from perflab.ui import options, terminal
from perflab.ui.context import open_course, open_grader
from perflab.ui.terminal import plain, print_json, status


def doctor(
    labs: options.Labs = None,
    build: Annotated[
        bool, typer.Option("--build", help="Build and try every lab, which takes minutes.")
    ] = False,
    container: options.Container = False,
    json: options.Json = False,
) -> None:
    """Check this machine, and print the fix for each finding. Named labs are built and tried."""
    course = open_course()
    chosen, build = course.select(labs), build or bool(labs)
    grader = open_grader(course, container=container)

    def show(part: RenderableType) -> None:
        if not json:
            terminal.out.print(part)

    # Building the image takes minutes too.
    has_tools = build or not container or image_is_built(course.root)
    checks = []
    for check in _checks(grader, has_tools=has_tools):
        checks.append(check)
        show(render_check(check))
    found = []
    if has_tools:
        show(plain("\nLabs that this machine can grade", "bold"))
        for lab in chosen:
            with status.about(lab.name):
                found.append(readiness(grader, lab, build=build))
            show(render_readiness(found[-1]))
        if not build:
            show(plain("\nNo lab was built. To try one, run `./perflab doctor LAB`.", "dim"))
    if json:
        used = grader.environment() if has_tools else grader.toolchain.describe(compiler="none")
        print_json({"schema": 1, "environment": used, "checks": checks, "labs": found})
    gradable = any(lab.gradable for lab in found) or not has_tools
    broken = any(check.state == "problem" for check in checks) or any(
        lab.sanitizers_work is False for lab in found
    )
    raise typer.Exit(0 if gradable and not broken else 3)


def _checks(grader: "Grader", *, has_tools: bool) -> Iterator["Check"]:
    yield from host_checks(grader.toolchain.host)  # first, before our own work makes noise
    docker = docker_check()
    needed = grader.toolchain.in_container and docker.state != "ok"
    yield docker.with_fields(state="problem") if needed else docker
    if has_tools:
        yield from tool_checks(grader)
    else:
        fix = "`./perflab doctor --container --build` builds it, as does the first official grade."
        yield warning("tools", "the image is not built yet", fix)
