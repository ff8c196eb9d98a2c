"""Mistakes between threads are found, on one core too, and the student is told what they are."""

import platform
import re

import pytest

from perflab.course.submission import Submission
from perflab.errors import UnfitMachineError
from perflab.grading.grader import Grader
from perflab.host.cpu import Host
from perflab.toolchain.native import NativeToolchain

# A spin lock that x86 runs correctly with any of the orders below.
LOCKED = """#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>
#include "task.hpp"
using enum std::memory_order;
std::atomic<bool> taken;
Traffic traffic[worker_count];
struct Guard {{  // not std::atomic_thread_fence, whatever a comment says
    Guard() {{ while (taken.exchange(true, {take})) std::this_thread::yield(); {after}; }}
    ~Guard() {{ {before}; taken.store(false, {give}); }}
}};
void count_request(std::size_t worker, std::uint32_t bytes) {{
    Guard guard;
    Traffic& own = traffic[worker];
    own = {{own.bytes + bytes, std::max<std::uint64_t>(own.largest, bytes)}};
}}
Traffic collect(std::size_t worker) {{ Guard guard; return std::exchange(traffic[worker], {{}}); }}
"""
FENCES = {
    "after": "std::atomic_thread_fence(acquire)",
    "before": "std::atomic_thread_fence(release)",
}


@pytest.fixture
def threaded(course, native):
    lab = course.lab("false-sharing")
    try:
        native.host.cpus_for(lab.manifest.needs)
    except UnfitMachineError as error:
        pytest.skip(str(error))
    return lab


def locked(take="relaxed", give="relaxed", after="", before=""):
    text = LOCKED.format(take=take, give=give, after=after, before=before)
    return Submission.of_file("mine.cpp", text.encode())


def test_an_order_that_only_x86_forgives_is_wrong(grader, threaded):
    finding = grader.check(threaded, locked())
    assert finding.outcome == "wrong"
    assert "data race" in finding.message
    assert "Relaxed operations order nothing" in finding.next_step
    assert "fence" not in finding.message + finding.next_step


def test_a_race_names_both_accesses(course, grader, threaded):
    lab = course.lab("spsc-queue")
    (source,) = lab.staff("wrong_relaxed_hand_back")
    finding = grader.check(lab, source)
    other = int(re.match(r"The other access is on line (\d+)", finding.next_step)[1])
    assert [
        finding.location.code.strip(),
        source.text.decode().splitlines()[other - 1].strip(),
    ] == [
        "slot(pushed) = event;",
        "event = slot(popped);",
    ]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only there are stores delayed")
def test_a_load_that_overtakes_a_store_is_caught_on_the_processor(course, grader, threaded):
    lab = course.lab("published-pointer")
    (reference,) = lab.staff("reference")
    weakened = reference.text.replace(b".store(table)", b".store(table, std::memory_order_release)")
    finding = grader.check(lab, Submission.of_file("mine.cpp", weakened))
    # The table is destroyed while in use. Timing decides whether the driver or a sanitizer sees it.
    assert finding.outcome in ("wrong", "crash")
    assert re.search("only seq_cst|already freed", finding.message)


def test_a_solution_that_relies_on_fences_is_told_why_they_are_excluded(grader, threaded):
    finding = grader.check(threaded, locked(**FENCES))
    assert finding.outcome == "wrong"
    assert "standalone fence" in finding.message
    assert "ThreadSanitizer cannot follow" in finding.next_step


def test_a_fence_that_nothing_relies_on_is_accepted(grader, threaded):
    assert grader.check(threaded, locked("acquire", "release", **FENCES)) is None


@pytest.fixture
def one_core(native):
    host = Host(allowed=frozenset([min(native.host.allowed)]))
    return Grader(NativeToolchain(native.root, host, lambda _: None))


def counting(add, take="bytes_[worker].exchange(0)"):
    text = f"""#include <atomic>
        #include <mutex>
        #include "task.hpp"
        std::atomic<std::uint64_t> bytes_[2], largest_[2];
        std::uint64_t plain[2];
        std::mutex guard;
        auto locked(auto step) {{ std::lock_guard held(guard); return step(); }}
        void count_request(std::size_t worker, std::uint32_t bytes) {{
            {add};
            auto seen = largest_[worker].load();
            while (bytes > seen && !largest_[worker].compare_exchange_weak(seen, bytes)) {{}}
        }}
        Traffic collect(std::size_t worker) {{
            return {{{take}, largest_[worker].exchange(0)}};
        }}"""
    return Submission.of_file("mine.cpp", text.encode())


ADD = "bytes_[worker] += bytes"
LOST_UPDATES = {
    "load, then store": counting("bytes_[worker] = bytes_[worker] + bytes"),
    "load, then zero": counting(
        ADD, "[&] { auto sum = bytes_[worker].load(); bytes_[worker] = 0; return sum; }()"
    ),
    "two critical sections": counting(
        "auto sum = locked([&] { return plain[worker]; });"
        "locked([&] { plain[worker] = sum + bytes; })",
        "locked([&] { auto sum = plain[worker]; plain[worker] = 0; return sum; })",
    ),
}


@pytest.mark.parametrize("name", LOST_UPDATES)
def test_a_lost_update_is_found_even_where_threads_never_overlap(course, one_core, name):
    finding = one_core.check(course.lab("false-sharing"), LOST_UPDATES[name])
    assert finding.outcome == "wrong"
    assert finding.case.build == "thread"
    assert "data race" not in finding.message


def test_one_core_compiles_and_checks_but_gives_no_grade(course, one_core):
    lab = course.lab("false-sharing")
    right = one_core.grade(lab, counting(ADD))
    assert right.outcome == "unsupported"
    assert right.points == 0
    assert "passes the checks" in right.message
    assert "2 physical cores" in right.message
    assert one_core.grade(lab, counting("oops")).outcome == "build-error"


def test_every_thread_has_the_documented_stack(grader, threaded):
    deep = "thread_local int once = [] { volatile char big[6 << 20]; big[0] = 1; return big[0]; }()"
    assert grader.check(threaded, counting(f"{deep}; (void)once; {ADD}")) is None
