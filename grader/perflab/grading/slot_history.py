"""A student's own attempts at one lab's slot, numbered from 1."""

from dataclasses import dataclass

from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.grading.result import Outcome, Result
from perflab.grading.store import Attempt, AttemptStore, SourceStore


def rank_result(result: Result) -> tuple[object, ...]:
    return result.tier is not None, result.tier == "expert", result.credit or 0, result.speed


def is_measured(result: Result) -> bool:
    return result.outcome in (Outcome.PASS, Outcome.BELOW_TARGET)


@dataclass(frozen=True)
class SlotHistory:
    lab: Lab
    attempts: list[Attempt]
    unreadable: list[str]

    @classmethod
    def read(cls, lab: Lab) -> "SlotHistory":
        found = AttemptStore.of_course(lab.root).history(lab.name)
        own = [each for each in found.attempts if each.result.source == lab.slot_name]
        return cls(lab, own, list(found.unreadable.values()))

    @property
    def best(self) -> int | None:
        """The number of the best attempt that was correct."""
        numbers = (n for n, each in enumerate(self.attempts, 1) if is_measured(each.result))
        return max(numbers, key=lambda n: rank_result(self.attempts[n - 1].result), default=None)

    def number(self, typed: str) -> int:
        """Takes a number, `best` or `last`."""
        count, word = len(self.attempts), typed.strip().lower()
        number = {"best": self.best, "last": count}.get(word)
        number = int(word) if word.isdecimal() and len(word) < 10 else number
        if not number or number > count:
            raise UsageError(
                f"{self.lab.name} has no attempt {typed!r}. `./perflab history {self.lab.name}` "
                f"lists its {count}."
            )
        return number

    def source(self, number: int) -> Submission:
        digest = self.attempts[number - 1].result.source_sha256
        if (source := SourceStore.of_course(self.lab.root).get(digest) if digest else None) is None:
            raise UsageError(f"The code of attempt {number} is not in results/sources/.")
        return source
