from typing import Annotated

import typer

from perflab.errors import UnfitMachineError, UsageError
from perflab.runner import audit as auditing
from perflab.runner import gauge
from perflab.runner.audit_log import AuditLog
from perflab.runner.audit_tables import render_audit, render_error_rates
from perflab.ui import options, terminal
from perflab.ui.context import open_course, open_grader
from perflab.ui.terminal import print_json, status, warn

_SIMULATED_RUNS_PER_RUN = 1000


def audit(
    labs: options.Labs = None,
    runs: Annotated[
        int,
        typer.Option(
            min=1, max=1000, help="Idle verdicts for each solution; the rest scale with it."
        ),
    ] = 5,
    repeats: Annotated[
        int, typer.Option(min=1, max=1000, help="Idle verdicts of each opponent against itself.")
    ] = 3,
    restart: Annotated[
        bool, typer.Option("--restart", help="Forget these labs' earlier verdicts.")
    ] = False,
    container: options.Container = False,
    json: options.Json = False,
) -> None:
    """Measure how often the grader is wrong, idle and beside noisy neighbours that it starts.

    It grades the staff's fair and weak solutions, and with no lab named also a gauge of known
    speed. After any interruption, run it again.
    """
    course = open_course()
    chosen = [lab.sample(1)[0] for lab in course.select(labs) if lab.manifest.metric == "speedup"]
    if labs and not chosen:
        raise UsageError("audit measures speed-ups, and no lab that you named is graded on one.")
    if not labs:
        chosen = [lab for lab in chosen if lab.has_staff_files]
    grader = open_grader(course, container=container)
    with status.about():
        environment = grader.toolchain.environment()
    log = AuditLog.of(course.root, environment)
    if restart:
        for name in [lab.name for lab in chosen] + ([] if labs else [gauge.GAUGE]):
            log.forget(name)

    with status.about(gauge.GAUGE):
        cells = [] if labs else list(gauge.audit_gauge(grader.toolchain, log, runs))
    staff, verdicts = auditing.StaffAudit(grader, log, runs, repeats), []
    for number, lab in enumerate(chosen, 1):
        try:
            with status.about(f"{lab.name}, {number} of {len(chosen)}"):
                verdicts += list(staff.verdicts(lab))
        except UnfitMachineError as error:
            if labs:
                raise
            warn(f"{lab.name} is left out. {error}")
    counts, identical = auditing.count(verdicts), auditing.against_itself(verdicts)
    simulated = gauge.simulate(min(runs, 100) * _SIMULATED_RUNS_PER_RUN)

    errors = auditing.error_rates(cells, verdicts)
    wrong = [verdict for verdict in verdicts if verdict.holds is False]
    if json:
        tables = {"known": cells, "staff": counts, "identical": identical, "simulated": simulated}
        print_json({"schema": 1, "environment": environment, **errors, **tables, "wrong": wrong})
    else:
        terminal.out.print(render_audit(cells, counts, identical, simulated))
        terminal.out.print(render_error_rates(errors, counts, identical, wrong))
    for name in auditing.must_run_alone(counts):
        warn(
            f"{name} was misjudged only with a neighbour on another core. To give it the machine "
            f"to itself, set `alone = true` under [needs] in labs/{name}/lab.toml."
        )
    raise typer.Exit(1 if errors["wrong_verdicts"].count else 0)
