"""What `doctor` finds by trying the compiler, the sanitizers and Docker."""

from collections.abc import Iterator

from perflab.errors import UnfitMachineError
from perflab.grading.checks import SANITIZER_NAMES, SANITIZER_REMEDY, STARTS_TO_TRUST
from perflab.grading.grader import Grader, compiler_notes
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
