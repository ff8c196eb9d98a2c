"""Runs a lab's mutants, and separates the survivors that staff list as harmless from the rest."""

import hashlib
import queue
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal, cast

from pydantic import Field

from perflab.authoring.mutation.builder import MutantBuilder
from perflab.authoring.mutation.operators import Mutant, mutants_of
from perflab.authoring.mutation.trial import MutantOutcome, MutantTrial
from perflab.course.lab import Lab
from perflab.course.settings import Settings
from perflab.course.submission import Submission
from perflab.errors import GraderError
from perflab.files import read_toml
from perflab.records import Record
from perflab.toolchain.base import Toolchain

SURVIVORS_FILE = "staff/survivors.toml"
_MOST_LANES = 8


class Harmless(Settings):
    why: str = Field(min_length=1)
    mutants: tuple[str, ...]


class SurvivorsFile(Settings):
    version: Literal[1] = Field(alias="schema")
    harmless: tuple[Harmless, ...] = ()


class Survivor(Record):
    name: str
    line: int
    slip: str
    harmless_because: str | None  # None while it is unresolved


class LabMutants(Record):
    lab: str
    mutants: int
    killed: int
    survivors: list[Survivor]
    stale: list[str]  # listed as harmless, but not among the survivors

    @property
    def unresolved(self) -> list[Survivor]:
        return [survivor for survivor in self.survivors if survivor.harmless_because is None]


def run_mutants(toolchain: Toolchain, lab: Lab) -> LabMutants:
    reasons = _harmless_reasons(lab)
    outcomes: dict[Mutant, MutantOutcome] = {}
    # A variant's reference has only some of the fixes.
    fixed = lab.staff("fair_all_fixed" if lab.is_diagnosis else "reference")
    for source in [*fixed, *lab.staff("expert")]:
        outcomes |= _outcomes(toolchain, lab, source)
    survivors = [
        Survivor(name=m.name, line=m.line, slip=m.slip, harmless_because=reasons.get(m.name))
        for m, outcome in outcomes.items()
        if outcome == "survived"
    ]
    killed = list(outcomes.values()).count("killed")
    return LabMutants(
        lab=lab.name,
        mutants=killed + len(survivors),
        killed=killed,
        survivors=survivors,
        stale=sorted(reasons.keys() - {survivor.name for survivor in survivors}),
    )


def _harmless_reasons(lab: Lab) -> dict[str, str]:
    path = lab.folder / SURVIVORS_FILE
    groups = read_toml(path, SurvivorsFile).harmless if path.exists() else ()
    return {name: group.why for group in groups for name in group.mutants}


class _Cache:
    """Stores each outcome as an empty file, named by a hash of everything that it depends on."""

    def __init__(self, folder: Path, context: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._context = folder, context
        self._known = {path.stem: path.suffix[1:] for path in folder.iterdir()}

    def _key(self, mutant: Mutant) -> str:
        return hashlib.sha256(f"{self._context}{mutant.source.sha256}".encode()).hexdigest()[:24]

    def get(self, mutant: Mutant) -> MutantOutcome | None:
        return cast(MutantOutcome | None, self._known.get(self._key(mutant)))

    def put(self, mutant: Mutant, outcome: MutantOutcome) -> None:
        (self._folder / f"{self._key(mutant)}.{outcome}").touch()
        self._known[self._key(mutant)] = outcome


def _outcomes(toolchain: Toolchain, lab: Lab, source: Submission) -> dict[Mutant, MutantOutcome]:
    mutants = mutants_of(source)
    compiler = toolchain.environment().compiler
    folder = toolchain.root / "build" / "mutants" / compiler.replace(" ", "-") / lab.name
    cache = _Cache(folder / "outcomes", lab.fingerprint)
    if waiting := [mutant for mutant in mutants if cache.get(mutant) is None]:
        with toolchain.lease_machine(), tempfile.TemporaryDirectory(dir=folder) as scratch:
            kit = toolchain.kit(lab)
            builder = MutantBuilder(
                kit, source.text.decode(errors="replace"), folder / "objects", Path(scratch)
            )
            trial = MutantTrial(toolchain, lab, kit, builder, source)
            toolchain.status(f"mutating {Path(source.name).name}")
            if trial.check(source, toolchain.host.cpus_for(lab.manifest.needs)) != "survived":
                raise GraderError(f"{source.name} itself fails the checks. Grade it to see why.")
            _screen_and_check(trial, waiting, cache)
    return {mutant: outcome for mutant in mutants if (outcome := cache.get(mutant))}


def _screen_and_check(trial: MutantTrial, mutants: Sequence[Mutant], cache: _Cache) -> None:
    cpus = [core.cpus[0] for core in trial.toolchain.host.cores[:_MOST_LANES]]
    width = trial.lab.manifest.needs.cores
    lanes = queue.SimpleQueue[list[int]]()
    for first in range(0, len(cpus) - width + 1, width):
        lanes.put(cpus[first : first + width])

    def screen(mutant: Mutant) -> None:
        if outcome := trial.screen(mutant):
            cache.put(mutant, outcome)

    def check(mutant: Mutant) -> None:
        lane = lanes.get()
        try:
            cache.put(mutant, trial.check(mutant.source, lane, mutant.slip))
        finally:
            lanes.put(lane)

    for doing, step, threads in (
        ("compiling", screen, len(cpus)),
        ("checking", check, lanes.qsize()),
    ):
        mutants = [mutant for mutant in mutants if cache.get(mutant) is None]
        pool = ThreadPoolExecutor(threads)
        try:
            for done, _ in enumerate(pool.map(step, mutants), 1):
                trial.toolchain.status(f"{doing} mutants [{done}/{len(mutants)}]")
        finally:
            pool.shutdown(cancel_futures=True)
