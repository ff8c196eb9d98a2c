"""The table of commands, and the exit status for whatever they raise."""

import io
import signal
import sys
import traceback

import typer

from perflab.cli import (
    actions_log,
    audit,
    calibrate,
    classroom,
    common,
    doctor,
    grade,
    init,
    listing,
    practice,
    verify,
)
from perflab.errors import GraderError, UnfitMachineError, UsageError
from perflab.render.text import plain

app = typer.Typer(
    help="A hands-on C++ performance course. Start with: ./perflab grade",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(grade.grade)
app.command("list")(listing.list_labs)
app.command()(doctor.doctor)
app.command()(practice.practice)
app.command(rich_help_panel="For instructors")(init.init)
app.command(rich_help_panel="For instructors")(verify.verify)
app.command(rich_help_panel="For instructors")(calibrate.calibrate)
app.command(rich_help_panel="For instructors")(audit.audit)
app.add_typer(classroom.app, name="class", rich_help_panel="For instructors")

_STATUSES: dict[type[Exception], int] = {UsageError: 2, UnfitMachineError: 3, GraderError: 4}


def run() -> None:
    # These unwind like Ctrl-C, so that children and containers are removed. nohup is respected.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal without UTF-8 still gets its verdict
    with actions_log.commands_stopped():
        _dispatch()


def _dispatch() -> None:
    try:
        app(prog_name="perflab")
    except SystemExit as leaving:
        if leaving.code == 128 + signal.SIGINT:
            common.warn("Interrupted.")
        raise
    except (UsageError, UnfitMachineError, GraderError, OSError) as error:
        common.err.print(plain(f"perflab: {error}", "red"), soft_wrap=True)
        sys.exit(next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), 4))
    except Exception:
        traceback.print_exc()
        sys.exit(4)
