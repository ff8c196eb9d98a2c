"""Deadlines as staff write them, and the late policy."""

import math
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def parse_moment(written: object) -> date:
    """A date, or a date and time, from TOML's own types or from ISO 8601 text."""
    if isinstance(written, date):
        return written
    text = str(written).strip()
    try:
        if isinstance(written, str) and "-" in text:
            return (date if len(text) == len("2027-01-31") else datetime).fromisoformat(text)
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a time like 2027-01-31 or 2027-01-31T17:00:00")


def resolve_moment(moment: date, timezone: str | None) -> datetime:
    """Converts the moment to UTC. A date without a time means the end of that day."""
    local = moment if isinstance(moment, datetime) else datetime.combine(moment, time(23, 59, 59))
    if local.tzinfo is None:
        if timezone is None:
            raise ValueError(f"{moment} has no time zone; set `timezone` in course.toml")
        local = local.replace(tzinfo=ZoneInfo(timezone))
        if local.utcoffset() != local.replace(fold=1).utcoffset():
            raise ValueError(f"the clocks change at {moment} in {timezone}; give a UTC offset")
    return local.astimezone(UTC)


def resolve_start(moment: date, timezone: str | None) -> datetime:
    """Like `resolve_moment`, but a date without a time means the start of that day."""
    if isinstance(moment, datetime):
        return resolve_moment(moment, timezone)
    return resolve_moment(moment - timedelta(days=1), timezone) + timedelta(seconds=1)


def show_moment(moment: datetime, timezone: str | None) -> str:
    return f"{moment.astimezone(ZoneInfo(timezone) if timezone else UTC):%Y-%m-%d %H:%M %Z}"


def days_late(received: datetime, deadline: datetime, grace_minutes: int) -> int:
    """Counts the 24-hour periods begun since the deadline, or returns 0 within the grace period."""
    late = received - deadline
    return 0 if late <= timedelta(minutes=grace_minutes) else math.ceil(late / timedelta(days=1))
