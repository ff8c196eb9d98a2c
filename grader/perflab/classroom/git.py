"""Runs git on a student's repository, within limits of time, memory and download size."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping

from perflab.classroom.addresses import without_password
from perflab.classroom.forge.account import forge_account
from perflab.toolchain.process import KILLED_STATUSES, supervised

FETCH_SECONDS = 90
MAX_DOWNLOAD_MIB = 64
_MEMORY_MIB = 2048
# Git sets these inside a hook, where they would point every command at the instructor's repository.
_OWN_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_HOST_FAILURE = re.compile(
    r"returned error: (429|5\d\d)|Could not resolve host|Failed to connect"
    r"|Connection (refused|timed)"
)


class FetchError(Exception):
    """One student's repository could not be read. Collection continues with the others."""


class HostError(FetchError):
    """The host did not answer, or said that it is failing or overloaded."""


def run_git(
    address: str, *arguments: str, given: bytes = b"", most_bytes: int = 0
) -> subprocess.CompletedProcess[bytes]:
    """`address` is the repository that the command is about, which decides if it gets the token."""
    account = forge_account()
    environment: Mapping[str, str] = {
        **{name: value for name, value in os.environ.items() if name not in _OWN_REPOSITORY},
        **_as_environment(account.git_settings(address) if account else {}),
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "LC_ALL": "C",
        # Without this, the file size limit below kills .NET, and so Git Credential Manager.
        "DOTNET_EnableWriteXorExecute": "0",
    }
    # Fetched objects stay in one pack file, so the file size limit also limits the download.
    limits = [f"--fsize={MAX_DOWNLOAD_MIB << 20}", f"--data={_MEMORY_MIB << 20}", "--core=0"]
    settings = ("transfer.unpackLimit=1", "fetch.unpackLimit=1", "core.hooksPath=/dev/null")
    options = [word for setting in settings for word in ("-c", setting)]
    command = ["prlimit", *limits, "git", *options, *arguments]
    # Git gets no terminal, so ssh cannot stop to ask a question.
    with supervised(command, seconds=FETCH_SECONDS, env=environment, stderr=subprocess.PIPE) as git:
        start = git.stdout.read(most_bytes + 1) if most_bytes and git.stdout else b""
        if len(start) > most_bytes:
            raise FetchError("the repository has too many files in its solutions' folders")
        printed, complaints = git.communicate(given)
    finished = subprocess.CompletedProcess(command, git.returncode, start + printed, complaints)
    if finished.returncode != 0:
        said = without_password(complaints.decode(errors="replace"))
        raise _failure(finished.returncode, account.hide_token(said) if account else said)
    return finished


def _as_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Passes settings to git in its environment, since any user can read its command line."""
    variables: dict[str, str] = {}
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate(settings.items(), first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        variables["GIT_CONFIG_COUNT"] = str(index + 1)
    return variables


def _failure(status: int, said: str) -> FetchError:
    if status in KILLED_STATUSES:
        return HostError(f"unreachable: no result within {FETCH_SECONDS} s")
    # Check the disk directly, since a "disk full" message could come from the student's server.
    if shutil.disk_usage(tempfile.gettempdir()).free < MAX_DOWNLOAD_MIB << 20:
        raise OSError(f"The disk that holds {tempfile.gettempdir()} is full.")
    if "index-pack" in said and "disconnect" not in said:
        limit = f"the limit is {MAX_DOWNLOAD_MIB} MiB"
        return FetchError(f"the repository is damaged, or too large ({limit})")
    if re.search(r"returned error: 30\d", said):
        return FetchError("unreachable: it has moved, so give the roster its new address")
    lines = [line for line in said.splitlines() if line.strip() and not line.startswith("warning")]
    kind = HostError if _HOST_FAILURE.search(said) else FetchError
    return kind(f"unreachable: {lines[0][:200] if lines else 'git gave no reason'}")
