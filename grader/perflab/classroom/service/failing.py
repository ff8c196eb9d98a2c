"""Which repositories and hosts are failing, and when to try each again."""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from perflab.classroom.addresses import without_password
from perflab.classroom.backoff import Backoff
from perflab.classroom.collecting import Fetch
from perflab.classroom.git import HostError

# No wait passes a multiple of this on the clock. Deadlines fall on those, so a repository that is
# hidden until after a deadline has been tried at it, and gains nothing.
_MARK = timedelta(minutes=10)
_FAILURES_OF_A_HOST = 3


def host_of(address: str | None) -> str:
    """Returns "" for a local path."""
    found = re.match(r"\w+://([^/]+)|[^/@]+@([^/:]+):", without_password(address or ""))
    return (found[1] or found[2]).lower() if found else ""


def _fail(backoff: Backoff, now: datetime, reason: str) -> None:
    backoff.fail(now, reason)
    next_mark = now + _MARK - (now - datetime.fromtimestamp(0, UTC)) % _MARK
    backoff.retry_at = min(backoff.retry_at or now, next_mark)


class Failing:
    def __init__(self) -> None:
        self._repositories: dict[object, Backoff] = defaultdict(lambda: Backoff(_MARK))
        self._hosts: dict[str, Backoff] = defaultdict(lambda: Backoff(_MARK))
        # By host, the repositories that it has failed for since it last answered.
        self._unanswered: dict[str, set[object]] = defaultdict(set)

    def take_turn(self, repository: object, host: str, now: datetime) -> bool:
        """Whether to fetch it now. A host that is down gets one request after each wait."""
        backoff = self._hosts[host]
        if not (self._repositories[repository].is_due(now) and backoff.is_due(now)):
            return False
        if backoff.failures:
            _fail(backoff, now, backoff.reason)
        return True

    def note(self, repository: object, host: str, fetch: Fetch, now: datetime) -> bool:
        """Returns whether this fetch shows that its whole host is down."""
        if fetch.error is None:
            self._repositories.pop(repository, None)
        else:
            _fail(self._repositories[repository], now, str(fetch.error))
        # A student can make a download slow, but not the listing of branches that comes before it.
        if not host or not isinstance(fetch.error, HostError) or fetch.tips:
            self._unanswered.pop(host, None)
            self._hosts[host].reset()
            return False
        self._unanswered[host].add(repository)
        if len(self._unanswered[host]) < _FAILURES_OF_A_HOST:
            return False
        if not self._hosts[host].failures:
            _fail(self._hosts[host], now, str(fetch.error))
        return True

    def hosts_down(self) -> dict[str, str]:
        return {host: each.reason for host, each in self._hosts.items() if each.failures}
