"""Compiling and running on this machine, for practice."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path

from perflab.errors import UnfitMachineError
from perflab.toolchain.base import PROBE_SECONDS, Kit, Sandbox, Toolchain
from perflab.toolchain.cmake_path import cmake_path
from perflab.toolchain.environment import Environment
from perflab.toolchain.process import Child, Finished, run, started

_TOOLS = ("g++", "cmake", "ninja", "addr2line", "flock", "prlimit", "timeout")
_OLDEST_GCC = 12
_OLDEST_CMAKE = [3, 25]
_REMEDY = "Run tools/setup.sh in the course's folder."


def clean_environment(temporary: Path) -> dict[str, str]:
    """Returns an environment without CXXFLAGS etc., so the baseline and a solution build alike."""
    return {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C", "TMPDIR": str(temporary)}


def without_address_randomisation() -> list[str]:
    """Returns a prefix that disables ASLR for a sanitized program if allowed, as the judge does."""
    prefix = ["setarch", "--addr-no-randomize"]
    return prefix if shutil.which(prefix[0]) and run([*prefix, "true"]).status == 0 else []


class _Folder(Sandbox):
    def __init__(self, work: Path) -> None:
        self._work = work

    def start(self, argv: Sequence[str], seconds: int) -> AbstractContextManager[Child]:
        return started(argv, self._work, clean_environment(self._work), seconds)


class NativeToolchain(Toolchain):
    in_container = False

    def environment(self) -> Environment:
        return self._environment

    @cached_property
    def _environment(self) -> Environment:
        if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
            raise UnfitMachineError(f"Not installed: {', '.join(missing)}. {_REMEDY}")
        version = run(["g++", "-dumpfullversion"]).output.strip()
        major = version.split(".")[0]
        if not major.isdigit() or int(major) < _OLDEST_GCC:
            raise UnfitMachineError(f"g++ must be GCC {_OLDEST_GCC} or later: {version}. {_REMEDY}")
        return self.describe(f"GCC {version}")

    def require_build_tools(self) -> None:
        if run(["g++", "-E", "-xc++", "-include", "seccomp.h", os.devnull]).status != 0:
            raise UnfitMachineError(f"Not installed: libseccomp's headers. {_REMEDY}")
        version = re.findall(r"\d+", run(["cmake", "--version"]).output)[:2]
        if list(map(int, version)) < _OLDEST_CMAKE:
            raise UnfitMachineError(f"CMake must be 3.25 or later. {_REMEDY}")

    def probe(self, script: str) -> Finished:
        argv = ["sh", "-c", script, "sh", *without_address_randomisation()]
        (self.root / "build").mkdir(exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=self.root / "build") as folder,
            started(argv, env=clean_environment(Path(folder)), seconds=PROBE_SECONDS) as child,
        ):
            return child.finish()

    def _builder(self, argv: Callable[[str, str], list[str]]) -> AbstractContextManager[Child]:
        course = cmake_path(self.root)
        build = course / self.build_folder.relative_to(self.root)
        return started(argv(str(course), str(build)), env=clean_environment(build))

    @contextmanager
    def _sandbox(self, kit: Kit, private: Path) -> Iterator[Sandbox]:
        (private / "kit").symlink_to(kit.folder)
        (private / "headers").symlink_to(self.build_folder / "headers")
        (private / "work").mkdir()
        yield _Folder(private / "work")
