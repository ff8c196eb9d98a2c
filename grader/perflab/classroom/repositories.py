"""Reads slots out of a student's repository. Nothing is checked out, and nothing of theirs runs."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from perflab.classroom.addresses import without_password
from perflab.course.lab import SLOT
from perflab.course.source import MAX_SOURCE_BYTES
from perflab.toolchain.process import KILLED_STATUSES, supervised

FETCH_SECONDS = 90
MAX_DOWNLOAD_MIB = 64
_MEMORY_MIB = 2048
# Set inside a git hook, where they would aim every command at the instructor's own repository.
_OWN_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class FetchError(Exception):
    """One student's repository could not be read. The others go on."""


@dataclass
class Snapshot:
    commit: str
    rewritten: bool  # the commit seen before is no longer in its history
    slots: dict[str, bytes] = field(default_factory=dict)  # by lab
    problems: dict[str, str] = field(default_factory=dict)


def _git(
    *arguments: str, given: bytes = b"", check: bool = True
) -> subprocess.CompletedProcess[bytes]:
    environment: Mapping[str, str] = {
        **{name: value for name, value in os.environ.items() if name not in _OWN_REPOSITORY},
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "LC_ALL": "C",
    }
    # What is fetched stays one pack, so the limit on a file's size is a limit on the download.
    limits = [
        "prlimit",
        f"--fsize={MAX_DOWNLOAD_MIB << 20}",
        f"--data={_MEMORY_MIB << 20}",
        "--core=0",
    ]
    settings = [
        "-c",
        "transfer.unpackLimit=1",
        "-c",
        "fetch.unpackLimit=1",
        "-c",
        "core.hooksPath=/dev/null",
    ]
    command = [*limits, "git", *settings, *arguments]
    # It gets no terminal, so ssh cannot stop to ask a question.
    with supervised(command, seconds=FETCH_SECONDS, env=environment, stderr=subprocess.PIPE) as git:
        printed, complaints = git.communicate(given)
    finished = subprocess.CompletedProcess(command, git.returncode, printed, complaints)
    if check and finished.returncode != 0:
        raise FetchError(_reason(finished))
    return finished


def _reason(finished: subprocess.CompletedProcess[bytes]) -> str:
    said = without_password(finished.stderr.decode(errors="replace"))
    if finished.returncode in KILLED_STATUSES:
        return f"unreachable: no result within {FETCH_SECONDS} s"
    # By our own measure: those words can come from the student's server.
    if shutil.disk_usage(tempfile.gettempdir()).free < MAX_DOWNLOAD_MIB << 20:
        raise OSError(f"The disk that holds {tempfile.gettempdir()} is full.")
    if "index-pack" in said and "disconnect" not in said:
        return f"the repository is damaged, or too large (the limit is {MAX_DOWNLOAD_MIB} MiB)"
    lines = [line for line in said.splitlines() if line.strip() and not line.startswith("warning")]
    return f"unreachable: {lines[0][:200] if lines else 'git gave no reason'}"


def tip(address: str, branch: str | None) -> str:
    """The commit at the end of the branch, for the price of one request."""
    wanted = f"refs/heads/{branch}" if branch else "HEAD"
    for line in _git("ls-remote", "--", address, wanted).stdout.splitlines():
        commit, _, name = line.decode(errors="replace").partition("\t")
        if name == wanted:
            return commit
    raise FetchError(f"the repository has no {f'branch {branch}' if branch else 'default branch'}")


def snapshot(address: str, branch: str | None, labs: Sequence[str], seen_before: str) -> Snapshot:
    with tempfile.TemporaryDirectory(prefix="perflab-") as folder:
        clone = str(Path(folder, "student.git"))
        options = ["--bare", "--quiet", "--no-local", "--no-tags", "--single-branch", "--template="]
        # Where the server supports it, large files that were committed by mistake stay behind.
        options.append(f"--filter=blob:limit={MAX_SOURCE_BYTES + 1}")
        _git("clone", *options, *([f"--branch={branch}"] if branch else []), "--", address, clone)
        inside = f"--git-dir={clone}"
        history = _git(inside, "rev-list", "HEAD", "--").stdout.decode().split()
        found = Snapshot(history[0], bool(seen_before) and seen_before not in history)
        _read_slots(inside, labs, found)
        return found


def _read_slots(inside: str, labs: Sequence[str], found: Snapshot) -> None:
    paths = {f"labs/{lab}/{SLOT}": lab for lab in labs}
    listing = _git(inside, "ls-tree", "-z", "--long", found.commit, "--", *paths).stdout
    wanted: dict[str, tuple[str, int]] = {}
    for entry in filter(None, listing.decode(errors="replace").split("\0")):
        details, _, path = entry.partition("\t")
        mode, kind, blob, size = details.split()
        if path not in paths:
            continue
        if mode == "120000" or kind != "blob":
            what = "a symlink" if mode == "120000" else "a folder"
            found.problems[paths[path]] = f"{path} is {what}, not a file"
        elif not size.isdigit() or int(size) > MAX_SOURCE_BYTES:
            found.problems[paths[path]] = f"{path} is over {MAX_SOURCE_BYTES // 1024} KiB"
        else:
            wanted[paths[path]] = blob, int(size)
    for lab in labs:
        if lab not in wanted:
            found.problems.setdefault(lab, f"labs/{lab}/{SLOT} is not in the repository")
    asked = "".join(f"{blob}\n" for blob, _ in wanted.values()).encode()
    rest = _git(inside, "cat-file", "--batch", given=asked).stdout
    for lab, (_, length) in wanted.items():
        rest = rest.partition(b"\n")[2]
        found.slots[lab], rest = rest[:length], rest[length + 1 :]
