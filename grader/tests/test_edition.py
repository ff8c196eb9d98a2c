"""The student edition, the wheel and the launcher."""

import os
import shutil
import subprocess
import sys
import zipfile

from support import CLAMP, LABS, ROOT, clamp, perflab, results

SLOT = f"labs/{CLAMP}/solution.cpp"


def test_the_edition_has_fresh_slots_and_nothing_private(scratch, tmp_path):
    (scratch / SLOT).write_text("// the instructor's own try\n")
    private = ["roster.csv", f"labs/{CLAMP}/answer.cpp", f"labs/{CLAMP}/staff/help.hpp"]
    for name in private:
        (scratch / name).write_text("private")
    edition = tmp_path / "edition"
    assert perflab(scratch, "init", edition).returncode == 0
    assert not [name for name in private if (edition / name).exists()]
    assert not [path for path in edition.rglob("*") if path.name in ("staff", "tests")]
    for lab in (edition / "labs" / name for name in LABS):
        assert (lab / "solution.cpp").read_bytes() == (lab / "baseline.cpp").read_bytes()
    assert "student edition" in perflab(edition, "verify").stderr


def test_a_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "/staff/" in name or "/tests/" in name]
        wheel.extractall(tmp_path / "site")
    installed = {"PYTHONPATH": str(tmp_path / "site")}

    assert "perflab init" in perflab(tmp_path, "list", **installed).stderr
    assert perflab(tmp_path, "init", "my course", **installed).returncode == 0
    edition = tmp_path / "my course"
    (edition / SLOT).write_bytes(clamp("").data)
    assert results(perflab(edition, "grade", "--json", **installed))[0]["outcome"] == "wrong"

    # It carries its own grader too, which works from any folder.
    (edition / ".venv").symlink_to(ROOT / ".venv")
    listed = subprocess.check_output([edition / "perflab", "list"], cwd="/", text=True)
    assert "wrong" in listed


def test_without_apt_the_launcher_says_what_to_install(scratch, tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for tool in ("bash", "dirname", "readlink", "uname", "flock", "cmp"):
        (tools / tool).symlink_to(shutil.which(tool))
    finished = subprocess.run(
        [scratch / "perflab", "grade"],
        env={**os.environ, "PATH": str(tools)},
        capture_output=True,
        text=True,
    )
    assert (finished.returncode, finished.stdout) == (3, "")
    for wanted in ("GCC 12 or later", "CMake 3.25", "Ninja", "libseccomp"):
        assert wanted in finished.stderr
