"""What `doctor` reads from /sys and /proc, and the fix for each finding."""

import time
from collections.abc import Callable, Iterator
from typing import Literal

from perflab.course.manifests import Needs
from perflab.errors import UnfitMachineError
from perflab.host.cpu import Host, parse_cpu_list
from perflab.records import Record

TUNE = "sudo tools/tune-host.sh apply"
_CPU = "sys/devices/system/cpu"
_BUSY_SHARE = 0.1
_NOISE_SECONDS = 1.0


class Check(Record):
    name: str
    state: Literal["ok", "warning", "problem"]
    found: str
    fix: str = ""


def ok(name: str, found: str) -> Check:
    return Check(name=name, state="ok", found=found)


def warning(name: str, found: str, fix: str) -> Check:
    return Check(name=name, state="warning", found=found, fix=fix)


def _processor(host: Host) -> Check:
    try:
        host.cpus_for(Needs())
    except UnfitMachineError as error:
        return Check(name="CPU", state="problem", found=host.cpu, fix=str(error))
    return ok("CPU", f"{host.cpu}, with every feature that the labs use")


def _cores(host: Host) -> Check:
    if len(host.cores) < 2:
        return warning(
            "cores", "1 physical core", "Threaded labs are checked here, and timed only with two."
        )
    return ok("cores", f"{len(host.cores)} physical cores")


def _smt(host: Host) -> Check:
    lists = (host.cpu_setting(cpu, "topology/thread_siblings_list") for cpu in host.allowed)
    if any(len(parse_cpu_list(siblings or "")) > 1 for siblings in lists):
        return warning("SMT", "on: work on a core's other thread slows it unseen", TUNE)
    if "hypervisor" in host.flags:
        found = "none shown, but a virtual CPU may share its core with another guest"
        return warning("SMT", found, "For the steadiest grades, use dedicated cores.")
    return ok("SMT", "off")


def _core_types(host: Host) -> Check:
    fast = sum(not core.efficient for core in host.cores)
    if fast in (0, len(host.cores)):
        return ok("core types", "all alike")
    found = f"{fast} fast and {len(host.cores) - fast} efficient; labs take the fast ones first"
    return warning("core types", found, "Grade with the same cores available each time.")


def _governor(host: Host) -> Check:
    governors = {host.cpu_setting(cpu, "cpufreq/scaling_governor") for cpu in host.allowed}
    if others := sorted(name for name in governors if name and name != "performance"):
        return warning("governor", f"{', '.join(others)}: the clock follows the load", TUNE)
    return ok("governor", "performance" if any(governors) else "not under this system's control")


def _turbo(host: Host) -> Check:
    intel, generic = host.read(f"{_CPU}/intel_pstate/no_turbo"), host.read(f"{_CPU}/cpufreq/boost")
    if intel == "0" or generic == "1":
        return warning("turbo", "on: the clock follows the temperature", TUNE)
    return ok("turbo", "off" if intel or generic else "not under this system's control")


def _huge_pages(host: Host) -> Check:
    setting = host.read("sys/kernel/mm/transparent_hugepage/enabled") or "[never]"
    if "[always]" in setting:
        return warning("huge pages", "always: some rounds get them and some do not", TUNE)
    return ok("huge pages", "on request" if "[madvise]" in setting else "never")


def _counters(host: Host) -> Check:
    units = [path.name for path in (host.root / "sys/bus/event_source/devices").glob("*")]
    if not any(unit.startswith(("cpu", "armv")) for unit in units):
        fix = "Grading does not need them. For `perf stat`, use a machine that exposes its PMU."
        return warning("counters", "no hardware counters", fix)
    if "\nSeccomp:\t2" in (host.read("proc/self/status") or ""):
        fix = "Rebuild the dev container, or start yours with `--security-opt seccomp=unconfined`."
        return warning("counters", "behind a system call filter, which usually blocks perf", fix)
    if int(host.read("proc/sys/kernel/perf_event_paranoid") or 2) > 2:
        return warning("counters", "only for root", "sudo sysctl kernel.perf_event_paranoid=2")
    return ok("counters", "available")


def _cpu_ticks(host: Host) -> tuple[int, int]:
    """Busy and total time of the usable CPUs. Time that a hypervisor took counts as busy."""
    names = {f"cpu{cpu}" for cpu in host.allowed}
    lines = (line.split() for line in (host.read("proc/stat") or "").splitlines())
    rows = [[int(ticks) for ticks in line[1:9]] for line in lines if line[0] in names]
    total = sum(map(sum, rows))
    return total - sum(row[3] + row[4] for row in rows), total


def _noise(host: Host, sleep: Callable[[float], None]) -> Check:
    busy_before, total_before = _cpu_ticks(host)
    sleep(_NOISE_SECONDS)
    busy, total = _cpu_ticks(host)
    share = (busy - busy_before) / max(total - total_before, 1)
    found = f"the CPUs were {share:.0%} busy over {_NOISE_SECONDS:g} s"
    if share > _BUSY_SHARE:
        return warning("noise", found, "Stop other programs while grading; `top` shows which.")
    return ok("noise", found)


def host_checks(host: Host, sleep: Callable[[float], None] = time.sleep) -> Iterator[Check]:
    for read in (_processor, _cores, _smt, _core_types, _governor, _turbo, _huge_pages, _counters):
        yield read(host)
    yield _noise(host, sleep)
