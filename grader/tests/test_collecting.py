import random
import shutil
import subprocess

import pytest

from classroom_support import DEADLINE, SLOT, WHY, git
from perflab.errors import UsageError
from support import CLAMP, ROOT, edit, perflab


def test_a_slot_is_stored_with_its_commit_and_the_time_first_seen(room):
    commit = room.push("a", "99 first\r\n")
    room.collect(hours=0)
    (room.repository("a") / "notes.txt").write_text("unrelated")
    room.commit("a")
    room.collect(hours=5)
    (entry,) = room.lab_score("a").entries
    submission = entry.submission
    assert submission.commit == commit
    assert submission.time == DEADLINE
    assert room.store.sources.get(submission.sha256).text == b"99 first\r\n"


def test_each_students_trouble_is_their_own(room, monkeypatch):
    monkeypatch.setattr("perflab.classroom.git.MAX_DOWNLOAD_MIB", 1)
    for student in ("good", "linked", "huge", "long", "moved"):
        room.push(student, f"99 {student}")
    room.enrol("absent")
    room.enrol("unlinked", where="")
    (room.repository("linked") / SLOT).unlink()
    (room.repository("linked") / SLOT).symlink_to(f"../../../../labs/{CLAMP}/staff/reference.cpp")
    (room.repository("huge") / "video").write_bytes(random.Random(1).randbytes(2 << 20))
    (room.repository("long") / SLOT).write_text("/" * 300_000)
    git(room.repository("moved"), "mv", "labs", "elsewhere")
    for student in ("linked", "huge", "long", "moved"):
        room.commit(student)

    problems = room.collect(hours=1)
    expected = {
        "linked": "symlink",
        "huge": "too large",
        "long": "over the limit of 256 KiB",
        "moved": "not in the",
        "absent": "unreachable",
        "unlinked": "unlinked",
    }
    assert problems.pop("good") == ""
    assert {
        student: expected[student] in said for student, said in problems.items()
    } == dict.fromkeys(expected, True)
    assert room.grade() == 1
    assert [room.lab_score(student).score for student in expected] == [0] * len(expected)
    assert all("a zero, and" in room.attention(student) for student in expected)


def test_a_force_push_is_reported_and_loses_nothing(room):
    room.push("a", "99")
    room.collect(hours=-2)
    (room.repository("a") / SLOT).write_text("wrong")
    room.commit("a", "--amend")
    assert "force-push" in room.collect()["a"]
    room.grade()
    assert room.lab_score("a").score == 10
    assert len(room.lab_score("a").entries) == 2
    assert "force-push" in room.sheet()[0].attention()[0]


@pytest.fixture
def three(room):
    """A class in which one student's trouble is no outage."""
    for student in "abc":
        room.push(student, None)
    room.collect(hours=-48)
    return room


def test_hiding_a_repository_earns_no_time(three):
    three.configure("[late]\nlast_day = 1")
    three.hide("a")
    for hours in (-1, 1, 719):
        three.collect(hours)
    assert three.lab_score("a").score == 0
    assert "could not be read" in three.page("a")
    three.restore("a")
    three.push("a", "99")
    three.collect(720)
    three.grade()
    assert three.lab_score("a").score == 0
    assert "10 if on-time" in three.attention("a")
    assert "too long after the deadline" in three.page("a")
    three.run("settle", "a", CLAMP, "on-time", *WHY)
    assert three.lab_score("a").score == 10


@pytest.mark.parametrize("new_id", ["a", "corrected"])
def test_renaming_erases_no_lateness(three, new_id):
    three.collect(hours=25)
    three.push("a", "99")
    del three.rows["a"]
    place = three.repository("renamed" if new_id == "a" else "a")
    three.repository("a").rename(place)
    three.enrol(new_id, where=place)
    three.collect(hours=26)
    three.grade()
    assert three.lab_score(new_id).score == 8
    assert len(three.sheet()) == 3


@pytest.mark.parametrize("what", [SLOT, "labs"])
def test_deleting_leaves_a_zero_a_zero(three, what):
    three.collect(hours=1)
    git(three.repository("a"), "rm", "-rq", what)
    three.commit("a")
    three.collect(hours=2)
    assert three.lab_score("a").score == 0
    assert "a zero, and" in three.attention("a")
    assert "is not in the repository" in three.page("a")


def test_an_outage_costs_nobody_and_is_flagged(three):
    three.collect(hours=-1)
    three.push("a", "99")
    for student in "ab":
        three.hide(student)
    for hours in (1, 49):
        three.collect(hours)
    assert [three.lab_score(student).score for student in "abc"] == [None, None, 0]
    three.restore("a")
    three.collect(hours=50)
    three.grade()
    assert [three.lab_score(student).score for student in "abc"] == [10, 0, 0]
    three.run("report")
    overview = (three.store.folder / "report/overview.html").read_text()
    assert overview.count("failed for most of the class") == 1


@pytest.mark.parametrize(
    ("branch", "file", "staff_read", "student_reads"),
    [
        ("zoes-fix", "solution.cpp", "on the branch zoes-fix", "on another branch"),
        ("main", "baseline.cpp", "in baseline.cpp", "work in baseline.cpp"),
        ("main", "zoes.cpp", "in zoes.cpp", "in another file"),
    ],
)
def test_misplaced_work_is_pointed_out_to_both(three, branch, file, staff_read, student_reads):
    folder = three.repository("a")
    git(folder, "checkout", "-qB", branch)
    (folder / SLOT).with_name(file).write_text("99")
    three.commit("a")
    git(folder, "checkout", "-q", "main")
    three.collect(hours=-1)
    page = three.page("a")
    assert staff_read in three.attention("a")
    assert student_reads in page
    assert "zoes" not in page
    three.push("a", "99")
    three.collect(hours=0)
    three.grade()
    assert three.lab_score("a").score == 10
    assert three.attention("a") == ""


def test_the_courses_own_files_are_not_taken_for_work(three):
    for name in ("baseline.cpp", "buffers.hpp", "workload.cpp"):
        shutil.copy((three.root / SLOT).with_name(name), (three.repository("a") / SLOT).parent)
    three.commit("a")
    git(three.repository("a"), "branch", "old", "HEAD~")
    edit(three.root / f"labs/{CLAMP}/baseline.cpp", "#include", "// A new comment.\n#include")
    three.collect(hours=-1)
    assert three.attention("a") == ""
    assert three.jobs() == []


@pytest.mark.parametrize(
    ("decision", "score"),
    [((), None), (("extend", "d", CLAMP, "2020-03-03"), 0), (("settle", "d", CLAMP, "late"), 0)],
)
def test_a_late_joiner_gets_no_zero_until_staff_decide(three, decision, score):
    three.collect(hours=1)
    three.push("d", None)
    for hours in (100, 101):
        three.collect(hours)
    assert "joined after the deadline" in three.attention("d")
    if decision:
        three.run(*decision, *WHY)
    assert three.lab_score("d").score == score


def test_a_lab_that_was_not_pulled_yet_flags_nobody(three):
    edit(three.root / "course.toml", "labs = [", 'labs = [{ name = "division" }, ')
    assert three.collect(hours=-1) == dict.fromkeys("abc", "")
    page = three.page("a")
    assert three.attention("a") == ""
    assert "Take the course's update" in page
    assert "access" not in page


def test_a_partial_roster_drops_nobody(three):
    three.page("a")
    del three.rows["a"], three.rows["b"]
    three.push("d", None)
    three.collect(hours=1)
    assert len(three.sheet()) == 4
    assert three.lab_score("a").score is None
    assert "not in the roster" in three.attention("a")
    assert "Your results" in three.page("a")


def test_a_dropped_student_can_be_shown_and_can_return(three):
    three.push("a", "99")
    three.collect(hours=-2)
    three.grade()
    del three.rows["a"]
    three.enrol("b")
    three.collect(drop_missing=True)
    shown = three.run("show", "a").stdout
    assert len(three.sheet()) == 2
    assert "Dropped" in shown
    assert "10 points" in shown
    three.enrol("a")
    three.collect(hours=1)
    assert three.lab_score("a").score == 10
    assert three.attention("a") == ""


def test_a_status_in_the_roster_drops_a_student(three):
    rows = [f"{s},{'Dropped' if s == 'a' else 'Enrolled'},{three.repository(s)}" for s in "abc"]
    (three.root / "roster.csv").write_text("\n".join(["id,status,repo", *rows]))
    three.collect()
    assert [line.record.student.id for line in three.sheet()] == ["b", "c"]


@pytest.mark.parametrize("sign", ["last collected", "deadlines have moved", "replaces 2 of"])
def test_last_years_folder_is_refused(three, sign):
    if sign == "deadlines have moved":
        edit(three.root / "course.toml", "2020-03-01", "2021-03-01")
    if sign == "replaces 2 of":
        del three.rows["a"], three.rows["b"]
        three.push("d", None)
        three.push("e", None)
    hours = 365 * 24 if sign == "last collected" else 0
    before = three.store.class_list()
    with pytest.raises(UsageError, match=sign):
        three.collect(hours)
    assert three.store.class_list() == before
    three.collect(hours, same_class=True)
    three.collect(hours + 1)


def test_a_shared_repository_stays_with_its_owner_and_stops_nobody(three):
    three.push("team", "99")
    three.rows.pop("team")
    three.enrol("b", where=three.repository("a"))
    for member in "xy":
        three.enrol(member, where=three.repository("team"))
    problems = three.collect()
    assert [name for name, said in problems.items() if "same repository" in said] == list("bxy")
    assert problems["a"] == ""
    assert problems["c"] == ""


def test_classroom_50_students_keep_their_work_through_any_edit(room):
    def collect(*rows):
        lines = ["username,email,github_id,repository", *rows]
        (room.root / "roster.csv").write_text("\n".join(lines))
        room.collect()
        return [(line.record.student.id, line.total) for line in room.sheet()]

    room.push("one", "99")
    room.push("two", None)
    collect("one,,5,repositories/one", "two,two@uni.example,6,repositories/two")
    room.grade()
    room.repository("one").rename(room.repository("uno"))
    rows = ("uno,both@uni.example,5,repositories/uno", "two,both@uni.example,6,repositories/two")
    assert collect(*rows) == [("one", 10), ("two@uni.example", 0)]


def test_a_corrected_id_keeps_its_work_and_the_old_one_gets_none(room):
    room.push("old", "99")
    room.collect()
    room.grade()
    room.rows.clear()
    room.enrol("new", where=room.repository("old"))
    room.collect()
    assert room.lab_score("new").score == 10
    assert "was old" in room.attention("new")
    room.push("other", None)
    room.rows.pop("other")
    room.enrol("old", where=room.repository("other"))
    room.collect()
    assert [room.lab_score(name).score for name in ("new", "old")] == [10, None]


def test_a_credential_helper_on_dotnet_is_told_to_map_no_large_file(room, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_SSH_COMMAND", f"printenv > '{tmp_path}/seen'; false")
    room.enrol("a", where="git@git.example:a/perflab.git")
    room.collect()
    assert "DOTNET_EnableWriteXorExecute=0" in (tmp_path / "seen").read_text()


def test_nothing_in_a_repository_runs(room, tmp_path):
    room.push("a", "99")
    folder, marker = room.repository("a"), tmp_path / "ran"
    (folder / ".gitattributes").write_text("* filter=mine\n")
    room.commit("a")
    for setting in ("filter.mine.smudge", "core.fsmonitor", "uploadpack.packObjectsHook"):
        git(folder, "config", setting, f"touch {marker}")
    assert room.collect() == {"a": ""}
    assert not marker.exists()


def test_the_courses_branch_is_the_one_collected(room):
    room.push("a", "99")
    room.configure('[class]\nbranch = "hand-in"')
    assert "no branch hand-in" in room.collect()["a"]
    git(room.repository("a"), "branch", "hand-in")
    room.push("a", "wrong")
    room.collect()
    room.grade()
    assert room.grader.graded == [b"99"]


def test_a_password_in_the_roster_is_neither_stored_nor_shown(room):
    room.push("a", "99")
    room.enrol("a", where="https://user:hunter2@git.example/a")
    redirect = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{room.root}/repositories/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://user:hunter2@git.example/",
    }
    finished = room.run("collect", **redirect)
    assert "New submissions: 1" in finished.stdout
    stored = "".join(path.read_text() for path in room.store.folder.rglob("*.json"))
    assert "git.example/a" in stored
    assert "hunter2" not in stored + room.run("show", "a").stdout


def test_reaching_nobody_is_a_failure(room):
    room.enrol("absent")
    assert room.run("collect").returncode == 3


def test_git_ignores_the_results(room):
    git(room.root, "init", "-q")
    assert git(room.root, "check-ignore", room.store.folder / "secret")


@pytest.mark.parametrize("made_from", ["clone", "template"])
def test_a_published_fix_merges_without_touching_a_slot(scratch, tmp_path, made_from):
    edition, fork = tmp_path / "edition", tmp_path / "fork"
    perflab(scratch, "init", edition)
    git(edition, "init", "-qb", "main")
    git(edition, "add", "-A")
    git(edition, "commit", "-qm", "Start")
    git(tmp_path, "clone", "-q", edition, fork)
    if made_from == "template":
        shutil.rmtree(fork / ".git")
        git(fork, "init", "-qb", "main")
        git(fork, "add", "-A")
        git(fork, "commit", "-qm", "Initial commit")
    git(fork, "config", "user.name", "test")
    git(fork, "config", "user.email", "test@localhost")
    (fork / SLOT).write_text("// mine\n")
    git(fork, "commit", "-qam", "Work")

    for lab in (CLAMP, "substring-sort"):
        (scratch / f"labs/{lab}/baseline.cpp").write_text("// mended\n")
    (scratch / "docs/authors.md").unlink()
    address = [edition]
    for old, new in (('sort" }', 'sort", status = "off" }'), ('"off"', '"required"')):
        edit(scratch / "course.toml", old, new)
        assert perflab(scratch, "init", edition, "--update").returncode == 0
        git(edition, "commit", "-qam", "Mend")
        subprocess.run(["tools/take-fixes.sh", *address], cwd=fork, check=True)
        address = []

    assert (fork / SLOT).read_text() == "// mine\n"
    assert (fork / f"labs/{CLAMP}/baseline.cpp").read_text() == "// mended\n"
    assert not (fork / "docs/authors.md").exists()
    listed = perflab(fork, "list").stdout.splitlines()
    assert "not-started" in next(line for line in listed if "substring-sort" in line)
    assert "not a student edition" in perflab(scratch, "init", ROOT, "--update").stderr


def test_a_driver_that_the_course_no_longer_has_is_not_misplaced_work(room):
    room.push("a", None)
    (room.repository("a") / SLOT).with_name("driver.cpp").write_text("int older;")
    room.commit("a")
    room.collect()
    assert room.attention("a") == ""
