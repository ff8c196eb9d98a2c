"""The table of commands, and the exit status for whatever they raise."""

import importlib
import io
import os
import signal
import sys
import traceback
from typing import Annotated

import typer

from perflab.errors import GraderError, UnfitMachineError, UsageError
from perflab.ui import actions_log, terminal
from perflab.ui.terminal import plain, say, warn
from perflab.version import describe_version

_STUDY = "Solve a lab"
_INSPECT = "Find out why"
_READ = "Read the chapters"
_SET_UP = "Set up"
_STAFF = "For instructors and authors"
# Each command's module, its name there, and its panel in the help.
_COMMANDS = {
    "list": ("student.commands.list_labs", "list_labs", _STUDY),
    "start": ("student.commands.start", "start", _STUDY),
    "grade": ("student.commands.grade", "grade", _STUDY),
    "watch": ("student.commands.watch", "watch", _STUDY),
    "test": ("student.commands.project", "run_tests", _STUDY),
    "run": ("student.commands.project", "run_program", _STUDY),
    "debug": ("debug.command", "debug", _STUDY),
    "hint": ("student.commands.hint", "hint", _STUDY),
    "history": ("student.commands.history", "history", _STUDY),
    "debrief": ("explain.debrief", "debrief", _STUDY),
    "writeup": ("student.commands.writeup", "writeup", _STUDY),
    "practice": ("student.commands.practice", "practice", _STUDY),
    "bench": ("bench.command", "bench", _INSPECT),
    "race": ("race.command", "race", _INSPECT),
    "explain": ("explain.command", "explain", _INSPECT),
    "machine": ("machine_report.command", "machine", _INSPECT),
    "site": ("site.commands.site", "site", _READ),
    "experiment": ("site.commands.experiment", "experiment", _READ),
    "doctor": ("runner.commands.doctor", "doctor", _SET_UP),
    "completion": ("cli.completion", "completion", _SET_UP),
    "init": ("authoring.commands.init", "init", _STAFF),
    "new": ("authoring.commands.new", "new", _STAFF),
    "verify": ("authoring.commands.verify", "verify", _STAFF),
    "calibrate": ("runner.commands.calibrate", "calibrate", _STAFF),
    "audit": ("runner.commands.audit", "audit", _STAFF),
    "class": ("classroom.commands", "app", _STAFF),
}
# These hand the arguments that they do not know to the program that they run.
_SETTINGS = {
    name: {"allow_extra_args": True, "ignore_unknown_options": True} for name in ("bench", "run")
}
_STATUSES: dict[type[Exception], int] = {UsageError: 2, UnfitMachineError: 3, GraderError: 4}


def _show_version(asked: bool) -> None:
    if asked:
        say(describe_version())
        raise typer.Exit


def _main_options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def _build_app(arguments: list[str]) -> typer.Typer:
    """Loads only the command that was asked for, so that short ones start quickly."""
    app = typer.Typer(
        help="A hands-on C++ performance course. Start with: ./perflab grade",
        callback=_main_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [word for word in arguments[:1] if word in _COMMANDS] or _COMMANDS:
        module, attribute, panel = _COMMANDS[name]
        command = getattr(importlib.import_module(f"perflab.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel, context_settings=_SETTINGS.get(name))(command)
    return app


def run() -> None:
    # Treat these like Ctrl-C, to clean up children and containers. Under nohup, SIGHUP is ignored.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal without UTF-8 still gets its verdict
    if "_PERFLAB_COMPLETE" in os.environ:
        from perflab.cli.completion import prepare_to_complete

        prepare_to_complete()
    with actions_log.commands_stopped():
        _dispatch()


def _dispatch() -> None:
    try:
        _build_app(sys.argv[1:])(prog_name="perflab")
    except SystemExit as leaving:
        if leaving.code == 128 + signal.SIGINT:
            warn("Interrupted.")
        raise
    except (UsageError, UnfitMachineError, GraderError, OSError) as error:
        terminal.err.print(plain(f"perflab: {error}", "red"), soft_wrap=True)
        sys.exit(next((s for kind, s in _STATUSES.items() if isinstance(error, kind)), 4))
    except Exception:
        traceback.print_exc()
        sys.exit(4)
