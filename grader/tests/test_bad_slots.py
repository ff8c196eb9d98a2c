"""Every way for a slot to go wrong, on the real compiler and judge."""

import codecs

import pytest
from rich.console import Console

from perflab.course.submission import Submission
from perflab.grading.checks import run_checks
from perflab.grading.failures import MAX_PRINTED_LINES
from perflab.grading.result import BufferExcerpt, Mismatch
from perflab.ui.mismatch import render_mismatch
from support import CLAMP_LOOP, clamp, play, processes_in, run_rounds, wait_until

HEADERS = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>"


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (None, "is missing"),
        (b"", "is empty"),
        (codecs.BOM_UTF8 + b" \r\n", "is empty"),
        ("int x;".encode("utf-16"), "UTF-16"),
        (b"/" * 300_000, "over the limit"),
        (b"// nothing yet\n", "clamp_samples(std::span"),
        (clamp(prelude="int main() {}").text, "defines main()"),
    ],
    ids=["missing", "empty", "blank", "utf-16", "huge", "no function", "main"],
)
def test_a_slot_with_no_solution_is_a_build_error(grader, lab, data, said):
    finding = grader.check(
        lab, Submission("mine.cpp", {} if data is None else {"solution.cpp": data})
    )
    assert finding.outcome == "build-error"
    assert said in finding.message


@pytest.mark.parametrize(
    ("source", "outcome", "said", "line"),
    [
        (clamp("oops();"), "build-error", "'oops' was not declared", 4),
        (
            clamp(
                "std::list<int> l; std::sort(l.begin(), l.end());",
                "#include <algorithm>\n#include <list>",
            ),
            "build-error",
            "operator-",
            5,
        ),
        (clamp("samples.data()[samples.size()] = 1;"), "crash", "null pointer", 4),
        (
            clamp(f"{CLAMP_LOOP}\nif (samples.size()) samples.data()[-1] = 1;"),
            "crash",
            "writes outside",
            5,
        ),
        (clamp("samples[samples.size()] = 1;"), "crash", "standard library", 4),
        (clamp("volatile int n = 2147483647; n = n + 1;"), "crash", "signed integer overflow", 4),
        (clamp("*(volatile int*)4096 = 1;"), "crash", "wild", 4),
        (
            clamp('throw std::logic_error("héllo");', "#include <stdexcept>"),
            "crash",
            "std::logic_error: héllo",
            4,
        ),
        (clamp("throw 1;"), "crash", "throws int", 4),
        (clamp("assert(false);", "#include <cassert>"), "crash", "aborts", 4),
        (clamp("std::exit(0);", HEADERS), "crash", "exit status 0", None),
        (
            clamp(prelude=f"{HEADERS}\nint early = (std::exit(0), 1);"),
            "crash",
            "before the first",
            None,
        ),
        (
            clamp("for (;;) std::memset(new char[1 << 20], 1, 1 << 20);", HEADERS),
            "crash",
            "512 MiB",
            None,
        ),
        (clamp("for (;;) {}"), "timeout", "limit of 3 s", None),
        (clamp('for (;;) std::puts("again and again");', HEADERS), "timeout", "limit of 3 s", None),
        (clamp("std::thread([] {}).join();", "#include <thread>"), "crash", "not permitted", 4),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_gets_its_outcome_and_the_students_line(grader, lab, source, outcome, said, line):
    finding = grader.check(lab, source)
    assert finding.outcome == outcome
    assert (finding.location and finding.location.line) == line
    assert said in finding.message
    assert len(finding.printed.splitlines()) <= MAX_PRINTED_LINES + 1
    assert "submission/" not in finding.log
    wait_until(lambda: not processes_in(lab.root / "build"))


def test_a_wrong_answer_shows_the_smallest_case_and_its_prints(grader, lab):
    body = f'std::printf("n=%zu\\n", samples.size()); {CLAMP_LOOP}'
    body += "if (samples.size() > 6) samples[5] ^= 1;"
    finding = grader.check(lab, clamp(body, HEADERS))
    mismatch = finding.mismatch
    assert finding.outcome == "wrong"
    assert mismatch.actual.length == 7
    assert mismatch.index == 5
    assert int(mismatch.actual.cells[5]) == int(mismatch.expected.cells[5]) ^ 1
    assert finding.printed == "n=7"


@pytest.mark.parametrize("index", range(4))
@pytest.mark.parametrize("cell_width", [10, 25, 40])
def test_the_wrong_element_is_shown_however_wide_the_elements_are(index, cell_width):
    cells = [("X" if place == index else "o") * cell_width for place in range(4)]
    actual = BufferExcerpt(name="out", length=4, start=0, cells=cells, text=False)
    mismatch = Mismatch(index=index, actual=actual, expected=None, inputs=[], setup=[], earlier=[])
    console = Console(width=80, record=True)
    console.print(render_mismatch(mismatch, 80))
    assert "X" * cell_width in console.export_text()


def test_a_sanitizer_report_survives_a_flood_of_prints(grader, lab):
    body = 'for (int i = 0; i < 50000; ++i) std::puts("noise");\n*(volatile int*)4096 = 1;'
    assert grader.check(lab, clamp(body, "#include <cstdio>")).location.line == 5


def test_prints_are_shown_capped_and_change_nothing(native, lab):
    forged = "==1==ERROR: AddressSanitizer: SEGV \\xff"
    body = f'std::fputs("{forged}\\n", stderr); std::cout << samples.size() << "\\n"; {CLAMP_LOOP}'
    with run_checks(native, lab, clamp(body, "#include <iostream>")) as accepted:
        play(accepted.races)
    assert accepted.printed.startswith("==1==ERROR: AddressSanitizer: SEGV \ufffd\n0\n")
    assert accepted.printed.endswith("[the rest is not shown]")


def test_a_slot_saved_on_windows_is_graded_like_any_other(native, lab):
    data = codecs.BOM_UTF8 + clamp(prelude="// café").text.replace(b"\n", b"\r\n")
    assert run_rounds(native, lab, Submission.of_file("mine.cpp", data)) is None


def test_a_wide_atomic_links(native, lab):
    prelude = "#include <atomic>\nstruct Two { long a, b; }; std::atomic<Two> two;"
    assert run_rounds(native, lab, clamp(f"two.exchange({{1, 2}}); {CLAMP_LOOP}", prelude)) is None


def test_a_sanitizer_that_cannot_start_is_the_machines_problem(native, grader, lab):
    baseline = native.kit(lab).folder / "baseline-address"
    kept = baseline.rename(baseline.with_suffix(".kept"))
    baseline.symlink_to("/bin/false")
    try:
        finding = grader.check(lab, clamp("std::abort();", HEADERS))
    finally:
        kept.replace(baseline)
    assert finding.outcome == "unsupported"
    assert "vm.mmap_rnd_bits" in finding.message
