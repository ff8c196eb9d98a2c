import errno
import shutil
import threading
from datetime import timedelta

import pytest

from classroom_support import WHY, FakeGrader
from perflab.classroom.queue import run_jobs
from perflab.classroom.records import StaffDecision
from perflab.classroom.store import ClassStore
from perflab.course.course import load_course
from perflab.course.submission import Submission, text_digest
from perflab.errors import UsageError
from support import CLAMP, edit


def hand_in(room, text, after, before):
    """Pushes between two collections, at these hours after the deadline."""
    if not room.rows:
        room.push("a", None)
    room.collect(after)
    room.push("a", text)
    room.collect(before)
    room.grade()
    return room.lab_score("a")


@pytest.mark.parametrize(
    ("after", "before", "settings", "score", "flagged"),
    [
        (-2, 0, "", 10, False),
        (-1, 30, "", 10, True),
        (1, 2, "", 9, False),
        (23, 25, "", 9, True),
        (25, 26, "", 8, False),
        (500, 501, "", 0, True),
        (1, 2, "[late]\ngrace_minutes = 120", 10, False),
        (25, 26, "[late]\nlast_day = 1", 0, True),
    ],
)
def test_only_certain_lateness_is_penalised(room, after, before, settings, score, flagged):
    room.configure(settings)
    lab_score = hand_in(room, "99", after, before)
    assert lab_score.score == score
    assert bool(lab_score.flags) == flagged


def test_a_first_collection_after_the_deadline_penalises_nobody(room):
    room.push("a", "99")
    room.collect(hours=100)
    room.grade()
    assert room.lab_score("a").score == 10
    assert "gap" in room.lab_score("a").flags[0]


@pytest.mark.parametrize(("ruling", "score"), [("on-time", 10), ("late", 8)])
def test_staff_settle_a_gap(room, ruling, score):
    hand_in(room, "99", -1, 30)
    room.run("settle", "a", CLAMP, ruling, *WHY)
    assert room.lab_score("a").score == score
    assert room.lab_score("a").flags == []


def test_a_later_worse_submission_never_lowers_a_score(room):
    hand_in(room, "99", -9, -8)
    assert hand_in(room, "wrong", -7, -6).score == 10
    assert hand_in(room, "200", 30, 31).score == 10


@pytest.mark.parametrize(("text", "score"), [("1", 0), ("10", 3.38), ("wrong", 0), ("30", 10)])
def test_partial_credit_follows_the_log_of_the_speed_up(room, text, score):
    room.configure("partial_credit = 0.5")
    assert hand_in(room, text, -2, 1).score == score


def test_an_untouched_slot_is_a_zero_only_once_it_is_due(room):
    room.push("a", None)
    room.collect(hours=-1)
    assert room.lab_score("a").state == "not-started"
    assert room.lab_score("a").score is None
    room.collect(hours=1)
    assert room.lab_score("a").score == 0
    assert room.grade() == 0


def test_a_collection_that_stalled_before_the_deadline_gives_no_zero(room):
    assert hand_in(room, "wrong", -9, -8).score is None
    room.now += timedelta(days=9)
    lab_score = room.lab_score("a")
    assert lab_score.score is None
    assert lab_score.flags == ["not collected since the deadline"]


def test_an_old_starter_that_was_collected_as_work_stops_being_work(room):
    assert hand_in(room, "wrong", -9, -8).state == "wrong"
    former = f'schema = 1\nformer_starters = ["{text_digest(b"wrong")}"]'
    edit(room.root / f"labs/{CLAMP}/lab.toml", "schema = 1", former)
    assert room.lab_score("a").state == "not-started"
    assert room.lab_score("a").score is None


def test_what_failed_before_is_graded_last(room):
    hand_in(room, "error", -9, -8)
    room.push("b", "99")
    room.collect()
    assert [job.student.id for job in room.jobs()] == ["b", "a"]


def test_inconclusive_is_tried_three_times_and_then_left_to_staff(room):
    lab_score = hand_in(room, "inconclusive", -2, -1)
    assert len(room.grader.graded) == 3
    assert lab_score.score is None
    assert lab_score.state == "ungraded"
    assert "inconclusive 3 times" in lab_score.flags[0]
    assert room.grade() == 0
    assert room.grade(retry=True) == 3


def test_an_undecided_expert_tier_keeps_its_pass_and_is_tried_again(room):
    room.add_expert_tier()
    lab_score = hand_in(room, "99 undecided", -2, -1)
    assert len(room.grader.graded) == 3
    assert lab_score.score == 10
    assert lab_score.incomplete
    assert lab_score.flags == ["expert was undecided 3 times: regrade it, or override"]

    decided = room.grader.grade(lab_score.lab, Submission.of_file("", b"400"))
    earned = {"tier": "expert", "source_sha256": lab_score.best.submission.sha256}
    room.grader.grade = lambda *_: decided.model_copy(update=earned)
    assert room.grade() == 0
    assert room.grade(retry=True) == 1
    assert room.grade(retry=True) == 0
    assert room.lab_score("a").score == 12
    assert room.lab_score("a").flags == []


def test_trying_expert_again_never_costs_the_pass(room):
    room.push("a", "99")
    room.collect()
    texts, grade = iter([b"99 undecided", b"5"]), room.grader.grade
    room.grader.grade = lambda lab, source: grade(
        lab, Submission.of_file("", next(texts))
    ).model_copy(update={"source_sha256": source.sha256})
    assert room.grade() == 2
    room.run("confirm", CLAMP, *WHY)
    assert room.lab_score("a").score == 10
    assert room.lab_score("a").flags == []


def test_a_close_call_in_a_lane_is_made_again_alone(room):
    for number, text in enumerate(["28", "32", "99", "5"]):
        room.push(f"s{number}", text)
    room.collect()
    assert len(list(run_jobs(room.store, room.grader, room.jobs(), lanes=2))) == 4
    assert sorted(room.grader.graded[4:]) == [b"28", b"32"]


def test_a_changed_reference_is_raced_again_and_a_changed_estimate_is_not(room):
    hand_in(room, "99", -2, -1)
    edit(room.root / f"labs/{CLAMP}/lab.toml", "x86_64]\npass = ", "x86_64]\npass = 7 #")
    assert room.grade() == 0
    edit(room.root / f"labs/{CLAMP}/staff/reference.cpp", "void", "int unused;\nvoid")
    assert room.grade() == 1


def test_lanes_grade_at_once_and_give_the_outcomes_of_one(room):
    texts = ["99", "5", "wrong", "crash", "40", "build-error"]
    for number, text in enumerate(texts):
        room.push(f"s{number}", text)
    room.collect()
    meeting, grade = threading.Barrier(3, timeout=60), room.grader.grade
    room.grader.grade = lambda lab, source: (meeting.wait(), grade(lab, source))[1]
    assert len(list(run_jobs(room.store, room.grader, room.jobs(), lanes=3))) == 6
    states = [room.lab_score(f"s{number}").state for number in range(6)]
    assert states == ["pass", "below-target", "wrong", "crash", "pass", "build-error"]


@pytest.mark.parametrize("outcome", ["unsupported", "error"])
def test_what_the_grader_could_not_judge_is_no_zero_and_is_tried_again(room, outcome):
    hand_in(room, "wrong", -4, -3)
    assert hand_in(room, outcome, -2, 1).score is None
    assert room.grade() == 1


def test_a_changed_lab_changes_a_score_only_when_staff_confirm(room):
    hand_in(room, "99", -2, -1)
    room.collect(hours=1)
    assert room.grade() == 0
    for threshold, stands, proposed in ((0.995, 10, 0), (0.5, 0, 10)):
        room.set_threshold(threshold)
        assert room.lab_score("a").score == stands
        assert room.grade() == 1
        assert room.lab_score("a").score == stands
        assert room.lab_score("a").proposal.score == proposed
        assert "Scores changed: 1" in room.run("confirm", CLAMP, *WHY).stdout
        assert room.lab_score("a").score == proposed
        assert room.lab_score("a").flags == []


def test_withdrawing_leaves_a_confirmation_alone(room):
    hand_in(room, "99", -2, -1)
    room.collect(hours=1)
    room.set_threshold(0.995)
    room.grade()
    for command in (("confirm", CLAMP), ("excuse", "a", CLAMP), ("withdraw", "a", CLAMP)):
        assert room.run(*command, *WHY).returncode == 0
    assert room.lab_score("a").score == 0


def reads_as(room, text):
    """From now on, any bytes get the verdict of this text."""
    room.grader.grade = lambda lab, source: (
        FakeGrader()
        .grade(lab, Submission.of_file("", text))
        .model_copy(update={"source_sha256": source.sha256})
    )


def test_timing_the_same_bytes_again_moves_partial_credit_only_on_request(room):
    room.configure("partial_credit = 1")
    score = hand_in(room, "10", -2, -1).score
    reads_as(room, b"17")
    edit(room.root / "grader/harness/judge/race.cpp", "// Every worker", "// Each worker")
    assert room.grade() == 0
    edit(room.root / "grader/harness/judge/race.cpp", "between(1, 256)", "between(1, 255)")
    assert room.grade() == 1
    assert room.lab_score("a").score == score
    assert room.lab_score("a").flags == []
    assert room.grade(everything=True) == 1
    assert room.lab_score("a").score > score


def test_a_students_new_comment_is_not_timed_again_unless_it_mends_a_build(room):
    room.configure("partial_credit = 1")
    score = hand_in(room, "10 a", -9, -8).score
    reads_as(room, b"17")
    assert hand_in(room, "10  a // once more", -7, -6).score == score
    reads_as(room, b"build-error")
    hand_in(room, "#define b c", -5, -4)
    reads_as(room, b"99")
    assert hand_in(room, "#define b\nc", -3, -2).score == 10


def test_a_deleted_record_of_a_submission_is_noticed(room):
    hand_in(room, "99", -9, -8)
    next(room.store.folder.glob("students/*/submissions/*.json")).unlink()
    assert "record is lost" in room.collect(hours=-7)["a"]
    assert room.lab_score("a").score == 10


def test_new_work_is_graded_before_what_an_upgrade_outdated(room):
    hand_in(room, "99", -9, -8)
    room.set_threshold(0.4)
    room.push("b", "99")
    room.collect()
    assert [job.student.id for job in room.jobs()] == ["b", "a"]


def test_an_override_over_a_lowered_maximum_is_flagged(room):
    hand_in(room, "99", -2, -1)
    room.run("override", "a", CLAMP, "11", *WHY)
    room.configure("points = 5")
    assert "over the lab's 7" in room.attention("a")


@pytest.mark.parametrize("kind", ["attempts/*", "submissions", "decisions", ""])
@pytest.mark.parametrize("content", [b"", b'{"schema": 1, "ti', b"\xff\xfe", b"[]"])
def test_a_damaged_record_holds_up_only_its_own_score(room, kind, content):
    room.push("a", "99")
    room.push("b", "98")
    room.collect()
    room.grade()
    student = room.store.student("a")
    room.store.add(student, StaffDecision(time=room.now, kind="late", lab=CLAMP, who="x", why="y"))
    (path,) = (room.store.folder / "students" / student.key).glob(f"./{kind}/*.json")
    whole = path.read_bytes()
    path.write_bytes(content)
    assert [room.lab_score(name).score for name in "ab"] == [None, 10]
    assert path.name in room.attention("a")
    if not content:
        for command in (("report",), ("export",), ("show", "a"), ("show", "b")):
            assert room.run(*command).returncode == 0
    path.write_bytes(whole)
    assert room.lab_score("a").score == 10
    assert room.attention("a") == ""


def test_an_altered_source_is_not_graded_and_stops_nobody(room):
    room.push("a", "99")
    room.push("b", "98")
    room.collect()
    room.store.sources.path(room.lab_score("a").best.submission.sha256).write_text("wrong")
    assert room.grade() == 1
    assert room.run("report").returncode == 0
    assert [room.lab_score(name).score for name in "ab"] == [None, 10]


@pytest.mark.parametrize(
    ("decision", "state", "score"),
    [
        (("extend", "A", CLAMP, "2020-03-03"), "pass", 10),
        (("override", "a", CLAMP, "3.5"), "overridden", 3.5),
        (("excuse", "a", CLAMP), "excused", None),
    ],
)
def test_a_decision_is_recorded_survives_a_regrade_and_can_be_withdrawn(
    room, decision, state, score
):
    assert hand_in(room, "99", 25, 26).score == 8
    assert room.run(*decision, *WHY).returncode == 0
    edit(room.root / f"labs/{CLAMP}/workload.cpp", "namespace {", "namespace { int changed;")
    assert room.grade() == 1
    assert room.lab_score("a").state == state
    assert room.lab_score("a").score == score
    assert "by staff: a good reason" in room.run("show", "a").stdout
    room.run("withdraw", "a", CLAMP, *WHY)
    assert room.lab_score("a").score == 8


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("extend", "a", CLAMP, "2020-02-01", *WHY), "extends nothing"),
        (("extend", "a", CLAMP, "03/04/2020", *WHY), "is not a time"),
        (("excuse", "nobody", CLAMP, *WHY), "No student"),
        (("excuse", "a", CLAMP, "--why", " "), "needs a reason"),
        (("override", "a", CLAMP, "75", *WHY), "worth 10 points"),
        (("grade", "--shard", "3/2"), "write I/N"),
    ],
)
def test_a_mistaken_command_changes_nothing(room, arguments, said):
    hand_in(room, "99", -2, -1)
    finished = room.run(*arguments)
    assert finished.returncode == 2
    assert said in finished.stderr
    assert room.sheet()[0].record.decisions == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('timezone = "Europe/Berlin"', "", "has no time zone"),
        ("Europe/Berlin", "Europe/Berlni", "timezone: "),
        ("2020-03-01T13:00:00", "2020-10-25T02:30:00", "the clocks change"),
        ("2020-03-01T13:00:00", "20200301", "deadline: "),
    ],
)
def test_a_deadline_must_be_one_moment(room, old, new, said):
    edit(room.root / "course.toml", old, new)
    with pytest.raises(UsageError, match=said):
        load_course(room.root)


def test_a_date_alone_is_the_end_of_that_day_in_the_courses_zone(room):
    edit(room.root / "course.toml", "2020-03-01T13:00:00", "2020-07-01")
    assert load_course(room.root).labs[0].deadline.isoformat() == "2020-07-01T21:59:59+00:00"


def test_a_full_disk_loses_and_doubles_nothing(room, monkeypatch):
    for student in "abc":
        room.push(student, f"99 {student}")
    room.collect()
    progress = run_jobs(room.store, room.grader, room.jobs())
    next(progress)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(OSError, match="No space"):
            next(progress)
    assert room.grade() == 2
    assert [(len(line.record.attempts), line.total) for line in room.sheet()] == [(1, 10)] * 3


def test_two_shards_merged_give_the_grades_of_one_run(room, tmp_path):
    for number, text in enumerate(["99", "5", "wrong", "crash", "40", "inconclusive"]):
        room.push(f"s{number}", text)
    room.collect()
    shards = [ClassStore(shutil.copytree(room.store.folder, tmp_path / name)) for name in "12"]
    counts = [room.grade(store, shard=f"{store.folder.name}/2") for store in shards]
    assert min(counts) > 0
    assert sum(counts) == room.grade()
    for _ in range(2):
        room.run("merge", *(store.folder for store in shards), "--results", tmp_path / "merged")

    def grades(store):
        return [(len(x.record.attempts), x.lab_scores[0].state, x.total) for x in room.sheet(store)]

    assert grades(ClassStore(tmp_path / "merged")) == grades(room.store)
    (shards[0].folder / "secret").write_text("0" * 64)
    assert "separate collection" in room.run("merge", shards[0].folder).stderr
