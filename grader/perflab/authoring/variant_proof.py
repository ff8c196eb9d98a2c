"""Proves by timing that a variant's causes are the ones that its generator meant."""

import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pydantic import Field

from perflab.course.lab import Lab
from perflab.course.submission import Submission
from perflab.errors import GraderError, UnfitMachineError
from perflab.grading.compiler import Compiler, program
from perflab.grading.judge import BASELINE, Judge, WorkerFailedError, open_judge
from perflab.records import Record
from perflab.toolchain.base import COMMON_HEADERS, SUBMISSION, Toolchain

# Leaving any one cause must cost this factor, and fixing all the other suspects must gain less.
LEAST_EFFECT = 1.3
# The major cause hides the others if it costs this many times as much as they do together.
_LEAST_LEAD = 1.5
# Variants are about equally hard if each one's gain is within this factor of their median.
_WIDEST_GAIN = 2.0
# A variant that fails is timed for longer, and judged on all of its rounds.
_LOOKS = (3, 9, 21)
_MOST_VOID_ROUNDS = 200


class VariantProof(Record):
    lab: str
    variant: int | None
    holds: bool | None  # None if this machine could not tell
    gain: float = 0  # of the reference over the starter
    # How many times as slow the reference is with each cause left in.
    causes: dict[str, float] = Field(default_factory=dict)
    rest: float = 0  # what fixing every other suspect gains
    problems: list[str]

    @property
    def exit_status(self) -> int:
        return {True: 0, False: 1, None: 3}[self.holds]


def prove(toolchain: Toolchain, lab: Lab) -> VariantProof:
    """Checks the reference, and races it against the starter, each partial fix and the full one."""
    try:
        toolchain.host.cpus_for(lab.manifest.needs)
        return _prove(toolchain, lab)
    except UnfitMachineError as error:
        problems = [str(error).removesuffix(".")]
        return VariantProof(lab=lab.name, variant=lab.variant_number, holds=None, problems=problems)


def _prove(toolchain: Toolchain, lab: Lab) -> VariantProof:
    causes = list(lab.variant.causes if lab.variant else ())
    stems = ["reference", "fair_all_fixed", *(f"weak_leaves_{name}" for name in causes)]
    sources = Submission("", {f"{stem}.cpp": lab.solution(f"staff/{stem}").text for stem in stems})
    programs = [program("optimised"), *(f"./{stem}" for stem in stems[1:])]
    kit = toolchain.kit(lab)
    with toolchain.lease(lab.manifest.needs) as lease, toolchain.sandbox(kit, sources) as sandbox:
        toolchain.status("compiling")
        compiler = Compiler(sandbox, kit, sources, ("-include", COMMON_HEADERS, "-w"))
        with ThreadPoolExecutor(len({*lease.cpus, *lease.spare})) as pool:
            list(pool.map(lambda stem, output: _build(compiler, stem, output), stems, programs))
        with open_judge(sandbox, lease.cpus, lab) as judge:
            toolchain.status("racing")
            try:
                judge.check("solution", "optimised")
                return _race(judge, lab, causes, [BASELINE, *programs[1:]])
            except WorkerFailedError as error:
                raise GraderError(
                    f"The staff's programs of {lab.label} fail or disagree ({error}). To see why, "
                    f"grade those in {lab.own_folder}/staff."
                ) from error


def _build(compiler: Compiler, stem: str, output: str) -> None:
    linking = compiler.linking("optimised", output)
    built = compiler.run("optimised", f"{SUBMISSION}/{stem}.cpp", "-s", *linking)
    if built.status != 0:
        raise GraderError(f"{stem}.cpp did not build.\n{built.output[-4000:]}")


def _race(judge: Judge, lab: Lab, causes: Sequence[str], opponents: Sequence[str]) -> VariantProof:
    rounds: list[list[float]] = []
    void = 0
    while True:
        reply = judge.race(opponents)
        if reply.races is None:
            if (void := void + 1) == _MOST_VOID_ROUNDS:
                raise UnfitMachineError(
                    f"This machine cannot show the lab's effect: {reply.unfit}."
                )
            continue
        race = reply.races[0]
        rounds.append([each.wall_ns / race.solution.wall_ns for each in race.opponents])
        if len(rounds) in _LOOKS:
            gain, all_fixed, *left_in = map(statistics.median, zip(*rounds, strict=True))
            effects, rest = dict(zip(causes, left_in, strict=True)), 1 / all_fixed
            problems = problems_of(effects, rest, lab)
            if not problems or len(rounds) == _LOOKS[-1]:
                return VariantProof(
                    lab=lab.name,
                    variant=lab.variant_number,
                    holds=not problems,
                    gain=gain,
                    causes=effects,
                    rest=rest,
                    problems=problems,
                )


def problems_of(effects: dict[str, float], rest: float, lab: Lab) -> list[str]:
    """`effects` has the major cause first."""
    thresholds = lab.manifest.thresholds
    least = max(LEAST_EFFECT, 1 / thresholds.pass_ if thresholds else 0)
    problems = [f"{name} costs under {least:.2f}x" for name, x in effects.items() if x < least]
    major, *minors = (effect - 1 for effect in effects.values())
    if major < _LEAST_LEAD * sum(minors):
        problems.append(f"{next(iter(effects))} does not hide the other causes")
    if rest >= LEAST_EFFECT:
        problems.append("the suspects that should be harmless are not")
    return problems


def with_outliers_marked(proofs: Sequence[VariantProof]) -> list[VariantProof]:
    usual = statistics.median([proof.gain for proof in proofs if proof.gain] or [1])
    problem = f"its gain is not within {_WIDEST_GAIN:g}x of the usual {usual:.0f}x"
    return [
        proof
        if proof.holds is None or 1 / _WIDEST_GAIN <= proof.gain / usual <= _WIDEST_GAIN
        else proof.with_fields(holds=False, problems=[*proof.problems, problem])
        for proof in proofs
    ]
