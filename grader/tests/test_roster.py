import zipfile

import openpyxl
import pytest

from perflab.classroom.roster import read_roster
from perflab.errors import UsageError

PATTERN = "https://git.example/{user}/course.git"
CLEAN = [("007", "Zoë Ñ", PATTERN.format(user="one")), ("s2", "", PATTERN.format(user="two"))]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "roster.csv", PATTERN)


def rows(roster):
    return [(e.student.id, e.student.name, e.address) for e in roster.enrolments]


@pytest.mark.parametrize(
    "text",
    [
        "student_id,name,github\n007,Zoë Ñ,one\ns2,,two\n",
        "\ufeffStudent ID;Full Name;GitHub Username\r\n007;Zoë Ñ;@one\r\n;;\r\n\r\n s2 ;;two\r\n",
        "Spring term, group 2\n\n"
        "SID\tNAME\tGitHub\n007\tZoë Ñ\thttps://github.com/one/\n"
        "s2\t\tgithub.com/two",
        "sep=;\nID number;First name;Surname;github handle;;\n007;Zoë;Ñ;one;;\ns2;;;two;;",
        '"identifier","github_username","github_id","name"\n'
        '"007","one","1","Zoë Ñ"\n"s2","two","2",""',
    ],
    ids=["plain", "excel", "title and tabs", "sep", "classroom"],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, text):
    assert rows(read(tmp_path, text)) == CLEAN


def test_classroom_50_is_keyed_by_email_and_leaves_out_staff(tmp_path):
    header = "username,first_name,last_name,email,section,github_id,role\n"
    roster = read(tmp_path, header + "one,A,B,a@uni.example,1,5,student\nboss,C,D,,1,6,teacher")
    assert rows(roster) == [("a@uni.example", "A B", PATTERN.format(user="one"))]
    assert "row 3" in roster.remarks[0]


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("https://github.com/one/work/tree/main", "https://github.com/one/work"),
        ("git@git.example:one/work.git", "git@git.example:one/work.git"),
        ("ssh://git@git.example/work", "ssh://git@git.example/work"),
        ("/srv/with space/work", "/srv/with space/work"),
    ],
)
def test_addresses_are_taken_as_written(tmp_path, written, address):
    assert rows(read(tmp_path, f"id,repository\n1,{written}")) == [("1", "", address)]


@pytest.mark.parametrize(
    "written",
    [
        "--upload-pack=touch x",
        "ext::sh -c true",
        "helper://x/y",
        "ssh://-oProxyCommand=x/y",
        "a b",
        "",
    ],
)
def test_a_cell_cannot_become_an_option_or_a_helper(tmp_path, written):
    bad, good = read(tmp_path, f"id,repository\n1,{written}\n2,two").enrolments
    assert bad.address is None
    assert good.address == PATTERN.format(user="two")
    assert ("is not" if written else "unlinked") in bad.problem


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,github\n1,one\n2.02701E+11,two", "row 3: a spreadsheet has rounded"),
        ("id;github\n2,02701E+11;two", "row 2: a spreadsheet has rounded"),
        ('id,name,github\na,"Open,one\nb,x,two', "quotes"),
        ("id,github,GitHub\na,one,two", "two columns"),
        ("a,one\nb,two", "no header row"),
        ("id,github\n", "no students"),
    ],
)
def test_an_ambiguous_roster_is_refused_with_its_row(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, text)


def test_a_stray_row_is_reported_and_stops_nobody(tmp_path):
    roster = read(tmp_path, "id,name,github\na,Last, First,one\n,Total: 2,\nb,,two")
    assert [(e.student.id, bool(e.address)) for e in roster.enrolments] == [
        ("a", False),
        ("b", True),
    ]
    assert "more cells" in roster.enrolments[0].problem
    assert "row 3: left out" in roster.remarks[0]


def test_a_repeated_row_counts_once(tmp_path):
    roster = read(tmp_path, "id,github\na,one\na,one")
    assert len(roster.enrolments) == 1
    assert "duplicate of row 2" in roster.remarks[0]


def test_one_id_with_two_repositories_stops_nobody_else(tmp_path):
    bad, good = read(tmp_path, "id,github\na,one\nb,two\nA,three").enrolments
    assert bad.address is None
    assert good.address == PATTERN.format(user="two")
    assert "rows 2 and 4" in bad.problem


@pytest.mark.parametrize(("sender", "user"), [("a@uni.example", "one"), ("z@uni.example", None)])
def test_a_form_that_its_sender_sent_again_counts_as_corrected(tmp_path, sender, user):
    header = "Timestamp,Email Address,Student ID,What is your GitHub name?\n"
    roster = read(tmp_path, f"{header}1/5/2027,a@uni.example,a,typo\n1/6/2027,{sender},a,one")
    assert rows(roster) == [("a", "", user and PATTERN.format(user=user))]


def test_a_github_column_goes_before_the_campus_login(tmp_path):
    roster = read(tmp_path, "Student ID,Username,GitHub ID\na,campus,one")
    assert rows(roster) == [("a", "", PATTERN.format(user="one"))]
    assert roster.columns == {"IDs": "Student ID", "user names": "GitHub ID"}


@pytest.mark.parametrize(
    ("heading", "kept", "left_out"),
    [
        ("Role", ["StudentEnrollment", "student", "Learner", ""], ["TaEnrollment", "StudentView"]),
        ("Status", ["Enrolled", "active", ""], ["Dropped", "WITHDRAWN", "inactive", "Waitlisted"]),
    ],
)
def test_only_enrolled_students_are_in_the_class(tmp_path, heading, kept, left_out):
    lines = [f"s{n},{value},u{n}" for n, value in enumerate([*kept, *left_out])]
    roster = read(tmp_path, "\n".join([f"id,{heading},github", *lines]))
    assert [each.student.id for each in roster.enrolments] == [f"s{n}" for n in range(len(kept))]
    assert all(value in said for value, said in zip(left_out, roster.remarks, strict=True))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_any_usual_encoding_reads_the_same(tmp_path, encoding):
    text = "student_id\tname\tgithub\r\n007\tZoë Ñ\tone\r\ns2\t\ttwo\r\n"
    assert rows(read(tmp_path, text, encoding)) == CLEAN


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes", "for staff"])
    sheet = workbook.create_sheet("Class")
    for row in (["Spring"], [], ["ID", "Name", "GitHub"], ["007", "Zoë Ñ", "one"]):
        sheet.append(row)
    sheet.append([202701000123.0, None, "two"])
    workbook.save(tmp_path / "roster.xlsx")
    read = read_roster(tmp_path / "roster.xlsx", PATTERN)
    assert rows(read) == [CLEAN[0], ("202701000123", *CLEAN[1][1:])]
    workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "roster.xlsx")
    with pytest.raises(UsageError, match="could each be meant"):
        read_roster(tmp_path / "roster.xlsx", PATTERN)


@pytest.mark.parametrize(("size", "said"), [(1, "cannot be read as"), (129 << 20, "unpacks to")])
def test_an_archive_that_is_no_workbook_is_refused(tmp_path, size, said):
    with zipfile.ZipFile(tmp_path / "roster.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z:
        z.writestr("xl/sharedStrings.xml", bytes(size))
    with pytest.raises(UsageError, match=said):
        read_roster(tmp_path / "roster.xlsx", PATTERN)
