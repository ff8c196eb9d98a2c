"""Runs each kind of observation on the baseline and a solution, and joins the results."""

import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import median
from typing import Literal, TypeVar

from perflab.course.manifests import Limit
from perflab.errors import UsageError
from perflab.explain.causes import causes
from perflab.explain.model import Counts, Distance, Event, Evidence, Explanation
from perflab.explain.profile import profile
from perflab.explain.profiler import Measurement, PeakTimes, Profiler, hardware_events
from perflab.explain.simulation import SimulationError, simulate
from perflab.explain.vectoriser import remarks
from perflab.workbench import tools
from perflab.workbench.programs import SolutionError, Subject

# The time budget for the whole analysis. Simulation runs last, and gets whatever remains.
_SECONDS = 18
Found = TypeVar("Found")


def analyse(baseline: Subject, solution: Subject, workload: str | None = None) -> Explanation:
    deadline = time.monotonic() + _SECONDS
    lab, toolchain = baseline.lab, baseline.builder.toolchain
    events = hardware_events(toolchain.host)
    cpus = toolchain.host.cpus_for(lab.manifest.needs)
    parts = ["rig.study", "rig.sharing"] if len(cpus) > 1 else ["rig.study"]
    baseline.builder.build("rig", *parts, f"{lab.name}.rig")
    toolchain.status("compiling")
    profilers = [Profiler(subject, cpus) for subject in (baseline, solution)]
    _for_both(lambda side: profilers[side].build())
    if lab.manifest.kind != "drill":
        deadline = time.monotonic() + _SECONDS  # a longer program takes long to compile
    workloads = profilers[0].workloads()
    chosen = _workload_index(workloads, workload, lab.name)
    profilers = [replace(profiler, workload=chosen) for profiler in profilers]

    timed = lab.manifest.metric == "speedup"
    toolchain.status("timing and profiling")
    measured = [profiler.measure(events) for profiler in profilers]
    right_answer = measured[0].digest == measured[1].digest or not timed
    distance = None
    if (limit := lab.manifest.limit) and right_answer:
        limits = profilers[0].limits(round(limit.bytes_ * measured[0].items))
        distance = distance_to(limit, limits, measured[1], len(cpus))

    toolchain.status("counting")
    notes = [] if timed else ["This lab is graded on accuracy, which only `grade` measures."]
    shared: list[Counts] = [{}, {}]
    if len(cpus) > 1 and measured[0].driver_runs_threads:
        for profiler, own in zip(profilers, shared, strict=True):
            try:
                own.update(profiler.sharing())
            except SolutionError as error:
                notes.append(f"Sharing between the cores could not be traced: {error}")
    if len(cpus) > 1 and not measured[1].driver_runs_threads:
        busy = f"{measured[1].busy_cores:.1f} of the lab's {len(cpus)} cores"
        notes.append(f"It keeps {busy} busy. Cycles are summed over those, and include the kernel.")
    seconds = max(int(deadline - time.monotonic()), 2)
    counted_by, counts = _count_events(profilers, measured, events, seconds, notes)
    counts = [own | traced for own, traced in zip(counts, shared, strict=True)]
    if not shutil.which("objdump"):
        notes.append(tools.BINUTILS.advice())
    before, after = _for_both(lambda side: _evidence(profilers[side], measured[side], counts[side]))
    concludes = timed and not lab.is_diagnosis
    old_causes, new_causes = causes(before, after, lab.manifest.item) if concludes else ([], [])
    if lab.is_diagnosis:
        notes.append("In a diagnosis lab, these are only measurements. The conclusions are yours.")
    if lab.is_project and not lab.is_starter(solution.source):
        # By now the starter's costs are history, and all of the solution's matter.
        own_causes = causes(after, after, lab.manifest.item)[0]
        old_causes, new_causes = [], [cause.with_fields(now="") for cause in own_causes]
    return Explanation(
        lab=lab.name,
        chapter=None if lab.is_diagnosis else lab.manifest.chapter,
        item=lab.manifest.item,
        workload=workloads[chosen] if workloads else None,
        workloads=workloads,
        environment=toolchain.environment(),
        counted_by=counted_by,
        timed=timed,
        is_project=lab.is_project,
        is_diagnosis=lab.is_diagnosis,
        grade_command=solution.grade_command,
        is_starter=lab.is_starter(solution.source),
        right_answer=right_answer,
        baseline=before,
        solution=after,
        baseline_causes=old_causes,
        new_causes=new_causes,
        distance=distance,
        notes=notes,
    )


def measure_distance(baseline: Subject, solution: Subject, limit: Limit) -> Distance:
    """Only the distance to the limit, for a solution that is known to be right."""
    cpus = baseline.builder.toolchain.host.cpus_for(baseline.lab.manifest.needs)
    baseline.builder.build("rig", "rig.study", f"{baseline.lab.name}.rig")
    profiler = Profiler(solution, cpus)
    profiler.build()
    measured = profiler.measure({"instructions": (0, 1)})
    limits = profiler.limits(round(limit.bytes_ * measured.items))
    return distance_to(limit, limits, measured, len(cpus))


def _workload_index(names: Sequence[str], typed: str | None, lab: str) -> int:
    if typed is None:
        return 0
    lowered = [name.lower() for name in names]
    if typed.strip().lower() not in lowered:
        has = f"has {', '.join(names)}" if names else "has only one workload"
        raise UsageError(f"--workload {typed}: {lab} {has}.")
    return lowered.index(typed.strip().lower())


def _for_both(step: Callable[[int], Found]) -> list[Found]:
    """Runs a step for the baseline (0) and the solution (1) in parallel. It must time nothing."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(step, range(2)))


def _count_events(
    profilers: Sequence[Profiler],
    measured: Sequence[Measurement],
    events: Mapping[Event, tuple[int, int]],
    seconds: int,
    notes: list[str],
) -> tuple[Literal["hardware", "simulation"] | None, list[Counts]]:
    """Returns how events were counted, and the counts for one call of each subject."""
    counts: list[Counts] = [
        {
            event: total / len(each.nanoseconds)
            for event, total in zip(events, each.events, strict=True)
            if total is not None
        }
        for each in measured
    ]
    # Some virtual machines offer counters that stay at zero.
    if all(each.get("instructions") for each in counts):
        return "hardware", counts
    if not shutil.which("valgrind"):
        notes.append(
            f"Without hardware counters, counting takes Valgrind. {tools.VALGRIND.advice()}"
        )
        return None, [{}, {}]

    def simulated(side: int) -> Counts:
        subject = profilers[side].subject
        if subject.lab.manifest.kind != "drill" and side == 0:
            return {}  # the starter of a longer program would take most of the time
        allowed = sorted(subject.builder.toolchain.host.allowed)
        # Each simulation gets a CPU of its own, on which its threads take turns.
        cpus = [allowed[side % len(allowed)]] * len(profilers[side].cpus)
        profiler = replace(profilers[side], cpus=cpus)
        try:
            return simulate(profiler, median(measured[side].nanoseconds), seconds)
        except SimulationError as error:
            notes.append(f"The {subject.side} was not simulated: {error}.")
            return {}

    counts = _for_both(simulated)
    return "simulation" if any(counts) else None, counts


def _evidence(profiler: Profiler, measured: Measurement, counts: Counts) -> Evidence:
    subject = profiler.subject
    for_call: Counts = counts | {
        "page_faults": median(measured.page_faults),
        "allocations": measured.allocations,
        "allocated_bytes": measured.allocated_bytes,
    }
    nanoseconds = median(measured.nanoseconds) / measured.items
    sampled = (
        profile(subject, profiler.program, measured.stacks) if shutil.which("objdump") else None
    )
    file = sampled.file if sampled else subject.source.path_of(subject.source.units[0])
    own_threads = len(profiler.cpus) > 1 and not measured.driver_runs_threads
    busy_cores = max(1, measured.busy_cores) if own_threads else len(profiler.cpus)
    report = profiler.remarks_file.read_text(errors="replace")
    if sampled:
        others = [
            each.with_fields(remarks=remarks(report, str(subject.lab.root / each.file)))
            for each in sampled.other_files
        ]
        sampled = sampled.with_fields(other_files=others)
    return Evidence(
        file=file,
        nanoseconds=nanoseconds,
        cycles=nanoseconds / measured.cycle_nanoseconds * busy_cores,
        counts={event: count / measured.items for event, count in for_call.items()},
        subnormals=measured.subnormals,
        profile=sampled,
        remarks=remarks(report, str(subject.lab.root / file)),
    )


def distance_to(limit: Limit, limits: PeakTimes, solution: Measurement, cores: int) -> Distance:
    """Compares the solution with the slower of data movement and arithmetic, which can overlap."""
    moving = limits.bytes_nanoseconds / solution.items / cores
    computing = limit.operations * limits.million_operations_nanoseconds / 1e6 / cores
    least = max(moving, computing)
    share = least / (median(solution.nanoseconds) / solution.items)
    return Distance(
        bound="bytes" if moving >= computing else "operations",
        amount=limit.bytes_ if moving >= computing else limit.operations,
        nanoseconds=least,
        share=share if share <= 1 else None,
    )
