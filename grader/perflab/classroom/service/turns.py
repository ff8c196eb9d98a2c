"""Whose submission is graded next. Students take turns, however much each has handed in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from perflab.classroom.queue import Job

_LONGEST_WAIT = timedelta(hours=6)


def _ready_at(job: Job) -> datetime:
    """After a failed try it waits 15 s, then 2 minutes and so on, for noise or a fault to pass."""
    if not job.failed_tries:
        return job.submission.time
    wait = timedelta(seconds=15 * 8 ** min(len(job.failed_tries) - 1, 4))
    return job.failed_tries[-1] + min(wait, _LONGEST_WAIT)


def _rank(job: Job) -> int:
    """The newest work, which someone is waiting for; then older work; then outdated verdicts."""
    if job.judged:
        return 1 if job.failed_tries else 2
    return 1 if job.superseded else 0


def _without_twins(jobs: Sequence[Job]) -> list[Job]:
    """Of versions that differ only in comments, the first is timed, and answers for the rest."""
    first: dict[tuple[str, str], Job] = {}
    for job in sorted(jobs, key=lambda job: job.submission.time):
        key = job.lab.key, job.submission.code_digest or job.submission.sha256
        twin = first.get(key, job)
        first[key] = replace(twin, superseded=twin.superseded and job.superseded)
    return list(first.values())


def next_jobs(
    queues: Mapping[str, Sequence[Job]], served: Mapping[str, datetime], now: datetime, most: int
) -> dict[str, Job]:
    """Picks at most one job from each queue. A queue that is served goes to the back of the line.

    Only jobs as urgent as the first go with it. Retries are kept apart, to run on their own.
    """
    heads = []
    for owner, jobs in queues.items():
        if ready := [
            job for job in _without_twins(jobs) if not job.failed_tries or _ready_at(job) <= now
        ]:
            job = min(ready, key=lambda job: (_rank(job), _ready_at(job)))
            place = max(_ready_at(job), served.get(owner, _ready_at(job)))
            heads.append(((_rank(job), place, owner), job))
    heads.sort(key=lambda head: head[0])
    kinds = [(_rank(job), bool(job.failed_tries)) for _, job in heads]
    alike = [
        (key[2], job) for (key, job), kind in zip(heads, kinds, strict=True) if kind == kinds[0]
    ]
    return dict(alike[:most])
