"""Keeps a process running for each part of the service."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from perflab.classroom.service.heartbeat import Part
from perflab.classroom.service.loop import log
from perflab.classroom.tokens import FORGE_TOKEN, token

_SECONDS_BETWEEN_STARTS = 10
_SECONDS_TO_STOP = 20


def _start(part: Part, arguments: Sequence[str]) -> subprocess.Popen[bytes]:
    secrets: Mapping[str, str] = {} if part is Part.GRADE else {FORGE_TOKEN: token(FORGE_TOKEN)}
    perflab = [sys.executable, "-P", "-m", "perflab", "class", "serve"]
    # Each part stops if this process is killed. It has its own session, so Ctrl-C reaches it once.
    command = ["setpriv", "--pdeathsig", "TERM", *perflab, f"--worker={part}", *arguments]
    return subprocess.Popen(
        command, env={**os.environ, **secrets}, stdin=subprocess.DEVNULL, start_new_session=True
    )


def supervise(parts: Sequence[Part], arguments: Sequence[str]) -> None:
    """Returns when it is interrupted."""
    running = {part: (_start(part, arguments), time.monotonic()) for part in parts}
    try:
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(0.5)
                for part, (process, since) in running.items():
                    has_ended = process.poll() is not None
                    if has_ended and time.monotonic() - since > _SECONDS_BETWEEN_STARTS:
                        log(f"The {part} process ended ({process.returncode}). Restarting it.")
                        running[part] = _start(part, arguments), time.monotonic()
    finally:
        for process, _ in running.values():
            process.terminate()
        for process, _ in running.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_STOP)
            process.kill()
