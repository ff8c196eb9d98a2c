import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perflab.course.manifests import Thresholds
from perflab.grading.grader import Grader
from perflab.grading.profiles import Calibration, load_profiles, store_calibration
from perflab.grading.result import Targets
from perflab.grading.targets import criteria_for, default_criteria
from perflab.runner import calibration
from perflab.runner.calibration import derive_targets
from perflab.stats.interval import Interval
from support import CLAMP, edit, perflab, without_thresholds


@pytest.fixture
def lab(lab):
    return without_thresholds(lab)


def around(median, spread=1.02):
    return Interval(median, median / spread, median * spread)


def derived(**medians):
    return derive_targets({name: around(value) for name, value in medians.items()})


def test_a_target_lies_70_percent_of_the_way_on_a_log_scale():
    assert derived(reference=3.4, expert=34)[0] == Targets(pass_=2.36, expert=17)


def test_a_target_moves_clear_of_a_weak_fix():
    assert derived(reference=100, weak_table=40)[0].pass_ == pytest.approx(46.9)


@pytest.mark.parametrize(
    ("medians", "said"),
    [({"reference": 1.7}, "gains only 1.70x"), ({"reference": 10, "weak_a": 8}, "weak fix")],
)
def test_a_lab_that_does_not_show_is_unsupported(medians, said):
    targets, remark = derived(**medians)
    assert targets is None
    assert said in remark


def test_an_expert_too_close_to_the_reference_loses_only_its_tier():
    targets, remark = derived(reference=10, expert=12)
    assert targets.expert is None
    assert remark[:14] == "No expert tier"


@given(st.floats(0.5, 50), st.floats(1, 200), st.floats(1, 2000))
def test_derived_targets_separate_the_solutions(weak, reference, expert):
    targets, _ = derived(weak_a=weak, reference=reference, expert=expert)
    if targets:
        assert max(1, around(weak).high) < targets.pass_ < around(reference).low
        assert (
            targets.expert is None or around(reference).high < targets.expert < around(expert).low
        )


def test_calibrate_measures_the_weak_fixes_and_the_reference(native, lab, monkeypatch):
    def measure(_, __, source):
        return around(100 if source.name.endswith("reference.cpp") else 10)

    monkeypatch.setattr(calibration, "measure_fully", measure)
    result = calibration.calibrate(native, lab, worked_before=False)
    assert result.targets.pass_ == 25.1
    assert result.fingerprint == lab.fingerprint
    assert {"weak_table.cpp", "reference.cpp"} <= set(result.measured)


@pytest.mark.parametrize(
    ("reference", "expert", "targets"),
    [(10, 40, Targets(pass_=7, expert=20)), (10, 15, Targets(pass_=7)), (1.5, 40, None)],
)
def test_an_estimate_is_what_a_threshold_comes_to_on_this_runner(reference, expert, targets):
    measured = {"reference": around(reference), "expert": around(expert)}
    thresholds = Thresholds.model_validate({"pass": 0.7, "expert": 0.5})
    assert calibration.estimate_targets(measured, thresholds)[0] == targets


def test_native_and_container_measurements_never_share_a_profile(native, lab, tmp_path):
    here = native.environment()
    inside = here.model_copy(update={"container": True})
    store_calibration(tmp_path, here, CLAMP, entry(lab, Targets(pass_=11)))
    store_calibration(tmp_path, inside, CLAMP, entry(lab, Targets(pass_=22)))
    profiles = load_profiles(tmp_path)
    assert [criteria_for(lab, each, profiles).targets.pass_ for each in (here, inside)] == [11, 22]


def test_a_passing_loss_of_the_effect_does_not_replace_a_good_profile(native, lab, monkeypatch):
    def no_effect(*_):
        raise calibration.NoEffectError("One core.")

    monkeypatch.setattr(calibration, "measure_fully", no_effect)
    assert calibration.calibrate(native, lab, worked_before=False).remark == "One core."
    with pytest.raises(calibration.TooNoisyError):
        calibration.calibrate(native, lab, worked_before=True)


def entry(lab, targets=Targets(pass_=77), **fields):  # noqa: B008
    return Calibration(
        **{"fingerprint": lab.fingerprint, "measured": {}, **fields}, targets=targets
    )


def test_a_profile_that_fits_overrides_the_defaults(native, lab, student):
    store_calibration(student, native.environment(), CLAMP, entry(lab))
    store_calibration(student, native.environment(), "another", entry(lab))
    criteria = criteria_for(lab, native.environment(), load_profiles(student))
    assert criteria.targets.pass_ == 77
    assert criteria.calibrated
    assert criteria.notes == ()
    edit(student / f"labs/{CLAMP}/lab.toml", "[thresholds]\npass", "#")
    listed = json.loads(perflab(student, "list", "--json").stdout)["labs"][0]
    assert listed["targets"]["pass"] == 77


@pytest.mark.parametrize(
    ("machine", "fields", "said"),
    [
        ({"cpu": "Another"}, {}, "sets pass at 77"),
        ({"compiler": "GCC 99"}, {}, "sets pass at 77"),
        ({"container": True}, {}, "sets pass at 77"),
        ({}, {"fingerprint": "older"}, "another version of this lab"),
    ],
)
def test_a_profile_that_does_not_fit_is_named_and_not_used(
    native, lab, tmp_path, machine, fields, said
):
    here = native.environment()
    store_calibration(tmp_path, here.model_copy(update=machine), CLAMP, entry(lab, **fields))
    criteria = criteria_for(lab, here, load_profiles(tmp_path))
    assert criteria.targets == default_criteria(lab, "x86_64").targets
    assert not (criteria.calibrated)
    assert said in criteria.notes[0]


def test_a_lab_that_calibration_ruled_out_gives_no_grade(native, lab, tmp_path):
    store_calibration(tmp_path, native.environment(), CLAMP, entry(lab, None, remark="Too little."))
    result = Grader(native, load_profiles(tmp_path)).grade(lab, lab.staff("reference")[0])
    assert result.outcome == "unsupported"
    assert result.points == 0
    assert result.message == "Too little."


def test_the_first_format_opens_and_is_published(scratch, tmp_path):
    (scratch / "runners").mkdir()
    shutil.copy(Path(__file__).parent / "stored/profile-1.json", scratch / "runners")
    perflab(scratch, "init", tmp_path / "edition")
    (profile,) = load_profiles(tmp_path / "edition")
    assert profile.labs[CLAMP].targets.pass_ < profile.labs[CLAMP].measured["reference.cpp"].low
