"""The course, solution and grader that a command works on."""

import os
import shutil
from pathlib import Path

from perflab.course.course import Course, find_root, load_course
from perflab.course.lab import Lab
from perflab.course.overlays import is_overlay
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.grading.grader import Grader
from perflab.grading.profiles import load_profiles
from perflab.host.cpu import Host
from perflab.toolchain.container import ContainerToolchain
from perflab.toolchain.native import NativeToolchain
from perflab.ui.terminal import status


def course_root() -> Path | None:
    """Returns the course that the launcher put in PERFLAB_COURSE, or else the nearest one."""
    named = os.environ.get("PERFLAB_COURSE")
    return Path(named).resolve() if named else find_root(Path.cwd())


def require_root() -> Path:
    root = course_root()
    if root is None:
        raise UsageError(
            "There is no course.toml in this folder or above it. `perflab init DIR` writes one."
        )
    return root


def open_course() -> Course:
    return load_course(require_root())


def read_solution(lab: Lab, path: Path | None) -> Submission:
    """Reads the file or folder that --solution names, or else the lab's slot."""
    if path is None:
        return lab.slot()
    several = lab.suffix == "/"
    if not (path.is_dir() if several else path.is_file()):
        raise UsageError(f"--solution: {path} is not a {'folder' if several else 'file'}.")
    path = path.resolve()
    if is_overlay(lab.folder, path):
        # Compilers, debuggers and profilers need all of its files in one folder.
        whole = lab.solution(f"staff/{path.name}")
        path = lab.root / "build" / "overlays" / lab.name / path.name
        shutil.rmtree(path, ignore_errors=True)
        whole.write(path)
    shown = path.relative_to(lab.root) if path.is_relative_to(lab.root) else path
    return Submission.read(path, bytes(shown).decode(errors="replace") + "/" * several)


def open_solution(course: Course, name: str, path: Path | None) -> tuple[Lab, Submission]:
    """Returns a solution with its lab, or with the variant of that lab which it is for."""
    lab = course.lab(name)
    source = read_solution(lab, path)
    lab = lab.variant_of(source)
    if lab.is_diagnosis and lab.variant is None:
        raise UsageError(lab.why_no_variant(source))
    return lab, source


def open_grader(course: Course, *, container: bool, marks_causes: bool = False) -> "Grader":
    toolchain = ContainerToolchain if container else NativeToolchain
    return Grader(toolchain(course.root, Host(), status), load_profiles(course.root), marks_causes)


def native_toolchain(root: Path) -> NativeToolchain:
    return NativeToolchain(root, Host(), status)
