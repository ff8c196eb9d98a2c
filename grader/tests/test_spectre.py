"""Accuracy trials, the leak test and its control. Leak rates are for tools/benchmark.py."""

import itertools
import json
import platform
import subprocess

import pytest
from rich.console import Console

from fake_host import fake_host
from perflab.course.course import load_course
from perflab.course.submission import Submission
from perflab.grading.grader import Grader
from perflab.grading.result import AccuracyTrial, Series, Stage
from perflab.grading.trials import accuracy_trial
from perflab.stats.stopping import decide
from perflab.toolchain.native import NativeToolchain
from perflab.ui.accuracy import render_score
from support import edit, run_rounds

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the labs need x86")


def score(right, calls=100):
    return AccuracyTrial(
        expected=[0xAB] * 64,
        actual=[0xAB] * right + [0x01] * (64 - right),
        calls=calls,
        expert_calls=256,
        stages=[Stage(name="first", right=3, total=4)],
        histogram_title="Ticks",
        histogram=[
            Series(name="hit", values=[40] * 99),
            Series(name="miss", values=[300] * 98 + [10**6]),
        ],
    )


@pytest.fixture
def without_control(student):
    """Makes the control's answer fixed, so that a test does not depend on this CPU."""

    def lab_whose_control_says(name, reason):
        edit(student / "labs" / name / "workload.cpp", "leak_test::control()", reason)
        return load_course(student).lab(name)

    return lab_whose_control_says


@pytest.mark.parametrize(
    ("scores", "tier"),
    [
        ([score(57)], None),
        ([score(58)], "pass"),
        ([score(63)], "pass"),
        ([score(64, calls=257)], "pass"),
        ([score(64, calls=256)], "expert"),
        ([score(0), *[score(60)] * 9], "pass"),
    ],
)
def test_accuracy_goes_through_the_same_stopping_rule(scores, tier):
    trials = map(accuracy_trial, itertools.cycle(scores))
    assert decide(trials, {"pass": 0.9, "expert": 0.99}).tier == tier


def test_the_report_draws_the_histogram_and_marks_wrong_bytes():
    console = Console(width=80, record=True)
    console.print(*render_score(score(63)))
    lines = console.export_text().splitlines()
    bars = [line.split()[0] for line in lines if "█" in line]
    assert bars == ["31-61", "279+"]
    assert lines[-1].split()[-2:] == ["ab", "[01]"]


def test_a_guesser_earns_nothing_and_bytes_are_new_in_each_trial(grader, without_control):
    lab = without_control("spectre-v1", "std::nullopt")
    first, second = (grader.grade(lab, *lab.staff("weak_guesser")) for _ in range(2))
    assert first.outcome == "below-target"
    assert first.metric.kind == "accuracy"
    assert len(first.score.stages) == 3
    assert first.score.expected != second.score.expected


def test_a_reader_that_fails_where_nothing_leaks_is_not_blamed(grader, without_control):
    lab = without_control("spectre-v1", '"nothing leaks"')
    assert grader.check(lab, *lab.staff("wrong_long_training")).outcome == "unsupported"


def test_asking_for_ever_is_stopped(grader, without_control):
    lab = without_control("spectre-v1", "std::nullopt")
    text = lab.starter().text.replace(b"target_.look_up(", b"for (;;) target_.look_up(")
    assert "max_calls" in grader.check(lab, Submission.of_file("mine.cpp", text)).message


def test_where_nothing_leaks_even_the_unprotected_look_up_gets_no_grade(
    grader, without_control, monkeypatch
):
    monkeypatch.setattr("perflab.stats.stopping.PATIENCE_IN_A_ROW_SECONDS", 0)
    lab = without_control("spectre-defence", '"nothing leaks"')
    result = grader.grade(lab, *lab.staff("wrong_timed_no_fence"))
    assert result.outcome == "unsupported"
    assert result.points == 0
    assert "nothing leaks" in result.message


def test_the_control_fails_under_emulation(native, course):
    with native.lease_machine():
        judge = native.kit(course.lab("spectre-v1")).folder / "judge"
    command = ["qemu-x86_64", "-cpu", "max", judge, "3", "512", str(min(native.host.allowed))]
    replies = subprocess.check_output(command, input="control\n", text=True).splitlines()
    assert "cannot tell a cache hit" in json.loads(replies[1])["unfit"]


def test_arm64_is_pointed_to_the_traces(course, tmp_path):
    host = fake_host(tmp_path, architecture="aarch64")
    lab = course.lab("spectre-v1")
    result = Grader(NativeToolchain(course.root, host, print)).grade(lab, lab.starter())
    assert result.outcome == "unsupported"
    assert "traces/README.md" in result.next_step


def test_the_leak_test_accepts_a_mask_and_catches_a_load_before_the_check(native, without_control):
    lab = without_control("spectre-defence", "std::nullopt")
    assert run_rounds(native, lab, *lab.staff("reference")) is None
    # No speculation is needed for this one, so it leaks on any CPU that has a cache.
    careless = b"loaded = font.glyphs[font.map[code] * glyph_stride]; if (code >="
    text = b"volatile char loaded;\n" + lab.starter().text.replace(b"if (code >=", careless)
    finding = run_rounds(native, lab, Submission.of_file("mine.cpp", text))
    assert finding.outcome == "wrong"
    assert finding.message[:8] == "It leaks"


def test_the_compiler_removes_a_mask_that_follows_the_check(course):
    def assembly(name):
        argv = ["g++", "-std=c++20", "-O3", "-I.", "-S", "-o-", f"staff/wrong_timed_{name}.cpp"]
        text = subprocess.check_output(argv, cwd=course.lab("spectre-defence").folder, text=True)
        return [line for line in text.splitlines() if line.startswith("\t") and "." not in line[:2]]

    assert assembly("mask_removed") == assembly("no_fence")


def test_the_recorded_traces_can_be_decoded(course, tmp_path):
    folder = course.lab("spectre-v1").folder
    subprocess.run(
        ["g++", "-std=c++20", "-o", tmp_path / "decode", folder / "staff/tools/decode.cpp"],
        check=True,
    )
    said = subprocess.check_output([tmp_path / "decode"], cwd=folder / "traces", text=True)
    assert said == "12 of 12 bytes are right.\n"
