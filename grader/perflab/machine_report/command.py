import typer

from perflab.files import write_atomically
from perflab.machine_report.page import NO_CHARTS, can_draw, machine_page
from perflab.machine_report.probes import Effort, measure_machine
from perflab.machine_report.screen import render_machine
from perflab.ui import options, terminal
from perflab.ui.context import native_toolchain, open_course
from perflab.ui.terminal import print_json, say, status, warn


def machine(json: options.Json = False) -> None:
    """Measure this computer's caches, memory, branches and cores, and draw them on one page."""
    root = open_course().root
    data, page = root / "results" / "machine.json", root / "results" / "machine.html"
    with status.about():
        report = measure_machine(native_toolchain(root), Effort())
        # A run that measured nothing keeps the previous run's files.
        if report.measurements:
            write_atomically(data, report.model_dump_json(indent=1).encode())
            status("drawing")
            write_atomically(page, machine_page(report).encode())
    if json:
        print_json(report)
    else:
        terminal.out.print(render_machine(report))
    for note in report.notes:
        warn(note)
    if not report.measurements:
        raise typer.Exit(3)
    if not can_draw():
        warn(NO_CHARTS)
    if not json:
        say(f"\nPage: {page}\nData: {data}")
