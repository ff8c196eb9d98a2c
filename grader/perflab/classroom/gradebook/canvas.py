"""A Canvas course's gradebook, read as the table that its download would be, and written back.

So the export's rules decide each cell here too.
"""

import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from perflab.classroom.tables import Table
from perflab.classroom.tokens import CANVAS_TOKEN, address_for_token, token
from perflab.errors import UnfitMachineError, UsageError

_URL = "PERFLAB_CANVAS_URL"
_EXAMPLE = "https://canvas.example.edu/courses/123"
_PEOPLE = {
    "Student": "sortable_name",
    "ID": "id",
    "SIS User ID": "sis_user_id",
    "SIS Login ID": "login_id",
    "Integration ID": "integration_id",
    "Email": "email",
}
_SECONDS = 60
_TRIES = 6
_POLLS = 300
Value = TypeVar("Value")


@dataclass
class Gradebook:
    table: Table
    assignments: dict[int, Any]  # by column
    # The columns that must not be written, each with the reason.
    barred: dict[int, str] = field(default_factory=dict)
    # The (user, assignment) pairs on which Canvas would apply a late penalty of its own.
    late: set[tuple[int, int]] = field(default_factory=set)


class CanvasCourse:
    def __init__(self, sleep: Callable[[float], None] = time.sleep) -> None:
        from canvasapi import Canvas  # `--help` loads this module before canvasapi is installed

        self.url, self._sleep = address_for_token(_URL, _EXAMPLE), sleep
        site, _, number = self.url.rpartition("/courses/")
        if not site or not number.isdecimal():
            raise UsageError(f"Set {_URL} to the course's address, such as {_EXAMPLE}.")
        self._token = token(CANVAS_TOKEN)
        if not self._token:
            raise UsageError(f"Set {CANVAS_TOKEN} to the token of someone who may manage grades.")
        with warnings.catch_warnings(action="ignore"):  # of http, which is only for this machine
            canvas = Canvas(site, self._token)
        # canvasapi has no setting for these.
        session = canvas._Canvas__requester._session
        session.request = partial(session.request, timeout=_SECONDS)
        session.max_redirects, session.auth = 0, lambda request: request  # and so no ~/.netrc
        self._course = self._call(lambda: canvas.get_course(int(number)))

    def read(self) -> Gradebook:
        course = self._course
        users = self._call(
            lambda: list(course.get_users(enrollment_type=["student"], include=["email"]))
        )
        assignments = self._call(lambda: list(course.get_assignments()))
        found = self._call(lambda: list(course.get_multiple_submissions(student_ids=["all"])))
        submissions = {(each.user_id, each.assignment_id): each for each in found}
        header = [*_PEOPLE, *(f"{each.name} ({each.id})" for each in assignments)]
        possible = (_number(each.points_possible) for each in assignments)
        rows = [header, ["Points Possible", *[""] * (len(_PEOPLE) - 1), *possible]]
        for user in users:
            person = (str(getattr(user, name, None) or "") for name in _PEOPLE.values())
            rows.append(
                [*person, *(_grade(submissions.get((user.id, a.id)), a) for a in assignments)]
            )
        columns = dict(enumerate(assignments, len(_PEOPLE)))
        return Gradebook(
            Table(Path("Canvas"), rows, header_at=0),
            columns,
            {at: why for at, each in columns.items() if (why := _why_barred(each))},
            {key for key, each in submissions.items() if _is_late_by_itself(each)},
        )

    def write(self, gradebook: Gradebook, column: int, grades: Mapping[int, str]) -> None:
        """`grades` are by Canvas's user ID. Each is a number, or EX."""
        assignment, plain = gradebook.assignments[column], {}
        for user, grade in grades.items():
            fields: dict[str, object] = (
                {"excuse": True} if grade == "EX" else {"posted_grade": grade}
            )
            if (user, assignment.id) in gradebook.late and grade != "EX":
                # The score has perflab's own penalty in it, so Canvas must not take off another.
                submission = self._call(partial(assignment.get_submission, user))
                self._call(
                    partial(submission.edit, submission=fields | {"late_policy_status": "none"})
                )
            else:
                plain[user] = fields
        if plain:
            self._wait(self._call(lambda: assignment.submissions_bulk_update(grade_data=plain)))

    def _wait(self, progress: Any) -> None:
        """A job that fails holds up no other. The caller reads back what has arrived."""
        for _ in range(_POLLS):
            if progress.workflow_state in ("completed", "failed"):
                break
            self._sleep(1)
            progress = self._call(progress.query)

    def _call(self, request: Callable[[], Value]) -> Value:
        """Every request here can safely be made twice."""
        from canvasapi.exceptions import Forbidden, RateLimitExceeded

        with self._plain_errors():
            for attempt in range(_TRIES - 1):
                try:
                    return request()
                except (Forbidden, RateLimitExceeded) as error:
                    if "Rate Limit Exceeded" not in str(error):
                        raise
                    self._sleep(2**attempt)
            return request()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        from canvasapi import exceptions

        try:
            yield
        except exceptions.InvalidAccessToken:
            raise UsageError(f"Canvas does not accept {CANVAS_TOKEN}.") from None
        except exceptions.ResourceDoesNotExist:
            raise UsageError(f"Canvas does not know {self.url}, or something in it.") from None
        except (exceptions.CanvasException, OSError) as error:
            said = f"{type(error).__name__}: {error}".replace(self._token, "[token]")[:300]
            raise UnfitMachineError(f"A request to Canvas failed. {said}") from None


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")


def _grade(submission: Any, assignment: Any) -> str:
    if submission is None:  # it is not assigned to this student, or not yet to anyone
        return "N/A" if getattr(assignment, "published", True) else ""
    if getattr(submission, "excused", False):
        return "EX"
    # `score` is what is left after any penalty of Canvas's own.
    return _number(getattr(submission, "entered_score", submission.score))


def _is_late_by_itself(submission: Any) -> bool:
    """Not if staff have marked it as late, which is theirs to undo."""
    return getattr(submission, "late", False) and not getattr(
        submission, "late_policy_status", None
    )


def _why_barred(assignment: Any) -> str | None:
    if not getattr(assignment, "published", True):
        return "it is not published"
    if assignment.grading_type in ("pass_fail", "not_graded"):
        return "it takes no points"
    is_group = getattr(assignment, "group_category_id", None)
    if is_group and not getattr(assignment, "grade_group_students_individually", False):
        return "Canvas would copy each grade to a whole group; set it to grade each student"
    return None
