"""Measures the time from a push to its verdict, with `class serve` and a local Gitea.

    PYTHONPATH=grader .venv/bin/python tools/service_benchmark.py [STUDENTS [MINUTES [PUSHES]]]

First a few students push, one at a time, to the idle service. Then every student pushes PUSHES
times, at random moments of the MINUTES before a deadline. The defaults are 300, 60 and 3.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from local_gitea import Gitea, find_gitea, local_gitea
from perflab.authoring.edition import write_edition
from perflab.classroom.queue import backlog
from perflab.classroom.scores import Scorer
from perflab.classroom.service.heartbeat import Part, read_heartbeats
from perflab.classroom.store import ClassStore
from perflab.course.course import Course, load_course
from perflab.course.lab import Lab
from perflab.host.cpu import Host
from synthetic_class import ROOT, invent

# One week's drills, as at a deadline.
LABS = ("list-vs-vector", "loop-interchange", "tiled-transpose")
IDLE_PUSHES = 5


@dataclass(frozen=True)
class Push:
    student: str
    lab: str
    commit: str
    time: float
    verdicts: list[str]  # those that are right for it


def copy_course(folder: Path) -> Course:
    """The whole course, so that every poll and report has its real size. Only LABS are released."""
    for name in ("CMakeLists.txt", "docker", "grader", "labs"):
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)
    lines = ['schema = 1\ntitle = "Benchmark"\n[[units]]\ntitle = "All"\nlabs = [']
    for lab in load_course(ROOT).labs:
        later = "" if lab.name in LABS else ", release = 2100-01-01T00:00:00Z"
        lines.append(f'{{ name = "{lab.name}"{later} }},')
    (folder / "course.toml").write_text("\n".join([*lines, "]"]))
    return load_course(folder)


class Class:
    def __init__(self, course: Course, gitea: Gitea, size: int) -> None:
        self.course, self.gitea = course, gitea
        self.store = ClassStore(course.root / "results" / "class")
        self.students = [f"s{number:04}" for number in range(size)]
        self._chance = random.Random(1)
        self._pushes = 0
        edition = course.root / "edition"
        write_edition(ROOT, edition)
        git = ["git", "-C", str(edition), "-c", "user.name=s", "-c", "user.email=s@localhost"]
        for step in ("init -qb main", "add -A", "commit -qm Course", "gc -q"):
            subprocess.run([*git, *step.split()], check=True)

        def enrol(student: str) -> str:
            """Their repository is a whole student edition, so a download has its real size."""
            address, clone = gitea.add_student(student), self._clone(student)
            subprocess.run(["git", "clone", "-q", "--bare", "--shared", edition, clone], check=True)
            gitea.push(clone, student)
            return f"{student},{address}"

        with ThreadPoolExecutor(3) as pool:
            rows = ["student_id,repository", *pool.map(enrol, self.students)]
        (course.root / "roster.csv").write_text("\n".join(rows))

    def _clone(self, student: str) -> Path:
        return self.course.root / "students" / student

    def _commit(self, student: str, name: str, data: bytes) -> str:
        stream = b"commit refs/heads/main\ncommitter s <s@localhost> 0 +0000\ndata 4\nWork\n"
        stream += b"from refs/heads/main^0\n"
        stream += b"M 100644 inline %b\ndata %d\n%b\n" % (name.encode(), len(data), data)
        git = ["git", "-C", str(self._clone(student))]
        subprocess.run([*git, "fast-import", "--quiet"], input=stream, check=True)
        self.gitea.push(self._clone(student), student)
        return subprocess.check_output([*git, "rev-parse", "main"], text=True).strip()

    def push(self, student: str, lab: Lab) -> Push:
        """Each push has code of its own, since new comments alone would not be timed again."""
        verdicts = ["not-started"]
        while verdicts == ["not-started"]:
            text, verdicts = invent(lab, student, self._chance)
        self._pushes += 1
        began = time.time()
        text += b"static_assert(%d > 0);\n" % self._pushes
        return Push(student, lab.name, self._commit(student, lab.slot_name, text), began, verdicts)

    def answer(self, push: Push) -> tuple[float, str] | None:
        """The seconds until Gitea had the commit's first verdict, and its last verdict."""
        final = [
            s for s in self.gitea.statuses(push.student, push.commit) if s["status"] != "pending"
        ]
        if not final:
            return None
        # Gitea drops the fraction of a second, so round up.
        posted = datetime.fromisoformat(final[0]["created_at"]).timestamp() + 1
        # One poll may have seen two pushes, whose labs then share the commit's status.
        by_lab = dict(part.split(": ", 1) for part in final[-1]["description"].split("; "))
        return posted - push.time, by_lab.get(push.lab, final[-1]["description"])

    def wait_until_idle(self) -> None:
        """Waits for a round that began after now, and then for grading and posting to end."""
        began = datetime.now(UTC)
        rounds: set[datetime] = set()
        while len(rounds) < 2:
            time.sleep(2)
            if self.store.has_class() and (at := self.store.class_list().time) > began:
                rounds.add(at)
        scorer = Scorer(self.course, [])
        while True:
            time.sleep(15)
            doing = {part: each.doing for part, each in read_heartbeats(self.store).items()}
            is_quiet = (doing[Part.GRADE], doing[Part.POST]) == ("idle", "has 0 to send")
            if (
                is_quiet
                and not backlog(self.store, scorer, self.store.students(), self.course.labs).jobs
            ):
                return


def measure_idle(room: Class) -> None:
    seconds = []
    for index, student in enumerate(random.Random(2).sample(room.students, IDLE_PUSHES)):
        push = room.push(student, room.course.lab(LABS[index % len(LABS)]))
        while (answer := room.answer(push)) is None:
            time.sleep(2)
        seconds.append(round(answer[0]))
    print(f"Idle, seconds from push to verdict: {sorted(seconds)}", flush=True)


def measure_deadline(room: Class, minutes: float, count: int) -> None:
    chance, start = random.Random(3), time.time()
    plan = [
        (chance.uniform(0, 60 * minutes), student, room.course.lab(chance.choice(LABS)))
        for student in room.students
        for _ in range(count)
    ]
    pushes = []
    for at, student, lab in sorted(plan, key=lambda each: each[0]):
        time.sleep(max(0, start + at - time.time()))
        pushes.append((lab.name, room.push(student, lab)))
    print(f"Pushed {len(pushes)} times in {(time.time() - start) / 60:.1f} minutes.", flush=True)
    room.wait_until_idle()

    seconds: list[float] = []
    tally: Counter[str] = Counter()
    for index, (name, push) in enumerate(pushes):
        if answer := room.answer(push):
            is_right = answer[1] in push.verdicts
            tally[
                "as expected" if is_right else f"{name}: {answer[1]}, not {push.verdicts[0]}"
            ] += 1
            # A verdict of "not judged" is no answer.
            seconds.append(float("inf") if "not judged" in answer[1] else answer[0])
            continue
        # It was replaced before a poll saw it, so the next commit's verdict answers for both.
        later = [each for _, each in pushes[index + 1 :] if each.student == push.student]
        waits = (found[0] + each.time - push.time for each in later if (found := room.answer(each)))
        seconds.append(next(waits, float("inf")))
        tally["answered with the next push" if seconds[-1] < float("inf") else "unanswered"] += 1
    seconds.sort()
    within = sum(each <= 600 for each in seconds) / len(seconds)
    print(
        f"Seconds from push to verdict: median {statistics.median(seconds):.0f}, 95th percentile "
        f"{seconds[int(0.95 * len(seconds))]:.0f}, longest {seconds[-1]:.0f}. "
        f"Within 10 minutes: {within:.1%}.\n{dict(tally)}"
    )


def main(size: int = 300, minutes: int = 60, count: int = 3) -> None:
    if (program := find_gitea()) is None:
        sys.exit("Install Gitea, or micromamba with which to fetch it.")
    with tempfile.TemporaryDirectory() as name, local_gitea(program) as gitea:
        room = Class(copy_course(Path(name)), gitea, size)
        log = ROOT / "build" / "service-benchmark.log"
        print(f"{size} students on {Host().cpu}. The service's log is {log}.", flush=True)
        settings = {
            "PERFLAB_COURSE": name,
            "PYTHONPATH": f"{name}/grader",
            "PERFLAB_FORGE": "gitea",
            "PERFLAB_FORGE_URL": gitea.url,
            "PERFLAB_FORGE_TOKEN": gitea.staff_token,
        }
        command = [sys.executable, "-P", "-m", "perflab", "class", "serve"]
        with (
            log.open("w") as file,
            subprocess.Popen(
                command, env=os.environ | settings, stdout=file, stderr=file
            ) as service,
        ):
            try:
                room.wait_until_idle()
                measure_idle(room)
                measure_deadline(room, minutes, count)
            finally:
                service.terminate()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
