"""Puts one mutant through a lab's checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from perflab.authoring.mutation.builder import MutantBuilder
from perflab.authoring.mutation.operators import UNINITIALISING, Mutant
from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.grading.checks import require_working_sanitizer
from perflab.grading.compiler import Compiler
from perflab.grading.compiling import compile_submission
from perflab.grading.failures import baseline_fault
from perflab.grading.judge import Judge, WorkerFailedError, open_judge
from perflab.toolchain.base import Build, Kit, Toolchain

# Only the last two count as mutants.
MutantOutcome = Literal["does not compile", "same code", "killed", "survived"]
_TRIES_FOR_A_ROUND = 5


@dataclass(frozen=True)
class MutantTrial:
    toolchain: Toolchain
    lab: Lab
    kit: Kit
    builder: MutantBuilder
    original: Submission

    def screen(self, mutant: Mutant) -> MutantOutcome | None:
        """Returns None if the mutant builds and its code differs, or else the reason to skip it."""
        code = self._object_code(mutant.source)
        if code is None or not self._links(mutant.source):
            return "does not compile"
        return "same code" if code == self._object_code(self.original) else None

    def _object_code(self, source: Submission) -> list[bytes] | None:
        # Several memory orders compile alike on x86, but differ in the ThreadSanitizer build.
        builds = [build for build in self.kit.builds if build != "address"]
        with self.toolchain.sandbox(self.kit, source) as sandbox:
            compiler, code = Compiler(sandbox, self.kit, source), list[bytes]()
            for build in builds:
                if (paths := self.builder.object_files(compiler, build)) is None:
                    return None
                code += map(Path.read_bytes, paths)
        return code

    def check(self, source: Submission, cpus: Sequence[int], slip: str = "") -> MutantOutcome:
        """Runs the grader's checks and one timed round, in the order that kills mutants soonest."""
        with self.toolchain.sandbox(self.kit, source) as sandbox:
            compiler = Compiler(sandbox, self.kit, source)
            with open_judge(sandbox, cpus, self.lab) as judge:
                try:
                    for build in self.kit.builds:
                        self._link(compiler, build)
                        judge.check("solution", build)
                    judge.compare()
                    _run_a_round(judge)
                except WorkerFailedError as error:
                    if error.failure.trusted:
                        raise baseline_fault(error.failure) from error
                    if error.build != "optimised" and error.failure.stage == "start":
                        require_working_sanitizer(judge, error.build, every_time=True)
                    return "killed"
            if slip in UNINITIALISING and compile_submission(sandbox, self.kit, source).rejection:
                return "killed"
        return "survived"

    def _link(self, compiler: Compiler, build: Build) -> None:
        paths = self.builder.object_files(compiler, build) or []
        linked = compiler.run(build, *map(str, paths), "-s", *compiler.linking(build))
        if linked.status != 0:
            raise GraderError(f"A mutant did not link.\n{linked.output}")

    def _links(self, source: Submission) -> bool:
        """A mutant whose signature differs from task.hpp's compiles, but fails to link."""
        with self.toolchain.sandbox(self.kit, source) as sandbox:
            try:
                self._link(Compiler(sandbox, self.kit, source), "optimised")
            except GraderError as error:
                if "undefined reference" not in str(error):
                    raise
                return False
        return True


def _run_a_round(judge: Judge) -> None:
    """Some labs detect faults, such as leaks, only in a timed round. Retries a voided round."""
    for _ in range(_TRIES_FOR_A_ROUND):
        if judge.trial().unfit is None:
            return
