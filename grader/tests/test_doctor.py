import json
import subprocess

from fake_host import CPU, fake_host
from perflab.runner.host_checks import host_checks
from support import CLAMP, LABS, ROOT, perflab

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


def test_doctor_tries_every_lab(student):
    report = json.loads(perflab(student, "doctor", "--json").stdout)
    states = {check["name"]: check["state"] for check in report["checks"]}
    gradable = {lab["lab"]: lab["gradable"] for lab in report["labs"]}
    assert (states["tools"], states["sanitizers"]) == ("ok", "ok")
    assert (sorted(gradable), gradable[CLAMP]) == (LABS, True)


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
