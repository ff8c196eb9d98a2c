"""Starting a new lab from the sample."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from perflab.authoring.add_lab import add_lab
from perflab.course.manifests import CourseManifest, LabKind, LabName
from perflab.errors import UsageError
from perflab.files import read_toml, write_atomically

# Their staff files are in answers/, because no folder called staff enters an edition or a wheel.
_SAMPLES = {"drill": "sample_lab", "project": "sample_project"}
_RESERVED = {
    "gauge": "`audit` has a lab of that name",
    "staff": "the student edition leaves out folders of that name",
    **dict.fromkeys(
        ("cmake", "flags", "judge", "probes", "experiment", "rig", "rules", "worker"),
        "the build uses that name for its own targets or files",
    ),
}


@dataclass(frozen=True)
class NewLab:
    name: str
    unit: str
    starts_unit: bool


def scaffold(
    root: Path, typed: str, unit: str | None, architecture: str, kind: LabKind = "drill"
) -> NewLab:
    """Writes the lab's folder and its line in course.toml: both, or neither."""
    path = (root / "course.toml").resolve()
    manifest = read_toml(path, CourseManifest)
    name = _validate_new_name(root, manifest, typed)
    titles = [existing.title for existing in manifest.units]
    index = _unit_index(titles, unit)
    title = [*titles, (unit or "").strip()][index]
    listed = add_lab(path.read_bytes(), name, index, title)

    folder = root / "labs" / name
    folder.mkdir(parents=True)
    try:
        _write_sample(folder, architecture, kind)
        write_atomically(path, listed)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return NewLab(name, title, starts_unit=index == len(titles))


def _validate_new_name(root: Path, manifest: CourseManifest, typed: str) -> str:
    try:
        name: str = TypeAdapter(LabName).validate_python(typed)
    except ValidationError as error:
        raise UsageError(
            f"{typed!r} cannot be a lab's name. Use up to 64 letters (a to z), digits and hyphens, "
            "with no hyphen first: hash-join, for example."
        ) from error
    if name in _RESERVED:
        raise UsageError(f"{name} is reserved: {_RESERVED[name]}. Choose another.")
    if any(entry.name == name for unit in manifest.units for entry in unit.labs):
        raise UsageError(f"course.toml already lists {name}. Choose another name.")
    if any(path.name.lower() == name for path in root.glob("labs/*")):
        raise UsageError(f"labs/{name} already exists. Choose another name, or move it away.")
    return name


def _unit_index(titles: list[str], typed: str | None) -> int:
    """Returns the index of the unit with this title, or len(titles) if the title is new."""
    if typed is None:
        return len(titles) - 1
    if not typed.strip() or not typed.strip().isprintable():
        raise UsageError('--unit needs a title on one line, such as --unit "Memory".')
    wanted = typed.casefold().split()
    return next((i for i, t in enumerate(titles) if t.casefold().split() == wanted), len(titles))


def _write_sample(folder: Path, architecture: str, kind: LabKind) -> None:
    sample = Path(__file__).parent / _SAMPLES[kind]
    for file in sample.rglob("[!.]*.*"):
        name = re.sub("^answers/", "staff/", file.relative_to(sample).as_posix())
        text = file.read_text("utf-8").replace("LAB_NAME", folder.name)
        for target in {folder / name, folder / re.sub("^baseline", "solution", name)}:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text.replace("ARCHITECTURE", architecture), "utf-8")
