"""Which of a gradebook's rows belongs to which student."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from perflab.classroom.records import Student
from perflab.classroom.tables import Table, cell, simplified
from perflab.course.variants import canonical_id
from perflab.errors import UsageError

EMAIL_HEADINGS = ("emailaddress", "email", "emailadresse")
ID_HEADINGS = (
    *("sisuserid", "idnumber", "idnummer", "studentid", "orgdefinedid", "sisloginid"),
    *("integrationid", "username", *EMAIL_HEADINGS, "id"),
)


@dataclass(frozen=True)
class Join:
    students: dict[int, Student]  # by row number
    columns: list[int]  # the columns that matched a student, with the ID column first


def _exact_id(text: str) -> str:
    return canonical_id(text).removeprefix("#")  # Brightspace puts a # before an ID


def _without_zeros(text: str) -> str:
    """Strips a numeric ID's leading zeros, as a spreadsheet does. Other IDs become empty."""
    bare = unicodedata.normalize("NFKC", _exact_id(text)).removesuffix(".0")
    return bare.lstrip("0") if bare.isdigit() else ""


def _unique_matches(
    values: Mapping[int, str],
    students: Sequence[Student],
    of_student: Callable[[Student], str],
    form: Callable[[str], str],
) -> dict[int, Student]:
    """Matches rows to students on values that occur once in the file and once in the class."""
    in_file = Counter(map(form, values.values()))
    in_class = Counter(form(of_student(student)) for student in students)
    by_value = {form(of_student(student)): student for student in students}
    return {
        number: by_value[value]
        for number, value in zip(values, map(form, values.values()), strict=True)
        if value and in_file[value] == in_class[value] == 1
    }


def _values(table: Table, column: int) -> dict[int, str]:
    return {number: cell(row, column) for number, row in table.body()}


def _match_by_id(table: Table, column: int, students: Sequence[Student]) -> dict[int, Student]:
    values, by_id = _values(table, column), {_exact_id(each.id): each for each in students}
    exact = {n: by_id[_exact_id(value)] for n, value in values.items() if _exact_id(value) in by_id}
    return _unique_matches(values, students, lambda student: student.id, _without_zeros) | exact


def join(table: Table, students: Sequence[Student], id_column: str | None) -> Join:
    """Joins rows to students on the column that matches most IDs, then the rest on email."""
    headings = dict(enumerate(map(simplified, table.header)))
    wanted = (simplified(id_column),) if id_column else ID_HEADINGS
    candidates = [column for column, heading in headings.items() if heading in wanted]
    if not candidates:
        raise UsageError(f"{table.path}: no column is called {id_column!r}.")
    matches = {column: _match_by_id(table, column, students) for column in candidates}
    best = max(matches, key=lambda column: len(matches[column]))
    names = " or ".join(repr(table.header[column]) for column in matches)
    if any(len(each) == len(matches[best]) and each != matches[best] for each in matches.values()):
        raise UsageError(
            f"{table.path}: the roster's IDs could be {names}. Choose with --id-column."
        )
    found, columns = dict(matches[best]), [best] if matches[best] else []
    ids = _values(table, best) if found else {}
    emails = [c for c, heading in headings.items() if heading in (*EMAIL_HEADINGS, *wanted)]
    for column in emails:
        by_email = _unique_matches(_values(table, column), students, lambda s: s.email, _exact_id)
        joined = set(found.values())
        # A row with a different ID belongs to someone else, whatever its email address.
        more = {n: s for n, s in by_email.items() if s not in joined and n not in found}
        more = {n: s for n, s in more.items() if not ids.get(n) or column == best or "@" in s.id}
        found |= more
        columns += [column] if more and column not in columns else []
    if len(found) < len(students):
        for column in columns[:1] or candidates:
            table.require_whole_ids(column)
    if not found:
        raise UsageError(
            f"{table.path}: no ID of the roster is in {names}, and no email address matches. "
            "Try --id-column."
        )
    first: dict[Student, int] = {}
    for number, student in sorted(found.items()):
        if first.setdefault(student, number) != number:
            raise UsageError(
                f"{table.path}: rows {first[student]} and {number} both have ID {student.id}."
            )
    return Join(found, columns)
