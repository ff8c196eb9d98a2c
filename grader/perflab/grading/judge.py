"""The conversation with a judge process. grader/harness/judge/main.cpp describes the other end."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal

from pydantic import AfterValidator, ValidationError

from perflab.course.manifests import MetricKind
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.compiling import program
from perflab.results.model import Mismatch, Record, Score
from perflab.toolchain.base import KIT, Build, Sandbox
from perflab.toolchain.process import Child, within

# The judge enforces every limit on a worker. This one only guards against the judge hanging.
JUDGE_SECONDS = 240
_CONTROL_TRIES = 20

# The judge sends each byte of a worker's output as one code point.
Output = Annotated[str, AfterValidator(lambda s: s.encode("latin-1").decode(errors="replace"))]


class Failure(Record):
    kind: Literal["wrong", "exited", "signalled", "timeout", "too-slow", "memory", "threads"]
    number: int
    trusted: bool
    stage: Literal["start", "prepare", "call"]
    size: int
    reason: str
    exception: Output
    printed: Output
    mismatch: Mismatch | None


class Checked(Record):
    cases: int
    printed: Output


class Times(Record):
    wall_ns: int
    cpu_ns: int
    waited_ns: int


class Race(Record):
    items: int
    baseline: Times
    solution: Times


class Reply(Record):
    """At most one field is set."""

    allowed_cpus: list[int] | None = None
    checked: Checked | None = None
    race: Race | None = None
    score: Score | None = None
    unfit: str | None = None
    failure: Failure | None = None
    fault: str | None = None


class WorkerFailedError(Exception):
    def __init__(self, failure: Failure, build: Build, *, timed: bool) -> None:
        super().__init__(failure.kind)
        self.failure = failure
        self.build: Build = build
        self.timed = timed


class Judge:
    def __init__(self, child: Child) -> None:
        self._child = child

    def reply(self) -> Reply:
        line = self._child.read_line()
        try:
            reply = Reply.model_validate_json(line)
        except ValidationError as error:
            ended = self._child.finish()
            said = line.decode(errors="replace") + ended.output
            raise GraderError(f"The judge ended with status {ended.status}.\n{said}") from error
        if reply.fault is not None:
            raise GraderError(f"The judge failed: {reply.fault}")
        return reply

    def _ask(self, words: Sequence[str], build: Build, *, timed: bool) -> Reply:
        self._child.send_line("\t".join(words))
        reply = self.reply()
        if reply.failure:
            raise WorkerFailedError(reply.failure, build, timed=timed)
        return reply

    def check(self, side: Literal["baseline", "solution"], build: Build) -> str:
        """Runs the untimed cases, and returns what the worker printed."""
        path = f"{KIT}/baseline-{build}" if side == "baseline" else program(build)
        kind = "optimised" if build == "optimised" else "sanitized"
        checked = self._ask(["check", side, kind, path], build, timed=False).checked
        if checked is None:
            raise GraderError("The judge did not answer a check.")
        return checked.printed

    def start_baseline(self, build: Build) -> None:
        self._ask(["start", f"{KIT}/baseline-{build}"], build, timed=False)

    def require_effect(self) -> None:
        """Raises unless the lab's control succeeds. It may fail now and then on a fit machine."""
        for _ in range(_CONTROL_TRIES):
            if (reason := self._ask(["control"], "optimised", timed=False).unfit) is None:
                return
        raise UnfitMachineError(f"This machine cannot show the lab's effect: {reason}.")

    def trial(self, kind: MetricKind) -> Reply:
        command = ["score"] if kind == "accuracy" else ["race", f"{KIT}/baseline-optimised"]
        return self._ask([*command, program("optimised")], "optimised", timed=True)


@contextmanager
def open_judge(sandbox: Sandbox, cpus: Sequence[int]) -> Iterator[Judge]:
    restricted = sandbox.restrict_to(cpus)
    with sandbox.start(within(JUDGE_SECONDS, [f"{KIT}/judge", *map(str, cpus)])) as child:
        judge = Judge(child)
        allowed = judge.reply().allowed_cpus
        if restricted and allowed != sorted(cpus):
            raise UnfitMachineError(
                f"The container was given CPUs {sorted(cpus)} but may run on {allowed}. Docker "
                "needs the cpuset controller, which rootless Docker usually lacks."
            )
        yield judge
