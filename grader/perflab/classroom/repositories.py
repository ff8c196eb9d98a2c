"""Reads slots from a student's repository, without a checkout and without running their code."""

import hashlib
import io
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from perflab.classroom.git import FetchError, run_git
from perflab.classroom.records import Misplaced
from perflab.course.lab import Lab
from perflab.course.paths import ONE_FILE, is_source
from perflab.course.submission import (
    HAS_A_SYMLINK,
    MAX_FILES,
    MAX_SOURCE_BYTES,
    Submission,
    over_limits,
)
from perflab.course.writeups import MAX_WRITEUP_BYTES, WRITEUP_FILE

# Limits on the search for misplaced work.
_MOST_BRANCHES = 20
_MOST_STRAYS = 400
# A few nested git trees can expand to billions of files.
_MAX_LISTING_BYTES = 16 << 20
_SYMLINK = "120000"
_WRITEUP = re.compile(r"(solution/)?write[-_]?up\.md", re.IGNORECASE)
_NOT_A_SLOT = {_SYMLINK: "a symlink", "160000": "a git repository of its own"}


@dataclass
class Snapshot:
    commit: str
    rewritten: bool  # the commit seen before is no longer in its history
    slots: dict[str, Submission] = field(default_factory=dict)  # by lab
    problems: dict[str, str] = field(default_factory=dict)
    writeups: dict[str, bytes] = field(default_factory=dict)
    writeup_problems: dict[str, str] = field(default_factory=dict)
    not_pulled: list[str] = field(default_factory=list)
    # Possibly misplaced work, with its lab: C++ files beside the slot, and slots on other branches.
    strays: list[tuple[str, Misplaced, Submission]] = field(default_factory=list)


@dataclass(frozen=True)
class Tips:
    commit: str  # of the branch that is collected
    others: dict[str, str]  # the tip of each branch that is at a different commit

    @property
    def others_digest(self) -> str:
        listed = repr(sorted(self.others.items())).encode()
        return hashlib.sha256(listed).hexdigest() if self.others else ""


class _Entry(NamedTuple):
    mode: str
    blob: str


_Tree = dict[str, _Entry]  # keyed by path within a lab's folder
_Git = Callable[..., subprocess.CompletedProcess[bytes]]  # runs git in the clone


def tips(address: str, branch: str | None) -> Tips:
    """Returns the commit at the tip of each branch, using a single request."""
    # Version 2 of the protocol would take two.
    asked = ("-c", "protocol.version=0", "ls-remote", "--", address, "HEAD", "refs/heads/*")
    listing = run_git(address, *asked).stdout
    rows = (line.partition("\t") for line in listing.decode(errors="replace").splitlines())
    commits = {name: commit for commit, _, name in rows}
    commit = commits.get(f"refs/heads/{branch}" if branch else "HEAD")
    if commit is None:
        missing = f"branch {branch}" if branch else "default branch"
        raise FetchError(f"the repository has no {missing}")
    heads = {name: end for name, end in commits.items() if name.startswith("refs/heads/")}
    return Tips(commit, {name: end for name, end in heads.items() if end != commit})


def snapshot(
    address: str, branch: str | None, labs: Sequence[Lab], seen_before: str, ends: Tips
) -> Snapshot:
    with tempfile.TemporaryDirectory(prefix="perflab-") as folder:
        clone = str(Path(folder, "student.git"))
        options = ["--bare", "--quiet", "--no-local", "--no-tags", "--single-branch", "--template="]
        # If the server supports filters, large files committed by mistake are not downloaded.
        options.append(f"--filter=blob:limit={MAX_SOURCE_BYTES + 1}")
        options += [f"--branch={branch}"] if branch else []
        run_git(address, "clone", *options, "--", address, clone)
        git = partial(run_git, address, f"--git-dir={clone}")
        history = git("rev-list", "HEAD", "--").stdout.decode().split()
        found = Snapshot(history[0], bool(seen_before) and seen_before not in history)
        trees = _lab_trees(git, found.commit, labs)
        _read_slots(git, labs, trees, found)
        _read_writeups(git, labs, trees, found)
        strays = [
            (lab.name, Misplaced(kind="file", name=name), _solution_blobs(trees[lab.name], name))
            for lab in labs
            for name in _misplaced_candidates(lab, trees[lab.name])
        ]
        # The slots have been read. A failure in the search for misplaced work must not lose them.
        with suppress(FetchError):
            strays += _slots_on_other_branches(git, labs, ends)
        with suppress(FetchError):
            strays = [stray for stray in strays if stray[2]][:_MOST_STRAYS]
            sources = _read_solutions(git, [blobs for _, _, blobs in strays])
            found.strays = [
                (lab, place, source)
                for (lab, place, _), source in zip(strays, sources, strict=True)
                if isinstance(source, Submission)
            ]
        return found


def _lab_trees(git: _Git, commit: str, labs: Sequence[Lab]) -> dict[str, _Tree]:
    trees: dict[str, _Tree] = {lab.name: {} for lab in labs}
    listing = git("ls-tree", "-z", commit, "--", *(f"labs/{n}/" for n in trees)).stdout
    several = [lab.name for lab in labs if lab.suffix == "/"]
    if folders := [f"labs/{n}/{stem}/" for n in several for stem in ("solution", "baseline")]:
        listing += git(
            "ls-tree", "-rz", commit, "--", *folders, most_bytes=_MAX_LISTING_BYTES
        ).stdout
    for entry in filter(None, listing.decode(errors="replace").split("\0")):
        details, _, path = entry.partition("\t")
        mode, _, blob = details.split()
        if len(parts := path.split("/", 2)) == 3 and parts[1] in trees:
            trees[parts[1]][parts[2]] = _Entry(mode, blob)
    return trees


def _misplaced_candidates(lab: Lab, tree: _Tree) -> list[str]:
    """Returns the files and folders that a student may have mistaken for the slot."""
    given = {path.name for path in lab.folder.iterdir()} - {"baseline.cpp"}
    given |= {ONE_FILE, "driver.cpp"}  # a lab may have had one when the student last pulled
    names = (name for name in tree if "/" not in name and name not in given)
    others = [name for name in names if name.lower().endswith((".cpp", ".cc", ".cxx"))]
    return [*others, "baseline/", ONE_FILE] if lab.suffix == "/" else others


def _solution_blobs(tree: _Tree, name: str) -> dict[str, str]:
    """Maps a solution's files to blob IDs. A `name` that ends with a slash is a folder."""
    paths = {ONE_FILE: name} if name in tree else {}
    if name.endswith("/"):
        own = (path for path in tree if path.startswith(name) and is_source(path))
        paths = {path.removeprefix(name): path for path in islice(own, MAX_FILES + 1)}
    return {file: tree[at].blob for file, at in paths.items() if tree[at].mode.startswith("100")}


def _read_solutions(git: _Git, solutions: Sequence[Mapping[str, str]]) -> list[Submission | str]:
    """Reads each solution from its blobs. One that exceeds a limit gives a message instead."""

    def ask(option: str, blobs: Sequence[str]) -> bytes:
        asked = "".join(f"{blob}\n" for blob in blobs).encode()
        return git("cat-file", option, given=asked).stdout if blobs else b""

    listed = ask("--batch-check", sorted({blob for each in solutions for blob in each.values()}))
    described = map(str.split, listed.decode().splitlines())
    sizes = {words[0]: int(words[2]) for words in described if words[1] == "blob"}
    # A missing blob is one that the clone's size filter left on the server.
    problems = [
        over_limits({file: sizes.get(blob, MAX_SOURCE_BYTES + 1) for file, blob in each.items()})
        for each in solutions
    ]
    pairs = list(zip(solutions, problems, strict=True))
    wanted = sorted({blob for each, problem in pairs if not problem for blob in each.values()})
    printed, contents = io.BytesIO(ask("--batch", wanted)), {}
    for blob in wanted:
        printed.readline()
        contents[blob] = printed.read(sizes[blob] + 1)[:-1]
    return [
        problem or Submission("", {file: contents[blob] for file, blob in each.items()})
        for each, problem in pairs
    ]


def _read_slots(git: _Git, labs: Sequence[Lab], trees: dict[str, _Tree], found: Snapshot) -> None:
    slots = [_solution_blobs(trees[lab.name], f"solution{lab.suffix}") for lab in labs]
    has_labs = any(trees.values()) or git("ls-tree", found.commit, "--", "labs/").stdout
    for lab, slot in zip(labs, _read_solutions(git, slots), strict=True):
        tree = trees[lab.name]
        if _has_a_symlink(lab, tree):
            found.problems[lab.name] = f"{lab.slot_name} {HAS_A_SYMLINK}"
        elif isinstance(slot, str):
            found.problems[lab.name] = f"{lab.slot_name} {slot}"
        elif slot.files:
            found.slots[lab.name] = slot
        elif has_labs and not tree:
            found.not_pulled.append(lab.name)
        elif lab.suffix == ".cpp" and ONE_FILE in tree:
            what = "a symlink" if tree[ONE_FILE].mode == _SYMLINK else "a folder"
            found.problems[lab.name] = f"{lab.slot_name} is {what}, not a file"
        elif lab.suffix == "/" and "solution" in tree:
            what = _NOT_A_SLOT.get(tree["solution"].mode, "a file")
            problem = "has no .cpp file" if tree["solution"].mode == "040000" else f"is {what}"
            found.problems[lab.name] = f"{lab.slot_name} {problem}"
        else:
            found.problems[lab.name] = f"{lab.slot_name} is not in the repository"


def _read_writeups(
    git: _Git, labs: Sequence[Lab], trees: dict[str, _Tree], found: Snapshot
) -> None:
    for lab in labs:
        tree = trees[lab.name]
        names = sorted(filter(_WRITEUP.fullmatch, tree), key=lambda name: name != WRITEUP_FILE)
        if not names:
            continue
        if not (entry := tree[names[0]]).mode.startswith("100"):
            found.writeup_problems[lab.name] = f"{lab.writeup_name} is not an ordinary file"
            continue
        (read,) = _read_solutions(git, [{WRITEUP_FILE: entry.blob}])
        if isinstance(read, str) or len(read.text) > MAX_WRITEUP_BYTES:
            limit = f"is over the limit of {MAX_WRITEUP_BYTES // 1024} KiB"
            found.writeup_problems[lab.name] = f"{lab.writeup_name} {limit}"
        else:
            found.writeups[lab.name] = read.text


def _has_a_symlink(lab: Lab, tree: _Tree) -> bool:
    return lab.suffix == "/" and any(
        path.startswith("solution/") and is_source(path) and entry.mode == _SYMLINK
        for path, entry in tree.items()
    )


def _slots_on_other_branches(
    git: _Git, labs: Sequence[Lab], ends: Tips
) -> Iterator[tuple[str, Misplaced, dict[str, str]]]:
    others = dict(islice(ends.others.items(), _MOST_BRANCHES))
    if others:
        git("fetch", "--quiet", "--no-tags", "origin", "--", *others)
    for name, commit in others.items():
        place = Misplaced(kind="branch", name=name.removeprefix("refs/heads/")[:100])
        trees = _lab_trees(git, commit, labs)
        for lab in labs:
            yield lab.name, place, _solution_blobs(trees[lab.name], f"solution{lab.suffix}")
