import hashlib
import json
import os
import signal
import subprocess

import pytest

from perflab.grading.store import SourceStore
from support import (
    CLAMP,
    LABS,
    clamp,
    command,
    edit,
    environment,
    perflab,
    processes_in,
    results,
    wait_until,
)

SLOT = f"labs/{CLAMP}/solution.cpp"


def test_a_fresh_clone_times_the_first_starter(student):
    finished = perflab(student, "grade", "--json")
    report = json.loads(finished.stdout)
    (result,) = report["results"]
    assert finished.returncode == 0
    assert report["schema"] == 1
    assert report["environment"]["container"] is False
    assert report["environment"]["compiler"].startswith("GCC")
    assert result["lab"] == CLAMP
    assert result["outcome"] == "not-started"
    assert result["tier"] is None
    assert result["points"] == 0
    assert set(result["targets"]) == {"pass", "expert"}
    assert result["rounds"]["counted"] + result["rounds"]["dropped"] > 0


def test_with_no_lab_named_every_edited_slot_is_graded(student):
    (student / "labs/record-editing/solution.cpp").write_text("")
    (student / "labs/substring-sort/solution.cpp").unlink()
    finished = perflab(student / "labs", "grade", "--json")
    assert finished.returncode == 1
    assert [(r["lab"], r["outcome"]) for r in results(finished)] == [
        ("substring-sort", "build-error"),
        ("record-editing", "build-error"),
    ]


def test_a_wrong_answer_is_marked_on_the_screen(student):
    finished = perflab(student, "grade", "--solution", f"labs/{CLAMP}/staff/wrong_no_tail.cpp")
    lines = [line.split() for line in finished.stdout.splitlines()]
    assert finished.returncode == 1
    assert lines[0] == ["WRONG", CLAMP]
    at = [line[:1] for line in lines].index(["expected"])
    (_, limit), (_, sample) = lines[at - 2 : at]
    assert lines[at - 2 : at + 3] == [
        ["limit", limit],
        ["samples", sample],
        ["expected", limit],
        ["actual", sample],
        ["^" * len(sample)],
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["grade", "false-shraing"], "Did you mean false-sharing?"),
        (["grade", CLAMP, "--solution", "nowhere.cpp"], "is not a file"),
        (["grade", "--solution", "course.toml"], "exactly one lab"),
        (["init", "labs"], "not an empty folder"),
        (["grade", "--jsno"], "No such option"),
    ],
)
def test_usage_errors_exit_with_2(student, arguments, said):
    finished = perflab(student, *arguments)
    assert finished.returncode == 2
    assert finished.stdout == ""
    assert said in finished.stderr


def test_a_broken_lab_is_the_graders_fault(student):
    edit(student / "labs/substring-sort/workload.cpp", "namespace {", "namespace { oops")
    finished = perflab(student, "grade", "substring-sort", "--json")
    assert finished.returncode == 4
    assert results(finished)[0]["outcome"] == "error"


def test_a_missing_compiler_is_the_machines_problem(student):
    finished = perflab(student, "grade", "--json", PATH="/nowhere")
    assert finished.returncode == 3
    assert results(finished)[0]["outcome"] == "unsupported"
    assert "tools/setup.sh" in results(finished)[0]["message"]


def test_list_follows_the_slot(student):
    def state():
        rows = json.loads(perflab(student, "list", "--json").stdout)["labs"]
        assert sorted(row["lab"] for row in rows) == LABS
        return rows[0]["lab"], rows[0]["state"], rows[0]["attempts"]

    assert state() == (CLAMP, "not-started", 0)
    (student / SLOT).write_bytes(clamp("").text)
    assert state() == (CLAMP, "edited", 0)
    perflab(student, "grade")
    assert state() == (CLAMP, "wrong", 1)
    assert "wrong" in perflab(student, "list").stdout


def start_grading(folder, *arguments):
    return subprocess.Popen(
        command("grade", "--json", *arguments),
        cwd=folder,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell ignores Ctrl-C on behalf of its background jobs, and that is inherited.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize(
    ("number", "during"),
    [
        (signal.SIGINT, "solution-addres"),
        (signal.SIGINT, "cc1plus"),
        (signal.SIGTERM, "solution-addres"),
        (signal.SIGKILL, "solution-addres"),
    ],
)
def test_an_interrupted_run_leaves_no_process(student, number, during):
    (student / SLOT).write_bytes(clamp("for (;;) {}", "#include <regex>").text)
    with start_grading(student) as run:
        wait_until(lambda: during in processes_in(student / "build"))
        os.kill(run.pid, number)
        _, said = run.communicate()
    if number != signal.SIGKILL:
        assert run.returncode == 130
        assert said.splitlines()[-1] == "Interrupted."
    wait_until(lambda: not processes_in(student / "build"))


def test_two_runs_at_once_get_their_own_verdicts(student):
    staff = student / "labs" / CLAMP / "staff"
    runs = [
        start_grading(student, "--solution", staff / name)
        for name in ("wrong_signed.cpp", "wrong_overrun.cpp")
    ]
    outcomes = [json.loads(run.communicate()[0])["results"][0]["outcome"] for run in runs]
    assert outcomes == ["wrong", "crash"]


def test_a_far_faster_solution_passes_and_its_attempt_keeps_the_source(student):
    # It gains over 100x, and is its own opponent, so no noise brings it near a tenth.
    edit(student / f"labs/{CLAMP}/lab.toml", "[thresholds]\npass = ", "[thresholds]\npass = 0.1 #")
    source = (student / f"labs/{CLAMP}/staff/reference.cpp").read_bytes()
    (student / SLOT).write_bytes(source)
    finished = perflab(student, "grade", "--json")
    (result,) = results(finished)
    assert result["outcome"] == "pass", result["message"]
    assert finished.returncode == 0
    assert result["points"] == 10
    assert result["source_sha256"] == hashlib.sha256(source).hexdigest()
    assert SourceStore.of_course(student).get(result["source_sha256"]).text == source
    assert json.loads(perflab(student, "list", "--json").stdout)["labs"][0]["points"] == 10
