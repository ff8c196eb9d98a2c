"""Finds the cause in a failed compiler's output, and says what to do about it."""

import re

from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.grading.locations import locations_in, with_own_paths
from perflab.grading.result import Finding, Location, Outcome
from perflab.toolchain import limits
from perflab.toolchain.base import KIT, SUBMISSION
from perflab.toolchain.process import Finished

_LOG_LINES = 30
_ERROR = re.compile(r"^(.*?)(?:fatal )?[Ee]rror: (.*)$", re.MULTILINE)
_OUT_OF_MEMORY = re.compile(r"out of memory|memory exhausted|Cannot allocate memory")
_TOO_LARGE = re.compile(r"File size limit exceeded|File too large")
KILLED_BY_SYSTEM = re.compile(
    r"^\S+: fatal error: (?:Killed signal terminated|ld terminated with signal 9)", re.MULTILINE
)
_FIRST_ERROR = "Fix the first error; later ones often follow from it."
_NO_OPENMP = (
    "It calls OpenMP, which is not available.",
    "Take OpenMP out. A solution has only the cores and threads that its lab gives it.",
)


def explain_build_error(failed: Finished, source: Submission, seconds: int) -> Finding:
    # A submission can fake the "killed" message, but the output then names the submission's file.
    if KILLED_BY_SYSTEM.search(failed.output) and SUBMISSION not in failed.output:
        raise GraderError("The system killed the compiler, most likely for want of memory.")
    if located := _first_located_error(failed.output, source):
        said, location = located
        message, next_step = _cause_in_source(said, location.code, source)
    else:
        location = None
        message, next_step = _cause_elsewhere(failed, source.name, seconds)
    log = with_own_paths(failed.output, source).replace(f"{KIT}/", "")
    return Finding(
        outcome=Outcome.BUILD_ERROR,
        message=message[:400],
        next_step=next_step,
        location=location,
        log="\n".join(text[:300] for text in log.splitlines()[:_LOG_LINES]),
    )


def as_later_standard(error: Finding) -> Finding:
    said = error.message.partition(": ")[2]
    message = f"It needs C++23, and the course compiles as C++20: {said}"
    return error.with_fields(message=message, next_step="Write it in C++20.")


def _first_located_error(output: str, source: Submission) -> tuple[str, Location] | None:
    error = _ERROR.search(output)
    if not error or _TOO_LARGE.search(error[2]) or _OUT_OF_MEMORY.search(error[2]):
        return None
    # Inside a library's template, the student's line is the nearest "required from here".
    found = locations_in(output[: error.end(1)], source) or locations_in(output, source)[:1]
    return (error[2], found[-1]) if found and not error[1].startswith("collect2") else None


def _cause_in_source(said: str, code: str, source: Submission) -> tuple[str, str]:
    if missing := re.fullmatch(r"(.*): No such file or directory", said):
        return _missing_header(missing[1], source, quoted='"' in code)
    intrinsic = re.search(r"\b(_\w+)\(.*target specific option mismatch", said)
    if intrinsic:
        wide = re.match(r"_mm512|_mm\d*_mask|_k", intrinsic[1])
        needed = "AVX-512" if wide else "an instruction set that is not switched on here"
        return (
            f"{intrinsic[1]} needs {needed}. The course compiles for x86-64-v3, which has AVX2, "
            "FMA and BMI2, and no AVX-512.",
            "Use the 256-bit intrinsics of AVX2, and check any #pragma GCC target.",
        )
    return f"It does not compile: {said}", _FIRST_ERROR


def _missing_header(header: str, source: Submission, *, quoted: bool) -> tuple[str, str]:
    if header == "omp.h":
        return _NO_OPENMP
    start = f"It does not compile: {header}: No such file."
    if header.endswith("intrin.h") or header.startswith("arm_"):
        return (
            f"{start} That header is for another processor or compiler.",
            "Official grades use GCC, which has <immintrin.h> on x86-64 and <arm_neon.h> on arm64.",
        )
    if quoted and source.name.endswith("/"):
        return f"{start} Only the C++ files in {source.name} are sent.", "Check its name and place."
    if quoted:
        return (
            f"{start} Only this one file is compiled, and no other file of yours is sent with it.",
            'Copy the code that you need into it. It can include "task.hpp" and system headers.',
        )
    return (
        f"{start} The course has this compiler's C++20 library, and no other libraries.",
        "Check the header's name, or do without it.",
    )


def _cause_elsewhere(failed: Finished, name: str, seconds: int) -> tuple[str, str]:
    output = failed.output
    if _OUT_OF_MEMORY.search(output):
        return f"Compiling it takes more than the limit of {limits.COMPILE_MIB} MiB of memory.", ""
    if _TOO_LARGE.search(output):
        return f"It compiles to more than the limit of {limits.PROGRAM_MIB} MiB.", ""
    if failed.killed:
        return f"Compiling it takes more than the limit of {seconds} s.", ""
    if "multiple definition of `main'" in output:
        return f"{name} defines main(). Remove it: the grader supplies its own.", ""
    if missing := re.search(r"undefined reference to `(.*)'", output):
        if missing[1].startswith(("omp_", "GOMP_")):
            return _NO_OPENMP
        return f"{missing[1]} is never defined. Compare your signatures with task.hpp.", ""
    error = _ERROR.search(output)
    return f"It does not compile: {error[2] if error else 'see the log'}", ""
