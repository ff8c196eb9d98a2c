"""An experiment's results beside the published ones."""

from rich import box
from rich.table import Table

from perflab import figures
from perflab.site.experiments import ExperimentResults
from perflab.ui.terminal import plain


def render_experiment(
    name: str, own: ExperimentResults, published: ExperimentResults | None
) -> Table:
    caption = f"Published: {published.environment.cpu}. " if published else ""
    table = Table(
        box=box.SIMPLE_HEAD,
        caption=plain(f"{caption}Units are the chapter's, mostly ns per item.", "dim"),
        caption_justify="left",
        min_width=60,
    )
    table.add_column(plain(name))
    table.add_column("here", justify="right")
    table.add_column("published", justify="right")
    for key in [*own.values, *own.skipped]:
        here = figures.significant(own.values[key]) if key in own.values else own.skipped[key]
        there = published.values.get(key) if published else None
        table.add_row(plain(key), plain(here), "" if there is None else figures.significant(there))
    return table
