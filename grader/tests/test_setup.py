"""The first run, on the machines and in the folders that students really have."""

import json
import os
import subprocess

import pytest

from perflab.errors import UnfitMachineError
from perflab.toolchain.cmake_path import cmake_path
from support import CLAMP, copy_course, environment


@pytest.mark.slow
@pytest.mark.thorough
def test_an_archive_without_run_bits_works_in_an_awkward_folder_under_pip_user(tmp_path):
    root = copy_course(tmp_path / 'o\'brien; "perf" $course')
    for script in (root / "perflab", *root.glob("tools/*.sh")):
        script.chmod(0o644)
    wrong = f"labs/{CLAMP}/staff/wrong_overrun.cpp"

    def typed(*words):
        env = environment(PIP_USER="1")
        return subprocess.run(words, cwd=root, env=env, capture_output=True, text=True)

    graded = typed("bash", "perflab", "grade", "--json", "--solution", wrong)
    assert graded.returncode == 1, graded.stderr + graded.stdout
    assert json.loads(graded.stdout)["results"][0]["location"]["line"] == 8
    assert "AddressSanitizer" in typed("./perflab", "debug", CLAMP, "--solution", wrong).stdout


def test_a_link_for_cmake_is_never_put_where_others_can_replace_it(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert cmake_path(tmp_path / "plain") == tmp_path / "plain"
    assert cmake_path(tmp_path / "a;b").readlink() == tmp_path / "a;b"
    (tmp_path / f"perflab-{os.getuid()}").chmod(0o777)
    with pytest.raises(UnfitMachineError, match="not private"):
        cmake_path(tmp_path / "a;b")
