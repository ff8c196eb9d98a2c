from typing import Annotated

import typer

from perflab.explain.analysis import analyse
from perflab.explain.report import explanation_page, render_explanation
from perflab.files import write_atomically
from perflab.ui import options, terminal
from perflab.ui.terminal import print_json, say, short_path
from perflab.workbench.opening import open_subjects


def explain(
    lab: options.OneLab,
    solution: options.Solution = None,
    workload: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="One of a project's workloads.", show_default="the first"
        ),
    ] = None,
    json: options.Json = False,
) -> None:
    """Show where your solution's time goes, and why."""
    with open_subjects(lab, solution) as (baseline, own):
        explanation = analyse(baseline, own, workload)
    page = own.lab.root / "results" / "explain" / f"{own.lab.name}.html"
    write_atomically(page, explanation_page(explanation).encode(errors="replace"))
    if json:
        print_json(explanation)
        return
    terminal.out.print(render_explanation(explanation))
    where = f"\nAssembly, source lines and flame graphs: {short_path(page)}"
    if chapter := explanation.chapter:
        where += f'\nThe chapter "{chapter}" explains the hardware: ./perflab site'
    say(where)
