"""A walkthrough, for the terminal."""

from rich.console import RenderableType

from perflab.ui.terminal import printable


def render_walkthrough(markdown: str) -> RenderableType:
    from rich.markdown import Markdown

    text = printable("\n".join(markdown.splitlines()))
    return Markdown(text, code_theme="ansi_dark", hyperlinks=False)
