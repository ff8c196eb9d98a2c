"""Finds a path to the course's folder that CMake can handle."""

import hashlib
import os
import re
import stat
import tempfile
from pathlib import Path

from perflab.errors import UnfitMachineError

# CMake reads a semicolon as a list separator, and does not always escape the other characters.
_MISREAD = re.compile(r"""[;'"\\|$`\n]""")


def cmake_path(root: Path) -> Path:
    """The folder itself, or a link to it if its path has a character that CMake misreads."""
    if not _MISREAD.search(str(root)):
        return root
    links = Path(tempfile.gettempdir(), f"perflab-{os.getuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    found = links.lstat()
    # Whoever could replace the link would choose what gets built and run.
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise UnfitMachineError(f"{links} is not private to you. Remove it, or set TMPDIR.")
    link = links / hashlib.sha256(bytes(root)).hexdigest()[:16]
    if not link.is_symlink():
        link.symlink_to(root)
    return link
