import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from perflab.classroom.similarity import find_matches
from perflab.course.course import load_course
from support import CLAMP

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def report(room):
    room.push("id-fast", "99", name=f"Quickname {MARKUP}")
    room.push("id-broken", f'build-error "> Slowname {MARKUP}', name="Slowname")
    room.push("id-copy", "99", name="Copyname")
    room.enrol("id-absent", name="Absentname")
    room.collect()
    room.collect(hours=1)
    room.grade()
    assert room.run("report", "--base-url", "https://uni.example/grades/").returncode == 0
    return room.store.folder / "report"


def links(report):
    with (report / "links.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_nothing_in_the_public_folder_identifies_a_student(report):
    pages = {
        row["link"].removeprefix("https://uni.example/grades/") for row in links(report).values()
    }
    assert {path.name for path in (report / "public").iterdir()} == {"index.html", *pages}
    assert all(re.fullmatch(r"[0-9a-f]{32}\.html", page) for page in pages)
    for path in (report / "public").iterdir():
        text = path.read_text()
        assert not re.search(r"\bid-\w+|[A-Z]\w+name|repositories/", text)
        assert not any(page in text for page in pages)


def test_addresses_are_stable_and_a_dropped_students_page_goes(room, report):
    before = links(report)
    del room.rows["id-copy"]
    room.enrol("id-absent", name="Absentname")
    room.collect(drop_missing=True)
    room.run("report", "--base-url", "https://uni.example/grades")
    gone = before.pop("id-copy")["link"].rpartition("/")[2]
    assert links(report) == before
    assert not (report / "public" / gone).exists()


@pytest.mark.slow
def test_the_pages_work_in_chromium_and_keep_text_as_text(room, report):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))

        def text():
            assert page.locator("img, script").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            return page.inner_text("body")

        page.goto((report / "overview.html").as_uri())
        for shown in (f"Quickname {MARKUP}", "unreachable", "identical to each other"):
            assert shown in text()
        assert page.locator("svg rect").count() == 1
        page.get_by_role("link", name="id-fast").click()
        commit = room.lab_score("id-fast").best.submission.commit[:10]
        for shown in (commit, "2020-03-01 12:00 CET", "99.0x", "10 of 10"):
            assert shown in text()
        page.get_by_role("link", name="leaderboard").click()
        assert links(report)["id-fast"]["alias"] in text()
        assert trouble == []


def matches_of(lab, submitted):
    found = find_matches(lab, list(submitted.items()))
    return [(match.staff_files, match.students, match.identical) for match in found]


def test_a_disguised_copy_is_matched_and_independent_work_is_not(scratch):
    lab = load_course(scratch).lab("record-editing")
    reference, expert = (lab.staff(name)[0].text for name in ("reference", "expert"))
    for path in set(lab.folder.glob("staff/*.cpp")) - {lab.folder / "staff/reference.cpp"}:
        path.unlink()
    disguised = re.sub(rb"//.*", b"", reference).replace(b"text_", b"mine").replace(b"    ", b"\t")
    submitted = {
        "disguised": disguised,
        "one": expert,
        "two": expert.replace(b"\n", b"\r\n"),
        "tweak": lab.starter().text + b"int mine;",
        "other tweak": lab.starter().text + b"int theirs;",
    }
    assert matches_of(lab, submitted) == [
        (["reference.cpp"], ["disguised"], False),
        ([], ["one", "two"], True),
    ]


def test_a_copy_of_any_reference_is_flagged_by_its_comment(scratch):
    for lab in load_course(scratch).labs:
        best = {"drill": "reference", "diagnosis": "fair_all_fixed", "project": "expert"}
        reference = lab.staff(best[lab.manifest.kind])[0].text
        copies = {name: f"// By {name}\n".encode() + reference + b"int a;" for name in "abc"}
        own = {"honest": lab.starter().text + b"// " + lab.manifest.hints[2].encode()}
        flagged = [students for staff, students, _ in matches_of(lab, copies | own) if staff]
        assert flagged == [list("abc")], lab.name


def test_a_match_needs_attention_and_a_wrong_answer_says_how_to_see_the_case(room):
    def pages(hours):
        room.collect(hours=hours)
        room.grade()
        room.run("report")
        folder = room.store.folder / "report"
        attention = (folder / "overview.html").read_text().split("<h2>")[1]
        return attention, (folder / "public" / links(folder)["one"]["link"]).read_text()

    room.push("one", "wrong")
    attention, feedback = pages(1)
    assert "Nothing" in attention
    assert f"./perflab grade {CLAMP} to see the case" in feedback
    room.push("two", "99")
    room.push("three", "99")
    attention, _ = pages(2)
    assert "Nothing" not in attention
    assert "1 match" in attention
