"""Each perflab run leases the cores it uses, so that none compiles where another is timing.

A claim is the name of an abstract Unix socket. Every user and every checkout can list those, nobody
can delete one, and the kernel removes it when its process ends. Nothing ever connects to it.
"""

import os
import pwd
import random
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from perflab.course.manifests import Needs
from perflab.host.cpu import Host

_POLL_SECONDS = 0.05
_WAITING, _ALL = "waiting", "all"
_NAMESPACE = "perflab-lease"
_FIELDS = rf"/(\d+)/(\d+)/(\d+)/({_WAITING}|{_ALL}|\d+(?:,\d+)*)\n"

OnWait = Callable[[str], None]


@dataclass(frozen=True, order=True)
class CoreClaim:
    ticket: int  # the time at which the run began to wait, which orders the queue
    process: int
    thread: int
    holds: str  # comma-separated core numbers, or _ALL, or _WAITING

    @property
    def cores(self) -> set[int]:
        return {int(number) for number in re.findall(r"\d+", self.holds)}

    def conflicts_with(self, other: "CoreClaim") -> bool:
        both = (self.holds, other.holds)
        return _WAITING not in both and (_ALL in both or bool(self.cores & other.cores))


@dataclass(frozen=True)
class Lease:
    cpus: list[int]  # for the lab's threads
    spare: list[int]  # other cores that were free, for compiling and checking


def claims() -> list[CoreClaim]:
    """Lists the claims, oldest first, except those of suspended runs (Ctrl-Z), which are idle."""
    found = re.findall(f" @{_NAMESPACE}{_FIELDS}", Path("/proc/net/unix").read_text("latin-1"))
    listed = (CoreClaim(int(a), int(b), int(c), holds) for a, b, c, holds in found)
    return sorted(claim for claim in listed if not _is_stopped(claim.process))


@contextmanager
def lease_machine(on_wait: OnWait) -> Iterator[None]:
    with _claim(lambda _: _ALL, on_wait):
        yield


@contextmanager
def lease_cores(host: Host, needs: Needs, most: int, on_wait: OnWait) -> Iterator[Lease]:
    """Waits for the cores that a lab needs, and takes free ones too, up to `most` in all.

    During the lease, this thread and the processes that it starts are pinned to those cores.
    """
    lease = Lease(host.cpus_to_check(needs), [])

    def choose(taken: set[int]) -> str | None:
        nonlocal lease
        if (cpus := host.choose_cpus(needs.cores, taken)) is None:
            return None
        used = {host.core_of(cpu) for cpu in cpus}
        free = [core for core in host.fit_cores if core.number not in taken | used]
        spare = free[: max(0, most - len(used))]
        lease = Lease(cpus, [core.cpus[0] for core in spare])
        numbers = sorted(used | {core.number for core in spare})
        return _ALL if needs.alone else ",".join(map(str, numbers))

    with _claim(choose, on_wait):
        before = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {*lease.cpus, *lease.spare})
        try:
            yield lease
        finally:
            os.sched_setaffinity(0, before)


@contextmanager
def _claim(choose: Callable[[set[int]], str | None], on_wait: OnWait) -> Iterator[None]:
    """Queues for cores, first come, first served, so that a run that needs many is not starved."""
    own = CoreClaim(time.monotonic_ns(), os.getpid(), threading.get_native_id(), _WAITING)
    if any((each.process, each.thread) == (own.process, own.thread) for each in claims()):
        yield  # this thread already holds a lease
        return
    with ExitStack() as held:
        with _publish_claim(own):
            while blockers := _try_to_take(own, choose, held):
                if blockers[0].process != own.process:
                    on_wait(_describe_process(blockers[0].process))
                time.sleep(_POLL_SECONDS * random.uniform(0.5, 1.5))
        yield


def _try_to_take(
    own: CoreClaim, choose: Callable[[set[int]], str | None], held: ExitStack
) -> Sequence[CoreClaim]:
    """Tries to claim cores. Returns the claims that block it, or none if it succeeded."""
    others = [each for each in claims() if each != own]
    holders = [each for each in others if each.holds != _WAITING]
    if ahead := [each for each in others if each.holds == _WAITING and each < own]:
        return [*holders, *ahead]
    holds = choose({core for each in holders for core in each.cores})
    if holds is None:
        return holders
    wanted = replace(own, holds=holds)
    if in_the_way := [each for each in holders if each.conflicts_with(wanted)]:
        return in_the_way
    # Two runs can get here at once. Each rechecks after claiming, so at least one sees a conflict.
    held.enter_context(_publish_claim(wanted))
    if in_the_way := [each for each in claims() if each != wanted and each.conflicts_with(wanted)]:
        held.close()
    return in_the_way


def _publish_claim(claim: CoreClaim) -> socket.socket:
    name = socket.socket(socket.AF_UNIX)
    name.bind(f"\0{_NAMESPACE}/{claim.ticket}/{claim.process}/{claim.thread}/{claim.holds}")
    return name


def _is_stopped(process: int) -> bool:
    with suppress(OSError):
        return Path(f"/proc/{process}/stat").read_bytes().rpartition(b") ")[2][:1] in (b"T", b"t")
    return False


def _describe_process(process: int) -> str:
    """Describes a process from /proc, as in "perflab bench inlining (process 42 of user ada)"."""
    with suppress(OSError, KeyError, ValueError):
        folder = Path(f"/proc/{process}")
        words = (folder / "cmdline").read_bytes().decode(errors="replace").split("\0")
        command = " ".join(words[[Path(word).name for word in words].index("perflab") :]).strip()
        return f"{command[:60]} (process {process} of user {pwd.getpwuid(folder.stat().st_uid)[0]})"
    return f"another run of perflab (process {process})"
