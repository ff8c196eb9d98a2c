import typer

from perflab.grading.profiles import store_calibration
from perflab.grading.targets import speedup_criteria
from perflab.runner import calibration
from perflab.runner.screens import render_calibration
from perflab.ui import options, terminal
from perflab.ui.context import open_course, open_grader
from perflab.ui.terminal import plain, print_json, status, warn


def calibrate(
    labs: options.Labs = None, container: options.Container = False, json: options.Json = False
) -> None:
    """Measure this runner's speed-up targets for the student edition, and store them in runners/.

    They are official only for a lab that states no thresholds.
    """
    course = open_course()
    chosen = [each for lab in course.select(labs) for each in lab.variants]
    grader = open_grader(course, container=container)
    toolchain = grader.toolchain
    with status.about():
        environment = toolchain.environment()
    stored, noisy, path = {}, [], None
    for lab in chosen:
        criteria = speedup_criteria(lab, environment, grader.profiles)
        worked = criteria.calibrated and not criteria.unsupported
        try:
            with status.about(lab.key):
                stored[lab.key] = calibration.calibrate(toolchain, lab, worked_before=worked)
        except calibration.TooNoisyError as error:
            noisy.append(lab.key)
            warn(f"{lab.key} was not calibrated. {error}")
            continue
        path = store_calibration(course.root, environment, lab.key, stored[lab.key])
        if not json:
            terminal.out.print(render_calibration(lab.key, stored[lab.key]))
    profile = str(path.relative_to(course.root)) if path else None
    if json:
        document = {"environment": environment, "profile": profile, "labs": stored, "noisy": noisy}
        print_json({"schema": 1, **document})
    elif profile:
        terminal.out.print(plain(f"Stored in {profile}. Commit it, so that students see it."))
    raise typer.Exit(3 if noisy else 0)
