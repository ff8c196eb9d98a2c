"""The table of commands, and the exit status for whatever they raise."""

import importlib
import io
import os
import signal
import sys
import traceback

import typer

from perflab.cli import actions_log, common
from perflab.errors import GraderError, UnfitMachineError, UsageError
from perflab.render.text import plain

_STUDY = "Solve a lab"
_INSPECT = "Find out why"
_READ = "Read the chapters"
_SET_UP = "Set up"
_STAFF = "For instructors and authors"
# Each command's module in this package, its name there, and its panel in the help.
_COMMANDS = {
    "list": ("listing", "list_labs", _STUDY),
    "grade": ("grade", "grade", _STUDY),
    "watch": ("watch", "watch", _STUDY),
    "debug": ("debug", "debug", _STUDY),
    "hint": ("hint", "hint", _STUDY),
    "practice": ("practice", "practice", _STUDY),
    "bench": ("bench", "bench", _INSPECT),
    "explain": ("explain", "explain", _INSPECT),
    "machine": ("machine", "machine", _INSPECT),
    "site": ("site", "site", _READ),
    "experiment": ("experiment", "experiment", _READ),
    "doctor": ("doctor", "doctor", _SET_UP),
    "completion": ("completion", "completion", _SET_UP),
    "init": ("init", "init", _STAFF),
    "new": ("new", "new", _STAFF),
    "verify": ("verify", "verify", _STAFF),
    "calibrate": ("calibrate", "calibrate", _STAFF),
    "audit": ("audit", "audit", _STAFF),
    "class": ("classroom", "app", _STAFF),
}
# bench hands the options that it does not know to Google Benchmark.
_SETTINGS = {"bench": {"allow_extra_args": True, "ignore_unknown_options": True}}
_STATUSES: dict[type[Exception], int] = {UsageError: 2, UnfitMachineError: 3, GraderError: 4}


def _app(arguments: list[str]) -> typer.Typer:
    """Loads only the command that was asked for, so that short ones start quickly."""
    app = typer.Typer(
        help="A hands-on C++ performance course. Start with: ./perflab grade",
        callback=lambda: None,  # or Typer takes a lone command for the whole program
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [word for word in arguments[:1] if word in _COMMANDS] or _COMMANDS:
        module, attribute, panel = _COMMANDS[name]
        command = getattr(importlib.import_module(f"perflab.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel, context_settings=_SETTINGS.get(name))(command)
    return app


def run() -> None:
    # These unwind like Ctrl-C, so that children and containers are removed. nohup is respected.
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
        _app(sys.argv[1:])(prog_name="perflab")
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
