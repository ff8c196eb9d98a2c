"""Derives a runner's speed-up targets from the staff's solutions."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from perflab import figures
from perflab.course.lab import Lab
from perflab.course.manifests import Thresholds
from perflab.course.submission import Submission
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.checks import RejectedError, run_checks
from perflab.grading.profiles import Calibration
from perflab.grading.result import Metric, Outcome, Targets
from perflab.grading.targets import default_criteria, project_scale
from perflab.grading.verdict import too_few
from perflab.stats.interval import Interval
from perflab.stats.sequential import LOOKS, latest_look
from perflab.stats.stopping import Tally
from perflab.stats.targets import LEAST_GAIN, least_gain, place_target
from perflab.toolchain.base import Toolchain


class TooNoisyError(Exception):
    """Nothing was learnt about the runner, so nothing should be stored."""


class NoEffectError(Exception):
    """The lab's control never found its effect."""


def measure_fully(toolchain: Toolchain, lab: Lab, source: Submission) -> Interval:
    """Times as many rounds as a long verdict takes, dropping noisy ones as a verdict does."""
    tally, rounds = Tally(), LOOKS[0 if lab.is_project else -1]
    try:
        with run_checks(toolchain, lab, source, timed=False) as accepted:
            samples = tally.samples(accepted.races.against_baseline())
            values = [sample.value for sample in islice(samples, rounds)]
    except RejectedError as error:
        raise GraderError(f"{source.name} should be correct. {error}") from error
    interval = latest_look(values)
    if interval is None or len(values) < rounds:
        outcome, message, _ = too_few(tally)
        raise NoEffectError(message) if outcome is Outcome.UNSUPPORTED else TooNoisyError(message)
    return interval


def _unsupported(lab: Lab, why: Exception) -> Calibration:
    return Calibration(fingerprint=lab.fingerprint, targets=None, remark=str(why), measured={})


def calibrate(toolchain: Toolchain, lab: Lab, *, worked_before: bool) -> Calibration:
    kind, thresholds = lab.manifest.metric, lab.manifest.thresholds
    sources = [*lab.staff("reference"), *(lab.staff("expert") if kind == "speedup" else [])]
    if kind == "speedup" and thresholds is None and not lab.is_project:
        near_experts = lab.staff("weak_expert_*")
        sources[:0] = [source for source in lab.staff("weak_*") if source not in near_experts]
    try:
        toolchain.host.cpus_for(lab.manifest.needs)
    except UnfitMachineError as error:
        return _unsupported(lab, error)
    measured: dict[str, Interval] = {}
    try:
        for source in sources:
            measured[Path(source.name).stem] = measure_fully(toolchain, lab, source)
    except NoEffectError as error:
        if measured or worked_before:
            raise TooNoisyError(str(error)) from error  # the effect exists, so this is noise
        return _unsupported(lab, error)
    targets: Targets | None
    if score := lab.manifest.score:
        targets, remark = project_scale(score, measured["expert"].median), ""
    elif thresholds:
        targets, remark = estimate_targets(measured, thresholds)
    elif kind == "speedup":
        targets, remark = derive_targets(measured)
    else:
        defaults = default_criteria(lab, toolchain.host.architecture).targets
        targets, remark = confirm_accuracy(defaults, measured["reference"])
    metrics = {
        name + lab.suffix: Metric(kind=kind, **vars(value)) for name, value in measured.items()
    }
    return Calibration(
        fingerprint=lab.fingerprint, targets=targets, remark=remark, measured=metrics
    )


def confirm_accuracy(targets: Targets, reference: Interval) -> tuple[Targets | None, str]:
    """Confirms that the reference reaches the accuracy target, which holds on every machine."""
    if reference.low >= targets.pass_:
        return targets, ""
    return None, f"The reference gets only {reference.median:.0%} right on this runner."


def estimate_targets(
    measured: Mapping[str, Interval], thresholds: Thresholds
) -> tuple[Targets | None, str]:
    """Converts the thresholds to speed-ups on this runner, for the student edition."""
    gain = measured["reference"].median
    if gain < least_gain(thresholds.pass_):
        return None, f"The reference gains only {figures.level(gain, 'speedup')} on this runner."
    passing = float(f"{gain * thresholds.pass_:.3g}")
    if thresholds.expert is None:
        return Targets(pass_=passing), ""
    expert = float(f"{measured['expert'].median * thresholds.expert:.3g}")
    if expert <= gain:
        return Targets(pass_=passing), "No estimate for expert: here the reference would reach it."
    return Targets(pass_=passing, expert=expert), ""


def derive_targets(measured: Mapping[str, Interval]) -> tuple[Targets | None, str]:
    reference = measured["reference"]
    gain = figures.level(reference.median, "speedup")
    if reference.median < LEAST_GAIN:
        return None, f"The reference gains only {gain} on this runner."
    weak = [interval for name, interval in measured.items() if name.startswith("weak_")]
    passing = place_target(1.0, [Interval(1, 1, 1), *weak], reference)
    if passing is None:
        return None, f"On this runner the reference, at {gain}, cannot be told from a weak fix."
    if "expert" not in measured:
        return Targets(pass_=passing), ""
    expert = place_target(reference.median, [reference], measured["expert"])
    remark = "" if expert else "No expert tier: here that solution is too close to the reference."
    return Targets(pass_=passing, expert=expert), remark
