"""Real claims in real processes, on cores whose numbers no machine has."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from fake_host import CPU, fake_host
from perflab.course.manifests import Needs
from perflab.host import leases
from perflab.host.leases import claims, lease_cores, lease_machine
from support import environment, wait_until

HOLDER = """import sys
from perflab.host import leases
leases._NAMESPACE = sys.argv[1]
with leases.lease_machine(print):
    print("held", flush=True)
    input()
"""


@pytest.fixture(autouse=True)
def apart(monkeypatch):
    """From the runs of other tests, and without moving to CPUs that do not exist."""
    monkeypatch.setattr(leases, "_NAMESPACE", f"perflab-test-{os.getpid()}")
    monkeypatch.setattr(os, "sched_setaffinity", lambda *_: None)


@pytest.fixture
def host(tmp_path):
    """Two sockets of three cores each."""
    files = {f"{CPU}/cpu{n}/topology/physical_package_id": n // 3 for n in range(6)}
    return fake_host(tmp_path, siblings="012345", files=files)


class Run:
    """Takes a lease in a thread of its own, and keeps it until it is told to end."""

    def __init__(self, lease):
        self.got, self._end = [], threading.Event()
        before = {claim.thread for claim in claims()}

        def hold():
            with lease as taken:
                self.got.append(taken)
                self._end.wait()

        self._thread = threading.Thread(target=hold, daemon=True)
        self._thread.start()
        wait_until(lambda: {claim.thread for claim in claims()} - before)

    def lease(self):
        wait_until(lambda: self.got)
        return self.got[0]

    def end(self):
        self._end.set()
        self._thread.join()


@pytest.fixture
def start(host):
    runs = []

    def start_run(most=1, **needs):
        runs.append(Run(lease_cores(host, Needs(**needs), most, print)))
        return runs[-1]

    yield start_run
    for run in runs:
        run.end()


@contextmanager
def other_process():
    argv = [sys.executable, "-c", HOLDER, leases._NAMESPACE, "perflab", "bench", "inlining"]
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, env=environment(), stdin=pipe, stdout=pipe) as process:
        try:
            assert process.stdout.readline() == b"held\n"
            yield process
        finally:
            process.kill()


def test_runs_get_cores_of_their_own_until_none_is_left(start):
    runs = [start() for _ in range(6)]
    assert sorted(cpu for run in runs for cpu in run.lease().cpus) == list(range(6))
    late = start()
    assert late.got == []
    runs[2].end()
    assert late.lease().cpus == runs[2].lease().cpus


def test_a_threaded_lab_waits_for_two_cores_of_one_socket(start):
    first, second = start(cores=2), start(cores=2)
    assert first.lease().cpus == [5, 4]
    assert second.lease().cpus == [2, 1]
    third = start(cores=2)  # 3 and 0 are free
    assert third.got == []
    second.end()
    assert third.lease().cpus == [2, 1]


def test_threads_share_a_cache_within_a_socket_too(tmp_path):
    sharing = ["0-1", "0-1", "2"]
    files = {f"{CPU}/cpu{n}/cache/index3/shared_cpu_list": s for n, s in enumerate(sharing)}
    assert fake_host(tmp_path, siblings="012", files=files).cpus_for(Needs(cores=2)) == [1, 0]


def test_a_core_is_taken_with_both_of_its_hardware_threads(tmp_path):
    host = fake_host(tmp_path, siblings=("0,2", "1,3", "0,2", "1,3"))
    assert host.choose_cpus(1, taken={host.core_of(3)}) == [0]


def test_spare_cores_are_taken_only_if_they_are_free(start):
    assert start(most=5).lease().spare == [4, 3, 2, 1]
    assert start(most=5).lease() == leases.Lease([0], [])


def test_a_lab_that_runs_alone_is_not_overtaken(start):
    first = start()
    first.lease()
    alone, later = start(alone=True), start()
    first.end()
    alone.lease()
    assert later.got == []
    alone.end()
    assert later.lease().cpus == [5]


def test_a_run_does_not_wait_for_itself(host):
    with lease_machine(pytest.fail), lease_cores(host, Needs(), 2, pytest.fail) as lease:
        assert lease.cpus == [5]
    assert claims() == []


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL])
def test_a_waiting_run_names_the_holder_and_goes_on_once_that_stops(number):
    said = []
    with other_process() as holder:

        def stop_holder(whom):
            said.append(whom)
            holder.send_signal(number)

        with lease_machine(stop_holder):
            assert said[0].startswith(f"perflab bench inlining (process {holder.pid} of user ")
