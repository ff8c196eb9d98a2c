import csv
import re

import pytest

from perflab.classroom.report.similarity import find_matches
from perflab.course.course import load_course
from support import CLAMP, edit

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


def test_the_pages_work_in_chromium_and_keep_text_as_text(room, report, browser):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))

        def text():
            assert page.locator("img").count() == 0
            assert page.locator("script").count() == page.url.endswith("overview.html")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
            return page.inner_text("body")

        page.goto((report / "overview.html").as_uri())
        for shown in (f"Quickname {MARKUP}", "unreachable", "identical to each other"):
            assert shown in text()
        assert page.locator("svg rect").count() == 1
        page.locator("#students").get_by_role("link", name="id-fast").click()
        assert f"Quickname {MARKUP}" in text()
        page.get_by_role("link", name="Their feedback page").click()
        commit = room.lab_score("id-fast").best.submission.commit[:10]
        for shown in (commit, "2020-03-01 12:00 CET", "99.0x", "10 of 10"):
            assert shown in text()
        page.get_by_role("link", name="leaderboard").click()
        assert links(report)["id-fast"]["alias"] in text()
        assert trouble == []


def test_staff_can_sort_filter_and_open_work_in_chromium(room, browser):
    edit(room.root / "course.toml", "13:00:00", "13:00:00, writeup_points = 4")
    copied = f"99 shared_line();\n// {MARKUP}\n"
    people = {
        "s10": ("Zoë Ång", "A", copied),
        "s9": ("Bo Other", "B", copied.replace("();", "( );")),
        "s2": ("Cy Third", "A", "wrong"),
        "s3": ("Di Idle", "B", None),
    }
    rows = ["id,name,email,section,repo"]
    for name, (full, section, text) in people.items():
        room.push(name, text)
        rows.append(f"{name},{full},{name}x@uni.example,{section},{room.repository(name)}")
    (room.repository("s10") / f"labs/{CLAMP}/writeup.md").write_text(f"My idea {MARKUP}")
    room.commit("s10")
    (room.root / "roster.csv").write_text("\n".join(rows))
    room.collect()
    room.grade()
    room.run("override", "s2", CLAMP, "2", "--why", "x")
    room.run("report")
    with browser.new_page() as page:
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.goto(overview := (room.store.folder / "report/overview.html").as_uri())

        def shown():
            return page.locator("#students tbody tr:visible td:first-child").all_inner_texts()

        page.get_by_role("button", name="Student").click()
        assert shown() == ["s2", "s3", "s9", "s10"]
        page.get_by_role("button", name=CLAMP).click()
        assert shown() == ["s2", "s9", "s10", "s3"]
        page.get_by_role("button", name=CLAMP).click()
        assert shown() == ["s9", "s10", "s2", "s3"]
        page.get_by_label("Section").select_option("A")
        assert shown() == ["s10", "s2"]
        page.get_by_label("Section").select_option("")
        for typed, found in {"ang, zoe": ["s10"], "S9X@uni": ["s9"], "nobody": []}.items():
            page.get_by_label("Find a student").fill(typed)
            assert shown() == found

        page.goto(overview)
        page.get_by_role("link", name="side by side").click()
        assert page.locator("th").all_inner_texts() == ["s10", "s9"]
        assert page.locator("tr.same td").all_inner_texts()[:2] == [
            "99 shared_line();",
            "99 shared_line( );",
        ]
        page.go_back()
        page.locator("#students").get_by_role("link", name="s10").click()
        assert f"My idea {MARKUP}" in page.inner_text("details")
        page.get_by_role("link", name="diff").click()
        assert f"+// {MARKUP}" in page.locator(".added").all_inner_texts()
        assert page.locator(".removed").count() > 0
        assert "shared_line" in page.inner_text(".listing")
        assert (page.locator("img").count(), trouble) == (0, [])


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
        own = {"honest": lab.starter().text + b"// " + lab.hints[2].encode()}
        flagged = [students for staff, students, _ in matches_of(lab, copies | own) if staff]
        assert flagged == [list("abc")], lab.name


def test_a_match_needs_attention_and_a_wrong_answer_says_how_to_see_the_case(room):
    def pages(hours):
        room.collect(hours=hours)
        room.grade()
        room.run("report")
        folder = room.store.folder / "report"
        attention = (folder / "overview.html").read_text().split("<h2")[1]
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
