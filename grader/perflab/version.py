"""Which perflab this is. Main changes between version numbers, so the code has a hash too."""

import hashlib
from pathlib import Path

from perflab import __version__

PACKAGE = Path(__file__).parent


def describe_version() -> str:
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")):
        if name.parts[0] != "_edition":
            digest.update(bytes(name) + (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"perflab {__version__} (code {digest.hexdigest()[:8]})"
