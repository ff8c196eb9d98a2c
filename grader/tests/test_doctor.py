import json
import subprocess

import pytest

from fake_host import CPU, fake_host
from perflab.runner.host_checks import host_checks
from support import CLAMP, LABS, ROOT, command, edit, environment, perflab

HUGE_PAGES = "sys/kernel/mm/transparent_hugepage/enabled"
UNTUNED = {
    f"{CPU}/cpufreq/policy0/scaling_governor": "powersave",
    f"{CPU}/intel_pstate/no_turbo": "0",
    f"{CPU}/smt/control": "on",
    HUGE_PAGES: "[always] madvise never",
    "proc/sys/vm/mmap_rnd_bits": "32",
}


def findings(host, sleep=lambda _: None):
    return {check.name: check for check in host_checks(host, sleep) if check.state != "ok"}


def test_a_good_runner_has_no_findings(tmp_path):
    files = {"sys/bus/event_source/devices/cpu/type": "4", HUGE_PAGES: "always [madvise] never"}
    assert findings(fake_host(tmp_path, files=files)) == {}


def test_a_laptop_gets_a_fix_for_each_finding(tmp_path):
    files = {
        **UNTUNED,
        f"{CPU}/cpu0/cpufreq/scaling_governor": "powersave",
        "sys/devices/cpu_atom/cpus": "2",
        "proc/stat": "cpu0 0 0 0 0 0 0 0 0",
    }
    host = fake_host(tmp_path, ("0-1", "0-1", "2"), flags={"sse2"}, files=files)
    found = findings(host, lambda _: (tmp_path / "proc/stat").write_text("cpu0 20 0 5 70 0 0 0 5"))
    assert set(found) == {
        *("CPU", "SMT", "core types", "governor", "turbo", "huge pages", "counters", "noise")
    }
    assert all(check.fix for check in found.values())
    assert "30% busy" in found["noise"].found


def test_a_filtered_container_is_not_told_that_it_has_counters(tmp_path):
    files = {
        "sys/bus/event_source/devices/cpu/type": "4",
        "proc/self/status": "Uid:\t0\nSeccomp:\t2",
    }
    assert "seccomp=unconfined" in findings(fake_host(tmp_path, files=files))["counters"].fix


def test_the_dev_container_may_use_perf_and_gdb():
    settings = json.loads((ROOT / ".devcontainer/devcontainer.json").read_text())
    assert settings["securityOpt"] == ["seccomp=unconfined"]
    assert settings["capAdd"] == ["SYS_PTRACE"]


@pytest.mark.slow
def test_doctor_lists_every_lab_and_builds_none(scratch):
    report = json.loads(perflab(scratch, "doctor", "--json").stdout)
    states = {check["name"]: check["state"] for check in report["checks"]}
    gradable = {lab["lab"]: lab["gradable"] for lab in report["labs"]}
    assert states["tools"] != "problem"
    assert states["sanitizers"] == "ok"
    assert sorted(gradable) == LABS
    assert gradable[CLAMP]
    assert list(scratch.glob("build/*")) == []


def test_doctor_tries_only_the_labs_that_are_named(student):
    (lab,) = json.loads(perflab(student, "doctor", CLAMP, "--json").stdout)["labs"]
    assert lab["lab"] == CLAMP
    assert lab["tried"]
    assert lab["sanitizers_work"]


@pytest.mark.slow
def test_doctor_notices_a_sanitizer_that_cannot_start(scratch):
    limited = ["prlimit", f"--as={8 << 30}", *command("doctor", "--json")]
    finished = subprocess.run(limited, cwd=scratch, env=environment(), capture_output=True)
    assert finished.returncode == 3
    assert b"ulimit -v" in finished.stdout


def test_doctor_builds_no_image_unasked(contained, scratch):
    edit(scratch / "docker/Dockerfile", "AS grader", "AS grader\nLABEL never=built")
    finished = perflab(scratch, "doctor", "--container")
    assert finished.returncode == 0
    assert "not built yet" in finished.stdout


def test_doctor_says_what_to_install(student):
    finished = perflab(student, "doctor", PATH="/nowhere")
    assert finished.returncode == 3
    assert "tools/setup.sh" in finished.stdout


def test_tuning_applies_twice_and_undoes_to_the_first_state(tmp_path):
    root = tmp_path / "a root"
    fake_host(root, files=UNTUNED)

    def tune(verb):
        subprocess.run([ROOT / "tools/tune-host.sh", verb, root], check=True)
        return [(root / name).read_text().strip() for name in UNTUNED]

    assert tune("apply") == tune("apply") == ["performance", "1", "off", "madvise", "28"]
    assert tune("undo") == tune("undo") == ["powersave", "0", "on", "always", "32"]
    assert not (root / CPU / "cpufreq/boost").exists()
