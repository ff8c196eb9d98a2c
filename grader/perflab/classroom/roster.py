"""Reads a roster."""

from dataclasses import dataclass
from pathlib import Path

from perflab.classroom.addresses import repository_address, same_repository_key
from perflab.classroom.records import Student
from perflab.classroom.tables import Table, cell, read_table, simplified
from perflab.errors import UsageError

# Simplified headings, most trusted first.
_IDS = (
    *("studentid", "identifier", "sisuserid", "idnumber", "studentnumber", "studentno"),
    *("matriculationnumber", "sid", "netid", "id", "sisloginid"),
)
_EMAILS = ("email", "emailaddress", "mail", "studentemail")
_REPOSITORIES = (
    *("repository", "repo", "repositoryurl", "repourl", "giturl", "githubrepo"),
    *("githubrepository", "url", "path", "localpath", "git"),
)
_USERS = (
    *("githubusername", "github", "githubuser", "githubhandle", "githublogin", "githubname"),
    *("githubaccount", "githubprofile", "githuburl", "username", "user"),
)
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname")
_LAST_NAMES = ("lastname", "surname", "familyname")
_MAX_CELL = 500


@dataclass(frozen=True)
class Enrolment:
    student: Student
    address: str | None  # kept out of the store, as it may hold a password
    problem: str = ""  # why there is no address


@dataclass(frozen=True)
class Roster:
    enrolments: list[Enrolment]
    remarks: list[str]


class _Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._headings = [simplified(heading) for heading in table.header]

    def find(self, spellings: tuple[str, ...]) -> int | None:
        name = next((name for name in spellings if name in self._headings), None)
        if name and self._headings.count(name) > 1:
            heading = self._table.header[self._headings.index(name)]
            raise UsageError(f"{self._table.path}: two columns are called {heading!r}. Keep one.")
        return self._headings.index(name) if name else None

    def get(self, row: list[str], spellings: tuple[str, ...]) -> str:
        return cell(row, self.find(spellings))

    def student_id(self, row: list[str]) -> str:
        if self.find(_IDS) is not None:
            return self.get(row, _IDS)
        if "student" in self._headings and self.find(_EMAILS) is None:
            return self.get(row, ("student",))
        # Classroom 50 has no ID column.
        return self.get(row, _EMAILS) or self.get(row, ("username",))


def _is_header(headings: set[str]) -> bool:
    has_id = not headings.isdisjoint((*_IDS, *_EMAILS, "student"))
    return has_id and not headings.isdisjoint((*_REPOSITORIES, *_USERS))


def read_roster(path: Path, pattern: str | None) -> Roster:
    table = read_table(path, _is_header, "a column `student_id`, and one `github` or `repository`")
    columns = _Columns(table)
    by_id: dict[str, tuple[int, Enrolment]] = {}
    by_address: dict[str, int] = {}
    remarks = []
    for number, row in table.body():
        place = f"{path}, row {number}"
        if (role := columns.get(row, ("role",))).casefold() not in ("", "student"):
            remarks.append(f"{place}: left out, as the role is {role}.")
            continue
        if not columns.student_id(row):
            remarks.append(f"{place}: left out, as the student ID is empty.")
            continue
        enrolment = _enrol(columns, row, pattern, path.parent, place)
        student = enrolment.student
        if overflow := table.overflow(row):
            enrolment = Enrolment(student, None, f"in row {number} of the roster, {overflow}")
        earlier, same = by_id.setdefault(student.key, (number, enrolment))
        if earlier != number and same.address == enrolment.address:
            remarks.append(f"{place}: a duplicate of row {earlier} ({student.id}), counted once.")
        elif earlier != number:
            raise UsageError(
                f"{place}: duplicate ID {student.id}, with another repository in row {earlier}."
            )
        elif enrolment.address:
            earlier = by_address.setdefault(same_repository_key(enrolment.address), number)
            if earlier != number:
                raise UsageError(
                    f"{place}: duplicate repository; {student.id} has that of row {earlier}."
                )
    if not by_id:
        raise UsageError(f"{path}: the roster has no students.")
    return Roster([enrolment for _, enrolment in by_id.values()], remarks)


def _enrol(
    columns: _Columns, row: list[str], pattern: str | None, folder: Path, place: str
) -> Enrolment:
    identifier = columns.student_id(row)
    parts = f"{columns.get(row, _FIRST_NAMES)} {columns.get(row, _LAST_NAMES)}".strip()
    name, email = columns.get(row, _NAMES) or parts, columns.get(row, _EMAILS)
    repository = columns.get(row, _REPOSITORIES)
    written = repository or columns.get(row, _USERS)
    if max(map(len, (identifier, name, email, written))) > _MAX_CELL:
        raise UsageError(f"{place}: a cell is over the limit of {_MAX_CELL} characters.")
    student = Student(id=identifier, name=name, email=email)
    if not written:
        return Enrolment(student, None, "unlinked: the roster gives no user name or repository")
    try:
        address = repository_address(
            written, identifier, pattern, folder, may_be_folder=bool(repository)
        )
    except (ValueError, OSError) as error:
        return Enrolment(student, None, f"in the roster, {error}")
    return Enrolment(student, address)
