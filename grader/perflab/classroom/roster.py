"""Reads a roster."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from perflab.classroom.addresses import repository_address, same_repository_key
from perflab.classroom.records import Student
from perflab.classroom.tables import Table, cell, read_table, simplified
from perflab.course.variants import canonical_id
from perflab.errors import UsageError

# Simplified headings, most trusted first.
_IDS = (
    *("studentid", "identifier", "sisuserid", "idnumber", "studentnumber", "studentno"),
    *("orgdefinedid", "matriculationnumber", "sid", "netid", "id", "sisloginid"),
)
_EMAILS = ("email", "emailaddress", "mail", "studentemail")
_REPOSITORIES = (
    *("repository", "repo", "repositoryurl", "repourl", "giturl", "githubrepo"),
    *("githubrepository", "url", "path", "localpath", "git"),
)
_GITHUB_NAMES = (
    *("githubusername", "github", "githubuser", "githubhandle", "githublogin", "githubname"),
    *("githubaccount", "githubprofile", "githuburl"),
)
# These headings can also mean a campus login, so any column that mentions GitHub is preferred.
_USER_NAMES = ("username", "user")
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname")
_LAST_NAMES = ("lastname", "surname", "familyname")
_ROLES = ("role", "roles", "enrollmenttype", "enrolmenttype")
_STATUSES = ("status", "enrollmentstatus", "enrolmentstatus", "enrollmentstate", "studentstatus")
# Students fill in a form's columns themselves, so there only the first of each of these counts.
_TEAMS = ("staffteam", "team", "teamname")
_SECTIONS = ("staffsection", "section", "sectionname")
_FORMS = ("timestamp", "completiontime", "submittedat", "datesubmitted")
_TIME = re.compile(r"\d{4}.*\b\d\d?[:.]\d\d[:.]\d\d|\d{4}.*\d:\d\d")
_STUDENT_ROLE = re.compile(r"(?!.*(?:assistant|view|test)).*(?:student|learner|participant)|$")
_LEFT = re.compile(r"drop|withdr|inactive|delet|cancel|wait|unenrol|notenrol|suspend|remov|^[dw]$")
_MAX_CELL = 500


@dataclass(frozen=True)
class Enrolment:
    student: Student
    address: str | None  # kept out of the store, as it may hold a password
    problem: str = ""  # why there is no address


@dataclass(frozen=True)
class Roster:
    enrolments: list[Enrolment]
    dropped: list[str]  # the IDs of those whose status or role says that they are not in the class
    has_ids: bool  # if False, an email address or a user name serves as the ID
    columns: dict[str, str]  # the heading that was chosen for each purpose
    remarks: list[str]


class _Columns:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._headings = [simplified(heading) for heading in table.header]
        self.email, self.role, self.status = map(self._find, (_EMAILS, _ROLES, _STATUSES))
        self.name, self.first_name = self._find(_NAMES), self._find(_FIRST_NAMES)
        self.last_name, self.repository = self._find(_LAST_NAMES), self._find(_REPOSITORIES)
        self.timestamp, self.id = self._find(("timestamp",)), self._find(_IDS)
        self.section, self.team = (self._staffs_column(each) for each in (_SECTIONS, _TEAMS))
        self.ignored = [
            spellings[1]
            for spellings, column in ((_TEAMS, self.team), (_SECTIONS, self.section))
            if column is None and not set(spellings).isdisjoint(self._headings)
        ]
        if self.id is None and self.email is None:
            self.id = self._find(("student",))
        # "GitHub ID" is a numeric account ID in GitHub's rosters, and a user name in others.
        github_id = self._find(("githubid",))
        values = [cell(row, github_id) for _, row in table.body()]
        is_number = all(value.isdigit() or not value for value in values)
        self.account = github_id if is_number else None
        mentions = [h for h in self._headings if "github" in h and h not in _REPOSITORIES]
        others = [h for h in mentions if h != "githubid" or not is_number]
        self.user = self._find((*_GITHUB_NAMES, *others, *_USER_NAMES))

    def _find(self, spellings: tuple[str, ...]) -> int | None:
        name = next((name for name in spellings if name in self._headings), None)
        if name and self._headings.count(name) > 1:
            heading = self._table.header[self._headings.index(name)]
            raise UsageError(f"{self._table.path}: two columns are called {heading!r}. Keep one.")
        return self._headings.index(name) if name else None

    def _staffs_column(self, spellings: tuple[str, ...]) -> int | None:
        # In any language, a form's sheet begins with the time of each response.
        first = [cell(row, 0) for _, row in self._table.body()]
        is_form = any(map(_TIME.search, first)) or not set(_FORMS).isdisjoint(self._headings)
        trusted = spellings[:1] if is_form else spellings
        return self._find(tuple(name for name in trusted if self._headings.count(name) == 1))

    def chosen(self) -> dict[str, str]:
        purposes = {
            "IDs": self.email if self.id is None else self.id,
            "repositories": self.repository,
            "user names": self.user,
            "roles": self.role,
            "statuses": self.status,
            "sections": self.section,
            "teams": self.team,
        }
        return {
            what: cell(self._table.header, at) for what, at in purposes.items() if at is not None
        }


def _is_header(headings: set[str]) -> bool:
    has_id = not headings.isdisjoint((*_IDS, *_EMAILS, "student"))
    has_place = not headings.isdisjoint((*_REPOSITORIES, *_USER_NAMES))
    return has_id and (has_place or any("github" in heading for heading in headings))


def read_roster(path: Path, pattern: str | None) -> Roster:
    table = read_table(path, _is_header, "a column `student_id`, and one `github` or `repository`")
    columns = _Columns(table)
    if columns.id is not None:
        table.require_whole_ids(columns.id)
    rows: dict[str, list[tuple[int, Enrolment]]] = defaultdict(list)
    dropped = []
    remarks = [
        f"{path}: its {what} column is ignored, as there are two, or students filled it in on a "
        f"form. Once you have checked it, call it `staff {what}`."
        for what in columns.ignored
    ]
    for (number, row), identifier in zip(table.body(), _identifiers(table, columns), strict=True):
        place = f"{path}, row {number}"
        if reason := _why_left_out(columns, row, identifier):
            remarks.append(f"{place}: left out, as {reason}.")
            dropped.append(identifier)
        else:
            enrolment = _enrol(columns, row, identifier, pattern, path.parent, place)
            if overflow := table.overflow(row):
                problem = f"in row {number} of the roster, {overflow}"
                enrolment = Enrolment(enrolment.student, None, problem)
            rows[enrolment.student.key].append((number, enrolment))
    if not rows:
        raise UsageError(f"{path}: the roster has no students.")
    enrolments = []
    for same_id in rows.values():
        enrolment, remark = _merge_rows(same_id, is_form=columns.timestamp is not None)
        enrolments.append(enrolment)
        remarks += [f"{path}, {remark}"] if remark else []
    return Roster(enrolments, dropped, columns.id is not None, columns.chosen(), remarks)


def _identifiers(table: Table, columns: _Columns) -> list[str]:
    rows = [row for _, row in table.body()]
    if columns.id is not None:
        # Brightspace puts a # before each ID.
        return [cell(row, columns.id).removeprefix("#") for row in rows]
    # Classroom 50 has no ID column, and two of its accounts may share an email address.
    accounts = {(canonical_id(cell(r, columns.email)), cell(r, columns.account)) for r in rows}
    uses = Counter(email for email, _ in accounts)
    return [
        email if email and uses[canonical_id(email)] == 1 else cell(row, columns.user)
        for row in rows
        for email in [cell(row, columns.email)]
    ]


def _why_left_out(columns: _Columns, row: list[str], identifier: str) -> str | None:
    role, status = cell(row, columns.role), cell(row, columns.status)
    if not _STUDENT_ROLE.match(simplified(role)):
        return f"the role is {role}"
    if not identifier:
        return "the student ID is empty"
    if _LEFT.search(simplified(status)):
        return f"the status of {identifier} is {status}"
    return None


def _merge_rows(rows: list[tuple[int, Enrolment]], *, is_form: bool) -> tuple[Enrolment, str]:
    """Merges rows that share an ID, with a remark. A form appends a row each time it is sent."""
    (first, enrolment), (last, latest) = rows[0], rows[-1]
    if first == last:
        return enrolment, ""
    who = enrolment.student.id
    linked = {same_repository_key(each.address): each for _, each in rows if each.address}
    if len(linked) < 2:
        remark = f"row {last}: a duplicate of row {first} ({who}), counted once."
        return next(iter(linked.values()), enrolment), remark
    if is_form and len({each.student.email.casefold() for _, each in rows}) == 1:
        return latest, f"row {last}: {who} sent the form again, so this replaces row {first}."
    problem = f"rows {first} and {last} of the roster give this ID different repositories"
    return replace(enrolment, address=None, problem=problem), ""


def _enrol(
    columns: _Columns,
    row: list[str],
    identifier: str,
    pattern: str | None,
    folder: Path,
    place: str,
) -> Enrolment:
    parts = f"{cell(row, columns.first_name)} {cell(row, columns.last_name)}".strip()
    name, email = cell(row, columns.name) or parts, cell(row, columns.email)
    repository, account = cell(row, columns.repository), cell(row, columns.account)
    written = repository or cell(row, columns.user)
    section, team = cell(row, columns.section), cell(row, columns.team)
    if max(map(len, (identifier, name, email, account, section, team))) > _MAX_CELL:
        raise UsageError(f"{place}: a cell is over the limit of {_MAX_CELL} characters.")
    student = Student(
        id=identifier, name=name, email=email, account=account, section=section, team=team
    )
    if not written:
        return Enrolment(student, None, "unlinked: the roster gives no user name or repository")
    if len(written) > _MAX_CELL:
        return Enrolment(
            student, None, f"in the roster, its address is over {_MAX_CELL} characters"
        )
    try:
        address = repository_address(
            written, identifier, pattern, folder, may_be_folder=bool(repository)
        )
    except (ValueError, OSError) as error:
        return Enrolment(student, None, f"in the roster, {error}")
    return Enrolment(student, address)
