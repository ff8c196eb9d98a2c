"""Builds one failing case into an unoptimised program of its own, and runs it or debugs it."""

import json
import re
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.files import read_json
from perflab.grading.compiling import ALL_HEADERS
from perflab.toolchain.base import Build, Recipe
from perflab.toolchain.native import without_address_randomisation
from perflab.toolchain.process import Finished, run
from perflab.workbench.building import Builder

CASE_PATTERN = re.compile(r"[a-z0-9-]{1,400}")
REPLAY_SECONDS = 20
_FAILING_CALL = "perflab_failing_call"

# Each gdb script ends in a frame of the student's code. `own` maps each file to its line count.
_STOP_AT_THE_CALL = f"""
tbreak {_FAILING_CALL}
run
python
stops = []
for file, lines in own.items():
    for line in range(1, lines + 1):
        stops.append(gdb.Breakpoint(source=file, line=line, internal=True))
        stops[-1].silent = True
        if stops[-1].pending:  # past the last line that has code
            break
gdb.execute("continue")
for stop in stops:
    stop.delete()
if gdb.selected_inferior().pid:
    # On a function's first line, its parameters do not have their values yet.
    start = gdb.find_pc_line(int(gdb.newest_frame().function().value().address))
    if gdb.newest_frame().find_sal().line == start.line:
        gdb.execute("next", to_string=True)
    gdb.execute("frame")
end
"""
_STOP_AT_THE_FAULT = """
run
python
frame = gdb.newest_frame() if gdb.selected_inferior().pid else None
while frame and not getattr(frame.find_sal().symtab, "filename", "").endswith(tuple(own)):
    frame = frame.older()
if frame:
    frame.select()
    gdb.execute("frame")
end
"""


@dataclass(frozen=True)
class Replay:
    program: Path
    case: str
    threads: int
    lines: dict[str, int]  # the line count of each of the student's files, by name
    inputs: Path | None  # the folder in which it saves the failing call's inputs

    @property
    def command(self) -> list[str]:
        folder = [str(self.inputs)] if self.inputs else []
        return [str(self.program), self.case, str(self.threads), *folder]

    def run(self) -> Finished:
        return run([*without_address_randomisation(), *self.command], REPLAY_SECONDS)

    def debug(self, *, to_the_fault: bool) -> None:
        """Hands the terminal to gdb until the student leaves it."""
        script = self.program.with_suffix(".gdb")
        settings = "set confirm off\nset pagination off\nset print thread-events off"
        stop = _STOP_AT_THE_FAULT if to_the_fault else _STOP_AT_THE_CALL
        own = json.dumps(self.lines, ensure_ascii=False)
        script.write_text(f"{settings}\npython own = {own}{stop}")
        # Ctrl-C is for gdb, which interrupts the program with it.
        before = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            subprocess.run(["gdb", "-quiet", "-x", script, "--args", *self.command], check=False)
        finally:
            signal.signal(signal.SIGINT, before)


def build_replay(builder: Builder, lab: Lab, source: Submission, case: str, build: Build) -> Replay:
    """Compiles the student's files in place, so that an IDE's breakpoints in them work."""
    parts = (f"replay.{build}", f"{lab.name}.replay.{build}")
    folder = builder.build(*parts)
    archives = [folder / f"lib{part}.a" for part in parts]
    recipe = read_json(builder.folder / "kits" / lab.name / "recipe.json", Recipe)
    program = builder.toolchain.root / "build" / "debug" / lab.name
    program.parent.mkdir(exist_ok=True)
    inputs = program.with_name(f"{lab.name}-inputs") if lab.is_project else None
    if inputs:
        shutil.rmtree(inputs, ignore_errors=True)
        inputs.mkdir()
    compiler = [recipe.compiler, *recipe.flags[build], "-O0", "-w", f"-I{lab.folder}"]
    whole: list[str | Path] = ["-Wl,--whole-archive", *archives, "-Wl,--no-whole-archive"]
    paths = {file: lab.root / source.path_of(file) for file in source.files}
    lines = {path.name: len(source.files[file].splitlines()) for file, path in paths.items()}
    units = [*(paths[unit] for unit in source.units), *lab.write_variant()]
    rest: list[str | Path] = ["-xc++", *units, "-xnone", *whole, *recipe.libraries, "-o", program]
    builder.toolchain.status("compiling without optimisation")
    # As when grading, a file may rely on a header that it does not include.
    for headers in ((), ALL_HEADERS):
        built = builder.run(*compiler, *headers, *rest, seconds=lab.manifest.build.seconds)
        if built.status == 0:
            return Replay(program, case, lab.manifest.needs.cores, lines, inputs)
    raise GraderError(f"It compiles only with optimisation.\n{built.output[:2000]}")
