"""The one Jinja2 environment behind every generated page."""

from functools import cache
from typing import Any

import jinja2

from perflab.results import figures


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("perflab.render"),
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
    """A template that extends base.html needs a `caption`, which goes above its title."""
    return _environment().get_template(template).render(**values)
