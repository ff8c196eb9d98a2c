"""What the terminal renderers share."""

from rich.text import Text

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
    """Spells out control characters, so that a solution's output cannot drive the terminal."""
    return "".join(
        c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text.expandtabs(4)
    )


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def style_of(outcome: str) -> str:
    return _STYLES.get(outcome, "red")
