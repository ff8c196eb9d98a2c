import json
import os
import signal
import subprocess

import pytest

from perflab.errors import UnfitMachineError
from perflab.grading.grader import Grader
from perflab.grading.judge import open_judge
from perflab.toolchain.base import OFFICIAL_COMPILER
from perflab.toolchain.image import docker, ensure_image
from support import CLAMP, clamp, command, environment, perflab, results, wait_until


def containers():
    return docker("ps", "--all", "--quiet", "--filter=label=perflab").split()


def test_a_result_records_where_and_what_was_graded(contained, student, lab):
    source = lab.staff("wrong_overrun")[0]
    finished = perflab(student, "grade", "--container", "--json", "--solution", source.name)
    report = json.loads(finished.stdout)
    used, (result,) = report["environment"], report["results"]
    assert used["container"]
    assert used["compiler"].partition(".")[0] == OFFICIAL_COMPILER
    assert result["notes"] == []
    assert used["image"][:7] == "sha256:"
    assert used["cpu"] == contained.host.cpu
    assert result["source_sha256"] == source.sha256
    assert result["lab_fingerprint"] == lab.fingerprint
    assert result["outcome"] == "crash"
    assert result["location"]["line"] == 8
    wait_until(lambda: not containers())


def test_the_inside_is_as_bare_as_promised(contained, lab):
    with contained.lease_machine(), contained.sandbox(contained.kit(lab), lab.starter()) as sandbox:

        def shell(script):
            return sandbox.run(["sh", "-c", script]).output.split()

        assert shell("id -u; grep CapBnd /proc/self/status") == ["65534", "CapBnd:", "0" * 16]
        assert shell("ls /sys/class/net") == ["lo"]
        everything = "find / -path /proc -prune -o -path /sys -prune -o"
        assert shell(f"{everything} -name staff -print -o -name '*.toml' -print 2>/dev/null") == []
        writable = set(shell(f"{everything} -type d -writable -print 2>/dev/null"))
        assert writable - {"/dev/mqueue"} == {"/perflab/work"}  # that one is its own, and no disk
        assert "space" in shell("head -c 500M /dev/zero >big")
        limits = json.loads(docker("inspect", *containers()))[0]["HostConfig"]
        assert 0 < limits["Memory"] == limits["MemorySwap"]
        assert limits["PidsLimit"] > 0


def test_a_cpuset_that_did_not_take_effect_is_noticed_inside(contained, lab):
    if len(contained.host.cores) < 2:
        pytest.skip("needs two cores")
    with contained.lease_machine(), contained.sandbox(contained.kit(lab), lab.starter()) as sandbox:
        sandbox.cpus = cpus = contained.host.cpus_for(lab.manifest.needs)
        with pytest.raises(UnfitMachineError, match="cpuset"), open_judge(sandbox, cpus, lab):
            pass


def test_a_race_is_explained_by_the_images_compiler_too(contained, course):
    if len(contained.host.cores) < 2:
        pytest.skip("needs two cores")
    lab = course.lab("false-sharing")
    finding = Grader(contained).check(lab, lab.staff("wrong_plain")[0])
    assert finding.outcome == "wrong"
    assert "data race" in finding.message
    assert finding.location is not None


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_container_outlives_a_killed_run(contained, student, number):
    (student / f"labs/{CLAMP}/solution.cpp").write_bytes(clamp("for (;;) {}").text)

    def worker_is_running():
        tops = (subprocess.run(["docker", "top", c], capture_output=True) for c in containers())
        return any(
            b" ./solution-address\n" in top.stdout and b"judge" in top.stdout for top in tops
        )

    with subprocess.Popen(command("grade", "--container"), cwd=student, env=environment()) as run:
        wait_until(worker_is_running)
        os.kill(run.pid, number)
    wait_until(lambda: not containers())


def test_the_image_is_rebuilt_only_when_its_inputs_change(contained, scratch):
    steps = []
    assert ensure_image(scratch, steps.append) == contained.environment().image
    assert steps == []
    (scratch / "docker/Dockerfile").write_text("ARG BASE\nFROM ${BASE} AS grader\nLABEL a=b\n")
    rebuilt = ensure_image(scratch, steps.append)
    docker("image", "rm", rebuilt)
    assert rebuilt != contained.environment().image
    assert len(steps) == 1


def test_without_an_engine_nothing_is_graded_natively_instead(student, tmp_path):
    no_engine = f"unix://{tmp_path}/absent.sock"
    finished = perflab(student, "grade", "--container", "--json", DOCKER_HOST=no_engine)
    assert finished.returncode == 3
    assert results(finished)[0]["outcome"] == "unsupported"
    assert "Docker" in results(finished)[0]["message"]
