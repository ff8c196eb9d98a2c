"""Moves every date in course.toml by whole weeks, and keeps its comments and layout."""

from collections.abc import MutableMapping
from datetime import timedelta
from typing import Any

import tomlkit

from perflab.course.deadlines import parse_moment

_DATES = ("release", "deadline", "walkthrough_release")


def with_dates_moved(text: str, weeks: int) -> tuple[str, int]:
    """Returns the new text, and how many dates it has."""
    document = tomlkit.parse(text)
    count = _move(document, timedelta(weeks=weeks), all_are_dates=False)
    return tomlkit.dumps(document), count


def _move(value: Any, by: timedelta, *, all_are_dates: bool) -> int:
    if isinstance(value, list):
        return sum(_move(each, by, all_are_dates=False) for each in value)
    if not isinstance(value, MutableMapping):
        return 0
    count = 0
    for key, each in list(value.items()):
        if all_are_dates or key.lower() in _DATES:
            value[key] = parse_moment(each.unwrap()) + by
            count += 1
        else:
            count += _move(each, by, all_are_dates=key.lower() == "section_deadlines")
    return count
