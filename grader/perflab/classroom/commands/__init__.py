"""`perflab class`."""

import typer

from perflab.classroom.commands import collect, decisions, export, grade, report

app = typer.Typer(help="Run a class: collect, grade, report and export.", no_args_is_help=True)
for command in (collect.collect, grade.grade, report.report, export.export, grade.merge):
    app.command()(command)
for about_one in (
    report.show,
    grade.regrade,
    decisions.extend,
    decisions.excuse,
    decisions.override,
    decisions.settle,
    decisions.withdraw,
    decisions.confirm,
):
    app.command(rich_help_panel="One student")(about_one)
