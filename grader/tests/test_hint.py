import io
import json
import shutil

import pytest
from rich.console import Console

from perflab.course.course import load_course
from perflab.grading.store import Attempt, AttemptStore
from perflab.student.hints import render_hints
from perflab.ui.verdict import render_result
from perflab.ui.walkthrough import render_walkthrough
from support import CLAMP, ROOT, perflab


def shown(renderable):
    console = Console(width=1000, file=io.StringIO())
    console.print(renderable)
    return console.file.getvalue()


def test_each_call_reveals_one_more_hint_and_repeats_the_earlier_ones(scratch):
    hints = load_course(scratch).lab(CLAMP).hints
    for count in (1, 2, 3, 3):
        said = perflab(scratch, "hint", CLAMP, COLUMNS="1000").stdout
        assert [hint for hint in hints if hint in said] == list(hints[:count])
        assert ("--walkthrough" in said) == (count == 3)
    stored = json.loads((scratch / f"results/hints/{CLAMP}.json").read_text())
    assert stored == {"schema": 1, "shown": 3}
    assert AttemptStore.of_course(scratch).history("*").unreadable == {}
    assert "Hint 2" not in perflab(scratch, "hint", "false-sharing").stdout


def test_the_walkthrough_is_shown_only_where_the_staffs_files_are(scratch):
    staff = scratch / "labs" / CLAMP / "staff"
    (staff / "walkthrough.md").write_bytes(b"\xef\xbb\xbf# Why\r\n\r\nIt **guesses**.\r\n")
    said = perflab(scratch, "hint", CLAMP, "--walkthrough").stdout
    assert said.split() == ["Why", "It", "guesses."]
    shutil.rmtree(staff)
    finished = perflab(scratch, "hint", CLAMP, "--walkthrough")
    assert finished.returncode == 2
    assert finished.stdout == ""
    assert "This edition has no walkthrough" in finished.stderr


def test_without_a_walkthrough_the_last_hint_points_elsewhere(lab):
    said = shown(render_hints(lab, 3, has_walkthrough=False))
    assert "--walkthrough" not in said
    assert f"./perflab explain {CLAMP}" in said


def test_a_walkthrough_cannot_drive_the_terminal():
    said = shown(render_walkthrough("\x1b[2J &#27;[2J [bold]x[/bold]"))
    assert "\x1b" not in said
    assert "[bold]x[/bold]" in said


@pytest.mark.parametrize("text", ["{", '{"schema": 2, "shown": 1}'])
def test_a_count_that_cannot_be_read_is_left_alone(scratch, text):
    path = scratch / f"results/hints/{CLAMP}.json"
    path.parent.mkdir(parents=True)
    path.write_text(text)
    finished = perflab(scratch, "hint", CLAMP)
    assert finished.returncode == 2
    assert path.read_text() == text
    assert "delete it" in finished.stderr


def test_a_hint_is_shown_even_if_the_count_cannot_be_saved(scratch):
    (scratch / "results").write_text("in the way")
    finished = perflab(scratch, "hint", CLAMP)
    assert finished.returncode == 0
    assert finished.stdout[:6] == "Hint 1"
    assert "could not be saved" in finished.stderr


@pytest.mark.parametrize(
    ("outcome", "target", "offered"),
    [
        ("below-target", 30, ["explain", "hint"]),
        ("not-started", 30, ["explain", "hint"]),
        ("below-target", 0.9, ["hint"]),
        ("pass", 30, []),
    ],
)
def test_a_verdict_that_falls_short_offers_help(outcome, target, offered):
    stored = json.loads((ROOT / "grader/tests/stored/attempt-1.json").read_text())
    stored["result"] |= {"outcome": outcome, "targets": {"pass": target}}
    result = Attempt.model_validate(stored).result
    said = shown(render_result(result, 80))
    assert [c for c in ("explain", "hint") if f"./perflab {c} {result.lab}" in said] == offered
