"""One lab: its files, and its place in the course."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from perflab.course import fingerprints
from perflab.course.manifests import LabEntry, LabManifest
from perflab.course.source import Source, code_digest, text_digest
from perflab.errors import UsageError
from perflab.stats.stopping import Tier

SLOT = "solution.cpp"
REQUIRED_FILES = ("task.hpp", "baseline.cpp", "driver.cpp", "workload.cpp")


@dataclass(frozen=True)
class Lab:
    root: Path
    folder: Path
    unit: str
    entry: LabEntry
    manifest: LabManifest
    points: float
    expert_bonus: float
    deadline: datetime | None = None
    week: int | None = None

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def required(self) -> bool:
        return self.entry.status == "required"

    @property
    def has_expert_tier(self) -> bool:
        return any(targets.expert for targets in self.manifest.targets.values())

    @property
    def has_staff_files(self) -> bool:
        """False in a student edition."""
        return (self.folder / "staff").is_dir()

    def points_for(self, tier: Tier | None) -> float:
        return {None: 0, "pass": self.points, "expert": self.points + self.expert_bonus}[tier]

    @property
    def most_points(self) -> float:
        return self.points_for("expert")

    def source(self, file: str) -> Source:
        return Source.read(self.folder / file, f"labs/{self.name}/{file}")

    def slot(self) -> Source:
        return self.source(SLOT)

    def starter(self) -> Source:
        return self.source("baseline.cpp")

    def is_starter(self, source: Source) -> bool:
        return source.data is not None and text_digest(source.data) in self.released_starters

    @cached_property
    def released_starters(self) -> set[str]:
        return {text_digest(self.starter().data or b""), *self.manifest.former_starters}

    def staff(self, pattern: str) -> list[Source]:
        """The staff's solutions whose names match, such as `weak_*`."""
        if not (self.folder / "staff" / "reference.cpp").is_file():
            raise UsageError(
                f"labs/{self.name}/staff/reference.cpp is missing. This command needs the staff's "
                "solutions, which a student edition leaves out."
            )
        paths = sorted(self.folder.glob(f"staff/{pattern}.cpp"))
        return [self.source(f"staff/{path.name}") for path in paths]

    @cached_property
    def opponents(self) -> dict[Tier, Source]:
        """Empty where the baseline is the opponent: without thresholds, or in a student edition."""
        thresholds = self.manifest.thresholds
        if thresholds is None or not self.has_staff_files:
            return {}
        names: dict[Tier, str] = {"pass": "reference"}
        if thresholds.expert:
            names["expert"] = "expert"
        opponents = {tier: self.source(f"staff/{name}.cpp") for tier, name in names.items()}
        for tier, source in opponents.items():
            if source.data is None:
                raise UsageError(f"{source.name} is missing, and the {tier} tier races against it.")
        return opponents

    @cached_property
    def opponents_fingerprint(self) -> str | None:
        """Of the race. It is apart from `fingerprint`, which is the same in a student edition."""
        if not self.opponents:
            return None
        code = [code_digest(source.data or b"") for source in self.opponents.values()]
        return hashlib.sha256(f"{code} alone={self.manifest.needs.alone}".encode()).hexdigest()

    @cached_property
    def harness_build_digest(self) -> str:
        return fingerprints.build_digest(fingerprints.harness_files(self.root), "")

    @cached_property
    def build_digest(self) -> str:
        """Changes with any edit that calls for a new kit. A comment moves the lines in reports."""
        context = f"{self.harness_build_digest} cores={self.manifest.needs.cores}"
        return fingerprints.build_digest(self._files, context)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with whatever affects a verdict, and not with comments, targets or the slot."""
        context = f"{fingerprints.of_grader(self.root)} cores={self.manifest.needs.cores}"
        return fingerprints.meaning_digest(self.root, self._files, context)

    @cached_property
    def _files(self) -> set[Path]:
        return fingerprints.lab_files(self.root, self.folder, REQUIRED_FILES)


def unit_heading(title: str, week: int | None) -> str:
    return f"Week {week}: {title}" if week else title
