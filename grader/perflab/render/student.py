"""One student's record, for staff."""

from collections.abc import Iterator

from rich.text import Text

from perflab.classroom.entries import Entry
from perflab.classroom.records import Decision
from perflab.classroom.sheet import Line, score_text
from perflab.classroom.store import ClassStore
from perflab.course.deadlines import show_moment
from perflab.render.text import plain, style_of


def render_student(line: Line, store: ClassStore, timezone: str | None) -> Iterator[Text]:
    dossier = line.dossier
    yield plain(f"{dossier.student.id}  {dossier.student.name}  {line.total:g} points", "bold")
    if contact := dossier.contact:
        yield plain(f"{contact.repository}, tried {show_moment(contact.time, timezone)}", "dim")
    for text in line.attention():
        yield plain(f"Attention: {text}", "yellow")
    for standing in line.standings:
        due = f"  due {show_moment(standing.deadline, timezone)}" if standing.deadline else ""
        state = (standing.state, style_of(standing.state))
        yield Text.assemble(
            "\n",
            (standing.lab.name, "bold"),
            "  ",
            state,
            f"  {score_text(standing)}",
            (due, "dim"),
        )
        for entry in standing.entries:
            yield plain(f"{'*' if entry is standing.best else ' '} {_entry(entry, timezone)}")
            if entry.result:
                yield plain(f"    {entry.result.message}", "dim")
            yield plain(f"    {store.source_path(entry.submission.sha256)}", "dim")
        for decision in dossier.decisions:
            if decision.lab == standing.lab.name:
                yield plain(f"  {describe_decision(decision, timezone)}", "cyan")


def _entry(entry: Entry, timezone: str | None) -> str:
    submission, result = entry.submission, entry.result
    verdict = (result.tier or result.outcome) if result else "not graded yet"
    late = f", {entry.penalty:.0%} off for lateness" if entry.penalty else ""
    return f"{show_moment(submission.time, timezone)}  {submission.commit[:10]}  {verdict}{late}"


def describe_decision(decision: Decision, timezone: str | None) -> str:
    what: str = decision.kind
    if decision.until:
        what += f" until {show_moment(decision.until, timezone)}"
    if decision.points is not None:
        what += f" to {decision.points:g}"
    return f"{show_moment(decision.time, timezone)}  {what}, by {decision.who}: {decision.why}"
