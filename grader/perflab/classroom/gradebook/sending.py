"""Works out which of Canvas's grades to change, and sends them."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from perflab.classroom.gradebook.canvas import CanvasCourse, Gradebook
from perflab.classroom.gradebook.columns import number
from perflab.classroom.gradebook.filling import Choices, Filled, fill_table
from perflab.classroom.sheet import StudentScores
from perflab.classroom.store import ClassStore
from perflab.errors import UnfitMachineError, UsageError

_USER_ID = 1  # the column


@dataclass(frozen=True)
class Plan:
    gradebook: Gradebook  # as it was read
    filled: Filled
    grades: dict[int, dict[int, str]]  # by column, and then by Canvas's user ID

    @property
    def late(self) -> int:
        """How many of the grades are for work that Canvas takes to be late."""
        return sum(
            (user, self.gradebook.assignments[column].id) in self.gradebook.late
            for column, grades in self.grades.items()
            for user in grades
        )


def plan_grades(
    canvas: CanvasCourse, store: ClassStore, sheet: Sequence[StudentScores], choices: Choices
) -> Plan:
    gradebook = canvas.read()
    table = copy.deepcopy(gradebook.table)
    filled = fill_table(table, canvas.url, sheet, store.exports(), choices, datetime.now(UTC))
    grades: dict[int, dict[int, str]] = defaultdict(dict)
    for before, after in zip(gradebook.table.rows, table.rows, strict=True):
        for column in (at for at in gradebook.assignments if before[at] != after[at]):
            grades[column][int(after[_USER_ID])] = after[column]
    for column in grades.keys() & gradebook.barred.keys():
        raise UsageError(
            f"Nothing was sent. {table.header[column]!r} cannot take grades, as "
            f"{gradebook.barred[column]}. Change that in Canvas, or name only the other labs."
        )
    return Plan(gradebook, filled, grades)


def send_grades(canvas: CanvasCourse, store: ClassStore, plan: Plan) -> None:
    """If this is cut short, each cell holds its old or its new grade, and both count as ours."""
    record = plan.filled.record
    store.add_export(record)
    for column, grades in plan.grades.items():
        canvas.write(plan.gradebook, column, grades)
    rows = {row[_USER_ID]: row for row in canvas.read().table.rows}
    missed = sum(
        (number(grade) or grade) != (number(found) or found)
        for column, grades in plan.grades.items()
        for user, grade in grades.items()
        for found in [rows[str(user)][column] if str(user) in rows else ""]
    )
    if missed:
        raise UnfitMachineError(
            f"Grades that Canvas does not show as sent: {missed}. Run this again."
        )
    store.add_export(record.with_fields(time=datetime.now(UTC), replaced={}))
