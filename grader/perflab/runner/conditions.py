"""The conditions under which `audit` gives its verdicts."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from perflab.course.lab import Lab
from perflab.errors import GraderError
from perflab.host.cpu import Host
from perflab.runner import neighbour
from perflab.toolchain.process import started

# The neighbour shares the lab's first core, except in "next door", where it has its own core.
Condition = Literal["idle", "next door", "bursty", "steady"]


def neighbour_cpu(host: Host, lab: Lab, condition: Condition) -> int | None:
    """Picks the neighbour's CPU. "next door" gets None if no core is free or the lab runs alone."""
    needs = lab.manifest.needs
    cpus = host.cpus_for(needs)
    if condition != "next door":
        return cpus[0]
    if needs.alone or len(host.cores) <= needs.cores:
        return None
    free = host.choose_cpus(1, {host.core_of(cpu) for cpu in cpus})
    return free[0] if free else None


@contextmanager
def beside(host: Host, lab: Lab, condition: Condition) -> Iterator[None]:
    """Runs a noisy neighbour. Lease the machine first, or it could disturb someone's grade."""
    if condition == "idle":
        yield
        return
    pattern = "bursty" if condition == "bursty" else "steady"
    cpu = neighbour_cpu(host, lab, condition)
    with started([sys.executable, "-I", neighbour.__file__, pattern, str(cpu)]) as child:
        if child.read_line() != b"ready\n":
            raise GraderError("The noisy neighbour did not start.")
        yield
