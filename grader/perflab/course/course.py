"""Finding and loading a course."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from perflab.course.deadlines import resolve_moment
from perflab.course.lab import Lab
from perflab.course.manifests import CourseManifest, LabEntry, LabManifest, Unit
from perflab.course.paths import ONE_FILE, REQUIRED_FILES, solution_suffix
from perflab.errors import UsageError
from perflab.files import read_toml, suggestion


@dataclass(frozen=True)
class Course:
    root: Path
    manifest: CourseManifest
    labs: tuple[Lab, ...]  # in course order, without those that are off

    def lab(self, typed: str) -> Lab:
        """Finds a lab by its name, or by the shell-completed path of its folder or solution."""
        path = Path(typed.strip().lower())
        name = (
            path.parent.name
            if path.name in (ONE_FILE, "solution") and path.parent.name
            else path.name
        )
        for lab in self.labs:
            if lab.name == name:
                return lab
        if any(entry.name == name for unit in self.manifest.units for entry in unit.labs):
            raise UsageError(f"{name} is switched off in course.toml.")
        hint = suggestion(name, (lab.name for lab in self.labs))
        raise UsageError(f"There is no lab called {typed!r}.{hint} `perflab list` shows them all.")

    def select(self, names: Sequence[str] | None) -> list[Lab]:
        """Returns the named labs without duplicates, or all labs if none is named."""
        if not names:
            return list(self.labs)
        return list({lab.name: lab for lab in map(self.lab, names)}.values())


def find_root(start: Path) -> Path | None:
    return next((p for p in (start, *start.parents) if (p / "course.toml").exists()), None)


def load_course(root: Path) -> Course:
    manifest = read_toml(root / "course.toml", CourseManifest)
    labs = tuple(
        _load_lab(root, manifest, unit, entry)
        for unit in manifest.units
        for entry in unit.labs
        if entry.status != "off"
    )
    return Course(root, manifest, labs)


def _load_lab(root: Path, course: CourseManifest, unit: Unit, entry: LabEntry) -> Lab:
    folder = root / "labs" / entry.name
    if not folder.is_dir():
        hint = suggestion(entry.name, (path.name for path in root.glob("labs/*")))
        raise UsageError(
            f"{root / 'course.toml'}: units.labs: there is no folder labs/{entry.name}.{hint}"
        )
    for file in (*REQUIRED_FILES, f"baseline{solution_suffix(folder)}"):
        if not (folder / file).exists():
            raise UsageError(f"{folder / file} is missing. Restore it from git.")
    manifest = read_toml(folder / "lab.toml", LabManifest)
    bonus = course.expert_bonus if entry.expert_bonus is None else entry.expert_bonus
    where = f"{root / 'course.toml'}: {entry.name}"
    if manifest.kind == "project" and solution_suffix(folder) != "/":
        raise UsageError(f"{folder}: a project's starter is the folder baseline/.")
    if manifest.kind == "diagnosis" and solution_suffix(folder) == "/":
        raise UsageError(f"{folder}: a diagnosis lab's solution is one file, not a folder.")
    if manifest.kind != "drill":
        if entry.expert_bonus:
            raise UsageError(f"{where}: a {manifest.kind} has no expert_bonus.")
        bonus = 0
    if entry.checkpoint and manifest.kind != "project":
        raise UsageError(f"{where}: only a project can have a checkpoint.")
    deadline, checkpoint = entry.deadline or unit.deadline, entry.checkpoint
    return Lab(
        root=root,
        folder=folder,
        unit=unit.title,
        entry=entry,
        manifest=manifest,
        points=course.points if entry.points is None else entry.points,
        expert_bonus=bonus,
        deadline=resolve_moment(deadline, course.timezone) if deadline else None,
        checkpoint_at=resolve_moment(checkpoint.deadline, course.timezone) if checkpoint else None,
        week=unit.week,
    )
