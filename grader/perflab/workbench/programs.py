"""Compiles the baseline or a solution as the grader would, and links it with the lab's rig."""

import shlex
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from perflab.course.lab import SLOT, Lab
from perflab.course.source import Source
from perflab.errors import GraderError
from perflab.files import read_json
from perflab.grading.build_errors import explain_build_error
from perflab.results.model import Finding, Outcome
from perflab.toolchain import limits
from perflab.toolchain.base import SUBMISSION, Recipe
from perflab.toolchain.process import Finished
from perflab.workbench.building import Builder

Side = Literal["baseline", "solution"]


class SolutionError(Exception):
    """The solution has to be mended before there is anything to look at."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message)
        self.finding = finding


@dataclass(frozen=True)
class Variant:
    builder: Builder
    lab: Lab
    side: Side
    source: Source

    @property
    def path(self) -> Path:
        """The file is compiled where it lies, so that debuggers and profilers can show it."""
        return self.lab.root / self.source.name

    @property
    def folder(self) -> Path:
        folder = self.lab.root / "build" / "programs" / self.lab.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @property
    def grade_command(self) -> str:
        option = ["--solution", self.source.name] if self.path != self.lab.folder / SLOT else []
        return shlex.join(["./perflab", "grade", self.lab.name, *option])

    def compile(self, suffix: str, *flags: str) -> Path:
        if defect := self.source.defect():
            message = f"{self.source.name} {defect}."
            raise SolutionError(Finding(outcome=Outcome.BUILD_ERROR, message=message))
        output = self.folder / f"{self.side}.{suffix}.o"
        options = ["-w", "-fmax-errors=3", f"-I{self.lab.folder}", *flags]
        self._gcc(*options, "-c", "-xc++", self.path, "-o", output)
        return output

    def link(self, name: str, part: str, *inputs: str | Path) -> Path:
        """`part` is the library that has the main()."""
        archives = [
            self.builder.folder / "bin" / f"lib{target}.a"
            for target in (part, f"{self.lab.name}.rig", "rig")
        ]
        whole: list[str | Path] = ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive"]
        self._gcc(*whole, *inputs, *self._recipe.libraries, "-o", self.folder / name)
        return self.folder / name

    def failure(self, finished: Finished) -> Exception:
        """For a program of this variant that ended badly."""
        # `timeout` dies of the signal that ended its command, or exits with 128 more.
        number = -finished.status if finished.status < 0 else finished.status - 128
        if finished.killed or number == signal.SIGALRM:
            outcome, what = Outcome.TIMEOUT, "took too long or ran out of memory, and was stopped"
        elif number in signal.valid_signals():
            outcome, what = Outcome.CRASH, f"crashed ({signal.strsignal(number)})"
        else:
            outcome, what = Outcome.CRASH, f"exited early, with status {finished.status}"
        if self.side == "baseline":
            return GraderError(f"The baseline {what}.\n{finished.output[-2000:]}")
        return SolutionError(
            Finding(
                outcome=outcome,
                message=f"{self.source.name} {what}.",
                next_step=f"To find the place, run: {self.grade_command}",
                printed=finished.output[-2000:],
            )
        )

    @property
    def _recipe(self) -> Recipe:
        return read_json(self.builder.folder / "kits" / self.lab.name / "recipe.json", Recipe)

    def _gcc(self, *arguments: str | Path) -> None:
        # How a program is linked is for each tool to say.
        flags = [flag for flag in self._recipe.flags["optimised"] if flag != "-static-pie"]
        limit = f"--data={limits.COMPILE_MIB << 20}"
        argv: Sequence[str] = [
            "prlimit",
            limit,
            self._recipe.compiler,
            *flags,
            *map(str, arguments),
        ]
        finished = self.builder.run(*argv, seconds=limits.COMPILE_SECONDS)
        if finished.status == 0:
            return
        if self.side == "baseline":
            raise GraderError(f"The baseline did not build.\n{finished.output[-4000:]}")
        output = finished.output.replace(str(self.path), SUBMISSION)
        raise SolutionError(explain_build_error(Finished(finished.status, output), self.source))


def variants(builder: Builder, lab: Lab, solution: Source) -> tuple[Variant, Variant]:
    return (
        Variant(builder, lab, "baseline", lab.starter()),
        Variant(builder, lab, "solution", solution),
    )
