import re
from typing import Annotated, NoReturn

import typer

from perflab.authoring.claim_lines import render_claim, render_claim_totals, render_proof
from perflab.authoring.mutation.report import render_lab_mutants, render_mutant_totals
from perflab.authoring.mutation.survivors import run_mutants
from perflab.authoring.variant_proof import VariantProof, prove, with_outliers_marked
from perflab.course.course import Course
from perflab.course.lab import Lab
from perflab.errors import UnfitMachineError, UsageError
from perflab.grading import verification
from perflab.grading.result import worst_status
from perflab.toolchain.base import Toolchain
from perflab.ui import options, terminal
from perflab.ui.context import open_course, open_grader
from perflab.ui.terminal import plain, print_json, status, warn


def verify(
    labs: options.Labs = None,
    untimed: Annotated[
        bool, typer.Option("--untimed", help="Only check which solutions are correct.")
    ] = False,
    mutants: Annotated[
        bool,
        typer.Option("--mutants", help="Mutate the staff's solutions, and list the survivors."),
    ] = False,
    variants: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="How many of a diagnosis lab's variants to prove."),
    ] = 3,
    container: options.Container = False,
    json: options.Json = False,
) -> None:
    """Prove that each lab's thresholds and checks tell the staff's solutions apart."""
    course = open_course()
    chosen = course.select(labs)
    if mutants:
        if container:
            raise UsageError("--mutants runs the staff's own code natively. Drop --container.")
        _verify_mutants(course, chosen, json=json)
    # Listing them all first reports a lab's missing files before any time is spent.
    expected = [(lab, verification.expectations(lab.sample(1)[0])) for lab in chosen]
    grader = open_grader(course, container=container)
    with status.about():
        environment = grader.environment()
    claims, proofs = [], []
    for family, candidates in expected:
        (lab,) = family.sample(1)
        if not json:
            terminal.out.print(plain(lab.label, "bold"))
        for source, expectation in candidates:
            with status.about(source.name):
                claims.append(
                    verification.verify(grader, lab, source, expectation, timed=not untimed)
                )
            if not json:
                terminal.out.print(render_claim(claims[-1]))
        if lab.is_diagnosis and not untimed:
            proofs += _prove_variants(grader.toolchain, family.sample(variants), json=json)
    found: list[verification.Claim | VariantProof] = [*claims, *proofs]
    exit_status = worst_status(each.exit_status for each in found)
    if json:
        details = {"holds": exit_status == 0, "claims": claims, "variants": proofs}
        print_json({"schema": 1, "environment": environment, **details})
    else:
        terminal.out.print(render_claim_totals([each.holds for each in found]))
    for lab in chosen:
        note_author_comments(lab)
    raise typer.Exit(exit_status)


def _prove_variants(toolchain: Toolchain, labs: list[Lab], *, json: bool) -> list[VariantProof]:
    proofs = []
    for lab in labs:
        with status.about(lab.label):
            proofs.append(prove(toolchain, lab))
    proofs = with_outliers_marked(proofs)
    for proof in () if json else proofs:
        terminal.out.print(render_proof(proof))
    return proofs


def _verify_mutants(course: Course, labs: list[Lab], *, json: bool) -> NoReturn:
    toolchain = open_grader(course, container=False).toolchain
    surveyed, unfit = [], False
    for lab in labs:
        if lab.manifest.metric == "accuracy":
            warn(f"{lab.name} is left out: it scores guesses, so no answer is wrong.")
            continue
        try:
            with status.about(lab.name):
                surveyed.append(run_mutants(toolchain, lab.sample(1)[0]))
        except UnfitMachineError as error:
            unfit = True
            warn(f"{lab.name} is left out. {error}")
            continue
        for line in () if json else render_lab_mutants(surveyed[-1]):
            terminal.out.print(line, soft_wrap=True)
    unresolved = sum(len(lab.unresolved) for lab in surveyed)
    if json:
        totals = {
            "mutants": sum(lab.mutants for lab in surveyed),
            "killed": sum(lab.killed for lab in surveyed),
            "unresolved": unresolved,
        }
        environment = toolchain.environment_if_any()
        print_json({"schema": 1, "environment": environment, **totals, "labs": surveyed})
    else:
        terminal.out.print(render_mutant_totals(surveyed))
    raise typer.Exit(1 if unresolved else 3 if unfit else 0)


def note_author_comments(lab: Lab) -> None:
    """Warns of leftover AUTHOR comments, since the unedited sample also passes `verify`."""
    left = [
        path.relative_to(lab.folder).as_posix()
        for path in sorted(lab.folder.rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".md", ".toml")
        and path.is_file()
        and re.search(rb"(#|//|<!--) *AUTHOR:", path.read_bytes())
    ]
    if left:
        warn(
            f"Note: labs/{lab.name} still has AUTHOR comments in {', '.join(left)}. "
            "Do what each says, then delete it."
        )
