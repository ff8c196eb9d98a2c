"""Confirms, once per runner, that a lab's thresholds separate its fair and weak solutions."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AwareDatetime, Field

from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.files import read_json, write_atomically
from perflab.grading.grader import Grader
from perflab.grading.verification import Claim, Expectation, tier_expectations, verify
from perflab.records import Versioned
from perflab.toolchain.environment import Environment

# A stored failure blocks grading for the whole class, so one unlucky timing must not decide it.
_RACES_TO_DECIDE = 2


class ThresholdCheck(Versioned):
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    environment: Environment
    lab: str
    claims: list[Claim]  # up to and including the first that does not hold

    @property
    def obstacle(self) -> str | None:
        """Why the lab is unsupported on this runner, if it is."""
        last = self.claims[-1]
        if last.holds:
            return None
        if last.holds is None:
            return f"Its thresholds could not be confirmed with {last.file}. {last.message}"
        return (
            f"Its thresholds do not separate the staff's solutions here: {last.file} should earn "
            f"{last.expected}. {last.message} Change [thresholds], or a project's [score], in "
            f"labs/{self.lab}/lab.toml, or use another runner. `class grade --retry` races "
            "them again."
        )


def version_of(lab: Lab) -> str:
    """Returns a hash of everything that could change what the staff's solutions earn."""
    files = [(source.name, source.code_digest) for source, _ in tier_expectations(lab)]
    manifest = lab.manifest
    parts = (lab.fingerprint, files, manifest.thresholds or manifest.score, manifest.needs)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def check_thresholds(grader: Grader, lab: Lab, folder: Path, *, retry: bool) -> ThresholdCheck:
    """Returns the stored check, or else runs one. With `retry`, a stored failure is rerun."""
    environment = grader.environment()
    key = hashlib.sha256(f"{environment.runner} {version_of(lab)}".encode()).hexdigest()[:16]
    stored = []
    for path in folder.glob(f"{lab.key}-{key}-*.json"):
        with suppress(UsageError):  # a damaged record is ignored, so the check runs again
            stored.append(read_json(path, ThresholdCheck))
    latest = max(stored, key=lambda each: each.time, default=None)
    if latest and not (retry and latest.obstacle):
        return latest
    claims = []
    for source, expected in tier_expectations(lab):
        grader.toolchain.status(f"confirming its thresholds, which is done once [{source.name}]")
        claims.append(_best_of_three(grader, lab, source, expected))
        if not claims[-1].holds:
            break
    found = ThresholdCheck(environment=environment, lab=lab.name, claims=claims)
    if claims[-1].holds is not None:
        path = folder / f"{lab.key}-{key}-{found.time:%Y%m%dT%H%M%S}.json"
        write_atomically(path, found.model_dump_json(indent=1).encode())
    return found


def _best_of_three(grader: Grader, lab: Lab, source: Submission, expected: Expectation) -> Claim:
    votes: list[bool | None] = []
    while True:
        claim = verify(grader, lab, source, expected, timed=True, checked=False)
        votes.append(claim.holds)
        if claim.holds is None or votes == [True] or votes.count(claim.holds) == _RACES_TO_DECIDE:
            return claim
