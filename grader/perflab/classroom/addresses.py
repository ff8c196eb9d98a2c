"""Turns a roster cell into a repository address that git cannot take for an option or command."""

import re
from pathlib import Path
from urllib.parse import quote

_USER = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
_GITHUB = r"(?:https?://)?(?:www\.)?github\.com/"
_URL = re.compile(r"(?:https?|ssh|git)://\w\S*|file:///.*|\w[\w.-]*@\w[\w.-]*:[\w~/]\S*", re.I)


def user_name(written: str) -> str | None:
    """Extracts the user name from `name`, `@name` or a GitHub profile's URL."""
    found = re.fullmatch(rf"@?({_USER})|{_GITHUB}({_USER})/?(?:\?.*)?", written, re.I)
    return (found[1] or found[2]) if found else None


def repository_address(
    written: str, student: str, pattern: str | None, folder: Path, *, may_be_folder: bool
) -> str:
    """Raises ValueError for a bad cell. Local paths are relative to the roster's folder."""
    if not written.isprintable() or written.startswith("-") or "::" in written:
        raise ValueError(f"{written!r} is not a user name, a git URL or a path")
    user = user_name(written)
    if user and not (may_be_folder and (folder / written).is_dir()):
        if pattern is None:
            raise ValueError("a user name needs `repository` under [class] in course.toml")
        written = pattern.replace("{user}", user).replace("{id}", quote(student, safe=""))
    elif page := re.fullmatch(rf"{_GITHUB}({_USER}/[\w.-]+)(?:[/?#].*)?", written, re.I):
        written = f"https://github.com/{page[1]}"
    elif "/" not in written and not (folder / written).is_dir() and not _URL.fullmatch(written):
        raise ValueError(f"{written!r} is not a user name, a git URL or a path")
    if _URL.fullmatch(written):
        return written
    if "://" in written:
        raise ValueError(f"{without_password(written)!r} is not an https, ssh or git URL")
    return str((folder / written).resolve())


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def same_repository_key(address: str) -> str:
    """Equal for a repository's ssh and https addresses, with or without .git, in any case."""
    bare = without_password(address).rstrip("/").removesuffix(".git")
    if address.startswith("/"):
        return bare
    over_ssh = r"^ssh://([^/:]+)(?::\d+)?/|^[^/@]+@([^/:]+):/?"
    bare = re.sub(over_ssh, lambda found: f"{found[1] or found[2]}/", bare.casefold())
    return re.sub(r"^(https?|git)://", "", bare)
