"""Whether the service is working, from its heartbeats. Silence is a problem too."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from perflab.classroom.service.heartbeat import Heartbeat, Part, read_heartbeats
from perflab.classroom.store import ClassStore
from perflab.course.deadlines import show_moment

NAMES = {Part.COLLECT: "Collecting", Part.GRADE: "Grading", Part.POST: "Posting"}
# Grading says nothing while it builds the image, or writes a large class's report.
_SILENT_AFTER = {
    Part.COLLECT: timedelta(minutes=3),
    Part.GRADE: timedelta(minutes=15),
    Part.POST: timedelta(minutes=10),
}


def state_of(part: Part, heartbeat: Heartbeat | None, now: datetime) -> str:
    if heartbeat is None:
        return "never started"
    if heartbeat.off:
        return "off"
    if heartbeat.stopped:
        return "stopped"
    return "silent" if now - heartbeat.time > _SILENT_AFTER[part] else "running"


def heartbeats_in_use(store: ClassStore) -> Mapping[Part, Heartbeat]:
    """Empty if the class has no service, or has been collected by hand since it was stopped."""
    heartbeats = read_heartbeats(store)
    ended = heartbeats and all(each.stopped or each.off for each in heartbeats.values())
    if ended and store.has_class():
        by_hand = store.class_list().time > max(each.time for each in heartbeats.values())
        return {} if by_hand else heartbeats
    return heartbeats


def service_problems(
    heartbeats: Mapping[Part, Heartbeat], now: datetime, timezone: str | None
) -> list[str]:
    problems = []
    for part in Part if heartbeats else ():
        heartbeat, name = heartbeats.get(part), NAMES[part]
        state = state_of(part, heartbeat, now)
        if heartbeat is None:
            problems += [] if part is Part.POST else [f"{name} has never been started."]
        elif state in ("silent", "stopped"):
            since = show_moment(heartbeat.time, timezone)
            problems.append(
                f"{name} has been {state} since {since}. Start it again, and read its log."
            )
        else:
            problems += [f"{name}: {problem}" for problem in heartbeat.problems]
    running = (each for part, each in heartbeats.items() if state_of(part, each, now) == "running")
    if len(codes := sorted({each.code for each in running})) > 1:
        problems.append(f"The service's parts differ: {' and '.join(codes)}. Upgrade all of them.")
    return problems
