"""`perflab debug`, with the real compiler and gdb."""

import os
import pty
import re
import subprocess

import pytest

from perflab.grading.result import Dimension, FailingCase
from support import CLAMP, CLAMP_LOOP, clamp, command, environment, perflab, results

WRONG = clamp(f"{CLAMP_LOOP}\nif (samples.size() > 300) samples[300] ^= 1;")
CRASHING = clamp(f"{CLAMP_LOOP}\nif (samples.size() > 6) samples.data()[samples.size()] = 1;")


def in_slot(student, source):
    (student / f"labs/{CLAMP}/solution.cpp").write_bytes(source.text)


def at_a_terminal(student, typed):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command("debug", CLAMP),
        cwd=student,
        env=environment(TERM="dumb"),
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    ):
        os.close(theirs)
        shown = b""
        while b"(gdb) " not in shown:
            shown += os.read(ours, 65536)
        os.write(ours, f"{typed}\nquit\n".encode())
        with pytest.raises(OSError, match="Input/output"):  # noqa: PT012 - how a terminal ends
            while True:
                shown += os.read(ours, 65536)
    os.close(ours)
    return shown.decode()


def test_without_a_terminal_it_replays_the_case_and_prints_a_command_that_does(student):
    in_slot(student, WRONG)
    finished = perflab(student, "debug", CLAMP)
    assert finished.returncode == 1
    assert "size 301" in finished.stdout
    assert "Wrong: samples[300] is wrong" in finished.stdout
    for_an_ide = re.search(r"perflab_failing_call:\n(.*)", finished.stdout)[1]
    again = subprocess.run(f"setarch -R {for_an_ide}", shell=True, capture_output=True, text=True)
    assert again.returncode == 1
    assert "samples[300]" in again.stdout


@pytest.mark.parametrize(("source", "line", "size"), [(WRONG, 4, 301), (CRASHING, 5, 7)])
def test_gdb_stops_in_the_students_own_code(student, source, line, size):
    in_slot(student, source)
    shown = at_a_terminal(student, "frame\nprint samples._M_extent._M_extent_value")
    assert re.search(rf"#\d+ .*clamp_samples[^#]*solution.cpp:{line}\b", shown), shown
    assert f"$1 = {size}" in shown


@pytest.mark.thorough
def test_a_failure_of_the_timed_rounds_is_replayed_from_its_attempt(student):
    late = "static int calls; if (samples.size() == 4 << 20 && ++calls == 3) samples[9] ^= 1;"
    in_slot(student, clamp(f"{CLAMP_LOOP} {late}"))
    (result,) = results(perflab(student, "grade", "--json"))
    assert result["outcome"] == "wrong"
    assert result["case"]["timed"]
    finished = perflab(student, "debug", CLAMP)
    assert finished.returncode == 1
    assert result["case"]["id"] in finished.stdout


@pytest.mark.thorough
def test_a_case_that_was_fixed_passes(student):
    in_slot(student, clamp())
    finished = perflab(student, "debug", CLAMP, "--case", "size301-seed5-calls1")
    assert finished.returncode == 0
    assert "answers are right" in finished.stdout
    assert "no case to replay" in perflab(student, "debug", CLAMP).stdout


@pytest.mark.parametrize(
    "case", ["size9\tx", "size9", "size99999999999-seed1-calls1", "first0", "size1-seed1-calls9999"]
)
def test_a_case_that_the_lab_does_not_have_is_refused(student, case):
    finished = perflab(student, "debug", CLAMP, "--case", case)
    assert finished.returncode == 2
    assert "--case" in finished.stderr


def test_the_feedback_page_gives_the_command_for_the_latest_failure(room, monkeypatch):
    shape = [Dimension(name="size", value=9)]
    case = FailingCase(id="size9-seed27-calls1", shape=shape, calls=1, timed=False, given=[])
    grade = room.grader.grade
    room.push("a", "99")
    room.collect(hours=-2)
    room.grade()
    monkeypatch.setattr(
        room.grader, "grade", lambda *a: grade(*a).model_copy(update={"case": case})
    )
    room.push("a", "crash")
    room.collect()
    room.grade()
    room.run("report")
    pages = "".join(page.read_text() for page in room.store.folder.glob("report/public/*.html"))
    assert f"./perflab debug {CLAMP} --case {case.id}" in pages
