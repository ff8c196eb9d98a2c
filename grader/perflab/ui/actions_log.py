"""Stops a GitHub Actions runner from interpreting our output as workflow commands.

The runner treats `::command` at the start of a line, and `##[command]` anywhere, as commands. Once
commands are stopped, only a line with this process's random token enables them again.
"""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_TOKEN = secrets.token_hex(16)


def _print_command(line: str) -> None:
    # Use stderr to keep --json output clean. The workflows merge both streams to keep their order.
    sys.stdout.flush()
    print(line, file=sys.stderr, flush=True)


def _in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def commands_stopped() -> Iterator[None]:
    if not _in_actions():
        yield
        return
    _print_command(f"::stop-commands::{_TOKEN}")
    try:
        yield
    finally:
        _print_command(f"::{_TOKEN}::")


def send_commands(commands: Iterable[str]) -> None:
    if _in_actions():
        for line in (f"::{_TOKEN}::", *commands, f"::stop-commands::{_TOKEN}"):
            _print_command(line)
