"""A small class on real git repositories, with a fake clock and a fake grader."""

import html
import subprocess
from datetime import UTC, datetime, timedelta

from perflab.classroom.aliases import feedback_page
from perflab.classroom.collecting import Collector
from perflab.classroom.enrolling import enrol
from perflab.classroom.queue import Shard, backlog, run_jobs
from perflab.classroom.roster import read_roster
from perflab.classroom.scores import Scorer
from perflab.classroom.sheet import class_sheet
from perflab.classroom.store import ClassStore
from perflab.course.course import load_course
from perflab.grading.profiles import load_profiles
from perflab.grading.result import Metric, Outcome, Result, Share
from perflab.grading.targets import criteria_for
from perflab.toolchain.environment import Environment
from support import CLAMP, edit, perflab

DEADLINE = datetime(2020, 3, 1, 12, tzinfo=UTC)
WHY = ("--why", "a good reason", "--by", "staff")
SLOT = f"labs/{CLAMP}/solution.cpp"


def git(folder, *arguments):
    settings = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@localhost",
        "-c",
        "commit.gpgsign=no",
    ]
    command = ["git", "-C", folder, *settings, *arguments]
    return subprocess.check_output(command, text=True).strip()


class FakeGrader:
    """A source's first word is its outcome, or its speed-up where the reference gains 100x.

    The expert solution gains 400x. If "undecided" follows, noise leaves the expert tier open.
    In a project, the number is the percentage of the points.
    """

    def __init__(self):
        self.graded = []

    def environment(self):
        return Environment(cpu="fake", compiler="fake", container=True, architecture="x86_64")

    def grade(self, lab, source):
        self.graded.append(source.text)
        word, _, rest = source.text.decode().partition(" ")
        criteria = criteria_for(lab, self.environment(), [])
        metric = share = of_expert = tier = credit = None
        if word.isdigit() and lab.is_project:
            credit, tier = int(word) / 100, "pass"
            speed = criteria.thresholds.expert / lab.manifest.score.distance ** (1 - credit)
            share = of_expert = Share(median=speed, low=speed, high=speed)
            metric = Metric(kind="speedup", median=60 * speed, low=60 * speed, high=60 * speed)
            word = "pass"
        elif word.isdigit():
            metric = Metric(kind="speedup", median=int(word), low=int(word), high=int(word))
            share = Share(median=int(word) / 100, low=int(word) / 100, high=int(word) / 100)
            tier = "pass" if share.low >= criteria.thresholds.pass_ else None
            if criteria.thresholds.expert:
                of_expert = Share(**dict.fromkeys(("median", "low", "high"), int(word) / 400))
                reached = of_expert.low >= criteria.thresholds.expert and rest != "undecided"
                tier = "expert" if reached else tier
            word = "pass" if tier else "below-target"
        return Result(
            outcome=Outcome(word),
            message=rest if word == "build-error" else word,
            log=rest,
            tier=tier,
            undecided="expert" if rest == "undecided" else None,
            metric=metric,
            of_staff=share,
            of_expert=of_expert,
            lab=lab.name,
            kind=lab.manifest.kind,
            credit=credit,
            points=lab.points_for(tier, credit),
            targets=criteria.targets,
            thresholds=criteria.thresholds,
            opponents_fingerprint=lab.opponents_fingerprint,
            source=source.name,
            source_sha256=source.sha256,
            lab_fingerprint=lab.fingerprint,
            seconds=0,
        )


class Classroom:
    def __init__(self, root):
        self.root = root
        self.store = ClassStore(root / "results/class")
        self.grader = FakeGrader()
        self.rows = {}
        self.now = DEADLINE
        (root / "course.toml").write_text(
            'schema = 1\ntitle = "Test"\ntimezone = "Europe/Berlin"\n[[units]]\ntitle = "One"\n'
            f'labs = [{{ name = "{CLAMP}", deadline = 2020-03-01T13:00:00 }}]\n'
        )
        self.set_threshold(0.3)
        edit(root / f"labs/{CLAMP}/lab.toml", "x86_64]\npass = ", "x86_64]\npass = 30 #")

    def set_threshold(self, share):
        table = "[thresholds]\npass = "
        edit(self.root / f"labs/{CLAMP}/lab.toml", table, f"{table}{share} #")

    def add_expert_tier(self):
        manifest = self.root / f"labs/{CLAMP}/lab.toml"
        edit(manifest, "[thresholds]\n", "[thresholds]\nexpert = 0.7\n")
        edit(manifest, "x86_64]\n", "x86_64]\nexpert = 999\n")
        (manifest.parent / "staff/expert.cpp").touch()

    def configure(self, settings):
        edit(self.root / "course.toml", "[[units]]", f"{settings}\n[[units]]")

    def repository(self, student):
        return self.root / "repositories" / student

    def enrol(self, student, name="", where=None):
        self.rows[student] = (
            f'{student},"{name}",{self.repository(student) if where is None else where}'
        )
        (self.root / "roster.csv").write_text("\n".join(["id,name,repo", *self.rows.values()]))

    def push(self, student, text, name=""):
        """None pushes the starter."""
        folder = self.repository(student)
        if not folder.exists():
            (folder / SLOT).parent.mkdir(parents=True)
            git(folder, "init", "-qb", "main")
            self.enrol(student, name)
        (folder / SLOT).write_bytes(
            text.encode() if text is not None else (self.root / SLOT).read_bytes()
        )
        return self.commit(student)

    def commit(self, student, *options):
        git(self.repository(student), "add", "-A")
        git(self.repository(student), "commit", "-qm", "Work", "--date=2001-01-01T00:00", *options)
        return git(self.repository(student), "rev-parse", "HEAD")

    def scorer(self):
        return Scorer(load_course(self.root), load_profiles(self.root), self.now)

    def collect(self, hours=-1, **options):
        """At this many hours after the deadline. Returns each student's problems."""
        self.now = DEADLINE + timedelta(hours=hours)
        course, roster = load_course(self.root), read_roster(self.root / "roster.csv", None)
        enrolled = enrol(course, self.store, roster, self.now, **options)
        collector = Collector(course, self.store, lambda: self.now)
        return {one.student: " ".join(one.problems) for one in collector.collect(enrolled)}

    def hide(self, student):
        self.repository(student).rename(self.repository(f"{student}.hidden"))

    def restore(self, student):
        self.repository(f"{student}.hidden").rename(self.repository(student))

    def page(self, student):
        """The text of their feedback page."""
        assert self.run("report").returncode == 0
        name = feedback_page(self.store.secret(), self.store.student(student))
        return html.unescape((self.store.folder / "report/public" / name).read_text())

    def attention(self, student):
        (line,) = (line for line in self.sheet() if line.record.student.id == student)
        return "; ".join(line.attention())

    def jobs(self, store=None, shard="1/1", **options):
        store, scorer = store or self.store, self.scorer()
        students = Shard.parse(shard).of(store.students())
        return backlog(store, scorer, students, scorer.course.labs, **options).jobs

    def grade(self, store=None, **options):
        return len(list(run_jobs(store or self.store, self.grader, self.jobs(store, **options))))

    def sheet(self, store=None):
        return class_sheet(store or self.store, self.scorer())

    def lab_score(self, student):
        return next(
            line.lab_scores[0] for line in self.sheet() if line.record.student.id == student
        )

    def run(self, *arguments, **environment):
        return perflab(self.root, "class", *arguments, **environment)
