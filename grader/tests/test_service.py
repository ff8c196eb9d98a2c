"""Collecting and grading by `class serve`, and what `class status` says about them."""

import json
import threading
from datetime import timedelta

import pytest

from classroom_support import DEADLINE, WHY
from perflab.classroom import repositories
from perflab.classroom.git import FetchError, HostError
from perflab.classroom.service.heartbeat import read_heartbeats
from service_support import Service
from support import CLAMP, edit


@pytest.fixture
def service(room):
    for student in "abc":
        room.push(student, None)
    service = Service(room)
    service.poll()
    return service


@pytest.fixture
def asked(monkeypatch):
    """The addresses that are polled. One that is not a path is on a host that is down."""
    addresses, real = [], repositories.tips

    def tips(address, branch):
        addresses.append(address)
        if address.startswith("https:"):
            raise HostError("unreachable: 503")
        return real(address, branch)

    monkeypatch.setattr(repositories, "tips", tips)
    return addresses


def problems(service):
    return " ".join(service.status().problems)


def test_a_push_is_collected_graded_and_reported(room, service):
    room.push("a", "99")
    service.poll()
    assert service.status().waiting == 1
    service.grade()
    assert room.lab_score("a").score == 10
    assert (service.status().waiting, service.status().problems) == (0, [])
    assert "pass" in (room.store.folder / "report/overview.html").read_text()


def test_an_unchanged_repository_is_not_downloaded(service, monkeypatch, asked):
    monkeypatch.delattr(repositories, "snapshot")
    service.poll()
    assert (len(asked), service.status().reached, service.poller.problems["failure"]) == (3, 3, "")


def test_fifty_pushes_delay_nobody_and_all_are_graded_in_the_end(room, service):
    for number in range(50):
        room.push("a", f"9 flood{number}")
        service.poll()
    service.grading.step_safely()  # prepares the lab
    service.grading.step_safely()
    room.push("b", "99 b")
    room.push("c", "99 c")
    service.poll()
    service.grade()
    assert room.grader.graded[0] == b"9 flood49"
    assert set(room.grader.graded[1:3]) == {b"99 b", b"99 c"}
    assert len(room.grader.graded) == 52


def test_code_that_differs_only_in_comments_is_timed_once(room, service):
    for comment in ("one", "two", "three"):
        room.push("a", f"99 // {comment}")
        service.poll()
    service.grade()
    assert room.grader.graded == [b"99 // one"]


def test_a_noisy_verdict_is_tried_three_times_with_waits_between(room, service):
    room.push("a", "inconclusive")
    service.poll()
    counts = []
    for seconds in (0, 5, 15, 60, 120, 100_000):
        service.wait(seconds=seconds)
        service.grade()
        counts.append(len(room.grader.graded))
    assert counts == [1, 1, 2, 2, 3, 3]
    assert "inconclusive 3 times" in " ".join(service.status().tasks)


def test_a_failing_runner_is_reported_and_gives_no_score(room, service):
    for student in "abcde":
        room.push(student, "error")
    service.poll()
    service.grade()
    assert "failed for 5 students in a row" in problems(service)
    assert room.lab_score("a").score is None


def test_an_unfit_lab_waits_and_is_tried_again(room, service):
    service.runner.obstacle = "No AVX2."
    room.push("a", "99")
    service.poll()
    service.grade()
    assert (room.grader.graded, "No AVX2." in problems(service)) == ([], True)
    service.runner.obstacle = None
    service.wait(minutes=6)
    service.poll()
    service.grade()
    assert (room.lab_score("a").score, problems(service)) == (10, "")


def test_an_idle_service_prepares_each_lab_once(room, service):
    service.grade()
    assert service.runner.checked == [CLAMP]
    room.push("a", "99")
    service.poll()
    service.grade()
    assert service.runner.checked == [CLAMP]


def test_it_follows_the_roster_and_keeps_the_last_good_one(room, service):
    room.push("d", "99")
    service.poll()
    assert len(room.store.record(room.store.student("d")).submissions) == 1
    (room.root / "roster.csv").write_text("half a hea")
    room.push("a", "99")
    service.poll()
    assert "found no header row" in problems(service)
    assert len(room.store.record(room.store.student("a")).submissions) == 1
    room.enrol("a")
    service.poll()
    assert "header" not in problems(service)


def test_it_follows_the_course_and_collects_while_that_has_a_mistake(room, service):
    room.push("a", "35")
    service.poll()
    service.grade()
    settings = room.root / "course.toml"
    good = settings.read_text()
    settings.write_text("title = ")
    room.push("b", "99")
    service.poll()
    service.grade()
    assert "not valid TOML" in read_heartbeats(room.store)["grade"].problems[0]
    assert len(room.store.record(room.store.student("b")).submissions) == 1
    settings.write_text(good)
    room.set_threshold(0.45)
    service.poll()
    service.grade()
    assert room.lab_score("b").score == 10
    assert (room.lab_score("a").score, room.lab_score("a").proposal.score) == (10, None)


def test_a_staff_command_goes_first_and_collecting_does_not_wait_for_it(room, service):
    room.push("a", "99")
    with room.store.lock("grade", pytest.fail):
        service.poll()
        service.grade()
        assert (service.status().waiting, room.grader.graded) == (1, [])
        room.grade()
    service.grade()
    assert room.grader.graded == [b"99"]
    assert room.run("override", "a", CLAMP, "3", *WHY).returncode == 0
    assert room.lab_score("a").score == 3


@pytest.mark.thorough
def test_a_failing_repository_is_asked_less_and_less_often(room, service, asked):
    room.hide("a")
    for _ in range(90):
        service.poll()
    assert asked.count(str(room.repository("b"))) == 90
    assert 6 <= asked.count(str(room.repository("a"))) <= 11


@pytest.mark.parametrize("minute", [0, 3])
@pytest.mark.thorough
def test_hiding_a_repository_over_the_deadline_earns_nothing(room, service, minute):
    edit(room.root / "course.toml", "13:00:00", f"13:0{minute}:00")
    room.hide("a")
    room.now = DEADLINE - timedelta(minutes=47)
    while room.now < DEADLINE + timedelta(minutes=minute, seconds=21):
        service.poll()
    room.restore("a")
    room.push("a", "99")
    service.wait(minutes=10)
    service.poll()
    service.grade()
    assert room.lab_score("a").score == 9


def test_a_host_that_is_down_gets_few_requests_and_makes_nobody_late(room, service, asked):
    for number in range(30):
        room.enrol(f"s{number}", where=f"https://down.example/s{number}/perflab.git")
    room.now = DEADLINE - timedelta(minutes=10)
    for _ in range(60):
        service.poll()
    assert sum(address.startswith("https:") for address in asked) < 25
    assert asked.count(str(room.repository("a"))) == 60
    assert "down.example is unreachable: 503" in problems(service)
    assert (room.lab_score("s29").score, room.lab_score("a").score) == (None, 0)
    assert len(room.store.class_list().outages) == 1


@pytest.mark.thorough
def test_a_few_students_on_a_host_of_their_own_cannot_stop_the_clock(room, service, asked):
    for name in "defg":
        room.push(name, None)
    for name in "wxyz":
        room.enrol(name, where=f"https://own.example/{name}.git")
    room.now = DEADLINE - timedelta(minutes=33)
    while room.now < DEADLINE + timedelta(minutes=2):
        service.poll()
    assert [room.lab_score(name).score for name in "wxyz"] == [0] * 4


@pytest.mark.parametrize("error", [FetchError("unreachable: 401"), HostError("unreachable: 503")])
@pytest.mark.parametrize("failures", [(3, 22), (8, 6), (0, 14)])
@pytest.mark.thorough
def test_an_outage_that_begins_or_ends_within_a_round_makes_nobody_late(
    room, service, monkeypatch, error, failures
):
    """The class has ten students. So many fetches succeed, and then so many fail."""
    names, real = "abcdefghij", repositories.tips
    for name in names[3:]:
        room.push(name, None)
    monkeypatch.setattr("perflab.classroom.service.poller.host_of", lambda _: "forge")
    room.now = DEADLINE - timedelta(seconds=30)
    service.poll()
    for name in names:
        room.push(name, "99")
    fails = iter([False] * failures[0] + [True] * failures[1])

    def tips(*arguments):
        if next(fails, False):
            raise error
        return real(*arguments)

    monkeypatch.setattr(repositories, "tips", tips)
    for _ in range(25):
        service.poll()
        service.wait(minutes=10)
    service.grade()
    assert [room.lab_score(name).score for name in names] == [10] * 10


def test_a_fault_on_one_repository_or_in_the_report_stops_nobody_else(room, service, monkeypatch):
    real = repositories.snapshot
    monkeypatch.setattr(
        repositories, "snapshot", lambda at, *more: real(at, *more) if at[-1] != "a" else 1 / 0
    )
    (room.store.folder / "secret").write_text("damaged")
    for name in "ab":
        room.push(name, "99")
    room.now = DEADLINE
    for _ in range(2):
        service.poll()
    service.grade()
    assert [room.lab_score(name).score for name in "ab"] == [0, 10]
    assert "The repository of a: perflab failed with ZeroDivisionError" in problems(service)
    assert "secret is damaged" in problems(service)


def test_a_full_disk_makes_nobody_late(room, service, monkeypatch):
    def full(*_):
        raise OSError("The disk is full.")

    room.push("a", "99")
    room.now = DEADLINE
    with monkeypatch.context() as patch:
        patch.setattr(repositories, "snapshot", full)
        for _ in range(4):
            service.poll()
        assert "The disk is full" in problems(service)
    service.poll()
    service.grade()
    assert room.lab_score("a").score == 10


def test_a_fetch_that_hangs_holds_up_nobody(room, service, monkeypatch):
    released, real = threading.Event(), repositories.tips

    def tips(address, branch):
        assert not address.endswith("/a") or released.wait(60)
        return real(address, branch)

    monkeypatch.setattr(repositories, "tips", tips)
    room.push("a", "99")
    for text in ("9", "99"):
        room.push("b", text)
        for _ in range(4):
            service.wait(seconds=11)
            service.poller.step_safely()
            for members, (_, _, future) in service.poller._running.items():
                assert members[0].student.id == "a" or future.result()
    assert [len(room.store.record(each).submissions) for each in room.store.students()] == [0, 2, 0]
    released.set()
    service.poll()
    assert len(room.store.record(room.store.student("a")).submissions) == 1


def test_silence_needs_a_person_until_the_service_is_back(room, service):
    assert "Grading has never been started" in problems(service)
    service.grade()
    service.wait(minutes=20)
    service.poll()
    assert "Grading has been silent since" in problems(service)
    assert "Collecting" not in problems(service)
    finished = room.run("status")
    assert (finished.returncode, "silent since" in finished.stdout) == (3, True)
    assert json.loads(room.run("status", "--json").stdout)["students"] == 3
    room.run("report")
    assert "silent since" in (room.store.folder / "report/overview.html").read_text()
    service.grade()
    assert problems(service) == ""


def test_a_stopped_service_needs_a_person_unless_staff_now_collect_by_hand(room, service):
    for worker in (service.poller, service.grading):
        worker.beat(stopped=True)
    assert "Collecting has been stopped since" in problems(service)
    room.collect()
    assert (problems(service), room.run("status").returncode) == ("", 0)


def test_status_asks_for_a_released_lab_to_be_published(room, service):
    edit(room.root / "course.toml", "}]", '}, { name = "division", release = 2020-02-01 }]')
    service.poll()
    assert "division is released, but no student has it" in " ".join(service.status().tasks)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, "Set PERFLAB_FORGE_URL"),
        ({"PERFLAB_FORGE_URL": "http://forge.example"}, "must begin with https://"),
        ({"PERFLAB_FORGE_URL": "https://forge.example"}, "Set PERFLAB_FORGE to"),
        ({"PERFLAB_FORGE_URL": "https://github.com@forge.example"}, "Set PERFLAB_FORGE_URL"),
        ({"PERFLAB_FORGE_TOKEN": "top\nsecret"}, "holds a space"),
    ],
)
@pytest.mark.thorough
def test_a_token_without_a_safe_home_is_refused_and_not_shown(room, settings, said):
    room.push("a", None)
    for command in ("serve", "collect"):
        finished = room.run(command, **{"PERFLAB_FORGE_TOKEN": "secret", **settings})
        assert (finished.returncode, said in finished.stderr) == (2, True)
        assert "secret" not in finished.stdout + finished.stderr
