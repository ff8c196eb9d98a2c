"""What a repository should show, as a function of its students' records."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from perflab.classroom.due_dates import final_deadline
from perflab.classroom.forge.clients import Status
from perflab.classroom.forge.issue import student_issue, team_issue
from perflab.classroom.forge.statuses import pushes_to, status_of, status_without_new_code
from perflab.classroom.scores import Scorer
from perflab.classroom.sheet import StudentScores

_MOST_COMMITS = 20


@dataclass(frozen=True)
class Answer:
    statuses: Mapping[str, Status]  # by commit, oldest first
    tip: Mapping[str, Status]  # the branch's last commit, if it brought no new code
    issue: str | None
    last_push: datetime | None


def answer_for(
    repository: str,
    members: Sequence[StudentScores],
    scorer: Scorer,
    *,
    since: datetime,
    shared: bool,
    revealed: Collection[str],
) -> Answer:
    """Of the commits from before `since`, when posting began, only the newest gets a status."""
    # Whoever has been in a team for longest has all of its work.
    pairs = ((line, pushes_to(repository, line)) for line in members)
    line, pushes = max(pairs, key=lambda pair: len(pair[1]))
    recent = [push for push in pushes if push.seen >= since or push is pushes[-1]]
    statuses = {push.commit: status_of(push) for push in recent[-_MOST_COMMITS:]}
    last_fetch, tip = line.record.last_fetch, {}
    is_plain = last_fetch and all(push.commit != last_fetch.commit for push in pushes)
    if last_fetch and is_plain and (status := status_without_new_code(pushes)):
        tip[last_fetch.commit] = status
    if shared:
        issue = team_issue(line, pushes, repository, revealed)
    else:
        issue = student_issue(line, pushes, scorer, revealed)
    return Answer(statuses, tip, issue, pushes[-1].seen if pushes else None)


def next_deadline(members: Sequence[StudentScores]) -> datetime | None:
    """The first moment after which a collection could change an answer without any new work."""
    moments = []
    for line in members:
        counted_at = line.record.last_fetch.counted_at if line.record.last_fetch else {}
        for lab in (each.lab for each in line.lab_scores):
            if (deadline := final_deadline(line.record, lab)[0]) and lab.name in counted_at:
                ends = deadline, deadline + timedelta(minutes=lab.late.grace_minutes)
                moments += [end for end in ends if end >= counted_at[lab.name]]
    return min(moments, default=None)
