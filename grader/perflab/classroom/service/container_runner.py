"""This machine's container, as the service uses it."""

from collections.abc import Callable
from typing import Protocol

from perflab.classroom.grading_run import why_unfit
from perflab.classroom.lanes import lanes_for
from perflab.classroom.queue import Grades
from perflab.classroom.scores import Scorer
from perflab.classroom.store import ClassStore
from perflab.course.lab import Lab
from perflab.grading.grader import Grader
from perflab.host.cpu import Host
from perflab.toolchain.container import ContainerToolchain
from perflab.toolchain.limits import COMPILERS_AT_ONCE


class Runner(Protocol):
    lanes: int

    def why_unfit(self, lab: Lab) -> str | None: ...
    def grader(self, lanes: int) -> Grades: ...


class ContainerRunner:
    def __init__(
        self,
        scorer: Scorer,
        store: ClassStore,
        on_progress: Callable[[str], None],
        lanes: int | None,
    ) -> None:
        toolchain = ContainerToolchain(scorer.course.root, Host(), on_progress)
        toolchain.warns_of_missing_includes = False
        toolchain.environment()  # raises if there is no container engine
        self._grader, self._store = Grader(toolchain, scorer.profiles), store
        self.lanes = lanes or lanes_for(toolchain.host)

    def why_unfit(self, lab: Lab) -> str | None:
        return why_unfit(self.grader(1), lab, self._store, retry=False)

    def grader(self, lanes: int) -> Grader:
        self._grader.toolchain.cores_per_verdict = 1 if lanes > 1 else COMPILERS_AT_ONCE
        return self._grader
