"""Waits longer after each failure in a row."""

from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass
class Backoff:
    longest: timedelta
    failures: int = 0
    retry_at: datetime | None = None
    reason: str = ""

    def is_due(self, now: datetime) -> bool:
        return self.retry_at is None or self.retry_at <= now

    def fail(self, now: datetime, reason: str) -> None:
        wait = timedelta(seconds=10 * 2 ** min(self.failures, 16))
        self.failures, self.reason = self.failures + 1, reason
        self.retry_at = now + min(wait, self.longest)

    def reset(self) -> None:
        self.failures, self.retry_at, self.reason = 0, None, ""
