"""The page of `machine`."""

from importlib.util import find_spec

from perflab.machine_report import screen
from perflab.machine_report.model import MachineReport, Measurements
from perflab.ui.charts import Axis, bar_chart, line_chart
from perflab.ui.pages import render_page

NO_CHARTS = (
    "matplotlib is not installed, so the page has no charts. To get it: tools/setup.sh --charts"
)


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def machine_page(report: MachineReport) -> str:
    measured = report.measurements
    assert measured, "only a report with measurements has a page"
    marks = {c.name: float(c.reported_bytes) for c in report.caches if c.reported_bytes}
    used = report.environment
    return render_page(
        "machine_report/page.html",
        caption=f"{used.cpu} · {used.compiler} · {report.time:%Y-%m-%d %H:%M %Z}",
        notes=[*report.notes, *([] if can_draw() else [NO_CHARTS])],
        headlines=screen.headlines(measured),
        cache_headings=screen.CACHE_HEADINGS,
        caches=[(level, screen.cache_row(level)) for level in report.caches],
        measured=measured,
        charts=_charts(measured, marks) if can_draw() else {},
    )


def _charts(measured: Measurements, caches: dict[str, float]) -> dict[str, str]:
    working_set = Axis("Working set", "bytes")
    faults, roof = measured.page_faults, measured.roofline
    kernel = roof.gflops_by_flops_per_byte
    ridge = roof.ridge_flops_per_byte
    corners = (min(kernel[0][0], ridge) / 2, ridge, max(kernel[-1][0], ridge) * 2)
    charts = {
        "latency": line_chart(
            "The time of a dependent load, by working set",
            {"Latency": measured.latency.ns_by_bytes},
            working_set,
            Axis("ns per load", "log"),
            marks=caches,
        ),
        "bandwidth": line_chart(
            "Sequential and random read bandwidth, by working set",
            {
                "Sequential": measured.bandwidth.sequential_gb_per_s_by_bytes,
                "Random lines": measured.bandwidth.random_gb_per_s_by_bytes,
            },
            working_set,
            Axis("GB/s", "log"),
            marks=caches,
        ),
        "branches": line_chart(
            "The time of a random branch, by how often its condition is true",
            {"Branch": measured.branches.ns_by_percent_true},
            Axis("Condition true (%)"),
            Axis("ns per branch"),
        ),
        "parallelism": line_chart(
            "Multiply-adds per cycle, by the number of independent chains",
            {"Multiply-adds": measured.parallelism.per_cycle_by_chains},
            Axis("Independent chains"),
            Axis("Multiply-adds per cycle"),
        ),
        "page_faults": bar_chart(
            "The time of the first write to a page, and of later ones",
            {"First write": faults.first_touch_ns, "Later writes": faults.later_touch_ns},
            Axis("ns per page"),
        ),
        "roofline": line_chart(
            "Arithmetic speed, by operations per byte read from memory",
            {"A streaming loop": kernel},
            Axis("Operations per byte", "log"),
            Axis("GFLOP/s", "log"),
            guides={"Roof": [(x, min(x, ridge) * roof.memory_gb_per_s) for x in corners]},
        ),
    }
    if trips := measured.core_to_core.ns_by_cpu:
        charts["core_to_core"] = bar_chart(
            "The time for a write to reach another core",
            {f"CPU {measured.pinned_cpu} to {cpu}": time for cpu, time in trips},
            Axis("ns one way"),
        )
    return charts
