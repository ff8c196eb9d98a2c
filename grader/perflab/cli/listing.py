from perflab.cli import common
from perflab.course.profiles import load_profiles
from perflab.grading.goals import goals_for
from perflab.machine.host import Host
from perflab.render.course import render_course
from perflab.results.progress import progress
from perflab.results.store import AttemptStore
from perflab.toolchain.native import NativeToolchain


def list_labs(json: common.Json = False) -> None:
    """Show the course and your progress."""
    course = common.open_course()
    store = AttemptStore.of_course(course.root)
    environment = NativeToolchain(course.root, Host(), common.warn).environment_if_any()
    profiles = load_profiles(course.root)
    rows = []
    for lab in course.labs:
        history = store.history(lab.name)
        for problem in history.unreadable.values():
            common.warn(f"Passing over an attempt. {problem}")
        goals = goals_for(lab, environment, profiles)
        rows.append(
            progress(lab, goals.targets, goals.elsewhere, history.attempts, goals.thresholds)
        )
    if json:
        common.print_json({"schema": 1, "labs": rows})
    else:
        common.out.print(render_course(course.manifest.title, rows, course.manifest.timezone))
