"""`class grade` on the real container."""

import signal
import subprocess
import sys

import pytest

from perflab.classroom.store import ClassStore
from perflab.grading.profiles import Calibration, store_calibration
from perflab.grading.result import Targets
from support import CLAMP, ROOT, clamp, command, edit, environment, perflab, switch_off, wait_until


def test_without_an_engine_it_refuses(room, tmp_path):
    room.push("a", clamp().text.decode())
    room.collect()
    finished = room.run("grade", DOCKER_HOST=f"unix://{tmp_path}/absent.sock")
    assert finished.returncode == 3
    assert "Docker" in finished.stderr
    assert room.sheet()[0].record.attempts == []


@pytest.mark.thorough
def test_a_stale_calibration_holds_its_lab_back(contained, student, course, room):
    for lab in course.labs[1:]:
        switch_off(student, lab.name)
    edit(student / f"labs/{CLAMP}/lab.toml", "[thresholds]\npass", "#")
    stale = Calibration(fingerprint="older", targets=Targets(pass_=999), measured={})
    store_calibration(student, contained.environment(), CLAMP, stale)
    room.push("a", clamp().text.decode())
    perflab(student, "class", "collect", room.root / "roster.csv")
    finished = perflab(student, "class", "grade")
    assert finished.returncode == 3
    assert f"calibrate {CLAMP}" in finished.stderr
    assert not list(student.glob("results/class/students/*/attempts"))


@pytest.mark.thorough
def test_a_killed_run_resumes_and_an_unfit_lab_is_announced(contained, student, course, room):
    for name, body in {"a": "", "b": "oops", "c": "throw 1;"}.items():
        room.push(name, clamp(body).text.decode())
    for name in (lab.name for lab in course.labs[2:]):
        switch_off(student, name)
    unfit = course.labs[1]
    # Even the starter reaches this threshold, but not the gain that it calls for.
    edit(unfit.folder / "lab.toml", "[thresholds]\npass = ", "[thresholds]\npass = 0.001 #")
    perflab(student, "class", "collect", room.root / "roster.csv")
    store = ClassStore(student / "results/class")

    trial_run = perflab(student, "class", "grade", unfit.name)
    assert f"cannot judge the required lab {unfit.name}, which is unsupported" in trial_run.stderr
    assert CLAMP not in trial_run.stderr + trial_run.stdout

    with subprocess.Popen(command("class", "grade"), cwd=student, env=environment()) as run:
        wait_until(lambda: any(store.folder.glob("students/*/attempts/*/*.json")))
        run.send_signal(signal.SIGKILL)
    perflab(student, "class", "grade")
    attempts = [attempt for who in store.students() for attempt in store.record(who).attempts]
    assert [a.result.outcome for a in attempts] == ["wrong", "build-error", "crash"]
    assert all(attempt.environment.container for attempt in attempts)
    assert len(list(store.runners.glob(f"{CLAMP}-*.json"))) == 1
    assert "Nothing is left" in perflab(student, "class", "grade").stdout

    finished = perflab(student, "class", "regrade", "b", CLAMP)
    assert finished.returncode == 0
    assert "1 build-error" in finished.stdout
    assert unfit.name not in finished.stderr


def test_the_synthetic_class_can_be_collected_and_its_check_can_fail(tmp_path):
    tool = [sys.executable, ROOT / "tools/synthetic_class.py"]
    subprocess.run([*tool, "make", tmp_path, "3"], env=environment(), check=True)
    collected = perflab(
        ROOT, "class", "collect", tmp_path / "roster.csv", "--results", tmp_path / "class"
    )
    assert collected.stdout.startswith("Reached 3 of 3")
    checked = subprocess.run(
        [*tool, "check", tmp_path], env=environment(), capture_output=True, text=True
    )
    assert checked.returncode == 1
    assert "ungraded, not" in checked.stdout
