"""Which repositories and hosts are failing, and when to try each again."""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from perflab.classroom.addresses import without_password
from perflab.classroom.backoff import Backoff
from perflab.classroom.collecting import Fetch
from perflab.classroom.git import HostError

_LONGEST_WAIT = timedelta(minutes=10)
_FAILURES_OF_A_HOST = 3


def host_of(address: str | None) -> str:
    """Returns "" for a local path."""
    found = re.match(r"\w+://([^/]+)|[^/@]+@([^/:]+):", without_password(address or ""))
    return (found[1] or found[2]).lower() if found else ""


def is_hosts_fault(fetch: Fetch) -> bool:
    """A student can make a download slow, but not the listing of branches that comes before it."""
    return isinstance(fetch.error, HostError) and fetch.tips is None


def _wait_longer(backoff: Backoff, now: datetime, reason: str, cutoff: datetime | None) -> None:
    """No wait passes the cutoff, or a multiple of ten minutes on the clock, where most fall."""
    backoff.fail(now, reason)
    mark = now + _LONGEST_WAIT - (now - datetime.fromtimestamp(0, UTC)) % _LONGEST_WAIT
    backoff.retry_at = min(backoff.retry_at or now, mark, cutoff or mark)


class Failing:
    def __init__(self) -> None:
        self._repositories: dict[object, Backoff] = defaultdict(lambda: Backoff(_LONGEST_WAIT))
        self._hosts: dict[str, Backoff] = defaultdict(lambda: Backoff(_LONGEST_WAIT))
        # By host, the repositories that it has failed for since it last answered.
        self._unanswered: dict[str, set[object]] = defaultdict(set)

    def take_turn(self, repository: object, host: str, now: datetime) -> bool:
        """Whether to fetch it now."""
        backoff = self._hosts[host]
        if not (self._repositories[repository].is_due(now) and backoff.is_due(now)):
            return False
        if backoff.failures:
            # A host that is down gets one request, so the next wait begins before its answer.
            _wait_longer(backoff, now, backoff.reason, None)
        return True

    def note(
        self, repository: object, host: str, fetch: Fetch, now: datetime, cutoff: datetime | None
    ) -> None:
        """`cutoff` is when lateness next costs more. It is tried then, so hiding gains no time."""
        if fetch.error is None:
            self._repositories.pop(repository, None)
        else:
            _wait_longer(self._repositories[repository], now, str(fetch.error), cutoff)
        if not host or not is_hosts_fault(fetch):
            self._unanswered.pop(host, None)
            self._hosts[host].reset()
            return
        self._unanswered[host].add(repository)
        if len(self._unanswered[host]) >= _FAILURES_OF_A_HOST and not self._hosts[host].failures:
            _wait_longer(self._hosts[host], now, str(fetch.error), None)

    def has_failed_before(self, repository: object) -> bool:
        return self._repositories[repository].failures > 0

    def stays_down(self, host: str) -> bool:
        """Whether it is down, and has been tried again after a wait."""
        return self._hosts[host].failures > 1

    def hosts_down(self) -> dict[str, str]:
        return {host: each.reason for host, each in self._hosts.items() if each.failures}
