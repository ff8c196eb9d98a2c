"""The screen of `machine`, and the rows that its page shares."""

from rich.console import Group
from rich.table import Table
from rich.text import Text

from perflab import figures
from perflab.figures import duration, significant
from perflab.machine_report.model import CacheLevel, MachineReport, Measurements
from perflab.ui.terminal import plain

CACHE_HEADINGS = ("Cache", "Measured", "Reported", "Latency", "Check")
ONE_CORE = "not measured: it takes two physical cores, and only one can be used here"


def cache_row(level: CacheLevel) -> tuple[str, ...]:
    return (
        level.name,
        figures.size(level.measured_bytes) if level.measured_bytes else "-",
        figures.size(level.reported_bytes) if level.reported_bytes else "-",
        duration(level.latency_ns) if level.latency_ns else "-",
        {True: "agrees", False: "disagrees", None: "-"}[level.agrees],
    )


def headlines(measured: Measurements) -> dict[str, str]:
    def cost(nanoseconds: float) -> str:
        return (
            f"{duration(nanoseconds)} ({significant(nanoseconds * measured.clock_ghz, 2)} cycles)"
        )

    sequential = measured.bandwidth.sequential_gb_per_s_by_bytes[-1][1]
    random = measured.bandwidth.random_gb_per_s_by_bytes[-1][1]
    chains, faults, roof = measured.parallelism, measured.page_faults, measured.roofline
    trips = sorted(time for _, time in measured.core_to_core.ns_by_cpu)
    return {
        "Clock": f"{significant(measured.clock_ghz)} GHz",
        "Memory latency": cost(measured.latency.memory_ns),
        "Memory bandwidth": (
            f"{significant(sequential)} GB/s sequential, {significant(random)} GB/s random"
        ),
        "Misprediction": cost(measured.branches.misprediction_ns),
        "Independent work": (
            f"{significant(chains.speedup, 2)}x one chain's speed, "
            f"from about {chains.chains_needed} chains"
        ),
        "Page fault": f"{cost(faults.fault_ns)} for {figures.size(faults.page_bytes)}",
        "Core to core": (
            " to ".join(dict.fromkeys(map(duration, (trips[0], trips[-1])))) + " one way"
            if trips
            else ONE_CORE
        ),
        "Roofline": (
            f"{significant(roof.peak_gflops)} GFLOP/s, "
            f"from {significant(roof.ridge_flops_per_byte, 2)} operations per byte"
        ),
    }


def render_machine(report: MachineReport) -> Group:
    used = report.environment
    title = Text.assemble(plain(used.cpu, "bold"), plain(f"  compiler: {used.compiler}\n", "dim"))
    caches, rest = Table.grid(padding=(0, 2)), Table.grid(padding=(0, 2))
    caches.add_row(*CACHE_HEADINGS, style="bold")
    for level in report.caches:
        *cells, check = cache_row(level)
        caches.add_row(
            *cells, Text(check, {True: "green", False: "yellow", None: ""}[level.agrees])
        )
    remarks = [plain(f"{c.name}: {c.remark}", "dim") for c in report.caches if c.remark]
    if not report.measurements:
        return Group(title, caches, "\nNothing was measured.")
    for name, found in headlines(report.measurements).items():
        rest.add_row(Text(name, "bold"), found)
    return Group(title, caches, *remarks, "", rest)
