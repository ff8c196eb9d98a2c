"""The figures of a page. They are inline, so that the theme of the site colours them."""

import re
from html import escape
from pathlib import Path

from perflab.files import MAX_SETTINGS_BYTES, read_text
from perflab.toolchain.environment import Environment


def diagram(root: Path, name: str, caption: str) -> str:
    svg = read_text(root / "docs" / "diagrams" / f"{name}.svg", MAX_SETTINGS_BYTES)
    opening, _, body = re.sub(r"\s+", " ", svg[svg.index("<svg") :]).partition(">")
    head = (
        f'<marker id="{name}-head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" '
        'markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>'
    )
    body = re.sub(r'class="[^"]*\barrow\b[^"]*"', rf'\g<0> marker-end="url(#{name}-head)"', body)
    return (
        f'<figure class="diagram">{opening} role="img" aria-label="{escape(caption)}">{head}{body}'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def widget(name: str) -> str:
    note = "<noscript>This interactive figure needs JavaScript.</noscript>"
    return f'<div class="widget" data-widget="{escape(name)}">{note}</div>'


def chart_figure(chart: str, caption: str, used: Environment, invitation: str, command: str) -> str:
    """Wraps a chart in a figure that names the machine measured and the command to rerun it."""
    origin = escape(f"{used.cpu}, {used.compiler}")
    return (
        f'<figure class="chart">{chart}<figcaption>{escape(caption)} <small>{origin}. '
        f"{invitation}: <code>{escape(command)}</code></small></figcaption></figure>"
    )
