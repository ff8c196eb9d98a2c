"""The students that a command's argument names."""

from collections.abc import Sequence

from perflab.classroom.records import Student
from perflab.classroom.store import ClassStore
from perflab.course.schedule import group_key
from perflab.course.variants import canonical_id
from perflab.errors import UsageError
from perflab.files import suggestion


def select_students(store: ClassStore, typed: str) -> list[Student]:
    """Takes IDs, `section:NAME`, `team:NAME` and `all`, with commas between them."""
    listed = store.class_list()
    ids = {canonical_id(each.id) for each in (*listed.students, *listed.dropped)}
    # An ID or a section's name may itself hold a comma.
    names = {f"section:{group_key(each.section)}" for each in listed.students}
    words = [typed] if canonical_id(typed) in ids or group_key(typed) in names else typed.split(",")
    found: list[Student] = []
    for word in filter(None, map(str.strip, words)):
        kind, colon, name = word.partition(":")
        if canonical_id(word) in ids:
            found.append(store.student(word))
        elif colon and kind.lower() in ("section", "team"):
            found += _members(store, listed.students, kind.lower(), name)
        else:
            found += listed.students if word.lower() == "all" else [store.student(word)]
    if not found:
        raise UsageError("Name at least one student.")
    return list(dict.fromkeys(found))


def _members(store: ClassStore, students: Sequence[Student], kind: str, name: str) -> list[Student]:
    groups = {each: group_key(each.team if kind == "team" else each.section) for each in students}
    members = [each for each, group in groups.items() if group and group == group_key(name)]
    if not members:
        hint = suggestion(group_key(name), set(groups.values()) - {""})
        raise UsageError(f"Nobody is in the {kind} {name!r}.{hint}")
    if kind == "team" and len({store.record(each).team_key for each in members}) > 1:
        raise UsageError(f"Several teams are called {name!r}. Give the members' IDs instead.")
    return members


def with_teammates(store: ClassStore, students: Sequence[Student]) -> list[Student]:
    teams = {store.record(each).team_key for each in students if each.team}
    others = (each for each in store.students() if each.team and teams)
    mates = (each for each in others if store.record(each).team_key in teams)
    return list(dict.fromkeys([*students, *mates]))


def names_a_group(typed: str, students: Sequence[Student]) -> bool:
    """Whether `select_students` found these by their section, or as the whole class."""
    ids = {canonical_id(each.id) for each in students}
    words = (word.strip().lower() for word in typed.split(",") if canonical_id(word) not in ids)
    return any(word == "all" or word.startswith("section:") for word in words)
