"""Runs of perflab take turns: one's compiler would disturb another's timing on any core."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Every user and every checkout can open this folder, and nobody can delete it.
_SHARED_BY_ALL = "/sys/devices/system/cpu"


def take_lock(descriptor: int, on_wait: Callable[[], None]) -> None:
    """It is held until the descriptor closes."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        on_wait()
        fcntl.flock(descriptor, fcntl.LOCK_EX)


@contextmanager
def machine_to_ourselves(on_wait: Callable[[], None]) -> Iterator[None]:
    descriptor = os.open(_SHARED_BY_ALL, os.O_RDONLY)
    try:
        take_lock(descriptor, on_wait)
        yield
    finally:
        os.close(descriptor)
