"""The result of applying one rule to the evidence."""

from collections.abc import Callable
from dataclasses import dataclass

from perflab.explain.model import Evidence


@dataclass(frozen=True)
class Reading:
    share: float  # the cause's rough share of the time, only for selecting and ordering causes
    amount: float | None  # per item; None for something that is either there or not
    text: str
    overlaps: bool = False  # the events are closer together than one event's latency


ABSENT = Reading(0, 0, "")
# A rule takes the evidence and the name of the lab's item. It returns None if it cannot tell.
Rule = Callable[[Evidence, str], Reading | None]
