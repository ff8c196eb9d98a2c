"""A project in a class: its continuous score, and its checkpoint."""

import pytest

from classroom_support import WHY
from support import edit

PROJECT = "toll-zones"
WEEK = 7 * 24


@pytest.fixture
def room(room):
    """The checkpoint comes a week early, and gives 10 of the 50 points for a score of 40%."""
    settings = room.root / "course.toml"
    start = settings.read_text().partition("labs = ")[0]
    settings.write_text(
        f'{start}[[units.labs]]\nname = "{PROJECT}"\npoints = 50\n'
        "deadline = 2020-03-01T13:00:00\ncheckpoint = { deadline = 2020-02-23T13:00:00 }\n"
    )
    room.push("a", None)
    room.collect(-2 * WEEK)
    return room


def hand_in(room, text, hours, student="a"):
    room.collect(hours - 1)
    file = room.repository(student) / "labs" / PROJECT / "solution/biller.cpp"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    room.commit(student)
    room.collect(hours)
    room.grade()
    return room.lab_score(student).score


def test_without_a_checkpoint_the_score_is_the_share_of_the_points(room):
    edit(room.root / "course.toml", "checkpoint =", "#")
    room.configure("partial_credit = 0.5")
    assert hand_in(room, "63", -5) == 31.5
    assert hand_in(room, "50", -3) == 31.5
    assert hand_in(room, "100", 5) == 45


def test_the_checkpoint_is_earned_in_proportion_and_by_its_own_date(room):
    assert hand_in(room, "20", -WEEK - 5) == 5 + 8
    # Seven days late for the checkpoint, this would earn only 3 there.
    assert hand_in(room, "100", -5) == 5 + 40
    assert "5 of those, out of 10" in room.page("a")
    assert "checkpoint: 5 of 10" in room.run("show", "a").stdout


def test_work_that_meets_both_dates_earns_every_point(room):
    hand_in(room, "40", -WEEK - 5)
    assert hand_in(room, "100", -5) == 50


def test_the_late_policy_applies_to_the_checkpoint(room):
    assert hand_in(room, "50", -WEEK + 30) == 8 + 20


def test_each_date_has_its_own_extension(room):
    assert hand_in(room, "50", -WEEK + 30) == 28
    room.run("extend", "a", PROJECT, "2020-03-09", *WHY)
    assert room.lab_score("a").score == 28
    assert room.run("extend", "a", PROJECT, "2020-02-26", "--checkpoint", *WHY).returncode == 0
    assert room.lab_score("a").score == 30
    refused = room.run("extend", "a", PROJECT, "2020-02-20", "--checkpoint", *WHY)
    assert "has no checkpoint before" in refused.stderr


def test_a_missed_checkpoint_is_no_zero_before_the_final_deadline(room):
    room.collect(-5)
    assert room.lab_score("a").score is None
    room.collect(5)
    assert room.lab_score("a").score == 0


def test_a_student_who_joined_after_the_checkpoint_has_until_the_deadline(room):
    room.push("b", None)
    room.collect(-100)
    assert hand_in(room, "50", -5, "b") == 30
    room.run("settle", "b", PROJECT, "late", *WHY)
    assert room.lab_score("b").score == 30


def test_later_work_that_cannot_be_read_is_reported_though_earlier_work_has_points(room):
    hand_in(room, "30", -WEEK - 5)
    (room.repository("a") / "labs" / PROJECT / "solution/biller copy.cpp").write_text("100")
    room.commit("a")
    room.collect(-2)
    room.collect(5)
    assert "Your slot could not be read" in room.page("a")
    assert "other characters" in room.attention("a")


def test_other_comments_buy_no_second_timing(room):
    hand_in(room, "50 // first", -WEEK - 50)
    for count in range(3):
        hand_in(room, f"50 // try {count}", -WEEK - 40 + 2 * count)
    assert len(room.grader.graded) == 1


@pytest.mark.parametrize(("again", "proposed"), [(0.52, None), (0.6, 34)])
def test_a_changed_project_proposes_only_a_score_that_differs_beyond_noise(room, again, proposed):
    hand_in(room, "50", -WEEK - 5)
    with (room.root / "labs" / PROJECT / "staff/expert/biller.cpp").open("a") as expert:
        expert.write("int changed;")
    grade = room.grader.grade
    room.grader.grade = lambda lab, source: grade(lab, source).with_fields(credit=again)
    assert room.grade() == 1
    lab_score = room.lab_score("a")
    assert lab_score.score == 30
    assert (lab_score.proposal and lab_score.proposal.score) == proposed
