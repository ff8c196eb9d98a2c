import pytest

from fake_host import CPU, fake_host
from perflab.course.manifests import Needs
from perflab.errors import UnfitMachineError
from perflab.host.cpu import X86_64_V3


def clocks(*kilohertz):
    return {f"{CPU}/cpu{n}/cpufreq/cpuinfo_max_freq": top for n, top in enumerate(kilohertz)}


def test_threads_get_separate_physical_cores(tmp_path):
    host = fake_host(tmp_path, siblings=("0-1", "0-1", "2-3", "2-3"))
    assert host.cpus_for(Needs(cores=2)) == [2, 0]


@pytest.mark.parametrize(
    "files",
    [
        {"sys/devices/cpu_atom/cpus": "2-3"},
        {"sys/devices/cpu_atom/cpus": "2", "sys/devices/cpu_lowpower/cpus": "3"},
        {f"{CPU}/cpu{n}/cpu_capacity": "512" for n in (2, 3)},
        clocks(5_100_000, 4_900_000, 3_300_000, 3_300_000),
    ],
    ids=["atom", "low power", "capacity", "clock"],
)
def test_fast_cores_come_before_efficient_ones(tmp_path, files):
    host = fake_host(tmp_path, siblings="0123", files=files)
    assert host.cpus_for(Needs(cores=2)) == [1, 0]
    assert [core.efficient for core in host.cores] == [False, False, True, True]


@pytest.mark.parametrize(("siblings", "cpus"), [(("0",), [0, 0]), (("0-1", "0-1"), [0, 1])])
def test_one_core_can_check_two_threads_but_not_time_them(tmp_path, siblings, cpus):
    host = fake_host(tmp_path, siblings)
    assert host.cpus_to_check(Needs(cores=2)) == cpus
    with pytest.raises(UnfitMachineError, match="2 physical cores"):
        host.cpus_for(Needs(cores=2))


def test_an_old_cpu_is_told_what_it_lacks(tmp_path):
    with pytest.raises(UnfitMachineError, match="lacks avx2"):
        fake_host(tmp_path, flags=X86_64_V3 - {"avx2"}).cpus_for(Needs())
