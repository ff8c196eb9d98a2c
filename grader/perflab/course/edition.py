"""Writing the student edition."""

from pathlib import Path

from perflab.course.edition_files import edition_files
from perflab.errors import UsageError

# A wheel carries the student edition here.
BUNDLED = Path(__file__).parent.parent / "_edition"


def write_edition(root: Path, destination: Path) -> None:
    if destination.exists() and (
        not destination.is_dir() or any(path.name != ".git" for path in destination.iterdir())
    ):
        raise UsageError(f"{destination} already exists and is not an empty folder.")
    for name, origin in edition_files(root).items():
        target = destination / name
        target.parent.mkdir(parents=True, exist_ok=True)
        data = origin.read_bytes()
        target.write_bytes(data)
        if data.startswith(b"#!"):
            target.chmod(0o755)
