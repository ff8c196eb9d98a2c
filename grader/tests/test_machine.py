"""`perflab machine`: its arithmetic on made-up times, and one short run of the real probes."""

import json
import random
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import typer

from fake_host import CPU, fake_host
from perflab.grading.store import AttemptStore
from perflab.host.cpu import Cache, Host
from perflab.machine_report import probes
from perflab.machine_report.command import machine
from perflab.machine_report.model import MachineReport
from perflab.machine_report.page import machine_page
from perflab.machine_report.readings import summarise
from perflab.machine_report.staircase import Step, compare, find_steps
from perflab.ui.charts import Axis, bar_chart, line_chart
from perflab.workbench import tools
from perflab.workbench.benchmarks import BenchmarkRun
from perflab.workbench.building import Builder
from support import ROOT, environment

KIB, MIB = 1 << 10, 1 << 20
SIZES = [*(quarters << power for power in range(10, 26) for quarters in (4, 5, 6, 7)), 256 * MIB]
ZEN_3 = [Cache(1, 32 * KIB), Cache(2, 512 * KIB), Cache(3, 32 * MIB)]
# Recorded in a virtual machine on an AMD EPYC with those caches.
# fmt: off
ZEN_3_TIMES = [
    1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.25, 1.33, 3.65, 3.73,
    3.75, 3.74, 3.76, 3.76, 3.77, 3.76, 3.76, 3.78, 3.86, 3.92, 4.84, 5.2, 6.67, 8.28, 9.92,
    12.2, 12.9, 13.9, 14.3, 14.7, 15.1, 15.5, 15.9, 16.4, 16.3, 16.4, 16.6, 17.1, 17.2, 17.8,
    18.7, 25.9, 31.1, 26.2, 71.7, 99.7, 99.4, 105, 126, 119, 116, 127, 133, 132, 133, 136, 131,
    132, 135, 137,
]
# fmt: on
SVG = "{http://www.w3.org/2000/svg}"


def staircase(levels, memory=90.0):
    return [(size, next((ns for end, ns in levels if size <= end), memory)) for size in SIZES]


def sizes(curve):
    return [step.size for step in find_steps(curve)]


@pytest.mark.parametrize(
    "levels",
    [
        [],
        [(64 * KIB, 1.3), (4 * MIB, 6)],
        [(48 * KIB, 1), (1280 * KIB, 3), (24 * MIB, 20)],
        [(32 * KIB, 1), (256 * KIB, 3), (6 * MIB, 10), (128 * MIB, 35)],
    ],
)
def test_each_step_of_a_clean_staircase_is_found(levels):
    assert find_steps(staircase(levels)) == [Step(*level) for level in levels]


@pytest.mark.parametrize("seed", range(10))
def test_noise_and_spikes_make_no_steps(seed):
    noise = random.Random(seed)
    clean = staircase([(48 * KIB, 1), (2 * MIB, 4), (32 * MIB, 20)])
    curve = [(size, ns * noise.uniform(1, 1.15)) for size, ns in clean]
    for index in (4, 22, 23, 44):
        curve[index] = (curve[index][0], curve[index][1] * 5)
    assert sizes(curve) == [48 * KIB, 2 * MIB, 32 * MIB]


def test_a_tlb_running_out_is_not_taken_for_a_cache():
    curve = staircase([(32 * KIB, 1), (256 * KIB, 4), (2 * MIB, 6.5), (32 * MIB, 25)])
    assert sizes(curve) == [32 * KIB, 2 * MIB, 32 * MIB]


def test_a_recorded_curve_gives_the_private_caches_and_a_part_of_the_shared_one():
    levels = compare(find_steps(list(zip(SIZES, ZEN_3_TIMES, strict=True))), ZEN_3, SIZES[-1])
    assert [level.measured_bytes for level in levels] == [32 * KIB, 448 * KIB, 16 * MIB]
    assert [level.agrees for level in levels] == [True, True, False]
    assert "other guests" in levels[2].remark


def test_a_missed_or_an_extra_step_does_not_shift_the_others():
    first, last = Step(32 * KIB, 1), Step(28 * MIB, 15)
    missed = compare([first, last], ZEN_3, 256 * MIB)
    assert [(c.measured_bytes, c.agrees) for c in missed] == [
        (first.size, True),
        (None, False),
        (last.size, True),
    ]
    extra = compare([first, Step(512 * KIB, 3), Step(4 * MIB, 7), last], ZEN_3, 256 * MIB)
    assert [c.name for c in extra] == ["L1", "L2", "Step", "L3"]


def test_what_cannot_be_checked_neither_agrees_nor_disagrees():
    [unreported] = compare([Step(32 * KIB, 1)], [], 256 * MIB)
    [too_large] = compare([], [Cache(3, 300 * MIB)], 256 * MIB)
    assert unreported.name == "L1"
    assert unreported.agrees is None
    assert too_large.agrees is None


@pytest.mark.parametrize(
    ("cache", "free", "largest"), [(8, 16000, 256), (300, 16000, 1024), (300, 600, 128)]
)
def test_the_working_set_outgrows_the_caches_but_not_the_memory(tmp_path, cache, free, largest):
    index = {"type": "Unified", "level": "3", "size": f"{cache * 1024}K"}
    files = {f"{CPU}/cpu1/cache/index0/{name}": text for name, text in index.items()}
    host = fake_host(tmp_path, files={**files, "proc/meminfo": f"MemAvailable: {free * 1024} kB"})
    assert probes.largest_working_set(host, 1024 * MIB) == largest * MIB


def test_partners_are_other_physical_cores_and_few(tmp_path):
    assert probes.partners(fake_host(tmp_path / "one", siblings=("0-1", "0-1"))) == []
    many = probes.partners(fake_host(tmp_path / "many", siblings=list(map(str, range(64)))))
    assert many == list(range(0, 63, 6))


def made_up_pass(slowdown=1, others=(0,)):
    times = {
        "cycle": {0: 0.25},
        "peak": {0: 0.01},
        "latency": dict(zip(SIZES, ZEN_3_TIMES, strict=True)),
        "small_page_latency": {SIZES[-1]: 150},
        "sequential": {4096: 0.005, SIZES[-1]: 0.05},
        "random": {4096: 0.02, SIZES[-1]: 0.2},
        "branch": {0: 1, 50: 3.25, 100: 0.5},
        "chains": {1: 1, 4: 0.25, 8: 0.13, 12: 0.125},
        "touch": {0: 1010, 1: 10},
        "roofline": {1: 0.1},
        "core_to_core": dict.fromkeys(others, 40),
    }
    counters = {"work": 8, "bytes": 16, "page_bytes": 4096, "huge_share": 0}
    return [
        BenchmarkRun(f"{name}/{argument}", 8 * ns * slowdown, counters)
        for name, points in times.items()
        for argument, ns in points.items()
    ]


def test_figures_come_from_the_best_pass_and_core_to_core_from_the_median():
    found = summarise([made_up_pass(3), made_up_pass(1), made_up_pass(2)], cpu=1)
    assert found.clock_ghz == 4
    assert found.branches.misprediction_ns == 5
    assert found.parallelism.speedup == 8
    assert found.parallelism.chains_needed == 8
    assert found.page_faults.fault_ns == 1000
    assert found.roofline.ridge_flops_per_byte == 5
    assert found.roofline.gflops_by_flops_per_byte == [(0.5, 10)]
    assert found.core_to_core.ns_by_cpu == [(0, 80)]


def made_up_report(native, **options):
    used = native.environment().model_copy(update={"cpu": "<b>Chip</b>"})
    measured = summarise([made_up_pass(**options)], cpu=1)
    levels = compare(find_steps(measured.latency.ns_by_bytes), ZEN_3, SIZES[-1])
    return MachineReport(environment=used, caches=levels, measurements=measured)


def test_with_one_core_the_page_says_so_and_shows_the_rest(native):
    page = machine_page(made_up_report(native, others=()))
    assert "two physical cores" in page
    assert "TLB misses add" in page
    assert "&lt;b&gt;Chip" in page
    assert page.count("<svg") == 6
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', page)) == set(ids)


def test_without_matplotlib_the_page_has_its_figures_and_the_install_command(native, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    page = machine_page(made_up_report(native))
    assert "<svg" not in page
    for shown in ("tools/setup.sh --charts", "5.00 ns (20 cycles)", "disagrees"):
        assert shown in page


def test_without_google_benchmark_the_rest_appears_and_old_files_stay(student, monkeypatch, capsys):
    def missing(*_, **__):
        raise tools.BENCHMARK.missing()

    monkeypatch.setattr(Builder, "build", missing)
    monkeypatch.setattr(Host, "caches", lambda *_: ZEN_3)
    monkeypatch.setattr("perflab.ui.context.course_root", lambda: student)
    old = student / "results/machine.json"
    old.parent.mkdir(exist_ok=True)
    old.write_text("earlier")
    with pytest.raises(typer.Exit) as left:
        machine()
    shown = capsys.readouterr()
    assert left.value.exit_code == 3
    assert "512 KiB" in shown.out
    assert tools.BENCHMARK.advice() in shown.err
    assert old.read_text() == "earlier"


def test_the_real_probes_fill_the_json_and_the_page(student, monkeypatch, capsys):
    brief = probes.Effort(passes=1, seconds_per_probe=0.0001, most_bytes=2 * MIB)
    monkeypatch.setattr("perflab.machine_report.command.Effort", lambda: brief)
    monkeypatch.setattr("perflab.ui.context.course_root", lambda: student)
    machine(json=True)
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads((student / "results/machine.json").read_text())
    assert printed["schema"] == 1
    report = MachineReport.model_validate(printed)
    assert report.environment.cpu == Host().cpu
    assert [size for size, _ in report.measurements.latency.ns_by_bytes] == SIZES[:37]
    others = [cpu for cpu, _ in report.measurements.core_to_core.ns_by_cpu]
    assert others == probes.partners(Host())
    assert (student / "results/machine.html").read_text().count("<svg") == 6 + bool(others)
    assert AttemptStore.of_course(student).history("*").unreadable == {}


@pytest.mark.parametrize("compiler", ["g++", "aarch64-linux-gnu-g++"])
@pytest.mark.slow
def test_the_timed_branch_is_a_real_one(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    source = '#include "branch.hpp"\nauto* used = perflab::count_by_branching;'
    folder = ROOT / "grader/harness/workbench/probes"
    argv = [compiler, "-std=c++20", "-O3", f"-I{folder}", "-S", "-o-", "-xc++", "-"]
    assembly = subprocess.check_output(argv, input=source, text=True)
    instructions = " ".join(re.findall(r"^\t([a-z][\w.]*)", assembly, re.MULTILINE))
    # The samples are compared unsigned, and the loop's own branches test for equality.
    assert re.search(r"\b(jn?[ab]e?|b\.?(ls|hi|cc|cs))\b", instructions)
    assert not re.search(r"\b(cmov|set|adc|sbb|csel|cinc|csinc|cset)", instructions)


def texts(chart):
    return [text.text for text in ElementTree.fromstring(chart).iter(f"{SVG}text")]


def test_a_line_chart_is_repeatable_and_keeps_text_as_text():
    awkward = '_<b> $x$ & id="y"'

    def draw():
        series = {awkward: [(4 * KIB, 1), (256 * MIB, 100)], "other": [(MIB, 5)]}
        x, y = Axis("Size", "bytes"), Axis("ns", "log")
        return line_chart(awkward, series, x, y, marks={"L2": MIB})

    chart = draw()
    assert chart == draw()
    assert ElementTree.fromstring(chart).find(f"{SVG}title").text == awkward
    assert {awkward, "4 KiB", "1 MiB", "100", "L2"} <= set(texts(chart))
    assert "currentColor" in chart
    assert not re.search(r"#000000|#ffffff|<style|\n", chart)


def test_a_bar_chart_writes_its_values():
    chart = bar_chart("Times", {"slow": 1234, "fast": 5.678}, Axis("ns", "log"))
    assert {"slow", "fast", "1,230", "5.68"} <= set(texts(chart))


@pytest.mark.parametrize("bars", [{}, {"none": 0}, {"unknown": float("nan")}])
def test_a_chart_refuses_what_it_cannot_show(bars):
    with pytest.raises(ValueError, match="Times: "):
        bar_chart("Times", bars, Axis("ns", "log"))


def test_the_class_pages_do_not_load_matplotlib():
    code = "import sys, perflab.classroom.commands; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-P", "-c", code], env=environment(), check=True)
