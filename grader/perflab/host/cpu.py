"""The processor, as Linux describes it."""

import os
import platform
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

from perflab.course.manifests import Needs
from perflab.errors import UnfitMachineError

# What -march=x86-64-v3 lets the compiler use, by the kernel's names ("abm" is LZCNT).
X86_64_V3 = frozenset({"avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe"})
# Cores of one kind differ a little, so a core counts as slow only below this share of the best.
_LEAST_FAST_SHARE = 0.85


@dataclass(frozen=True)
class Core:
    number: int  # its lowest hardware thread, whether or not this process may use that one
    cpus: tuple[int, ...]  # its hardware threads that this process may use
    efficient: bool  # a slower kind of core than the machine's best


@dataclass(frozen=True)
class Cache:
    level: int
    size: int  # bytes, for all the cores that share it


@dataclass(frozen=True)
class Host:
    root: Path = Path("/")
    architecture: str = field(default_factory=platform.machine)
    allowed: frozenset[int] = field(default_factory=lambda: frozenset(os.sched_getaffinity(0)))

    def read(self, path: str) -> str | None:
        """Reads a file under /sys or /proc, or returns None if this kernel lacks it."""
        try:
            return (self.root / path).read_text().strip()
        except OSError:
            return None

    def cpu_setting(self, cpu: int, name: str) -> str | None:
        return self.read(f"sys/devices/system/cpu/cpu{cpu}/{name}")

    def caches(self, cpu: int) -> list[Cache]:
        """Returns the data and unified caches, smallest first, or [] if the kernel lists none."""
        caches = []
        for folder in self.root.glob(f"sys/devices/system/cpu/cpu{cpu}/cache/index*"):
            kind, level, size = (
                self.cpu_setting(cpu, f"cache/{folder.name}/{name}") or ""
                for name in ("type", "level", "size")
            )
            kibibytes = size.removesuffix("K")
            if kind in ("Data", "Unified") and level.isdigit() and kibibytes.isdigit():
                caches.append(Cache(int(level), int(kibibytes) << 10))
        return sorted((each for each in caches if each.size), key=lambda c: (c.size, c.level))

    @cached_property
    def _info(self) -> dict[str, str]:
        first = (self.read("proc/cpuinfo") or "").split("\n\n")[0]
        pairs = (line.partition(":") for line in first.splitlines())
        return {key.strip(): value.strip() for key, _, value in pairs}

    @property
    def cpu(self) -> str:
        """The CPU's name with its model number, as VMs give several generations the same name."""
        info = self._info
        if "model name" in info and "cpu family" in info:
            return f"{info['model name']} (family {info['cpu family']}, model {info['model']})"
        maker, part = info.get("CPU implementer", "?"), info.get("CPU part", "?")
        return f"{self.architecture} (implementer {maker}, part {part})"

    @property
    def is_intel(self) -> bool:
        return self._info.get("vendor_id") == "GenuineIntel"

    @property
    def memory_mib(self) -> int:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20

    @property
    def flags(self) -> set[str]:
        return set(self._info.get("flags", "").split())

    @cached_property
    def cores(self) -> list[Core]:
        """Physical cores in order of preference: fast kinds first, and CPU 0 last of its kind."""
        siblings: dict[int, list[int]] = {}
        for cpu in sorted(self.allowed):
            siblings.setdefault(self.core_of(cpu), []).append(cpu)
        cores = [
            Core(number, tuple(cpus), self._is_efficient(cpus[0]))
            for number, cpus in siblings.items()
        ]
        return sorted(cores, key=lambda core: (core.efficient, -core.cpus[0]))

    @property
    def fit_cores(self) -> list[Core]:
        """The usable cores of the fastest kind, so that parallel grading lanes time on one kind."""
        return [core for core in self.cores if core.efficient == self.cores[0].efficient]

    def core_of(self, cpu: int) -> int:
        siblings = parse_cpu_list(self.cpu_setting(cpu, "topology/thread_siblings_list") or "")
        return min(siblings, default=cpu)

    @cached_property
    def _clusters(self) -> list[list[Core]]:
        """`fit_cores`, grouped by socket and last-level cache."""
        clusters: dict[tuple[str | None, ...], list[Core]] = {}
        for core in self.fit_cores:
            cpu = core.cpus[0]
            caches = sorted(self.root.glob(f"sys/devices/system/cpu/cpu{cpu}/cache/index*"))
            last = [self.cpu_setting(cpu, f"cache/{c.name}/shared_cpu_list") for c in caches[-1:]]
            socket = self.cpu_setting(cpu, "topology/physical_package_id")
            clusters.setdefault((socket, *last), []).append(core)
        return list(clusters.values())

    def choose_cpus(self, count: int, taken: Container[int] = ()) -> list[int] | None:
        """Picks a CPU for each of `count` threads, or returns None if other runs hold the cores.

        The CPUs share a socket and a cache if possible. With too few cores, threads share a core.
        """
        groups = [each for each in self._clusters if len(each) >= count]
        for group in groups or [self.fit_cores if len(self.fit_cores) >= count else self.cores]:
            free = [core for core in group if core.number not in taken]
            if len(free) >= min(count, len(group)):
                firsts = [core.cpus[0] for core in free]
                siblings = [cpu for core in free for cpu in core.cpus[1:]]
                return list(islice(cycle([*firsts, *siblings]), count))
        return None

    def _is_efficient(self, cpu: int) -> bool:
        slow_kinds = (
            self.read(f"sys/devices/{kind}/cpus") for kind in ("cpu_atom", "cpu_lowpower")
        )
        if any(cpu in parse_cpu_list(cpus or "") for cpus in slow_kinds):
            return True
        # The kernel scales the best core to 1024. AMD's compact cores show only in their clock.
        capacity = int(self.cpu_setting(cpu, "cpu_capacity") or 1024) / 1024
        clock = self._top_clock(cpu) / self._best_clock if self._top_clock(cpu) else 1
        return min(capacity, clock) < _LEAST_FAST_SHARE

    def _top_clock(self, cpu: int) -> int:
        kilohertz = self.cpu_setting(cpu, "cpufreq/cpuinfo_max_freq") or ""
        return int(kilohertz) if kilohertz.isdigit() else 0

    @cached_property
    def _best_clock(self) -> int:
        return max(map(self._top_clock, self.allowed))

    def cpus_for(self, needs: Needs) -> list[int]:
        """Picks one CPU on each of the physical cores that a lab needs, or raises if too few."""
        cpus = self.cpus_to_check(needs)
        if len(self.cores) < needs.cores:
            raise UnfitMachineError(
                f"This lab needs {needs.cores} physical cores, and only {len(self.cores)} can be "
                "used here. Two hardware threads of one core count as one."
            )
        return cpus

    def cpus_to_check(self, needs: Needs) -> list[int]:
        """Picks CPUs for the untimed checks, whose threads can share a core or even a CPU."""
        if self.architecture not in ("x86_64", "aarch64"):
            raise UnfitMachineError(f"perflab runs on x86_64 and aarch64, not {self.architecture}.")
        if needs.architecture not in (None, self.architecture):
            raise UnfitMachineError(
                f"This lab needs {needs.architecture}, and this machine is {self.architecture}."
            )
        if self.architecture == "x86_64" and (missing := X86_64_V3 - self.flags):
            raise UnfitMachineError(
                f"This CPU lacks {', '.join(sorted(missing))}, which the labs are compiled for. "
                "In a virtual machine, choose the host's CPU type."
            )
        if self.read("proc/self/schedstat") is None:
            raise UnfitMachineError(
                "This kernel does not say how long a process waits for a CPU, so noise would go "
                "unnoticed. Use one built with CONFIG_SCHED_INFO, as distributions' kernels are."
            )
        return self.choose_cpus(needs.cores) or []


def parse_cpu_list(text: str) -> set[int]:
    """Parses a CPU list in the kernel's notation, such as 0-3,8."""
    ranges = (part.split("-") for part in text.split(",") if part)
    return {cpu for ends in ranges for cpu in range(int(ends[0]), int(ends[-1]) + 1)}
