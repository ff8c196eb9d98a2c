"""What one rule makes of the evidence."""

from collections.abc import Callable
from dataclasses import dataclass

from perflab.explain.model import Evidence


@dataclass(frozen=True)
class Reading:
    share: float  # a rough estimate of its part in the time, only for choosing and ordering
    amount: float | None  # per item; None for something that is either there or not
    text: str
    overlaps: bool = False  # the events come faster than one of them takes


ABSENT = Reading(0, 0, "")
# Takes the name of an item too. None means that it cannot tell.
Rule = Callable[[Evidence, str], Reading | None]
