"""Follows a slot as an editor saves it. It polls, as container and WSL mounts send no events."""

import time
from collections.abc import Iterable, Iterator
from itertools import pairwise

from perflab.course.lab import Lab
from perflab.course.submission import Submission

_POLL_SECONDS = 0.2


def follow_slot(lab: Lab) -> Iterator[Submission]:
    """Yields the slot's current contents several times a second, for ever."""
    return settled(_poll(lab))


def settled(reads: Iterable[Submission]) -> Iterator[Submission]:
    """Yields a read only if it equals the last, as a file can be missing or partial mid-save."""
    return (later for earlier, later in pairwise(reads) if earlier == later)


def _poll(lab: Lab) -> Iterator[Submission]:
    while True:
        try:
            yield lab.slot()
        except OSError:
            yield Submission(lab.slot_name, {})
        time.sleep(_POLL_SECONDS)
