"""Compiles a submission into workers, and decides whose fault it is if that fails."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.grading.build_errors import KILLED_BY_SYSTEM, as_later_standard, explain_build_error
from perflab.grading.compiler import Compiler
from perflab.grading.instruction_set import find_avx512
from perflab.grading.result import Finding
from perflab.grading.uninitialised import find_uninitialised_read
from perflab.grading.warnings import own_warnings, show_warnings
from perflab.toolchain import limits
from perflab.toolchain.base import COMMON_HEADERS, KIT, Kit, Sandbox
from perflab.toolchain.process import Finished

ALL_HEADERS = ("-include", "bits/stdc++.h")
_DIRECTIVE = re.compile(rb"#[ \t]*(?:pragma(?![ \t]+once\b)|define|undef)|_Pragma")
# With more headers included, these constructs could resolve to a different overload.
_OPEN_LOOKUP = re.compile(rb"using\s+namespace\s+std|(?<!std::)\babs\s*\(")
_DISK_FULL = re.compile(r"No space left|Disk quota exceeded")


@dataclass(frozen=True)
class Compiled:
    rejection: Finding | None
    warnings: list[str]
    with_common_headers: bool = False


def compile_submission(sandbox: Sandbox, kit: Kit, source: Submission) -> Compiled:
    """Compiles the submission once for each of the kit's builds."""
    if _suits_common_headers(source):
        compiler = Compiler(sandbox, kit, source, ("-include", COMMON_HEADERS))
        built = compiler.build_workers()
        if built.status == 0:
            return replace(_inspect_build(compiler, built, []), with_common_headers=True)
        if built.killed:
            return _compile_as_written(sandbox, kit, source, built)
    return _compile_as_written(sandbox, kit, source)


def _suits_common_headers(source: Submission) -> bool:
    """False if a macro or pragma may precede an #include, or more headers may alter a call."""
    code = source.text
    before_an_include = code if len(source.files) > 1 else code.rpartition(b"include")[0]
    return not (_DIRECTIVE.search(before_an_include) or _OPEN_LOOKUP.search(code))


@contextmanager
def looking_for_missing_include(
    sandbox: Sandbox, kit: Kit, source: Submission
) -> Iterator[Callable[[], list[str]]]:
    """Checks in the background if the common headers hide a missing #include. Yields a getter."""
    with Compiler(sandbox, kit, source).start_parsing() as child:

        @cache
        def warnings() -> list[str]:
            parsed = child.finish()
            if parsed.status == 0:
                return []
            return _include_warning(explain_build_error(parsed, source, kit.compile_seconds))

        yield warnings


def _include_warning(error: Finding) -> list[str]:
    if error.location is None:
        return []
    return [
        f"{error.location}: It compiles only with more standard headers "
        "first, so the grader added them. Most likely an #include is missing. Without them: "
        f"{error.message.partition(': ')[2]}"
    ]


def _compile_as_written(
    sandbox: Sandbox, kit: Kit, source: Submission, out_of_time: Finished | None = None
) -> Compiled:
    compiler, warnings = Compiler(sandbox, kit, source), []
    built = out_of_time or _build(compiler)
    if built.status != 0:
        error = explain_build_error(built, source, kit.compile_seconds)
        if error.location is None:
            _require_working_compiler(compiler)
            return Compiled(error, [])
        if not compiler.accepts("-std=c++23", *ALL_HEADERS):
            return Compiled(error, [])
        if not compiler.accepts(*ALL_HEADERS):
            return Compiled(as_later_standard(error), [])
        # Which standard headers include which others differs between versions of GCC. A file that
        # compiles on a student's machine must not get a zero for that on the runner.
        compiler = replace(compiler, options=ALL_HEADERS)
        built = _build(compiler)
        if built.status != 0:
            return Compiled(explain_build_error(built, source, kit.compile_seconds), [])
        warnings = _include_warning(error)
    return _inspect_build(compiler, built, warnings)


def _inspect_build(compiler: Compiler, built: Finished, warnings: list[str]) -> Compiled:
    found = own_warnings(built.output, compiler.source)
    rejection = find_uninitialised_read(compiler, found) or find_avx512(compiler)
    return Compiled(rejection, [*warnings, *show_warnings(found, compiler.source.name)])


def _build(compiler: Compiler) -> Finished:
    built = compiler.build_workers()
    # A submission can make the compiler print these words, so check that the disk is really full.
    if built.status != 0 and _DISK_FULL.search(built.output):
        _empty_sandbox(compiler.sandbox)
        room = f"count={limits.WORK_MIB - limits.PROGRAM_MIB}"
        # Random bytes, because a file system may compress zeros away.
        if compiler.sandbox.run(["dd", "if=/dev/urandom", "of=room", "bs=1M", room], 60).status:
            raise GraderError("The disk is full. Make room, and try again.")
        _empty_sandbox(compiler.sandbox)
        built = compiler.build_workers()  # it may have been full a moment ago
    if built.status != 0 and KILLED_BY_SYSTEM.search(built.output):
        # Retry without warnings, so that none can be mistaken for an error in the submission.
        built = replace(compiler, options=[*compiler.options, "-w"]).build_workers()
    return built


def _empty_sandbox(sandbox: Sandbox) -> None:
    sandbox.run(["find", ".", "-mindepth", "1", "-delete"])


def _require_working_compiler(compiler: Compiler) -> None:
    """Raises if even an empty solution fails to build: the machine is then at fault."""
    _empty_sandbox(compiler.sandbox)
    build = compiler.kit.builds[:2][-1]
    # The task's own functions are left undefined.
    options = ("-w", "-Wl,--unresolved-symbols=ignore-in-object-files", "-include", COMMON_HEADERS)
    control = compiler.run(
        build, *options, "-xc++", f"{KIT}/task.hpp", "-xnone", *compiler.linking(build)
    )
    if control.status != 0:
        raise GraderError(
            f"The compiler cannot build even an empty solution here.\n{control.output}"
        )
