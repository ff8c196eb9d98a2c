"""Writing the student edition, and bringing a published one up to date."""

import re
from pathlib import Path

from perflab.course.course import Course
from perflab.course.edition_files import edition_files
from perflab.course.lab import SLOT
from perflab.course.source import Source, text_digest
from perflab.errors import UsageError
from perflab.files import MAX_SETTINGS_BYTES, read_text, write_atomically

# A wheel carries the student edition here.
BUNDLED = Path(__file__).parent.parent / "_edition"


def _copy(origin: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    data = origin.read_bytes()
    target.write_bytes(data)
    if data.startswith(b"#!"):
        target.chmod(0o755)


def write_edition(root: Path, destination: Path) -> None:
    if destination.exists() and (
        not destination.is_dir() or any(path.name != ".git" for path in destination.iterdir())
    ):
        raise UsageError(
            f"{destination} already exists and is not an empty folder. To bring a published "
            "edition up to date, add --update."
        )
    for name, origin in edition_files(root).items():
        _copy(origin, destination / name)


def update_edition(course: Course, destination: Path) -> list[str]:
    """Never changes or removes a slot, so that pulling the update cannot conflict with one."""
    if not (destination / "course.toml").is_file() or any(destination.glob("labs/*/staff")):
        raise UsageError(f"{destination} is not a student edition.")
    if destination.resolve() == course.root.resolve():
        raise UsageError(f"{destination} is this course itself. Run this in the staff's copy.")
    changes = []
    # Labs that are switched off are in the edition too.
    for folder in sorted(path.parent for path in course.root.glob("labs/*/lab.toml")):
        released, current = (
            Source.read(root / "labs" / folder.name / "baseline.cpp", "").data
            for root in (destination, course.root)
        )
        if released and current and text_digest(released) != text_digest(current):
            _remember_starter(folder / "lab.toml", text_digest(released))
            changes.append(
                f"noted the old starter in your labs/{folder.name}/lab.toml; commit that"
            )
    files = edition_files(course.root)
    for name in sorted(edition_files(destination).keys() - files.keys()):
        if Path(name).name != SLOT:
            (destination / name).unlink()
            changes.append(f"removed {name}")
    for name, origin in files.items():
        target = destination / name
        if not target.exists() or (
            target.name != SLOT and target.read_bytes() != origin.read_bytes()
        ):
            _copy(origin, target)
            changes.append(f"wrote {name}")
    return changes


def _remember_starter(path: Path, digest: str) -> None:
    """Untouched slots still hold the old starter, and must stay `not-started`."""
    text = read_text(path, MAX_SETTINGS_BYTES)
    if digest in text:
        return
    text, found = re.subn(
        r"(?mi)^\s*former_starters\s*=\s*\[", rf'\g<0>"{digest}", ', text, count=1
    )
    write_atomically(path, (text if found else f'former_starters = ["{digest}"]\n{text}').encode())
