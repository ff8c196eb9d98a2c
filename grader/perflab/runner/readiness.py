"""What `doctor` finds by trying: the tools, the sanitizers, and each lab on its own baseline."""

from collections.abc import Sequence

from perflab.course.lab import Lab
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.examination import SanitizerError, require_working_sanitizer
from perflab.grading.grader import Grader
from perflab.grading.judge import open_judge
from perflab.results.model import Record
from perflab.runner.host_checks import Check, ok, warning
from perflab.toolchain.image import require_engine


class Readiness(Record):
    lab: str
    gradable: bool
    calibrated: bool
    remark: str
    sanitizers_work: bool | None  # None if they were not tried


def tool_checks(grader: Grader) -> list[Check]:
    try:
        used = grader.toolchain.environment()
        tools = ok("tools", f"{used.compiler}, {'in the image' if used.container else 'native'}")
    except UnfitMachineError as error:
        tools = Check(name="tools", state="problem", found="not ready", fix=str(error))
    try:
        require_engine()
    except UnfitMachineError as error:
        return [tools, warning("Docker", "missing; only official grades need it", str(error))]
    return [tools, ok("Docker", "the engine answers")]


def readiness(grader: Grader, lab: Lab) -> Readiness:
    goals = grader.goals(lab)
    sanitizers_work, obstacle = None, goals.unsupported
    try:
        if obstacle is None:
            _try_baseline(grader, lab)
            sanitizers_work = True
    except (UnfitMachineError, GraderError) as error:
        obstacle = str(error)
        sanitizers_work = False if isinstance(error, SanitizerError) else None
    remark = "calibrated targets" if goals.calibrated else "default targets"
    if not goals.measured:
        remark = "no targets for this architecture, so a miss is inconclusive: run calibrate"
    return Readiness(
        lab=lab.name,
        gradable=obstacle is None,
        calibrated=goals.calibrated,
        remark=obstacle or " ".join(goals.notes) or remark,
        sanitizers_work=sanitizers_work,
    )


def _try_baseline(grader: Grader, lab: Lab) -> None:
    toolchain = grader.toolchain
    cpus = toolchain.host.cpus_for(lab.manifest.needs)
    with toolchain.turn():
        kit = toolchain.kit(lab)
        with (
            toolchain.sandbox(kit, b"") as sandbox,
            open_judge(sandbox, cpus, lab.manifest.metric) as judge,
        ):
            for build in kit.builds[1:]:
                require_working_sanitizer(judge, build, every_time=True)
            judge.require_effect()


def sanitizer_check(labs: Sequence[Readiness]) -> Check:
    if broken := next((lab for lab in labs if lab.sanitizers_work is False), None):
        return Check(name="sanitizers", state="problem", found="do not run", fix=broken.remark)
    if any(lab.sanitizers_work for lab in labs):
        return ok("sanitizers", "run under the workers' filter")
    return warning("sanitizers", "not tried", "Mend the problems above first.")
