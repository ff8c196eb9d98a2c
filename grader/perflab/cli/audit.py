import math
from typing import Annotated

import typer

from perflab.cli import common
from perflab.errors import UnfitMachineError, UsageError
from perflab.render.text import plain
from perflab.results.model import Outcome

_SIMULATED_RUNS_PER_RUN = 1000


def audit(
    labs: common.Labs = None,
    runs: Annotated[
        int,
        typer.Option(
            min=1, max=1000, help="Idle verdicts for each solution; the rest scale with it."
        ),
    ] = 5,
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, help="Verdicts of each baseline against itself.")
    ] = 3,
    container: common.Container = False,
    json: common.Json = False,
) -> None:
    """Measure how often the grader is wrong, idle and beside noisy neighbours that it starts.

    With no lab it uses a gauge of known speed. With labs it uses their reference solutions.
    """
    from perflab.render.runner import render_audit
    from perflab.runner import audit as auditing
    from perflab.runner.calibration import NoEffectError, TooNoisyError
    from perflab.stats.error_rates import upper_bound

    course = common.open_course()
    chosen = [lab for lab in course.select(labs) if lab.manifest.metric == "speedup"]
    if labs and not chosen:
        raise UsageError("audit measures speed-ups, and no lab that you named is graded on one.")
    status = common.StatusLine()
    grader = common.open_grader(course, status, container=container)
    toolchain = grader.toolchain
    with status.about(""):
        environment = toolchain.environment()
        try:
            subjects = [auditing.reference_subject(toolchain, lab) for lab in chosen if labs]
        except (NoEffectError, TooNoisyError) as error:
            raise UnfitMachineError(f"A reference could not be measured. {error}") from error

    cells, identical = [], []
    for subject in subjects or auditing.gauge_subjects(course.root):
        for condition, share in auditing.SHARES.items():
            pairs = []
            for run in range(count := math.ceil(runs * share)):
                with status.about(f"{subject.speedup:.3g}x, {condition}, {run + 1} of {count}"):
                    pairs.append(auditing.audit_once(toolchain, subject, condition))
            cells.append(auditing.summarise(subject, condition, pairs))
    for lab in chosen:
        with status.about(f"{lab.name} against itself"):
            identical.append(auditing.identical_code(grader, lab, repeats))
    simulated = auditing.simulate(min(runs, 100) * _SIMULATED_RUNS_PER_RUN)

    total = sum(cell.runs for cell in cells)
    false_passes = sum(cell.under.get(Outcome.PASS, 0) for cell in cells)
    false_failures = sum(cell.over.get(Outcome.BELOW_TARGET, 0) for cell in cells)
    errors = {
        name: {"count": count, "of": total, "upper_bound_95": upper_bound(count, total)}
        for name, count in (("false_passes", false_passes), ("false_failures", false_failures))
    }
    if json:
        tables = {"known": cells, "identical": identical, "simulated": simulated}
        common.print_json({"schema": 1, "environment": environment, **errors, **tables})
    else:
        common.out.print(render_audit(cells, identical, simulated))
        for name, error_rate in errors.items():
            line = "{count} of {of}; under {upper_bound_95:.2%} with 95% confidence."
            label = name.replace("_", " ").capitalize()
            common.out.print(plain(f"{label}: {line.format(**error_rate)}"))
    raise typer.Exit(1 if false_passes or false_failures else 0)
