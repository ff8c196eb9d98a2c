"""Write-ups: from the student's file, through the assistants' spreadsheet, to the score."""

import csv
import io

import openpyxl
import pytest

from classroom_support import WHY
from perflab.course.course import load_course
from perflab.course.writeups import usual_parts
from support import CLAMP, DIAGNOSES, PROJECTS, edit, perflab

WRITEUP = f"labs/{CLAMP}/writeup.md"
PARTS = [f"{part.part} (0-2)" for part in usual_parts()]


def write(room, student, data, name=WRITEUP):
    (room.repository(student) / name).write_bytes(data.encode() if isinstance(data, str) else data)
    room.commit(student)


@pytest.fixture
def asked(room):
    edit(room.root / "course.toml", "13:00:00", "13:00:00, writeup_points = 4")
    for name in ("007", "b"):
        room.push(name, "99")
        write(room, name, f"=Mispredictions, says {name}. Café.")
    room.collect()
    room.collect(hours=1)
    room.grade()
    return room


def sheet_of(room, name="sheet.xlsx"):
    finished = room.run("writeups", CLAMP, "--out", room.root / name)
    assert finished.returncode == 0, finished.stderr
    # A formula would be read as its value, which it does not have.
    header, *rows = openpyxl.load_workbook(room.root / name, data_only=True).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def marked(row, *marks, comment=""):
    return {**row, **dict(zip(PARTS, marks, strict=True)), "comment": comment}


def take(room, rows, *options, delimiter=",", encoding="utf-8", above=""):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    (room.root / "filled.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return room.run("mark", room.root / "filled.csv", "--by", "assistant", *options)


def test_marks_are_added_to_the_score_and_the_comment_is_passed_on(asked):
    assert "Write-ups to mark: 2" in asked.run("status").stdout
    first, second = sheet_of(asked)
    assert first["write-up"] == "=Mispredictions, says 007. Café."
    assert (
        take(asked, [marked(first, 2, 2, 1, 1, comment="<b>Measure</b> it"), second]).returncode
        == 0
    )
    assert [asked.lab_score(name).score for name in ("007", "b")] == [13, 10]
    assert [asked.lab_score(name).incomplete for name in ("007", "b")] == [False, True]
    page = asked.page("007")
    assert "3 of 4 (Hypothesis 2/2, Evidence 2/2, Change 1/2, Result 1/2)" in page
    assert "<b>Measure</b> it" in page
    assert "13</strong> of 14" in page


@pytest.mark.parametrize(
    "saved",
    [
        {"delimiter": ";", "encoding": "windows-1252"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"encoding": "utf-8-sig", "above": "Marks, week 1\r\n\r\n"},
    ],
)
@pytest.mark.thorough
def test_a_sheet_as_spreadsheets_save_it_gives_the_same_marks(asked, saved):
    row = marked(sheet_of(asked)[0], "1,5", " 2 ", "2.0", 0, comment="Très bien")
    assert take(asked, [{**row, "students": "7"}], **saved).returncode == 0
    assert asked.lab_score("007").score == 12.75
    assert asked.lab_score("007").writeup.best.marks.comment == "Très bien"


def test_a_workbook_is_read_too(asked):
    row, book = marked(sheet_of(asked)[0], 2, 2, 2, 2.0), openpyxl.Workbook()
    book.active.append(list(row))
    book.active.append([*{**row, "write-up": ""}.values()])
    book.save(asked.root / "filled.xlsx")
    assert asked.run("mark", asked.root / "filled.xlsx").returncode == 0
    assert asked.lab_score("007").score == 14


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({PARTS[0]: "3"}, "Hypothesis needs a number from 0 to 2, not '3'"),
        ({PARTS[1]: ""}, "Evidence needs a number"),
        ({PARTS[1]: "-1"}, "Evidence needs a number"),
        ({PARTS[2]: "02-Jan"}, "Change needs a number"),
        ({"code": "w000000000000-0"}, "no write-up in this class"),
        ({"students": "007"}, "Was one column sorted alone?"),
        ({"comment": "#NAME?"}, "took it for a formula"),
        ({"comment": "x" * 5000}, "over 4,000 characters"),
    ],
)
@pytest.mark.thorough
def test_one_bad_row_is_named_and_no_marks_are_taken(asked, change, said):
    good, bad = (marked(row, 2, 2, 2, 2) for row in sheet_of(asked))
    finished = take(asked, [good, {**bad, **change}])
    assert (finished.returncode, "row 3: " in finished.stderr) == (2, True)
    assert said in finished.stderr
    assert asked.lab_score("007").score == 10


@pytest.mark.thorough
def test_an_older_sheet_never_replaces_newer_marks_unasked(asked):
    blank = sheet_of(asked)[0]
    take(asked, [marked(blank, 1, 1, 1, 1, comment="- a list")])
    assert "marked: 0" in take(asked, [marked(blank, 1, 1, 1, 1, comment="- a list")]).stdout
    assert "assistant has marked this since" in take(asked, [marked(blank, 0, 0, 0, 0)]).stderr
    filled = sheet_of(asked, "second.xlsx")[0]
    take(asked, [marked(filled, 2, 2, 2, 2)])
    assert (take(asked, [filled], "--overwrite").returncode, asked.lab_score("007").score) == (
        0,
        14,
    )
    take(asked, [marked(blank, 0, 0, 0, 0)], "--overwrite")
    assert asked.lab_score("007").score == 10
    assert (
        "may hold marks" in asked.run("writeups", CLAMP, "--out", asked.root / "sheet.xlsx").stderr
    )


@pytest.mark.thorough
def test_a_late_version_is_penalised_and_never_lowers_the_score(asked):
    take(asked, [marked(sheet_of(asked)[0], 1, 1, 1, 1)])
    write(asked, "007", "Better, and late.")
    asked.collect(hours=2)
    assert asked.lab_score("007").score == 12
    write(asked, "007", "Better, and late. A full stop.")
    asked.collect(hours=100)
    write(asked, "007", "Better, and much later.")
    asked.collect(hours=101)
    late = sheet_of(asked, "second.xlsx")[1]
    assert late["write-up"] == "Better, and late. A full stop."
    take(asked, [marked(late, 2, 2, 2, 2)])
    assert asked.lab_score("007").score == 13.6


@pytest.mark.thorough
def test_a_team_has_one_row_and_every_member_gets_its_marks(asked):
    place = asked.repository("b")
    rows = [f"007,{asked.repository('007')},", f"b,{place},Red", f"c,{place},Red"]
    (asked.root / "roster.csv").write_text("\n".join(["id,repo,team", *rows]))
    asked.collect(hours=2)
    asked.grade()
    _, row = sheet_of(asked)
    assert row["students"] == "b, c"
    take(asked, [marked(row, 2, 2, 2, 2)])
    assert [asked.lab_score(name).score for name in "bc"] == [14, 14]


def test_the_blank_file_is_no_work_and_a_saved_one_is(asked):
    assert perflab(asked.root, "writeup", CLAMP).returncode == 0
    blank = (asked.root / WRITEUP).read_text()
    files = {
        "blank": (blank.replace("\n", "\r\n"), WRITEUP),
        "windows": (f"{blank}Naïve code.".encode("utf-16"), WRITEUP.replace("writeup", "WriteUp")),
        "odd": (b'<?xml version="1.0" encoding="unicode_escape"?>\\ud800 \x81', WRITEUP),
        "huge": ("word " * 20_000, WRITEUP),
    }
    for name, (data, file) in files.items():
        asked.push(name, "99")
        write(asked, name, data, file)
    asked.collect(hours=2)
    assert "No write-up was found" in asked.page("blank")
    assert "over the limit of 64 KiB" in asked.page("huge")
    assert "over the limit of 64 KiB" in asked.attention("huge")
    text = sheet_of(asked)[-2]["write-up"]
    assert (text.endswith("Naïve code."), "<!--" in text) == (True, False)
    (asked.root / WRITEUP).write_text("Mine")
    perflab(asked.root, "writeup", CLAMP)
    assert (asked.root / WRITEUP).read_text() == "Mine"


def test_an_unmarked_write_up_is_not_a_zero(asked):
    asked.push("c", "wrong")
    write(asked, "c", "I could not find it.")
    asked.collect(hours=2)
    asked.run("settle", "c", CLAMP, "late", *WHY)
    asked.grade()
    assert asked.lab_score("c").score is None
    take(asked, [marked(sheet_of(asked)[-1], 0, 0, 0, 0)])
    assert asked.lab_score("c").score == 0


def test_the_projects_and_diagnosis_labs_have_their_own_prompts(scratch):
    course = load_course(scratch)
    for name in (*PROJECTS, *DIAGNOSES):
        parts = course.lab(name).manifest.writeup
        assert [part.part for part in parts] == ["Hypothesis", "Evidence", "Change", "Result"]
        assert set(parts).isdisjoint(usual_parts())


@pytest.mark.thorough
def test_a_sheet_outlasts_an_excusal_and_the_public_page_drops_a_name(asked):
    asked.enrol("007", name="Zoë Ng")
    asked.collect(hours=2)
    first, second = sheet_of(asked)
    asked.run("excuse", "b", CLAMP, *WHY)
    assert take(asked, [marked(first, 2, 2, 2, 2, comment="Good, Zoë."), second]).returncode == 0
    assert "Good, [name]." in asked.page("007")


def test_a_late_write_up_spends_a_slip_day(asked):
    asked.configure("slip_days = 2\n[late]\nlast_day = 0")
    write(asked, "007", "The real one.")
    asked.collect(hours=2)
    assert sheet_of(asked)[0]["write-up"] == "The real one."
    assert asked.lab_score("007").slip_days == 1
