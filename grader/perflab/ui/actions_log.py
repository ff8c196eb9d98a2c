"""Keeps what we print from being obeyed by a GitHub Actions runner.

The runner takes `::command` at the start of a line, and `##[command]` anywhere, as orders. While
they are stopped, only a line with this process's random token starts them again.
"""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_TOKEN = secrets.token_hex(16)


def _say(line: str) -> None:
    # On stderr, which leaves --json alone. The workflows join the two streams to keep their order.
    sys.stdout.flush()
    print(line, file=sys.stderr, flush=True)


def _in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextmanager
def commands_stopped() -> Iterator[None]:
    if not _in_actions():
        yield
        return
    _say(f"::stop-commands::{_TOKEN}")
    try:
        yield
    finally:
        _say(f"::{_TOKEN}::")


def send_commands(commands: Iterable[str]) -> None:
    if _in_actions():
        for line in (f"::{_TOKEN}::", *commands, f"::stop-commands::{_TOKEN}"):
            _say(line)
