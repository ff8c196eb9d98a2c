from collections.abc import Iterator
from functools import partial

from perflab.course.course import Course
from perflab.course.deadlines import show_moment
from perflab.grading.profiles import load_profiles
from perflab.grading.store import AttemptStore
from perflab.grading.targets import criteria_for
from perflab.host.cpu import Host
from perflab.student.progress import progress
from perflab.student.progress_table import render_course
from perflab.toolchain.native import NativeToolchain
from perflab.ui import options, terminal
from perflab.ui.context import open_course
from perflab.ui.terminal import print_json, say, warn


def list_labs(json: options.Json = False) -> None:
    """Show the course and your progress."""
    course = open_course()
    store = AttemptStore.of_course(course.root)
    environment = NativeToolchain(course.root, Host(), warn).environment_if_any()
    profiles = load_profiles(course.root)
    rows = []
    for lab in course.labs:
        history = store.history(lab.name)
        for problem in history.unreadable.values():
            warn(f"Passing over an attempt. {problem}")
        criteria = criteria_for(lab.variant_of(lab.slot()), environment, profiles)
        rows.append(
            progress(
                lab, criteria.targets, criteria.elsewhere, history.attempts, criteria.thresholds
            )
        )
    if json:
        print_json({"schema": 1, "labs": rows})
    else:
        terminal.out.print(render_course(course.manifest.title, rows, course.manifest.timezone))
        for line in _schedule_notes(course):
            say(line)


def _schedule_notes(course: Course) -> Iterator[str]:
    show = partial(show_moment, timezone=course.manifest.timezone)
    for lab in course.labs:
        for section, moment in lab.section_checkpoints.items():
            yield f"In section {section}, the checkpoint of {lab.name} is due {show(moment)}."
        for section, moment in lab.section_deadlines.items():
            yield f"In section {section}, {lab.name} is due {show(moment)}."
    for name, moment in course.upcoming.items():
        yield f"{name} comes with tools/take-fixes.sh, from {show(moment)}."
