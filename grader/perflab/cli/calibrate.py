import typer

from perflab.cli import common
from perflab.course.profiles import store_calibration
from perflab.grading.goals import speedup_goals
from perflab.render.text import plain


def calibrate(
    labs: common.Labs = None, container: common.Container = False, json: common.Json = False
) -> None:
    """Measure this runner's speed-up targets for the student edition, and store them in runners/.

    They are official only for a lab that states no thresholds.
    """
    from perflab.render.runner import render_calibration
    from perflab.runner import calibration

    course = common.open_course()
    chosen = course.select(labs)
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    toolchain = grader.toolchain
    with status.about(""):
        environment = toolchain.environment()
    stored, noisy, path = {}, [], None
    for lab in chosen:
        goals = speedup_goals(lab, environment, grader.profiles)
        worked = goals.calibrated and not goals.unsupported
        try:
            with status.about(lab.name):
                stored[lab.name] = calibration.calibrate(toolchain, lab, worked_before=worked)
        except calibration.TooNoisyError as error:
            noisy.append(lab.name)
            common.warn(f"{lab.name} was not calibrated. {error}")
            continue
        path = store_calibration(course.root, environment, lab.name, stored[lab.name])
        if not json:
            common.out.print(render_calibration(lab.name, stored[lab.name]))
    profile = str(path.relative_to(course.root)) if path else None
    if json:
        document = {"environment": environment, "profile": profile, "labs": stored, "noisy": noisy}
        common.print_json({"schema": 1, **document})
    elif profile:
        common.out.print(plain(f"Stored in {profile}. Commit it, so that students see it."))
    raise typer.Exit(3 if noisy else 0)
