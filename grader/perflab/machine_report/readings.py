"""Turns the probes' times into figures."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from perflab.machine_report import model
from perflab.workbench.benchmarks import BenchmarkRun


def summarise(passes: Sequence[Sequence[BenchmarkRun]], cpu: int) -> model.Measurements:
    """Summarises the passes, which each ran every probe once. Probes are named "name/argument"."""
    runs: dict[str, dict[int, list[BenchmarkRun]]] = defaultdict(lambda: defaultdict(list))
    for run in (run for one in passes for run in one):
        name, argument = run.name.split("/")
        runs[name][int(argument)].append(run)

    # Other activity only adds time, so the fastest pass is the most accurate.
    def ns(name: str, pick: Callable[[Iterable[float]], float] = min) -> dict[int, float]:
        """Returns the nanoseconds per unit of work for each of the probe's arguments."""
        return {
            argument: pick(run.nanoseconds / run.fields["work"] for run in repeats)
            for argument, repeats in sorted(runs[name].items())
        }

    def per_ns(name: str) -> list[tuple[int, float]]:
        return [(argument, 1 / time) for argument, time in ns(name).items()]

    def intensity(steps: int) -> float:
        fields = runs["roofline"][steps][0].fields
        return float(fields["work"] / fields["bytes"])

    latency, branch, touch = ns("latency"), ns("branch"), ns("touch")
    largest, cycle = max(latency), ns("cycle")[0]
    chains = {count: rate * cycle for count, rate in per_ns("chains")}
    best = max(chains.values())
    peak, memory = 1 / ns("peak")[0], 1 / ns("sequential")[largest]
    return model.Measurements(
        pinned_cpu=cpu,
        passes=len(passes),
        clock_ghz=1 / cycle,
        latency=model.Latency(
            ns_by_bytes=list(latency.items()),
            memory_ns=latency[largest],
            small_pages_ns=ns("small_page_latency")[largest],
            huge_pages=any(run.fields["huge_share"] > 0.9 for run in runs["latency"][largest]),
        ),
        bandwidth=model.Bandwidth(
            sequential_gb_per_s_by_bytes=per_ns("sequential"),
            random_gb_per_s_by_bytes=per_ns("random"),
        ),
        branches=model.Branches(
            ns_by_percent_true=list(branch.items()),
            # At 50%, each path is taken half the time, and half the branches are mispredicted.
            misprediction_ns=2 * (branch[50] - (branch[0] + branch[100]) / 2),
        ),
        parallelism=model.Parallelism(
            per_cycle_by_chains=list(chains.items()),
            speedup=best / chains[1],
            chains_needed=min(count for count, rate in chains.items() if rate >= 0.9 * best),
        ),
        page_faults=model.PageFaults(
            page_bytes=int(runs["touch"][0][0].fields["page_bytes"]),
            first_touch_ns=touch[0],
            later_touch_ns=touch[1],
            fault_ns=touch[0] - touch[1],
        ),
        # Use the median, not the minimum: a hypervisor may put both CPUs on one core for a while.
        core_to_core=model.CoreToCore(
            ns_by_cpu=list(ns("core_to_core", statistics.median).items())
        ),
        roofline=model.Roofline(
            peak_gflops=peak,
            memory_gb_per_s=memory,
            ridge_flops_per_byte=peak / memory,
            gflops_by_flops_per_byte=[(intensity(n), rate) for n, rate in per_ns("roofline")],
        ),
    )
