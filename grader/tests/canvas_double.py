"""One course of Canvas, as its API's documentation describes it."""

import re
from urllib.parse import urlencode

TOKEN = "canvas-secret"
_COURSE = "/api/v1/courses/5"
_PAGE = 2


class CanvasDouble:
    def __init__(self, users, assignments):
        self.users = [
            {"id": 100 + n, "sortable_name": name, "sis_user_id": name}
            for n, name in enumerate(users)
        ]
        usual = {"course_id": 5, "grading_type": "points", "published": True}
        self.assignments = [{"id": 1 + n, **usual, **each} for n, each in enumerate(assignments)]
        self.grades = {}  # by (user's name, assignment's ID): a number, or "EX"
        self.late = set()  # of the same keys. Canvas takes half off those.
        self.throttles = self.writes = 0
        self.drops_a_user = self.not_assigned = None
        self._pending = []

    def __call__(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"errors": "Invalid access token."}, {"WWW-Authenticate": "Bearer"}
        if self.throttles:
            self.throttles -= 1
            return (429, "") if self.throttles % 2 else (403, "403 Forbidden (Rate Limit Exceeded)")
        path = request.path.removeprefix(_COURSE)
        lists = {
            "/users": self.users,
            "/search_users": self.users,
            "/assignments": self.assignments,
            "/students/submissions": [
                self._submission(u, a["id"])
                for u in self.users
                for a in self.assignments
                if u["sis_user_id"] != self.not_assigned
            ],
        }
        if path in lists:
            return self._page(request, lists[path])
        if found := re.fullmatch(r"/assignments/(\d+)/submissions/(\w+)", path):
            return self._grade(request, int(found[1]), found[2])
        if path == "/api/v1/progress/9":
            while self._pending:
                self._set(*self._pending.pop())
            return 200, {"id": 9, "workflow_state": "completed"}
        return (200, {"id": 5}) if path == "" else (404, {})

    def _page(self, request, items):
        page = int(request.query.get("page", 0))
        address = f"http://{request.headers['Host']}{request.path}?{urlencode({'page': page + 1})}"
        more = {"link": f'<{address}>; rel="next"'} if items[(page + 1) * _PAGE :] else {}
        return 200, items[page * _PAGE : (page + 1) * _PAGE], more

    def _user(self, number):
        return self.users[int(number) - 100]

    def _submission(self, user, assignment):
        key = user["sis_user_id"], assignment
        entered = None if self.grades.get(key) == "EX" else self.grades.get(key)
        return {
            "user_id": user["id"],
            "assignment_id": assignment,
            "excused": self.grades.get(key) == "EX",
            "late": key in self.late,
            "entered_score": entered,
            "score": entered and entered / (2 if key in self.late else 1),
        }

    def _set(self, user, assignment, field, value):
        key = self._user(user)["sis_user_id"], assignment
        if field == "late_policy_status":
            self.late.discard(key)
        elif key[0] != self.drops_a_user:
            self.grades[key] = "EX" if field == "excuse" else float(value)

    def _grade(self, request, assignment, user):
        self.writes += request.method != "GET"
        for name, value in request.fields.items():
            *who, field = re.findall(r"\[(\w+)\]", name)
            if who:
                self._pending.append((who[0], assignment, field, value))
            else:
                self._set(user, assignment, field, value)
        if user == "update_grades":
            return 200, {"id": 9, "workflow_state": "queued"}
        return 200, self._submission(self._user(user), assignment)
