import csv
from datetime import UTC, datetime

import openpyxl
import pytest

from classroom_support import WHY
from moodle_double import DiscardedError, Moodle
from perflab.classroom.gradebook.filling import Choices, fill_gradebook
from perflab.classroom.gradebook.moodle import BONUS_HEADING
from perflab.errors import UsageError
from support import CLAMP, edit

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1: Branchless Clamp (11),Essay (12),Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,5.00,(read only)
"Good, A",1,good,g,"1,2",{good},4.50,80
"Poor, B",2,poor,p,1,{poor},N/A,70
"Noisy, C",3,noisy,n,1,7.00,,60
"Away, D",4,away,w,1,EX,,50
"Ill, E",5,ill,i,1,{ill},,40
"Student, Test",6,,t,1,3,,
"""
MOODLE = """\ufeffFirst name;Surname;ID number;Email address;Assignment: branchless-clamp (Real);\
Assignment: branchless-clamp (Percentage);Quiz: Q (Real);Last downloaded from this course\r
Zoë;A;GOOD;a@uni.example;{good};-;1,50;1700000000\r
Ian;E;ill;e@uni.example;-;-;-;1700000000\r
"""


@pytest.fixture
def graded(room):
    texts = {"good": "99", "poor": "wrong", "noisy": "inconclusive", "away": "99", "ill": "5"}
    for student, text in texts.items():
        room.push(student, text, name="=cmd|x" if student == "good" else "Zoë")
    room.collect()
    room.collect(hours=1)
    room.grade()
    room.run("excuse", "ill", CLAMP, "--why", "ill")
    return room


def fill(room, text, *, encoding="utf-8", overwrite=False, out_of=None, **mapping):
    (room.root / "download.csv").write_bytes(text.encode(encoding))
    choices = Choices(None, mapping, {CLAMP: out_of} if out_of else {}, overwrite)
    path, store = room.root / "download.csv", room.store
    filled = fill_gradebook(path, room.sheet(), store.exports(), choices, datetime.now(UTC))
    store.add_export(filled.record)
    return filled


def test_the_plain_csv_has_no_silent_zero_and_no_formula(graded):
    finished = graded.run("export")
    with (graded.store.folder / "report/grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert [row[CLAMP] for row in rows.values()] == ["10", "0", "", "10", "EX"]
    assert rows["good"]["name"] == "'=cmd|x"
    assert rows["poor"]["name"] == "Zoë"
    assert rows["noisy"]["total"] == ""
    assert "inconclusive" in rows["noisy"]["attention"]
    assert "noisy is not fully judged" in finished.stderr


def test_canvas_changes_only_the_cells_that_have_a_score(graded):
    filled = fill(graded, CANVAS.format(good="", poor="2.00", ill=""), overwrite=True)
    assert filled.data.decode() == CANVAS.format(good="10", poor="0", ill="EX")
    assert filled.changes == [
        f"good, {CLAMP}: blank -> 10",
        f"poor, {CLAMP}: 2.00 -> 0",
        f"ill, {CLAMP}: blank -> EX",
    ]
    assert [warning.split()[0] for warning in filled.warnings] == ["noisy,", "away,", "Row"]
    assert fill(graded, CANVAS.format(good="10.00", poor="0", ill="EX")).changes == []


@pytest.mark.parametrize(("old", "new"), [("", ""), ("-", "-"), ("2.00", "0")])
def test_failing_an_optional_lab_is_no_worse_than_leaving_it(graded, old, new):
    edit(graded.root / "course.toml", "deadline", 'status = "optional", deadline')
    filled = fill(graded, CANVAS.format(good="", poor=old, ill="EX"), overwrite=True)
    assert filled.data.decode() == CANVAS.format(good="10", poor=new, ill="EX")


def test_unsettled_lateness_is_said_on_export(room):
    room.push("late", "99")
    room.collect(hours=99)
    room.grade()
    assert "gap in collection" in fill(room, f"ID number,{CLAMP}\nlate,").warnings[0]


def test_moodle_keeps_its_dialect_and_gains_no_row(graded):
    graded.run("override", "good", CLAMP, "7.5", "--why", "oral exam")
    filled = fill(graded, MOODLE.format(good="-"))
    assert filled.data.decode() == MOODLE.format(good="7,5")
    assert "Exclude it by hand" in filled.warnings[0]
    assert "poor is not in the gradebook." in filled.warnings


@pytest.mark.parametrize(
    ("text", "mapping", "said"),
    [
        (f"ID number,{CLAMP} (1),{CLAMP} (2)\ngood,,", {}, "could be"),
        (f"ID number,{CLAMP} quiz (3),Quiz: {CLAMP}\ngood,,", {}, "no column matches"),
        ("ID number,Essay\ngood,", {CLAMP: "Esay"}, "Did you mean Essay"),
        (f"ID number,{CLAMP}\nnobody,", {}, "no ID of the roster"),
        (f"ID number,{CLAMP}\ngood,\nGood,", {}, "rows 2 and 3"),
        (f"ID,SIS User ID,{CLAMP}\ngood,poor,\npoor,good,", {}, "--id-column"),
        (CANVAS, {CLAMP: "Final Score"}, "read-only"),
    ],
    ids=range(7),
)
def test_an_ambiguous_gradebook_is_refused(graded, text, mapping, said):
    with pytest.raises(UsageError, match=said):
        fill(graded, text, **mapping)


def test_the_download_is_mapped_on_request_and_never_overwritten(graded):
    download = graded.root / "download.csv"
    download.write_text("Number,Week 1 (5)\ngood,\n")
    options = ["--gradebook", download, "--map", f"{CLAMP}=Week 1", "--id-column", "number"]
    assert graded.run("export", *options, "--out", download).returncode == 2
    assert "blank -> 10" in graded.run("export", *options, "--out", "filled.csv").stdout
    assert (graded.root / "filled.csv").read_text() == "Number,Week 1 (5)\ngood,10\n"
    assert download.read_text() == "Number,Week 1 (5)\ngood,\n"


def test_a_lab_with_no_deadline_gives_no_zero(graded):
    edit(graded.root / "course.toml", ", deadline = 2020-03-01T13:00:00", "")
    filled = fill(graded, CANVAS.format(good="", poor="8", ill="EX"), overwrite=True)
    assert filled.data.decode() == CANVAS.format(good="10", poor="8", ill="EX")


@pytest.mark.parametrize("typed", ["8", "8.00", "B+"])
def test_what_staff_typed_stays(graded, typed):
    download = CANVAS.format(good=typed, poor=typed, ill=typed)
    filled = fill(graded, download)
    assert filled.data.decode() == download
    assert filled.changes == []
    assert sum(f"kept {typed}" in warning for warning in filled.warnings) == 3


def test_an_export_replaces_its_own_cells_until_staff_change_them(graded):
    def export(good):
        filled = fill(graded, CANVAS.format(good=good, poor="0", ill="EX"))
        return [change.rpartition(": ")[2] for change in filled.changes]

    assert export("") == ["blank -> 10"]
    graded.run("override", "good", CLAMP, "7", *WHY)
    assert export("10.00") == export("10.00") == ["10.00 -> 7"]
    assert export("10") == []


def test_overwriting_once_adopts_the_cells_of_exports_that_left_no_record(graded):
    download = CANVAS.format(good="10", poor="0", ill="EX")
    assert fill(graded, download, overwrite=True).changes == []
    graded.run("override", "poor", CLAMP, "7", *WHY)
    assert fill(graded, download).changes == [f"poor, {CLAMP}: 0 -> 7"]


@pytest.mark.parametrize(
    ("header", "row", "written"),
    [
        (f'Username,Student ID,"{CLAMP} [Total Pts: 20 Score] |12"', "g,good,{}", "20"),
        (
            f"OrgDefinedId,{CLAMP} Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator",
            "#good,{},#",
            "5",
        ),
        (f"ID,Section,{CLAMP} (1)\n,    Points Possible,100.00", "good,A,{}", "100"),
        (f"ID,Section,{CLAMP} (1)\n,    Points Possible,12.00", "good,A,{}", "10"),
        (f"Vorname;ID-Nummer;Aufgabe: {CLAMP} (Punkte)", "Zoë;good;{}", "10"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_each_system_is_filled_to_its_stated_maximum(room, header, row, written, encoding):
    room.push("good", "99")
    room.collect()
    room.grade()
    filled = fill(room, f"{header}\n{row.format('')}\n", encoding=encoding)
    assert filled.data.decode().splitlines()[-1] == row.format(written)


def test_a_workbook_is_filled_into_a_csv(graded):
    workbook = openpyxl.Workbook()
    for row in (["Student ID", CLAMP, "Essay"], ["good", None, 4.5]):
        workbook.active.append(row)
    workbook.save(graded.root / "download.xlsx")
    graded.run("export", "--gradebook", "download.xlsx", "--out-of", "100", "--out", "filled.csv")
    assert (graded.root / "filled.csv").read_text().splitlines()[1] == "good,100,4.5"


@pytest.mark.parametrize(
    ("ids", "listed", "joined"),
    [
        (["001001", "1002"], ["1001", "01002"], 2),
        (["001", "01", "2"], ["1", "2"], 1),
        (["01", "2"], ["1", "001", "2"], 1),
    ],
)
def test_lost_zeros_join_only_where_that_is_unambiguous(room, ids, listed, joined):
    for student in ids:
        room.push(student, "99")
    room.collect()
    room.grade()
    rows = "".join(f"{student},\n" for student in listed)
    assert len(fill(room, f"Student ID,{CLAMP}\n{rows}").changes) == joined


ITEM = f"Assignment: {CLAMP} (Real)"


@pytest.fixture
def with_bonus(room):
    room.push("1", "99")
    room.push("2", "98")
    rows = [f"{n},S{n}@uni.example,{room.repository(n)}" for n in "12"]
    (room.root / "roster.csv").write_text("\n".join(["id,email,repo", *rows]))
    room.collect()
    room.grade()
    room.run("override", "1", CLAMP, "12", *WHY)
    return room


def moodle_with(ids, out_of=10):
    users = [
        {"ID number": number, "Email address": f"s{n}@uni.example"}
        for n, number in enumerate(ids, 1)
    ]
    return Moodle(users, {ITEM: out_of, BONUS_HEADING: 100}, int(datetime.now(UTC).timestamp()))


@pytest.mark.parametrize("out_of", [None, 100])
@pytest.mark.parametrize(
    ("ids", "match"),
    [(["1", "2", ""], "ID number"), (["1", "", "3"], "Email address"), (["", ""], "Email address")],
)
def test_a_file_for_moodle_survives_its_importer(with_bonus, ids, match, out_of):
    moodle = moodle_with(ids, out_of or 10)
    filled = fill(with_bonus, moodle.download(), out_of=out_of)
    assert f"identify users by {match!r}" in filled.warnings[-1]
    moodle.upload(filled.data, match)
    full = out_of or 10
    assert moodle.grades == {(0, ITEM): full, (1, ITEM): full, (0, BONUS_HEADING): 2}


@pytest.mark.parametrize(("old", "new"), [(",-,", ",12,"), (",-,", ",EX,"), (",2,", ",,")])
def test_the_double_discards_what_moodle_would(old, new):
    moodle = moodle_with(["1", "2"])
    with pytest.raises(DiscardedError):
        moodle.upload(moodle.download().replace(old, new).encode(), "ID number")
