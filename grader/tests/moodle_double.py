"""Stands in for Moodle's CSV import of grades, which takes all of a file or none of it."""

import csv
import io
import re
from dataclasses import dataclass, field

YEAR = 365 * 24 * 3600
TIME = "Last downloaded from this course"


class DiscardedError(Exception):
    pass


@dataclass
class Moodle:
    users: list[dict]  # each has an "ID number" and an "Email address"
    maxima: dict[str, float]  # by the heading that is mapped to the item
    now: int
    grades: dict = field(default_factory=dict)  # by the user's place in `users`, and the heading
    changed_at: dict = field(default_factory=dict)
    locked: set = field(default_factory=set)

    def download(self):
        text = io.StringIO()
        items = [heading for heading in self.maxima if heading.endswith("(Real)")]
        writer = csv.writer(text)
        writer.writerow(["First name", "ID number", "Email address", *items, TIME])
        for place, user in enumerate(self.users):
            grades = [self.grades.get((place, item), "-") for item in items]
            writer.writerow(["Student", *user.values(), *grades, self.now])
        return text.getvalue()

    def upload(self, data, match):
        header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        taken = {}
        for row in (dict(zip(header, row, strict=True)) for row in rows):
            place = self._user(match, row[match])
            for item in self.maxima.keys() & row.keys():
                if row[item] not in ("", "-"):
                    taken[place, item] = self._grade((place, item), row[item], int(row[TIME]))
        self.grades |= taken
        self.changed_at |= dict.fromkeys(taken, self.now)

    def _user(self, match, value):
        same = str if match == "ID number" else str.lower
        found = [n for n, user in enumerate(self.users) if same(user[match]) == same(value)]
        if not value or len(found) != 1:
            raise DiscardedError(f"no one user is {value!r}")
        return found[0]

    def _grade(self, key, text, downloaded):
        if not re.fullmatch(r"\d+(\.\d+)?", text) or float(text) > self.maxima[key[1]]:
            raise DiscardedError(f"{text!r} is no grade for {key}")
        if key in self.locked:
            raise DiscardedError(f"{key} is locked")
        if self.changed_at.get(key, 0) > downloaded or downloaded < self.now - YEAR:
            raise DiscardedError(f"the download is too old for {key}")
        return float(text)
