"""Shows what a solution gains by starting a second thread, on work that shares no data.

Usage: PYTHONPATH=grader .venv/bin/python tools/thread_benchmark.py [--container]
"""

import sys
from dataclasses import replace
from itertools import islice

from perflab.course.manifests import Needs
from perflab.course.submission import Submission
from perflab.grading.checks import run_checks
from perflab.runner.gauge import gauge_subjects
from perflab.stats.credit import ERROR
from perflab.stats.interval import median_interval
from perflab.stats.stopping import Tally
from perflab.ui.context import open_course, open_grader

ROUNDS = 24
# The gauge's baseline makes all 100 passes on one thread.
TWO_THREADS = b"""#include <future>
#include "task.hpp"
std::uint64_t digest(std::span<const std::uint8_t> bytes) {
    const auto half = [&] {
        std::uint64_t result = 0;
        for (int pass = 0; pass < 50; ++pass) {
            result = one_pass(bytes);
        }
        return result;
    };
    auto other = std::async(std::launch::async, half);
    const std::uint64_t own = half();
    return own & other.get();
}
"""


def main() -> None:
    course = open_course()
    gauge = gauge_subjects(course.root)[0].lab
    lab = replace(gauge, manifest=gauge.manifest.model_copy(update={"needs": Needs(cores=2)}))
    toolchain = open_grader(course, container="--container" in sys.argv).toolchain
    with run_checks(toolchain, lab, Submission.of_file("two-threads.cpp", TWO_THREADS)) as checked:
        samples = Tally().samples(checked.races.against_baseline())
        gains = [sample.value for sample in islice(samples, ROUNDS)]
    if len(gains) < ROUNDS:
        sys.exit("The machine is too busy.")
    gain = median_interval(gains, ERROR)
    print(f"Two threads gain {gain.median:.2f}x ({gain.low:.2f} to {gain.high:.2f}).")


if __name__ == "__main__":
    main()
