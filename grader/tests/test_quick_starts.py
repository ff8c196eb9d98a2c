"""The manuals' quick starts, read from the Markdown and run on local repositories."""

import csv
import json
import re
import shlex
import shutil
import subprocess

import pytest

from classroom_support import SLOT, git
from perflab.authoring.edition import write_edition
from perflab.classroom.service.heartbeat import read_heartbeats
from perflab.classroom.store import ClassStore
from support import CLAMP, ROOT, clamp, environment, wait_until

# What a correct solution can get, depending on the machine and its noise.
CORRECT = ("pass", "below-target", "inconclusive", "unsupported")
# Commands that time something, and the statuses that the manuals give them for those outcomes.
TIMED = {
    "./perflab grade": (0, 1, 3),
    "./perflab class status": (0, 3),
}


def quick_start(page):
    text = (ROOT / "docs" / page).read_text()
    section = text.split("\n## Quick start\n")[1].split("\n## ")[0]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


class Terminal:
    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.addresses = {name: home / f"{name}.git" for name in ("COURSE_URL", "YOUR_URL")}
        for address in self.addresses.values():
            git(home, "init", "-q", "--bare", "-b", "main", address)
        # .gitignore names only a folder, and here .venv is a link.
        (home / "ignore").write_text(".venv\n")
        (home / "gitconfig").write_text(
            f"[user]\nname = test\nemail = test@localhost\n[core]\nexcludesFile = {home}/ignore\n"
        )

    def type(self, block):
        """Returns what the last command printed."""
        for line in block.splitlines():
            if line.startswith("cd "):
                self.folder /= line.removeprefix("cd ")
                continue
            if line.startswith("./perflab") and not (self.folder / ".venv").exists():
                (self.folder / ".venv").symlink_to(ROOT / ".venv")  # in place of a download
            finished = subprocess.run(
                re.sub(r"\w+_URL", lambda name: shlex.quote(str(self.addresses[name[0]])), line),
                shell=True,
                cwd=self.folder,
                env=environment(GIT_CONFIG_GLOBAL=str(self.home / "gitconfig")),
                capture_output=True,
                text=True,
            )
            allowed = next((TIMED[start] for start in TIMED if line.startswith(start)), (0,))
            assert finished.returncode in allowed, f"{line}\n{finished.stdout}{finished.stderr}"
        return finished.stdout


@pytest.mark.slow
def test_a_student_copies_solves_pushes_and_takes_a_fix(tmp_path):
    copy, solve, hand_in, take_fixes = quick_start("students.md")
    terminal, edition = Terminal(tmp_path, tmp_path), tmp_path / "edition"
    write_edition(ROOT, edition)
    git(edition, "init", "-qb", "main")

    def publish():
        git(edition, "add", "-A")
        git(edition, "commit", "-qm", "Publish")
        git(edition, "push", "-q", terminal.addresses["COURSE_URL"], "main")

    publish()
    assert re.search(f"{CLAMP}.*not-started", terminal.type(copy))
    (terminal.folder / SLOT).write_bytes(clamp().text)
    terminal.type(solve)
    (attempt,) = terminal.folder.glob(f"results/attempts/{CLAMP}/*.json")
    assert json.loads(attempt.read_text())["result"]["outcome"] in CORRECT
    terminal.type(hand_in)
    pushed = git(terminal.addresses["YOUR_URL"], "show", f"main:{SLOT}")
    assert pushed == clamp().text.decode().strip()

    (edition / "README.md").write_text("Mended.\n")
    publish()
    terminal.type(take_fixes)
    assert (terminal.folder / "README.md").read_text() == "Mended.\n"
    assert (terminal.folder / SLOT).read_bytes() == clamp().text


@pytest.fixture
def staff(contained, student):
    """The shared course, whose judge is built already, cut down to one lab."""
    (student / "course.toml").write_text(
        f'schema = 1\ntitle = "Test"\n[[units]]\ntitle = "One"\ndeadline = 2020-01-01T00:00:00Z\n'
        f'labs = [{{ name = "{CLAMP}" }}]\n'
    )
    yield student
    for name in (".venv", "roster.csv"):
        (student / name).unlink(missing_ok=True)
    shutil.rmtree(student.parent / "student-edition", ignore_errors=True)


def test_an_instructor_publishes_grades_and_exports(staff, tmp_path):
    prepare, publish, serve, export = quick_start("instructors.md")
    terminal = Terminal(staff, tmp_path)
    terminal.type(prepare)
    terminal.type(publish)
    published = git(terminal.addresses["COURSE_URL"], "ls-tree", "-r", "--name-only", "main")
    assert "/staff/" not in published

    for name, source in {"right": clamp(), "wrong": clamp("")}.items():
        git(tmp_path, "clone", "-q", terminal.addresses["COURSE_URL"], name)
        (tmp_path / name / SLOT).write_bytes(source.text)
        git(tmp_path / name, "commit", "-qam", "Work")
    rows = [f"{name},{tmp_path / name}" for name in ("right", "wrong")]
    (staff / "roster.csv").write_text("\n".join(["student_id,github", *rows]))
    store = ClassStore(staff / "results/class")

    def has_ended():
        grading = read_heartbeats(store).get("grade")
        return grading and grading.doing == "idle" and (grading.last_contact or grading.problems)

    with subprocess.Popen(shlex.split(serve), cwd=staff, env=environment()) as service:
        try:
            wait_until(has_ended, 300)
            assert "2 of 2 reached" in terminal.type(export.splitlines()[0])
        finally:
            service.terminate()
    terminal.type(export)

    assert "wrong" in (store.folder / "report/overview.html").read_text()
    with (store.folder / "report/grades.csv").open(encoding="utf-8-sig") as file:
        scores = [row[CLAMP] for row in csv.DictReader(file)]
    attempts = [store.record(who).attempts for who in store.students()]
    if not any(attempts):  # this machine may not separate the lab's fair and weak solutions
        assert "cannot judge" in read_heartbeats(store)["grade"].problems[0]
        assert scores == ["", ""]
        return
    right, wrong = (each[-1].result.outcome for each in attempts)
    assert right in CORRECT
    assert wrong == "wrong"
    assert scores == [{"pass": "10", "below-target": "0"}.get(right, ""), "0"]
