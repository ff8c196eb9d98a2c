from perflab.cli import common
from perflab.grading.goals import default_goals
from perflab.machine.host import Host
from perflab.render.course import render_course
from perflab.results.progress import progress
from perflab.results.store import AttemptStore


def list_labs(json: common.Json = False) -> None:
    """Show the course and your progress."""
    course = common.open_course()
    store = AttemptStore.of_course(course.root)
    host = Host()
    rows = []
    for lab in course.labs:
        history = store.history(lab.name)
        for problem in history.unreadable:
            common.warn(f"Passing over an attempt. {problem}")
        rows.append(progress(lab, default_goals(lab, host.architecture).targets, history.attempts))
    if json:
        common.print_json({"schema": 1, "labs": rows})
    else:
        common.out.print(render_course(course.manifest.title, rows))
