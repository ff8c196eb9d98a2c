"""Tests whether this machine can grade a lab, by trying the lab's own baseline."""

from perflab.course.lab import Lab
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.checks import (
    SanitizerError,
    require_working_sanitizer,
)
from perflab.grading.grader import Grader
from perflab.grading.judge import open_judge
from perflab.records import Record


class Readiness(Record):
    lab: str
    gradable: bool
    calibrated: bool
    tried: bool  # True if the lab was built and run, False if only the machine was inspected
    remark: str
    sanitizers_work: bool | None  # None if the sanitizers were not tried on this lab


def readiness(grader: Grader, lab: Lab, *, build: bool) -> Readiness:
    lab = lab.variants[0]
    criteria = grader.criteria(lab)
    sanitizers_work, obstacle = None, criteria.unsupported
    try:
        grader.toolchain.environment()
        grader.toolchain.host.cpus_for(lab.manifest.needs)
        if build and obstacle is None:
            _try_baseline(grader, lab)
            sanitizers_work = True
    except (UnfitMachineError, GraderError) as error:
        obstacle = str(error)
        sanitizers_work = False if isinstance(error, SanitizerError) else None
    remark = "calibrated targets" if criteria.calibrated else "default targets"
    if criteria.thresholds:
        remark = "races the staff's solutions"
    elif not criteria.measured:
        remark = "no targets for this architecture, so a miss is inconclusive: run calibrate"
    return Readiness(
        lab=lab.name,
        gradable=obstacle is None,
        calibrated=criteria.calibrated,
        tried=build,
        remark=obstacle or " ".join(criteria.notes) or remark,
        sanitizers_work=sanitizers_work,
    )


def _try_baseline(grader: Grader, lab: Lab) -> None:
    toolchain = grader.toolchain
    kit = toolchain.kit(lab)
    toolchain.opponents(lab)
    with (
        toolchain.lease(lab.manifest.needs) as lease,
        toolchain.sandbox(kit, lab.starter()) as sandbox,
        open_judge(sandbox, lease.cpus, lab) as judge,
    ):
        for build in kit.builds[1:]:
            require_working_sanitizer(judge, build, every_time=True)
        judge.require_effect()
