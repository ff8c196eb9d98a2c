"""Keeps writes within a forge's limits, and says when to save them for verdicts."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from perflab.classroom.forge.posts import PostStore

_HOUR = timedelta(hours=1)
# On a forge with limits, a repository that has had this many writes in an hour is slowed down.
_FAIR_SHARE = 12
_RESERVE = 0.2  # the share of an hour's writes that only verdicts may use
_SLOWED = timedelta(minutes=3)


class Quota:
    def __init__(self, limits: Mapping[timedelta, int], posts: PostStore, now: datetime) -> None:
        self._limits, self._posts = limits, posts
        self._state = posts.posting(now)
        self.spent = 0
        self._by_repository: dict[str, list[datetime]] = defaultdict(list)

    @property
    def since(self) -> datetime:
        return self._state.since

    def has_room(self, now: datetime) -> bool:
        refused = self._state.refused_until
        within = all(self._used(span, now) < most for span, most in self._limits.items())
        return within and not (refused and now < refused)

    def is_short(self, now: datetime) -> bool:
        """Whether half of the hour's writes are used, or the forge has refused within the hour."""
        refused, most = self._state.refused_until, self._limits.get(_HOUR)
        return bool(
            (refused and now < refused + _HOUR) or (most and 2 * self._used(_HOUR, now) >= most)
        )

    def is_down_to_its_reserve(self, now: datetime) -> bool:
        most = self._limits.get(_HOUR)
        return most is not None and self._used(_HOUR, now) >= most * (1 - _RESERVE)

    def is_over_its_share(self, repository: str, now: datetime) -> bool:
        return sum(now - time < _HOUR for time in self._by_repository[repository]) >= _FAIR_SHARE

    def must_wait(self, repository: str, now: datetime) -> bool:
        is_over = self.is_over_its_share(repository, now)
        return is_over and now - self._by_repository[repository][-1] < _SLOWED

    def spend(self, repository: str, now: datetime) -> None:
        if self._limits:
            self.spent += 1
            self._by_repository[repository] = [*self._by_repository[repository][-_FAIR_SHARE:], now]
            self._save(writes=[*(time for time in self._state.writes if now - time < _HOUR), now])

    def refused(self, until: datetime) -> None:
        self._save(refused_until=until)

    def _used(self, span: timedelta, now: datetime) -> int:
        return sum(now - time < span for time in self._state.writes)

    def _save(self, **changes: object) -> None:
        self._state = self._state.with_fields(**changes)
        self._posts.set_posting(self._state)
