"""Runner profiles: the targets that `calibrate` measured on one CPU with one toolchain."""

import re
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AwareDatetime, Field

from perflab.files import read_json, write_atomically
from perflab.grading.result import Metric, Targets
from perflab.records import Record, Versioned
from perflab.toolchain.environment import Environment


class Calibration(Record):
    fingerprint: str
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    targets: Targets | None  # None if the lab is unsupported on this runner
    remark: str = ""  # why the lab is unsupported, or why it has no expert tier
    measured: dict[str, Metric]  # by staff file


class RunnerProfile(Versioned):
    environment: Environment
    labs: dict[str, Calibration]

    @property
    def runner(self) -> str:
        return self.environment.runner

    def fits(self, environment: Environment) -> bool:
        return self.environment.runner == environment.runner


def load_profiles(root: Path) -> list[RunnerProfile]:
    return [read_json(path, RunnerProfile) for path in sorted(root.glob("runners/*.json"))]


def store_calibration(root: Path, environment: Environment, lab: str, new: Calibration) -> Path:
    """Replaces one lab's entry in this runner's profile, and keeps the others."""
    name = re.sub(r"[^a-z0-9.]+", "-", environment.runner.lower())
    path, labs = root / "runners" / f"{name}.json", {}
    for candidate in sorted(root.glob("runners/*.json")):
        if (profile := read_json(candidate, RunnerProfile)).fits(environment):
            path, labs = candidate, profile.labs
            break
    updated = RunnerProfile(environment=environment, labs={**labs, lab: new})
    write_atomically(path, f"{updated.model_dump_json(indent=2)}\n".encode())
    return path
