import re
from typing import Annotated, NoReturn

import typer

from perflab.cli import common
from perflab.course.course import Course
from perflab.course.lab import Lab
from perflab.errors import UnfitMachineError, UsageError
from perflab.render.text import plain
from perflab.results.model import worst_status


def verify(
    labs: common.Labs = None,
    untimed: Annotated[
        bool, typer.Option("--untimed", help="Only check which solutions are correct.")
    ] = False,
    mutants: Annotated[
        bool,
        typer.Option("--mutants", help="Make slips in the staff's solutions, and list survivors."),
    ] = False,
    container: common.Container = False,
    json: common.Json = False,
) -> None:
    """Prove that each lab's thresholds and checks tell the staff's solutions apart."""
    from perflab.grading import verification
    from perflab.render.claims import render_claim, render_claim_totals

    course = common.open_course()
    chosen = course.select(labs)
    if mutants:
        if container:
            raise UsageError("--mutants runs the staff's own code natively. Drop --container.")
        _verify_mutants(course, chosen, json=json)
    # Listing them all first reports a lab's missing files before any time is spent.
    expected = [(lab, verification.expectations(lab)) for lab in chosen]
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    with status.about(""):
        environment = grader.environment()
    claims = []
    for lab, candidates in expected:
        if not json:
            common.out.print(plain(lab.name, "bold"))
        for source, expectation in candidates:
            with status.about(source.name):
                claims.append(
                    verification.verify(grader, lab, source, expectation, timed=not untimed)
                )
            if not json:
                common.out.print(render_claim(claims[-1]))
    exit_status = worst_status(claim.exit_status for claim in claims)
    if json:
        common.print_json(
            {"schema": 1, "environment": environment, "holds": exit_status == 0, "claims": claims}
        )
    else:
        common.out.print(render_claim_totals(claims))
    for lab in chosen:
        _note_author_comments(lab)
    raise typer.Exit(exit_status)


def _verify_mutants(course: Course, labs: list[Lab], *, json: bool) -> NoReturn:
    from perflab.mutation.survey import survey
    from perflab.render.mutants import render_lab_mutants, render_mutant_totals

    status = common.StatusLine()
    toolchain = common.open_grader(course, status, container=False).toolchain
    surveyed, unfit = [], False
    for lab in labs:
        if lab.manifest.metric == "accuracy":
            common.warn(f"{lab.name} is left out: it scores guesses, so no answer is wrong.")
            continue
        try:
            with status.about(lab.name):
                surveyed.append(survey(toolchain, lab))
        except UnfitMachineError as error:
            unfit = True
            common.warn(f"{lab.name} is left out. {error}")
            continue
        for line in () if json else render_lab_mutants(surveyed[-1]):
            common.out.print(line, soft_wrap=True)
    unresolved = sum(len(lab.unresolved) for lab in surveyed)
    if json:
        totals = {
            "mutants": sum(lab.mutants for lab in surveyed),
            "killed": sum(lab.killed for lab in surveyed),
            "unresolved": unresolved,
        }
        environment = toolchain.environment_if_any()
        common.print_json({"schema": 1, "environment": environment, **totals, "labs": surveyed})
    else:
        common.out.print(render_mutant_totals(surveyed))
    raise typer.Exit(1 if unresolved else 3 if unfit else 0)


def _note_author_comments(lab: Lab) -> None:
    """Every claim holds for the sample too, so a pass does not mean that a lab is finished."""
    left = [
        path.relative_to(lab.folder).as_posix()
        for path in sorted(lab.folder.rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".md", ".toml")
        and path.is_file()
        and re.search(rb"(#|//|<!--) *AUTHOR:", path.read_bytes())
    ]
    if left:
        common.warn(
            f"Note: labs/{lab.name} still has AUTHOR comments in {', '.join(left)}. "
            "Do what each says, then delete it."
        )
