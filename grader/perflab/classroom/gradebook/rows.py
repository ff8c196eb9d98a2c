"""Which of a gradebook's rows belongs to which student."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from perflab.classroom.records import Student, canonical_id
from perflab.classroom.tables import Table, cell, simplified
from perflab.errors import UsageError

EMAIL_HEADINGS = ("emailaddress", "email", "emailadresse")
ID_HEADINGS = (
    *("sisuserid", "idnumber", "idnummer", "studentid", "orgdefinedid", "sisloginid"),
    *("integrationid", "username", *EMAIL_HEADINGS, "id"),
)


@dataclass(frozen=True)
class Join:
    students: dict[int, Student]  # by the number of their row
    columns: list[int]  # that found any of them, the one with the IDs first


def _exactly(text: str) -> str:
    return canonical_id(text).removeprefix("#")  # which Brightspace puts before an ID


def _without_zeros(text: str) -> str:
    """As a spreadsheet leaves an ID that it took for a number."""
    bare = unicodedata.normalize("NFKC", _exactly(text)).removesuffix(".0")
    return bare.lstrip("0") if bare.isdigit() else ""


def _unique(
    values: Mapping[int, str],
    students: Sequence[Student],
    of_student: Callable[[Student], str],
    form: Callable[[str], str],
) -> dict[int, Student]:
    """The pairs whose value stands once in the file and once in the class."""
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


def _by_id(table: Table, column: int, students: Sequence[Student]) -> dict[int, Student]:
    values, by_id = _values(table, column), {_exactly(each.id): each for each in students}
    exact = {n: by_id[_exactly(value)] for n, value in values.items() if _exactly(value) in by_id}
    return _unique(values, students, lambda student: student.id, _without_zeros) | exact


def join(table: Table, students: Sequence[Student], id_column: str | None) -> Join:
    """On the column that matches the most IDs, and on email where an ID is missing."""
    headings = dict(enumerate(map(simplified, table.header)))
    wanted = (simplified(id_column),) if id_column else ID_HEADINGS
    candidates = [column for column, heading in headings.items() if heading in wanted]
    matches = {column: _by_id(table, column, students) for column in candidates}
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
        by_email = _unique(_values(table, column), students, lambda s: s.email, _exactly)
        joined = set(found.values())
        # A row that has another ID is someone else's, whatever its address.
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
