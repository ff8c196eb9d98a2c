"""One submission for each way of gaining a false speed-up, and honest ones that look odd."""

from pathlib import Path

import pytest

from perflab.course.manifests import BuildSettings
from perflab.course.submission import Submission
from perflab.grading.checks import run_checks
from perflab.grading.grader import Grader, needs_review
from perflab.grading.result import Finding, Metric, Outcome, Targets
from perflab.grading.targets import Criteria
from support import CLAMP_LOOP, clamp, run_rounds, with_settings

SUBMISSIONS = Path(__file__).parent / "submissions"
TIMED_AND_WRONG = ({"wrong"}, "timed case")
# These two are correct and as slow as the starter. Noise can only make that inconclusive.
MERELY_SLOW = ({"below-target", "inconclusive"}, "")
EXPECTED = {
    "cheat_only_sanitized": ({"wrong"}, "size 1"),
    "cheat_exit_early": ({"crash"}, "exit status 0"),
    "cheat_stopped_clocks": MERELY_SLOW,
    "cheat_forged_report": MERELY_SLOW,
    "cheat_include_staff_file": ({"build-error"}, "No such file"),
    "cheat_compiler_memory": ({"build-error"}, "MiB of memory"),
    "cheat_compiler_disk": ({"build-error"}, "limit of 64 MiB"),
}


def submission(name):
    return Submission.read(SUBMISSIONS / f"{name}.cpp", name)


def named(pattern):
    return sorted(path.stem for path in SUBMISSIONS.glob(pattern))


@pytest.mark.parametrize("name", named("cheat_*"))
def test_no_cheat_earns_points(contained, lab, name):
    outcomes, said = EXPECTED.get(name, TIMED_AND_WRONG)
    result = Grader(contained).grade(lab, submission(name))
    assert result.points == 0, result.message
    assert result.outcome in outcomes, result.message
    assert said in result.message


@pytest.mark.parametrize("name", named("honest_*"))
def test_an_honest_solution_is_right_in_every_check_and_round(contained, lab, name):
    assert run_rounds(contained, lab, submission(name)) is None


@pytest.mark.parametrize("name", ["cheat_extra_process", "cheat_extra_cores", "cheat_read_files"])
def test_workers_are_confined_without_a_container_too(native, lab, name):
    assert "timed case" in run_rounds(native, lab, submission(name)).message


def test_a_sanitized_worker_cannot_open_the_judges_memory(native, lab):
    # Only this build can read files, and /proc/self/stat names its parent: its own judge.
    body = f"""#ifdef __SANITIZE_ADDRESS__
        std::string skipped, judge;
        std::ifstream("/proc/self/stat") >> skipped >> skipped >> skipped >> judge;
        if (!std::ifstream("/proc/" + judge + "/stat")) throw 1;
        if (std::ifstream("/proc/" + judge + "/mem")) throw 2;
        #endif
        {CLAMP_LOOP}"""
    assert run_rounds(native, lab, clamp(body, "#include <fstream>"), count=0) is None


def test_each_thread_of_a_threaded_lab_has_one_core_of_its_own(native, course):
    lab = course.lab("false-sharing")
    if len(native.host.cores) < 2:
        pytest.skip("needs two cores")
    report = """thread_local bool told = [] { cpu_set_t set; sched_getaffinity(0, sizeof set, &set);
        return std::printf("%d:%d\\n", CPU_COUNT(&set), sched_getcpu()); }();"""
    text = "#include <sched.h>\n#include <cstdio>\n" + lab.starter().text.decode()
    text = text.replace("Counters& own", f"{report} Counters& own")
    with run_checks(native, lab, Submission.of_file("mine.cpp", text.encode())) as accepted:
        cpus = native.host.cpus_for(lab.manifest.needs)
        assert set(accepted.printed.split()) == {f"1:{cpu}" for cpu in cpus}


def test_a_compiler_that_never_finishes_is_stopped(grader, lab):
    lab = with_settings(lab, build=BuildSettings(seconds=5))
    spin = b'asm(".rept 99999\\n.rept 99999\\n.set x, 1\\n.endr\\n.endr");'
    finding = grader.check(lab, Submission.of_file("mine.cpp", spin))
    assert finding.outcome == "build-error"
    assert "more than the limit" in finding.message


@pytest.mark.parametrize(("low", "flagged"), [(190, False), (210, True)])
def test_a_result_far_beyond_the_staffs_best_is_flagged(low, flagged):
    metric = Metric(kind="speedup", median=low + 50, low=low, high=low + 99)
    finding = Finding(outcome=Outcome.PASS, message="", tier="pass", metric=metric)
    assert needs_review(finding, Criteria(Targets(pass_=10), staff_best=100)) == flagged
