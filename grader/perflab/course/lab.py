"""One lab: its files, and its place in the course."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from perflab.course import fingerprints
from perflab.course.manifests import LabEntry, LabManifest
from perflab.course.overlays import is_overlay, read_overlay
from perflab.course.paths import solution_suffix
from perflab.course.submission import Submission
from perflab.errors import UsageError
from perflab.stats.stopping import Tier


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
    checkpoint_at: datetime | None = None
    week: int | None = None

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def required(self) -> bool:
        return self.entry.status == "required"

    @property
    def is_project(self) -> bool:
        return self.manifest.kind == "project"

    @property
    def has_expert_tier(self) -> bool:
        return any(targets.expert for targets in self.manifest.targets.values())

    @property
    def has_staff_files(self) -> bool:
        """False in a student edition."""
        return (self.folder / "staff").is_dir()

    def points_for(self, tier: Tier | None, credit: float | None = None) -> float:
        """Returns the points for a drill's tier, or for a project's share of its points."""
        if credit is not None:
            return round(self.points * credit, 2)
        return {None: 0, "pass": self.points, "expert": self.points + self.expert_bonus}[tier]

    @property
    def most_points(self) -> float:
        return self.points_for("expert")

    @cached_property
    def suffix(self) -> str:
        return solution_suffix(self.folder)

    def solution(self, stem: str) -> Submission:
        """Reads the solution with this stem, such as `baseline` or `staff/reference`."""
        file = stem + self.suffix
        return read_overlay(self.folder, self.folder / file, f"labs/{self.name}/{file}")

    @property
    def slot_name(self) -> str:
        return f"labs/{self.name}/solution{self.suffix}"

    def slot(self) -> Submission:
        return self.solution("solution")

    def starter(self) -> Submission:
        return self.solution("baseline")

    def is_starter(self, source: Submission) -> bool:
        return source.text_digest in self.released_starters

    @cached_property
    def released_starters(self) -> set[str]:
        return {self.starter().text_digest, *self.manifest.former_starters}

    def staff(self, pattern: str) -> list[Submission]:
        """The staff's solutions whose names match, such as `weak_*`."""
        needed = f"staff/{'expert' if self.is_project else 'reference'}{self.suffix}"
        if not (self.folder / needed).exists():
            raise UsageError(
                f"labs/{self.name}/{needed} is missing. This command needs "
                "the staff's solutions, which a student edition leaves out."
            )
        paths = sorted(self.folder.glob(f"staff/{pattern}{self.suffix}"))
        return [self.solution(f"staff/{p.name.removesuffix(self.suffix)}") for p in paths]

    @cached_property
    def opponents(self) -> dict[Tier, Submission]:
        """Each tier's staff solution to race. Empty without thresholds, or in a student edition."""
        thresholds = self.manifest.thresholds
        if not (thresholds or self.is_project) or not self.has_staff_files:
            return {}
        names: dict[Tier, str] = {"pass": "expert" if self.is_project else "reference"}
        if thresholds and thresholds.expert:
            names["expert"] = "expert"
        opponents = {tier: self.solution(f"staff/{name}") for tier, name in names.items()}
        for tier, source in opponents.items():
            if not source.files:
                raise UsageError(f"{source.name} is missing, and the {tier} tier races against it.")
            if is_overlay(self.folder, self.root / source.name):
                raise UsageError(f"{source.name} is raced, so it needs all of its own files.")
        return opponents

    @cached_property
    def opponents_fingerprint(self) -> str | None:
        """Hashes the opponents. This is not in `fingerprint`, as a student edition lacks them."""
        if not self.opponents:
            return None
        code = [source.code_digest for source in self.opponents.values()]
        return hashlib.sha256(f"{code} alone={self.manifest.needs.alone}".encode()).hexdigest()

    @cached_property
    def harness_build_digest(self) -> str:
        return fingerprints.build_digest(fingerprints.harness_files(self.root), "")

    @cached_property
    def build_digest(self) -> str:
        """A hash that says when to rebuild the kit. Comments count: they shift line numbers."""
        context = f"{self.harness_build_digest} {self._settings}"
        return fingerprints.build_digest(self._files, context)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that affects a verdict, except comments, targets and the student's code."""
        context = f"{fingerprints.of_grader(self.root)} {self._settings}"
        return fingerprints.logic_digest(self.root, self._files, context)

    @property
    def _settings(self) -> str:
        manifest = self.manifest
        return f"cores={manifest.needs.cores} {manifest.build!r} {manifest.run!r}"

    @cached_property
    def _files(self) -> set[Path]:
        return fingerprints.lab_files(self.root, self.folder)


def unit_heading(title: str, week: int | None) -> str:
    return f"Week {week}: {title}" if week else title
