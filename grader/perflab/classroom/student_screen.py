"""One student's record, for staff."""

from collections.abc import Iterator

from rich.text import Text

from perflab.classroom.records import Accommodation, StaffDecision
from perflab.classroom.sheet import StudentScores, score_text
from perflab.classroom.store import ClassStore
from perflab.classroom.submission_scores import SubmissionScore
from perflab.course.deadlines import show_moment
from perflab.ui.terminal import plain, style_of


def render_student(line: StudentScores, store: ClassStore, timezone: str | None) -> Iterator[Text]:
    record = line.record
    yield plain(f"{record.student.id}  {record.student.name}  {line.total:g} points", "bold")
    groups = {"section": record.student.section, "team": record.student.team}
    if listed := ", ".join(f"{kind} {name}" for kind, name in groups.items() if name):
        yield plain(listed, "dim")
    for granted in record.accommodations:
        yield plain(describe_accommodation(granted, timezone), "cyan")
    if last_fetch := record.last_fetch:
        yield plain(
            f"{last_fetch.repository}, tried {show_moment(last_fetch.time, timezone)}", "dim"
        )
    for text in line.attention():
        yield plain(f"Attention: {text}", "yellow")
    for lab_score in line.lab_scores:
        due = f"  due {show_moment(lab_score.deadline, timezone)}" if lab_score.deadline else ""
        state = (lab_score.state, style_of(lab_score.state))
        yield Text.assemble(
            "\n",
            (lab_score.lab.name, "bold"),
            "  ",
            state,
            f"  {score_text(lab_score)}",
            (due, "dim"),
        )
        if checkpoint := lab_score.checkpoint:
            until = (
                f", due {show_moment(checkpoint.deadline, timezone)}" if checkpoint.deadline else ""
            )
            yield plain(f"  checkpoint: {checkpoint.score:g} of {checkpoint.most:g}{until}")
        if (causes := lab_score.causes) and causes.marks:
            named = causes.marks.diagnosis.named if causes.marks.diagnosis else []
            yield plain(
                f"  causes of variant {causes.marks.variant}: {causes.score:g} of {causes.most:g}"
            )
            yield from (plain(f"    {n.cause} in {n.function}: {n.mark}", "dim") for n in named)
        if lab_score.slip_days:
            yield plain(f"  slip days spent: {lab_score.slip_days}")
        if (writeup := lab_score.writeup) and writeup.versions:
            yield plain(f"  write-up: {writeup.summary}")
        for entry in lab_score.entries:
            yield plain(f"{'*' if entry is lab_score.best else ' '} {_entry_line(entry, timezone)}")
            if entry.result:
                yield plain(f"    {entry.result.message}", "dim")
            yield plain(f"    {store.sources.path(entry.submission.sha256)}", "dim")
        for decision in record.decisions:
            if decision.lab == lab_score.lab.name:
                yield plain(f"  {describe_decision(decision, timezone)}", "cyan")


def _entry_line(entry: SubmissionScore, timezone: str | None) -> str:
    submission, result = entry.submission, entry.result
    verdict = (result.tier or result.outcome) if result else "not graded yet"
    late = f", {entry.penalty:.0%} off for lateness" if entry.penalty else ""
    return f"{show_moment(submission.time, timezone)}  {submission.commit[:10]}  {verdict}{late}"


def describe_decision(decision: StaffDecision, timezone: str | None) -> str:
    what: str = decision.kind
    if decision.until:
        what += f" until {show_moment(decision.until, timezone)}"
    if decision.points is not None:
        what += f" to {decision.points:g}"
    return f"{show_moment(decision.time, timezone)}  {what}, by {decision.who}: {decision.why}"


def describe_accommodation(granted: Accommodation, timezone: str | None) -> str:
    parts = [] if granted.slip_days is None else [f"extra slip days: {granted.slip_days}"]
    if granted.days is not None:
        parts.append(f"extra days: {granted.days}, from {show_moment(granted.since, timezone)}")
    when = show_moment(granted.time, timezone)
    return f"{when}  accommodation ({'; '.join(parts)}), by {granted.who}: {granted.why}"
