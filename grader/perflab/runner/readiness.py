"""What `doctor` finds by trying: the tools, the sanitizers, and labs on their own baselines."""

from collections.abc import Iterator

from perflab.course.lab import Lab
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.examination import (
    SANITIZER_NAMES,
    SANITIZER_REMEDY,
    STARTS_TO_TRUST,
    SanitizerError,
    require_working_sanitizer,
)
from perflab.grading.grader import Grader, compiler_notes
from perflab.grading.judge import open_judge
from perflab.results.model import Record
from perflab.runner.host_checks import Check, ok, warning
from perflab.toolchain.base import OFFICIAL_COMPILER
from perflab.toolchain.image import require_engine

# Builds an empty program with each sanitizer, and prints those whose program does not always start.
_SANITIZER_PROBE = f"""
export ASAN_OPTIONS=detect_leaks=0
for kind in {" ".join(SANITIZER_NAMES)}; do
    echo 'int main() {{}}' | g++ -xc++ -no-pie -fsanitize=$kind -o "$TMPDIR/$kind" - &&
        seq {STARTS_TO_TRUST} | xargs -I% timeout 2 "$@" "$TMPDIR/$kind" ||
        echo "failed: $kind"
done
"""


class Readiness(Record):
    lab: str
    gradable: bool
    calibrated: bool
    tried: bool  # whether it was built and run, or judged by the machine's description alone
    remark: str
    sanitizers_work: bool | None  # None if they were not tried on this lab


def tool_checks(grader: Grader) -> Iterator[Check]:
    try:
        used = grader.toolchain.environment()
    except UnfitMachineError as error:
        yield Check(name="tools", state="problem", found="not ready", fix=str(error))
        yield warning("sanitizers", "not tried", "Fix the problem above first.")
        return
    found = f"{used.compiler}, {'in the image' if used.container else 'native'}"
    if compiler_notes(used):
        fix = "To check a solution with that compiler, grade it with --container, or push it."
        yield warning("tools", f"{found}; official grades use {OFFICIAL_COMPILER}", fix)
    else:
        yield ok("tools", found)
    yield _sanitizer_check(grader)


def docker_check() -> Check:
    try:
        require_engine()
    except UnfitMachineError as error:
        return warning("Docker", "missing; only official grades need it", str(error))
    return ok("Docker", "the engine answers")


def _sanitizer_check(grader: Grader) -> Check:
    finished = grader.toolchain.probe(_SANITIZER_PROBE)
    broken = [
        name for kind, name in SANITIZER_NAMES.items() if f"failed: {kind}" in finished.output
    ]
    if broken or finished.status != 0:
        found = f"{' and '.join(broken or SANITIZER_NAMES.values())} cannot always start"
        return Check(name="sanitizers", state="problem", found=found, fix=SANITIZER_REMEDY)
    return ok("sanitizers", f"each started {STARTS_TO_TRUST} times in a row")


def readiness(grader: Grader, lab: Lab, *, build: bool) -> Readiness:
    goals = grader.goals(lab)
    sanitizers_work, obstacle = None, goals.unsupported
    try:
        grader.toolchain.environment()
        grader.toolchain.host.cpus_for(lab.manifest.needs)
        if build and obstacle is None:
            _try_baseline(grader, lab)
            sanitizers_work = True
    except (UnfitMachineError, GraderError) as error:
        obstacle = str(error)
        sanitizers_work = False if isinstance(error, SanitizerError) else None
    remark = "calibrated targets" if goals.calibrated else "default targets"
    if goals.thresholds:
        remark = "races the staff's solutions"
    elif not goals.measured:
        remark = "no targets for this architecture, so a miss is inconclusive: run calibrate"
    return Readiness(
        lab=lab.name,
        gradable=obstacle is None,
        calibrated=goals.calibrated,
        tried=build,
        remark=obstacle or " ".join(goals.notes) or remark,
        sanitizers_work=sanitizers_work,
    )


def _try_baseline(grader: Grader, lab: Lab) -> None:
    toolchain = grader.toolchain
    kit = toolchain.kit(lab)
    toolchain.opponents(lab)
    with (
        toolchain.lease(lab.manifest.needs) as lease,
        toolchain.sandbox(kit, b"") as sandbox,
        open_judge(sandbox, lease.cpus, lab.manifest.metric) as judge,
    ):
        for build in kit.builds[1:]:
            require_working_sanitizer(judge, build, every_time=True)
        judge.require_effect()
