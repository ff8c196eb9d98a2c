import threading

import pytest

from fake_host import fake_host
from perflab.course.manifests import Needs
from perflab.errors import UnfitMachineError
from perflab.grading.grader import Grader
from perflab.machine.host import X86_64_V3
from perflab.machine.turns import machine_to_ourselves
from perflab.toolchain.native import NativeToolchain


def test_threads_get_separate_physical_cores(tmp_path):
    host = fake_host(tmp_path, siblings=("0-1", "0-1", "2-3", "2-3"))
    assert host.cpus_for(Needs(cores=2)) == [2, 0]


def test_fast_cores_come_before_efficient_ones(tmp_path):
    host = fake_host(tmp_path, siblings="0123", files={"sys/devices/cpu_atom/cpus": "2-3"})
    assert host.cpus_for(Needs(cores=2)) == [1, 0]


@pytest.mark.parametrize("siblings", [("0",), ("0-1", "0-1")])
def test_one_core_makes_a_threaded_lab_unsupported(tmp_path, course, siblings):
    grader = Grader(NativeToolchain(course.root, fake_host(tmp_path, siblings), print))
    lab = course.lab("false-sharing")
    for source in (lab.starter(), *lab.staff("reference")):
        result = grader.grade(lab, source)
        assert (result.outcome, result.points) == ("unsupported", 0)
        assert "2 physical cores" in result.message


def test_an_old_cpu_is_told_what_it_lacks(tmp_path):
    with pytest.raises(UnfitMachineError, match="lacks avx2"):
        fake_host(tmp_path, flags=X86_64_V3 - {"avx2"}).cpus_for(Needs())


def test_a_second_run_waits_for_the_first():
    waiting, entered = threading.Event(), threading.Event()

    def second_run():
        with machine_to_ourselves(waiting.set):
            entered.set()

    with machine_to_ourselves(lambda: None):
        threading.Thread(target=second_run).start()
        assert waiting.wait(60)
        assert not entered.is_set()
    assert entered.wait(60)
