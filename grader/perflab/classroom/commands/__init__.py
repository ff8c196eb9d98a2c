"""`perflab class`."""

from collections.abc import Callable

import typer

from perflab.classroom.commands import (
    canvas,
    collect,
    decisions,
    export,
    grade,
    report,
    serve,
    status,
    term,
    writeups,
)

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Run the class": [serve.serve, status.status, export.export, canvas.canvas],
    "The service's steps, by hand": [collect.collect, grade.grade, report.report, grade.merge],
    "Students": [
        report.show,
        grade.regrade,
        decisions.extend,
        decisions.accommodate,
        decisions.excuse,
        decisions.override,
        decisions.settle,
        decisions.withdraw,
        decisions.confirm,
    ],
    "Write-ups": [writeups.writeups, writeups.mark],
    "The term": [term.close, term.next_year],
}
app = typer.Typer(help="Run a class: collect, grade, answer and export.", no_args_is_help=True)
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
