"""Reads slots out of a student's repository. Nothing is checked out, and nothing of theirs runs."""

import hashlib
import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from perflab.classroom.addresses import without_password
from perflab.classroom.records import Misplaced
from perflab.course.lab import SLOT
from perflab.course.source import MAX_SOURCE_BYTES
from perflab.toolchain.process import KILLED_STATUSES, supervised

FETCH_SECONDS = 90
MAX_DOWNLOAD_MIB = 64
_MEMORY_MIB = 2048
# The search for misplaced work ends at these.
_MOST_BRANCHES = 20
_MOST_STRAY_FILES = 400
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
    not_pulled: list[str] = field(default_factory=list)
    # C++ in a lab's folder that is not the slot, and slots on other branches, with their labs.
    strays: list[tuple[str, Misplaced, bytes]] = field(default_factory=list)


@dataclass(frozen=True)
class Tips:
    commit: str  # of the branch that is collected
    others: dict[str, str]  # the branches that end elsewhere, with their commits

    @property
    def others_digest(self) -> str:
        listed = repr(sorted(self.others.items())).encode()
        return hashlib.sha256(listed).hexdigest() if self.others else ""


@dataclass(frozen=True)
class _File:
    lab: str
    name: str
    mode: str
    blob: str

    @property
    def is_regular(self) -> bool:
        return self.mode.startswith("100")


def _git(
    *arguments: str, given: bytes = b"", check: bool = True
) -> subprocess.CompletedProcess[bytes]:
    environment: Mapping[str, str] = {
        **{name: value for name, value in os.environ.items() if name not in _OWN_REPOSITORY},
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "LC_ALL": "C",
        # Or .NET, and with it Git Credential Manager, dies of the limit on a file's size below.
        "DOTNET_EnableWriteXorExecute": "0",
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


def tips(address: str, branch: str | None) -> Tips:
    """The commits at the ends of the branches, for the price of one request."""
    listing = _git("ls-remote", "--", address, "HEAD", "refs/heads/*").stdout
    rows = (line.partition("\t") for line in listing.decode(errors="replace").splitlines())
    commits = {name: commit for commit, _, name in rows}
    commit = commits.get(f"refs/heads/{branch}" if branch else "HEAD")
    if commit is None:
        missing = f"branch {branch}" if branch else "default branch"
        raise FetchError(f"the repository has no {missing}")
    heads = {name: end for name, end in commits.items() if name.startswith("refs/heads/")}
    return Tips(commit, {name: end for name, end in heads.items() if end != commit})


def snapshot(
    address: str,
    branch: str | None,
    labs: Mapping[str, Sequence[str]],
    seen_before: str,
    ends: Tips,
) -> Snapshot:
    """`labs` gives each lab's own files that are never work, such as its driver."""
    with tempfile.TemporaryDirectory(prefix="perflab-") as folder:
        clone = str(Path(folder, "student.git"))
        options = ["--bare", "--quiet", "--no-local", "--no-tags", "--single-branch", "--template="]
        # Where the server supports it, large files that were committed by mistake stay behind.
        options.append(f"--filter=blob:limit={MAX_SOURCE_BYTES + 1}")
        _git("clone", *options, *([f"--branch={branch}"] if branch else []), "--", address, clone)
        inside = f"--git-dir={clone}"
        history = _git(inside, "rev-list", "HEAD", "--").stdout.decode().split()
        found = Snapshot(history[0], bool(seen_before) and seen_before not in history)
        files = _lab_files(inside, found.commit, list(labs))
        _read_slots(inside, list(labs), files, found)
        strays = [
            (file, Misplaced(kind="file", name=file.name))
            for file in files
            if file.name.lower().endswith((".cpp", ".cc", ".cxx"))
            and file.name not in (SLOT, *labs[file.lab])
        ]
        # The slots are safe by now, and nothing that goes wrong elsewhere may cost them.
        with suppress(FetchError):
            strays += _slots_on_other_branches(inside, list(labs), ends)
        with suppress(FetchError):
            strays = [stray for stray in strays if stray[0].is_regular][:_MOST_STRAY_FILES]
            contents = _contents(inside, [file for file, _ in strays])
            found.strays = [(f.lab, at, contents[f.blob]) for f, at in strays if f.blob in contents]
        return found


def _lab_files(inside: str, commit: str, labs: Sequence[str]) -> list[_File]:
    listing = _git(inside, "ls-tree", "-z", commit, "--", *(f"labs/{lab}/" for lab in labs)).stdout
    files = []
    for entry in filter(None, listing.decode(errors="replace").split("\0")):
        details, _, path = entry.partition("\t")
        mode, _, blob = details.split()
        if len(parts := path.split("/")) == 3 and parts[1] in labs:
            files.append(_File(parts[1], parts[2], mode, blob))
    return files


def _contents(inside: str, files: Sequence[_File]) -> dict[str, bytes]:
    """By blob, without those that are over the limit."""

    def ask(option: str, blobs: Sequence[str]) -> bytes:
        asked = "".join(f"{blob}\n" for blob in blobs).encode()
        return _git(inside, "cat-file", option, given=asked).stdout if blobs else b""

    described = ask("--batch-check", sorted({file.blob for file in files})).decode().splitlines()
    sizes = {
        words[0]: int(words[2])
        for words in map(str.split, described)
        if words[1] == "blob" and int(words[2]) <= MAX_SOURCE_BYTES
    }
    printed, contents = io.BytesIO(ask("--batch", list(sizes))), {}
    for blob, size in sizes.items():
        printed.readline()
        contents[blob] = printed.read(size + 1)[:size]
    return contents


def _read_slots(inside: str, labs: Sequence[str], files: Sequence[_File], found: Snapshot) -> None:
    slots = {file.lab: file for file in files if file.name == SLOT}
    contents = _contents(inside, [file for file in slots.values() if file.is_regular])
    present = {file.lab for file in files}
    has_labs = bool(present or _git(inside, "ls-tree", found.commit, "--", "labs/").stdout)
    for lab in labs:
        path, slot = f"labs/{lab}/{SLOT}", slots.get(lab)
        if slot is None and has_labs and lab not in present:
            found.not_pulled.append(lab)
        elif slot is None:
            found.problems[lab] = f"{path} is not in the repository"
        elif not slot.is_regular:
            what = "a symlink" if slot.mode == "120000" else "a folder"
            found.problems[lab] = f"{path} is {what}, not a file"
        elif slot.blob not in contents:
            found.problems[lab] = f"{path} is over {MAX_SOURCE_BYTES // 1024} KiB"
        else:
            found.slots[lab] = contents[slot.blob]


def _slots_on_other_branches(
    inside: str, labs: Sequence[str], ends: Tips
) -> Iterator[tuple[_File, Misplaced]]:
    others = dict(islice(ends.others.items(), _MOST_BRANCHES))
    if others:
        _git(inside, "fetch", "--quiet", "--no-tags", "origin", "--", *others)
    for name, commit in others.items():
        place = Misplaced(kind="branch", name=name.removeprefix("refs/heads/")[:100])
        yield from ((file, place) for file in _lab_files(inside, commit, labs) if file.name == SLOT)
