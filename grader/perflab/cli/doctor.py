import typer

from perflab.cli import common


def doctor(container: common.Container = False, json: common.Json = False) -> None:
    """Check this machine, say which labs it can grade, and print the fix for each finding."""
    from perflab.render.runner import render_doctor
    from perflab.runner.host_checks import host_checks
    from perflab.runner.readiness import readiness, sanitizer_check, tool_checks

    course = common.open_course()
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    machine = host_checks(grader.toolchain.host)  # first, before our own work makes noise
    with status.about(""):
        checks = [*tool_checks(grader), *machine]
    labs = []
    for lab in course.labs:
        with status.about(lab.name):
            labs.append(readiness(grader, lab))
    checks.append(sanitizer_check(labs))
    if json:
        common.print_json(
            {"schema": 1, "environment": grader.environment(), "checks": checks, "labs": labs}
        )
    else:
        common.out.print(render_doctor(checks, labs))
    ready = any(lab.gradable for lab in labs) and all(c.state != "problem" for c in checks)
    raise typer.Exit(0 if ready else 3)
