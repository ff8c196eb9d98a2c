"""Printing to the terminal: text, JSON and the status line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)


def print_json(document: object) -> None:
    print(json.dumps(to_jsonable_python(document), indent=2))


def warn(message: str) -> None:
    err.print(plain(message, "yellow"), soft_wrap=True)


class _StatusLine:
    """Shows a spinner on a terminal. Elsewhere, it prints a line for each slow step only."""

    _SLOW_STEPS = ("building", "confirming", "waiting")

    def __init__(self) -> None:
        self.subject = ""
        self._spinner = err.status("", refresh_per_second=4)
        self._spinning = False
        self._logged = ""

    def __call__(self, doing: str) -> None:
        line = f"{self.subject}: {doing}" if self.subject else doing
        self._spinner.update(plain(line))
        step = line.partition(" [")[0]
        if not self._spinning and doing.startswith(self._SLOW_STEPS) and step != self._logged:
            self._logged = step
            err.print(plain(step), soft_wrap=True)

    @contextmanager
    def about(self, subject: str = "") -> Iterator[None]:
        self.subject = subject
        if not err.is_terminal or err.is_dumb_terminal:
            yield
            return
        self._spinning = True
        try:
            with self._spinner:
                yield
        finally:
            self._spinning = False


_STYLES = {
    "pass": "green",
    "expert": "green",
    "not-started": "cyan",
    "excused": "cyan",
    "overridden": "cyan",
    "ungraded": "magenta",
    "uncollected": "magenta",
    "edited": "cyan",
    "below-target": "yellow",
    "inconclusive": "magenta",
    "unsupported": "magenta",
}


def printable(text: str) -> str:
    """Escapes control characters, so that a solution's output cannot control the terminal."""
    return "".join(
        c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text.expandtabs(4)
    )


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def style_of(outcome: str) -> str:
    return _STYLES.get(outcome, "red")


def say(text: str, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)


def short_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


status = _StatusLine()
