"""The whole service, with a real Gitea, private repositories, real pushes and the container."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from classroom_support import SLOT, git
from local_gitea import find_gitea, local_gitea
from perflab.classroom.store import ClassStore
from support import CLAMP, clamp, command, environment, perflab, wait_until


@pytest.fixture(scope="module")
def gitea():
    if (program := find_gitea()) is None and not os.environ.get("CI"):
        pytest.skip("Gitea is not installed, nor micromamba with which to fetch it")
    with local_gitea(program) as running:
        yield running


@pytest.fixture
def root(contained, student):
    """The lab asks for a speed-up that no processor misses, so no verdict is a close call."""
    (student / "course.toml").write_text(
        f'schema = 1\ntitle = "Test"\n[[units]]\ntitle = "One"\nlabs = [{{ name = "{CLAMP}" }}]\n'
    )
    manifest = student / f"labs/{CLAMP}/lab.toml"
    text = re.sub(r"\[thresholds\]\npass = .*", "", manifest.read_text())
    manifest.write_text(re.sub(r"(?m)^pass = .*", "pass = 1.5", text))
    return student


def push(gitea, folder, name, text):
    if not (folder / name).exists():
        (folder / name / SLOT).parent.mkdir(parents=True)
        git(folder / name, "init", "-qb", "main")
    (folder / name / SLOT).write_bytes(text)
    git(folder / name, "add", "-A")
    git(folder / name, "commit", "-qm", "Work")
    gitea.push(folder / name, name)
    return git(folder / name, "rev-parse", "HEAD")


@contextmanager
def serving(root, log, *options, **settings):
    serve = command("class", "serve", log.with_name("roster.csv"), "--every", "1", *options)
    with (
        log.open("a") as file,
        subprocess.Popen(
            serve, cwd=root, env=environment(**settings), stdout=file, stderr=file
        ) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def children(process):
    listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    words = {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in listed}
    return {re.search(r"--worker=(\w+)", text)[1]: pid for pid, text in words.items()}


def test_pushes_are_answered_once_through_kills_and_a_split_service(gitea, root, tmp_path):
    rows = [f"{name},{gitea.add_student(name, private=name != 'open')}" for name in ("ada", "open")]
    (tmp_path / "roster.csv").write_text("\n".join(["id,repository", *rows]))
    gitea.add_student("bystander")
    gitea.call("PUT", "repos/ada/perflab/collaborators/bystander", permission="read")
    log = tmp_path / "log"
    forge = {
        "PERFLAB_FORGE": "gitea",
        "PERFLAB_FORGE_URL": gitea.url,
        "PERFLAB_FORGE_TOKEN": gitea.staff_token,
    }

    def states(name, commit):
        return [each["status"] for each in gitea.statuses(name, commit)]

    def issues(name):
        return gitea.call("GET", f"repos/{name}/perflab/issues?state=all")

    broken = push(gitea, tmp_path, "ada", b"#error @bystander <img src=x> ```\n")
    public = push(gitea, tmp_path, "open", clamp("").text)
    assert requests.get(f"{gitea.url}/ada/perflab.git/info/refs", timeout=60).status_code == 401

    # Collecting and posting go on with no grader. Grading then needs no token.
    with serving(root, log, "--only", "collect", "--only", "post", **forge) as answering:
        wait_until(lambda: states("ada", broken) == states("open", public) == ["pending"])
        second = perflab(root, "class", "serve", tmp_path / "roster.csv", "--only", "collect")
        assert "Another `class serve`" in second.stderr
        with serving(root, log, "--only", "grade"):
            wait_until(lambda: len(states("ada", broken)) == len(states("open", public)) == 2, 300)
        for pid in (*children(answering).values(), answering.pid):
            os.kill(pid, signal.SIGKILL)
    (issue,) = issues("ada")
    shown = requests.post(
        f"{gitea.url}/api/v1/markdown",
        json={"Text": issue["body"], "Mode": "comment", "Context": "/ada/perflab"},
        headers={"Authorization": f"token {gitea.admin_token}"},
        timeout=60,
    ).text
    assert "bystander &lt;img src=x&gt;" in shown
    assert not re.search('<img|href="[^"]*bystander', shown)
    assert issues("open") == []

    right = push(gitea, tmp_path, "ada", (root / f"labs/{CLAMP}/staff/reference.cpp").read_bytes())
    with serving(root, log, **forge) as whole:
        wait_until(lambda: states("ada", right)[-1:] == ["success"], 300)
        grader = Path(f"/proc/{children(whole)['grade']}/environ").read_text()
        assert gitea.staff_token not in grader
        assert perflab(root, "class", "override", "ada", CLAMP, "7", "--why", "x").returncode == 0
        wait_until(lambda: "7 of 10" in issues("ada")[0]["body"])
        status = perflab(root, "class", "status")
        assert (status.returncode, status.stdout.count("running")) == (0, 3), status.stdout
    assert "stopped since" in perflab(root, "class", "status").stdout

    assert states("ada", broken) == states("open", public) == ["pending", "failure"]
    assert states("ada", right) in (["success"], ["pending", "success"])
    assert (len(issues("ada")), gitea.call("GET", "notifications", as_user="bystander")) == (1, [])
    store = ClassStore(root / "results/class")
    files = [log, *(path for path in store.folder.rglob("*") if path.is_file())]
    assert not any(gitea.staff_token.encode() in path.read_bytes() for path in files)
