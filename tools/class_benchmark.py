"""Measures how the class commands scale.

    PYTHONPATH=grader .venv/bin/python tools/class_benchmark.py [STUDENTS...]

Grading thousands of students would take days, so each submission gets a stand-in attempt with its
expected verdict. Everything that is timed is the real command.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from perflab.classroom.records import SubmissionRecord
from perflab.classroom.store import ClassStore
from perflab.course.course import Course, load_course
from perflab.grading.profiles import load_profiles
from perflab.grading.result import Metric, Outcome, Result
from perflab.grading.store import Attempt
from perflab.grading.targets import criteria_for
from perflab.toolchain.environment import Environment
from synthetic_class import ROOT, make


def add_stand_ins(course: Course, folder: Path) -> None:
    store = ClassStore(folder / "class")
    expected = json.loads((folder / "expected.json").read_text())
    runner = Environment(cpu="stand-in", compiler="none", container=True, architecture="x86_64")
    profiles = load_profiles(course.root)
    for student in store.students():
        for submission in store.all(student, SubmissionRecord, []):
            lab = course.lab(submission.lab)
            verdict = expected[student.id][lab.name][0]
            tier = verdict if verdict in ("pass", "expert") else None
            criteria = criteria_for(lab, runner, profiles)
            level = criteria.targets.pass_
            result = Result(
                outcome=Outcome.PASS if tier else Outcome(verdict),
                message="A stand-in.",
                tier=tier,
                metric=Metric(kind=lab.manifest.metric, median=level, low=level, high=level)
                if tier
                else None,
                lab=lab.name,
                points=lab.points_for(tier),
                targets=criteria.targets,
                thresholds=criteria.thresholds,
                opponents_fingerprint=lab.opponents_fingerprint,
                source=lab.slot().name,
                source_sha256=submission.sha256,
                lab_fingerprint=lab.fingerprint,
                seconds=0,
            )
            store.attempts(student).add(Attempt(environment=runner, result=result))


def timed(folder: Path, *arguments: str) -> float:
    command = [str(ROOT / "perflab"), "class", *arguments, "--results", str(folder / "class")]
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return round(time.monotonic() - start, 2)


def measure(course: Course, students: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make(course, folder, students)
        roster = str(folder / "roster.csv")
        seconds = {"collect": timed(folder, "collect", roster)}
        add_stand_ins(course, folder)
        seconds["collect, unchanged"] = timed(folder, "collect", roster)
        seconds["grade, unchanged"] = timed(folder, "grade")
        return seconds | {command: timed(folder, command) for command in ("report", "export")}


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ["300", "3000"]):
        print(size, "students, seconds:", measure(load_course(ROOT), size), flush=True)
