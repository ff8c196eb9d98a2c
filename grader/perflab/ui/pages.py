"""The one Jinja2 environment behind every generated page."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from perflab import figures


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        level=figures.level,
        target=figures.target,
        share=figures.share,
        duration=figures.duration,
        significant=figures.significant,
        size=figures.size,
    )
    return environment


def render_page(template: str, **values: Any) -> str:
    """`template` is a path in the package. ui/base.html needs a `caption` for its heading."""
    return _environment().get_template(template).render(**values)
