"""Staff solutions that hold only the files in which they differ from another solution."""

from pathlib import Path

from perflab.course.settings import Settings
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.files import read_toml

OVERLAY_FILE = "overlay.toml"


class Overlay(Settings):
    # Folders of the lab, such as "baseline" or "staff/stage_1". A later one's files win.
    base: str | tuple[str, ...]
    without: tuple[str, ...] = ()


def is_overlay(lab: Path, folder: Path) -> bool:
    return folder.parent == lab / "staff" and (folder / OVERLAY_FILE).is_file()


def read_overlay(lab: Path, folder: Path, name: str, above: tuple[Path, ...] = ()) -> Submission:
    """Reads the solution in `folder`, with the files that it takes from its base, if it has one."""
    own = Submission.read(folder, name)
    if not is_overlay(lab, folder):
        return own
    overlay = read_toml(folder / OVERLAY_FILE, Overlay)
    taken: dict[str, bytes] = {}
    for written in [overlay.base] if isinstance(overlay.base, str) else overlay.base:
        base = lab / written
        if base in (*above, folder) or not base.is_dir():
            problem = "is built on this one" if base.is_dir() else "is not a folder of the lab"
            raise UsageError(f"{folder / OVERLAY_FILE}: base: {written} {problem}.")
        taken |= read_overlay(lab, base, name, (*above, folder)).files
    kept = {file: data for file, data in taken.items() if file not in overlay.without}
    return Submission(name, {**kept, **own.files})
