"""Builds and runs the programs of grader/harness/workbench/study."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from perflab.explain.model import Counts, Event
from perflab.host.cpu import Host
from perflab.records import Record
from perflab.workbench.programs import Subject

_ALLOCATORS = ("malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign")
_SAMPLER_HOOKS = ("pthread_create", "_Unwind_Find_FDE")
_LOCKS = ("pthread_mutex_lock", "pthread_rwlock_rdlock", "pthread_rwlock_wrlock")
_SECONDS = 6


def hardware_events(host: Host) -> dict[Event, tuple[int, int]]:
    """Returns each event's `type` and `config`, as perf_event_open(2) defines them."""
    # The generic event for cache misses counts L2's on AMD, L3's on Intel, and L1's on Arm.
    l2_misses = (0, 3)
    if host.architecture == "aarch64":
        l2_misses = (4, 0x17)  # L2D_CACHE_REFILL
    elif host.is_intel:
        l2_misses = (0, 2)  # the references that reach L3
    return {
        "instructions": (0, 1),
        "mispredictions": (0, 5),
        "l1_misses": (3, 1 << 16),
        "far_misses": l2_misses,
    }


class Measurement(Record):
    items: int
    driver_runs_threads: bool
    digest: int
    nanoseconds: list[int]  # for each call
    busy_cores: float  # on average, during a call
    cycle_nanoseconds: float
    page_faults: list[int]
    allocations: int  # in one call
    allocated_bytes: int
    subnormals: bool
    events: list[float | None]  # over all calls
    stacks: list[list[int]]


class PeakTimes(Record):
    bytes_nanoseconds: float
    million_operations_nanoseconds: float


@dataclass(frozen=True)
class Profiler:
    subject: Subject
    cpus: Sequence[int]
    workload: int = 0

    @property
    def remarks_file(self) -> Path:
        return self.subject.folder / f"{self.subject.side}.remarks"

    @property
    def program(self) -> Path:
        return self.subject.folder / f"{self.subject.side}-study"

    def build(self) -> None:
        self.remarks_file.write_text("")  # GCC appends
        code = self.subject.compile("study", f"-fopt-info-vec-optimized-missed={self.remarks_file}")
        simulator = self.subject.lab.root / "grader/harness/workbench/study/simulator.cpp"
        # Static, so that the C library's own calls are wrapped, and no address varies.
        options = ["-static", *(f"-Wl,--wrap={name}" for name in (*_ALLOCATORS, *_SAMPLER_HOOKS))]
        self.subject.link(self.program.name, "rig.study", *code, simulator, *options)

    def workloads(self) -> list[str]:
        """Returns the names of the timed workloads, or none if the lab has only one."""
        names: list[str] = self._run(self.program, "list", "-")
        return names

    def measure(self, events: Mapping[Event, tuple[int, int]]) -> Measurement:
        numbers = ",".join(str(number) for pair in events.values() for number in pair)
        return Measurement.model_validate(self._run(self.program, "measure", numbers))

    def limits(self, byte_count: int) -> PeakTimes:
        return PeakTimes.model_validate(self._run(self.program, "limit", str(byte_count)))

    def sharing(self) -> Counts:
        """Counts the locks, atomics and shared cache lines in one call of a threaded lab."""
        code = self.subject.compile("sharing", "-fsanitize=thread", "-g0")
        wraps = (f"-Wl,--wrap={name}" for name in _LOCKS)
        program = self.subject.link(f"{self.subject.side}-sharing", "rig.sharing", *code, *wraps)
        counts: Counts = self._run(program)
        return counts

    def command(self, program: Path, *arguments: str) -> list[str]:
        cpus = ",".join(map(str, self.cpus))
        return [str(program), str(self._report), cpus, str(self.workload), *arguments]

    @cached_property
    def _report(self) -> Path:
        return self.subject.folder / f"{self.subject.side}.json"

    def _run(self, program: Path, *arguments: str) -> Any:
        self._report.unlink(missing_ok=True)
        finished = self.subject.builder.run(*self.command(program, *arguments), seconds=_SECONDS)
        if finished.status != 0 or not self._report.exists():
            raise self.subject.failure(finished)
        return json.loads(self._report.read_text())
