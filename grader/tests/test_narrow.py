"""On a narrow terminal, names and labels stay beside their values."""

import io
import re

import pytest
from rich.console import Console

from classroom_support import FakeGrader
from perflab.course.course import load_course
from perflab.course.submission import Submission
from perflab.grading.result import Rounds, Timing
from perflab.ui.verdict import render_result
from support import CLAMP, LABS, perflab


@pytest.mark.parametrize("columns", [40, 60, 79, 80])
def test_each_lab_is_listed_whole_beside_its_state(scratch, columns):
    said = perflab(scratch, "list", COLUMNS=str(columns)).stdout
    assert sorted(re.findall(r"(?m)^ +([a-z0-9-]+) .*not-started *$", said)) == LABS


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_each_of_a_verdicts_labels_is_beside_its_value(scratch, columns):
    result = FakeGrader().grade(load_course(scratch).lab(CLAMP), Submission.of_file("x", b"99"))
    timing = Timing(item="sample", baseline_ns=3.2, solution_ns=0.03)
    result = result.with_fields(timing=timing, rounds=Rounds(counted=12, dropped=3))
    console = Console(width=columns, file=io.StringIO())
    console.print(render_result(result, columns))
    rows = [line.split()[:2] for line in console.file.getvalue().splitlines()]
    for row in ("yours 99%", "pass 40%", "gain 99.0x", "time 0.0300", "rounds 12,"):
        assert row.split() in rows
    assert "…" not in console.file.getvalue()
