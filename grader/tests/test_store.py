import shutil
from pathlib import Path

from perflab.grading.result import Outcome
from perflab.grading.store import AttemptStore
from perflab.student.progress import progress
from support import CLAMP

STORED = Path(__file__).parent / "stored"


def first_format(tmp_path):
    (tmp_path / CLAMP).mkdir()
    shutil.copy(STORED / "attempt-1.json", tmp_path / CLAMP)
    store = AttemptStore(tmp_path)
    return store, store.history(CLAMP).attempts[0]


def changed(attempt, **fields):
    return attempt.model_copy(update={"result": attempt.result.model_copy(update=fields)})


def test_the_first_format_opens_and_survives_a_round_trip(tmp_path):
    store, attempt = first_format(tmp_path)
    assert attempt.result.tier == "pass"
    assert attempt.result.targets.pass_ == 30
    store.add(attempt)
    assert store.history(CLAMP).attempts == [attempt, attempt]


def test_a_damaged_or_newer_file_is_reported_and_left_alone(tmp_path):
    store, attempt = first_format(tmp_path)
    (tmp_path / CLAMP / "cut.json").write_text('{"schema": 1, "ti')
    (tmp_path / CLAMP / "newer.json").write_text('{"schema": 2}')
    history = store.history(CLAMP)
    assert history.attempts == [attempt]
    cut, later = history.unreadable.values()
    assert "cut.json: not valid JSON" in cut
    assert "Update perflab" in later
    assert len(list((tmp_path / CLAMP).iterdir())) == 3


def test_progress_keeps_the_best_tier_and_ignores_other_files(tmp_path, lab):
    _, passed = first_format(tmp_path)
    now = {"source_sha256": lab.slot().sha256, "tier": None, "metric": None}
    attempts = [
        passed,
        changed(passed, source="elsewhere.cpp", tier="expert"),
        changed(passed, outcome=Outcome.WRONG, **now),
        changed(passed, outcome=Outcome.INCONCLUSIVE, **now),
    ]
    row = progress(lab, passed.result.targets, None, attempts)
    assert row.tier == "pass"
    assert row.points == 10
    assert row.state == "wrong"
    assert row.attempts == 3
