"""Builds the probes, runs them, and puts the report together."""

import math
import re
import time
from dataclasses import dataclass
from pathlib import Path

from perflab import figures
from perflab.course.manifests import Needs
from perflab.errors import UnfitMachineError
from perflab.host.cpu import Host
from perflab.machine_report.model import CacheLevel, MachineReport, Measurements
from perflab.machine_report.readings import summarise
from perflab.machine_report.staircase import compare, find_steps
from perflab.toolchain.native import NativeToolchain
from perflab.workbench.benchmarks import BenchmarkError, BenchmarkRun, run_benchmarks
from perflab.workbench.building import Builder

_MIB = 1 << 20
_MOST_PARTNERS = 12
_SECONDS_FOR_PASSES = 35  # leaves time to build and draw within a minute
_SECONDS_FOR_A_STUCK_PASS = 120


@dataclass(frozen=True)
class Effort:
    """How much to measure. Each pass is a new process, so it runs later and gets other pages."""

    passes: int = 5
    seconds_per_probe: float = 0.01
    most_bytes: int = 1024 * _MIB


def measure_machine(toolchain: NativeToolchain, effort: Effort) -> MachineReport:
    """Measures the machine. If the probes fail, reports why, with the system's own cache sizes."""
    host = toolchain.host
    environment = toolchain.environment_if_any()
    reported = host.caches(host.cores[0].cpus[0])
    largest = largest_working_set(host, effort.most_bytes)
    try:
        measured = _measure(toolchain, effort, largest)
    except UnfitMachineError as error:
        levels = [CacheLevel(name=f"L{c.level}", reported_bytes=c.size) for c in reported]
        return MachineReport(
            environment=environment, caches=levels, measurements=None, notes=(str(error),)
        )
    levels = compare(find_steps(measured.latency.ns_by_bytes), reported, largest)
    notes = []
    if any(level.measured_bytes is None and level.agrees is None for level in levels):
        notes.append(
            f"The largest working set, {figures.size(largest)}, may partly fit in cache, "
            "so memory may be slower than it seems here."
        )
    return MachineReport(
        environment=environment, caches=levels, measurements=measured, notes=tuple(notes)
    )


def largest_working_set(host: Host, most: int) -> int:
    """Returns a power of two well past the last-level cache, within a quarter of free memory."""
    last_cache = max((cache.size for cache in host.caches(host.cores[0].cpus[0])), default=0)
    wanted = max(256 * _MIB, 1 << (3 * last_cache).bit_length())
    if free := re.search(r"MemAvailable:\s*(\d+)", host.read("proc/meminfo") or ""):
        most = min(most, max(int(free[1]) * 1024 // 4, 2 * _MIB))
    return min(wanted, 1 << (most.bit_length() - 1))


def partners(host: Host) -> list[int]:
    """Returns CPUs on the other physical cores, spread out so as to include distant ones."""
    others = sorted(core.cpus[0] for core in host.cores[1:])
    return others[:: math.ceil(len(others) / _MOST_PARTNERS) or 1]


def _measure(toolchain: NativeToolchain, effort: Effort, largest: int) -> Measurements:
    [cpu] = toolchain.host.cpus_for(Needs())
    arguments = [largest, cpu, *partners(toolchain.host)]
    flags = [f"--benchmark_min_time={effort.seconds_per_probe}", *map(str, arguments)]
    passes: list[list[BenchmarkRun]] = []
    with toolchain.lease_machine():
        program = Builder(toolchain).build("probes", with_benchmark=True) / "probes"
        started = time.monotonic()
        for number in range(1, effort.passes + 1):
            toolchain.status(f"measuring [{number}/{effort.passes}]")
            passes.append(_run_pass(program, flags))
            if (time.monotonic() - started) / number * (number + 1) > _SECONDS_FOR_PASSES:
                break
    return summarise(passes, cpu)


def _run_pass(program: Path, flags: list[str]) -> list[BenchmarkRun]:
    advice = "Close programs that use much memory or CPU time, and try again."
    try:
        runs = run_benchmarks(program, flags, _SECONDS_FOR_A_STUCK_PASS)
    except BenchmarkError as error:
        last = str(error).splitlines()[-1]
        cause = last if last.startswith("probes:") else f"exit status {error.finished.status}"
        raise UnfitMachineError(f"The probes stopped ({cause}). {advice}") from error
    for run in runs:
        if run.error:
            raise UnfitMachineError(f"The probe {run.name} failed: {run.error}. Try again.")
    return runs
