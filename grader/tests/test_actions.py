"""The practice command, and what the workflows rely on."""

import re
import shutil
import subprocess

import pytest
import yaml

from classroom_support import SLOT, git
from support import ROOT, clamp, command, environment

WORKFLOWS = {
    path.stem: yaml.safe_load(path.read_text()) for path in ROOT.glob(".github/workflows/*.yml")
}


def in_actions(folder, *arguments, **extra):
    """The exit status, and the commands that a runner would obey."""
    finished = subprocess.run(
        command(*arguments),
        cwd=folder,
        env=environment(GITHUB_ACTIONS="true", **extra),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    obeyed, token = [], None
    for line in finished.stdout.splitlines():
        if token:
            token = None if line == f"::{token}::" else token
        elif line.startswith("::stop-commands::"):
            token = line.removeprefix("::stop-commands::")
        elif line.lstrip().startswith("::") or "##[" in line:
            obeyed.append(line)
    assert token is None
    return finished.returncode, obeyed


def test_a_compiler_error_is_annotated_and_its_text_stays_text(student, tmp_path):
    (student / SLOT).write_bytes(clamp("#error 100% </pre><b> ##[warning]x").text)
    status, obeyed = in_actions(student, "practice", GITHUB_STEP_SUMMARY=str(tmp_path / "summary"))
    (annotation,) = obeyed
    assert status == 1
    assert annotation.startswith(
        f"::error title=branchless-clamp%3A build-error,file={SLOT},line=4::"
    )
    assert "100%25" in annotation
    summary = (tmp_path / "summary").read_text()
    assert "| branchless-clamp | build-error |" in summary
    assert summary.count("</pre>") == 1
    assert "<b>" not in summary


def test_an_unfit_runner_or_an_unedited_course_stays_green(student):
    assert in_actions(student, "practice") == (0, [])
    (student / SLOT).write_bytes(clamp().text)
    status, obeyed = in_actions(student, "practice", PATH="/nowhere")
    assert status == 0
    assert obeyed[0][:8] == "::notice"


def test_a_roster_cannot_give_orders_to_the_runner(room):
    room.enrol("::error::x ##[error]y", where="")
    assert in_actions(room.root, "class", "collect") == (3, [])


@pytest.mark.parametrize("name", sorted(WORKFLOWS))
def test_a_workflow_is_pinned_and_quiet_in_forks(name):
    for job in WORKFLOWS[name]["jobs"].values():
        assert name == "practice" or "needs" in job or "vars.PERFLAB_" in job["if"]
        for step in job["steps"]:
            assert "uses" not in step or re.search(r"@[0-9a-f]{40}$", step["uses"])


@pytest.mark.parametrize(
    ("answer", "status"), [("echo private", 0), ("echo public", 1), ("exit 1", 1)]
)
def test_the_class_workflow_goes_on_only_in_a_private_repository(answer, status):
    workflow = WORKFLOWS["class"]
    assert set(workflow[True]) == {"schedule", "workflow_dispatch"}  # YAML reads `on` as true
    guard = workflow["jobs"]["collect"]["steps"][0]["run"]
    assert subprocess.run(["bash", "-ec", f"gh() {{ {answer}; }}\n{guard}"]).returncode == status


def test_results_are_kept_in_a_branch_between_overlapping_jobs(room, tmp_path):
    remote, other = tmp_path / "remote.git", tmp_path / "other"
    git(tmp_path, "init", "-q", "--bare", remote)
    (other / "tools").mkdir(parents=True)
    for root in (room.root, other):
        shutil.copy(ROOT / "tools/results-branch.sh", root / "tools")

    def branch(root, verb):
        subprocess.run([root / "tools/results-branch.sh", verb, remote], check=True)

    branch(room.root, "pull")
    room.push("a", "99 \r\n")
    room.collect(hours=-2)
    branch(room.root, "push")
    branch(other, "pull")
    room.grade(type(room.store)(other / "results/class"))
    room.collect(hours=-1)
    branch(room.root, "push")
    branch(other, "push")
    branch(room.root, "pull")
    assert room.lab_score("a").score == 10
    assert room.grader.graded == [b"99 \r\n"]


def test_a_shard_hands_back_only_its_new_verdicts(room, tmp_path):
    remote, shard, new = tmp_path / "remote.git", tmp_path / "shard", tmp_path / "new"
    git(tmp_path, "init", "-q", "--bare", remote)
    (shard / "tools").mkdir(parents=True)
    room.push("a", "99")
    room.collect()
    for root, verb in ((room.root, "push"), (shard, "pull")):
        shutil.copy(ROOT / "tools/results-branch.sh", root / "tools")
        subprocess.run([root / "tools/results-branch.sh", verb, remote], check=True)
    room.grade(type(room.store)(shard / "results/class"))
    subprocess.run([shard / "tools/results-branch.sh", "new", new], check=True)
    assert len([path for path in new.rglob("*") if path.is_file()]) == 3
    assert room.run("merge", new).returncode == 0
    assert room.lab_score("a").score == 10


def test_practice_uses_the_official_compiler():
    assert "practice --container" in WORKFLOWS["practice"]["jobs"]["grade"]["steps"][-1]["run"]
