"""The status of each commit that brought work. It may be public, so it never holds points."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from perflab.classroom.addresses import same_repository_key
from perflab.classroom.forge.clients import State, Status
from perflab.classroom.records import LastFetch, Received, SubmissionRecord
from perflab.classroom.sheet import StudentScores
from perflab.classroom.submission_scores import SubmissionScore
from perflab.grading.result import Outcome

_MOST_CHARACTERS = 140  # GitHub's limit, which is the lowest
_WORST_FIRST: tuple[State, ...] = ("pending", "error", "failure", "success")


@dataclass(frozen=True)
class Push:
    commit: str
    seen: datetime
    entries: Mapping[str, SubmissionScore]  # by lab


def is_in_their_repository(received: Received, line: StudentScores) -> bool:
    """Work from before they joined a team is none of the team's business."""
    current = line.record.last_fetch.repository if line.record.last_fetch else ""
    return same_repository_key(received.repository) == same_repository_key(current)


def _entry_for(submission: SubmissionRecord, line: StudentScores) -> SubmissionScore | None:
    """New comments on code that has been timed have no entry, and share that code's."""
    own = [e for each in line.lab_scores if each.lab.name == submission.lab for e in each.entries]
    same = (e for e in own if e.submission.sha256 == submission.sha256)
    twins = (e for e in reversed(own) if e.submission.code_digest == submission.code_digest)
    return next(same, None) or (next(twins, None) if submission.code_digest else None)


def pushes_of(line: StudentScores) -> list[Push]:
    """Oldest first. A return to earlier code counts as a push of that code, at the branch's tip."""
    entries: dict[str, dict[str, SubmissionScore]] = defaultdict(dict)
    seen: dict[str, datetime] = {}
    last_fetch, submissions = line.record.last_fetch, line.record.submissions
    pushed = [(each.commit, each) for each in submissions if is_in_their_repository(each, line)]
    if last_fetch:
        back = (each for each in submissions if last_fetch.reverted.get(each.lab) == each.sha256)
        pushed += [(last_fetch.commit, each) for each in back]
    for commit, submission in pushed:
        if entry := _entry_for(submission, line):
            entries[commit] = entries.pop(commit, {}) | {submission.lab: entry}
            seen[commit] = max([submission.time, *seen.values()])
    return [Push(commit, seen[commit], labs) for commit, labs in entries.items()]


def state_of(entry: SubmissionScore) -> State:
    result = entry.result
    if entry.judged and result:
        return "success" if result.outcome is Outcome.PASS else "failure"
    will_be_retried = result is None or (result.was_noisy and not entry.is_left_to_staff)
    return "pending" if will_be_retried else "error"


def verdict_words(entry: SubmissionScore) -> str:
    result, state = entry.result, state_of(entry)
    if state == "pending" or result is None:
        return "waiting"
    if state == "error":
        return "not judged, through no fault of yours"
    if result.kind == "project" and result.outcome is Outcome.PASS:
        return "correct"
    return result.tier or result.outcome.value


def status_of(push: Push) -> Status:
    entries = sorted(push.entries.items(), key=lambda pair: _WORST_FIRST.index(state_of(pair[1])))
    if (state := state_of(entries[0][1])) == "pending":
        return _status(state, f"Received for grading: {', '.join(push.entries)}")
    return _status(state, "; ".join(f"{lab}: {verdict_words(entry)}" for lab, entry in entries))


def status_of_tip(last_fetch: LastFetch, pushes: Sequence[Push]) -> Status | None:
    """For a last commit that brought no code to grade, so that nobody waits for its verdict."""
    if any(push.commit == last_fetch.commit for push in pushes):
        return None
    if problems := last_fetch.slot_problems:
        return _status("failure", f"A solution cannot be read: {', '.join(problems)}")
    if not pushes or (last := status_of(pushes[-1])).state == "pending":
        return None
    earlier = f"At {pushes[-1].commit[:7]}, {last.description}"
    return _status(last.state, f"No new code to grade. {earlier}")


def _status(state: State, text: str) -> Status:
    fitted = text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 3]}..."
    return Status(state=state, description=fitted)
