"""The systemd units' commands, run as their two users on one class's folder."""

import configparser
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from classroom_support import SLOT, git
from support import CLAMP, ROOT, copy_course, environment, wait_until

# IDs that need no account.
ANSWERER, OWNER, GROUP = 60001, 60002, 60001


def unit(name):
    settings = configparser.ConfigParser(interpolation=None)
    settings.read(ROOT / "tools/systemd" / name)
    return settings["Service"]


def test_only_the_unit_without_docker_has_the_token():
    answer, grade = unit("perflab-answer.service"), unit("perflab-grade@.service")
    assert ("EnvironmentFile" in answer, "EnvironmentFile" in grade) == (True, False)
    assert ("SupplementaryGroups" in answer, "docker" in grade["SupplementaryGroups"]) == (
        False,
        True,
    )


@pytest.fixture
def root(contained):
    if os.getuid() != 0:
        pytest.skip("only root can act as two users")
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        root = copy_course(Path(name, "perflab"))
        (root / "course.toml").write_text(
            f'schema = 1\ntitle = "T"\n[[units]]\ntitle = "One"\nlabs = [{{ name = "{CLAMP}" }}]\n'
        )
        manifest = root / f"labs/{CLAMP}/lab.toml"
        manifest.write_text(manifest.read_text().replace("[thresholds]\npass", "#"))
        (root / "results/class").mkdir(parents=True)
        (root.parent / "ada" / SLOT).parent.mkdir(parents=True)
        (root.parent / "ada" / SLOT).write_text("unfinished(")
        for step in ("init -qb main", "add -A", "commit -qm Work"):
            git(root.parent / "ada", *step.split())
        (root / "roster.csv").write_text(f"id,repository\nada,{root.parent / 'ada'}\n")
        subprocess.run(["chown", "-R", f"{OWNER}:{GROUP}", root], check=True)
        subprocess.run(["chown", "-R", str(ANSWERER), root.parent / "ada"], check=True)
        (root / "results/class").chmod(0o2770)
        yield root


def start(root, user, words):
    groups = [GROUP, *([Path("/var/run/docker.sock").stat().st_gid] if user == OWNER else [])]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "perflab", *words],
        cwd=root,
        env=environment(PYTHONPATH=str(root / "grader"), HOME=str(root.parent)),
        user=user,
        group=user,
        extra_groups=groups,
        umask=0o077,
    )


@pytest.mark.thorough
def test_one_user_collects_and_another_grades_and_decides(root):
    users = {ANSWERER: "perflab-answer.service", OWNER: "perflab-grade@.service"}
    parts = [start(root, user, shlex.split(unit(n)["ExecStart"])[1:]) for user, n in users.items()]
    folder = root / "results/class"
    try:
        wait_until(lambda: any(folder.glob("students/*/attempts/*/*.json")), 200)
        excuse = ["class", "excuse", "ada", CLAMP, "--why", "x", "--by", "staff"]
        assert start(root, OWNER, excuse).wait() == 0
        assert [start(root, user, ["class", "status"]).wait() for user in users] == [0, 0]
    finally:
        for part in parts:
            part.terminate()
            part.wait()
    files = {path.parent.name: path.stat() for path in folder.glob("students/*/**/*/*.json")}
    assert [files[name].st_uid for name in ("submissions", CLAMP)] == [ANSWERER, OWNER]
    assert {(each.st_gid, each.st_mode & 0o777) for each in files.values()} == {(GROUP, 0o660)}
