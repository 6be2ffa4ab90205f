"""The rows of each group, with its mean and that mean's interval."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import axis, figure, safe
from regression_core.groups.cells import Cells
from regression_core.groups.t_tests import TTest, group_means
from regression_core.groups.variance import Anova
from regression_core.modelling.variables import Category
from regression_core.wording.numbers import confidence, number, resolution

HEIGHT = 370
SYMBOLS = ["diamond", "square"]
MOST_LINES = 12


def picture(result: TTest | Anova | Cells, alpha: float) -> Figure:
    cells = result if isinstance(result, Cells) else result.cells
    if len(cells.factors) > 1:
        return _interaction(cells, alpha)
    everything = f"Each {cells.matching.identifier}" if cells.matching else "All rows"
    (along,) = cells.factors or [Category("", (everything,), typical=0)]
    places, extent = np.arange(len(along.levels)), style.spanning(None, along)["range"]
    each = f"Each {cells.averaged_by}" if cells.averaged_by else "Rows"
    cloud = Cloud(cells.source, cells.positions, cells.cell, cells.y, along)
    rows = cloud.trace("Pairs" if cells.matching else each)
    # Faint, so that the means stand out among them.
    traces = [
        rows | {"opacity": 0.6},
        _means(places, group_means(cells, alpha), f"Mean and {confidence(alpha)} interval"),
    ]
    if isinstance(result, TTest) and not cells.factors:
        name = "No difference" if cells.is_paired else f"Compared with {number(result.mean, 12)}"
        traces.append(style.line(extent, [result.mean] * 2, name, style.GREY, "dash"))
    about = f"{cells.measure} in each group, with its mean and that mean's interval"
    return figure(traces, axis(along.name, along), axis(cells.measure), about, HEIGHT)


def _means(
    places: Any, means: pd.DataFrame, name: str, colour: str = style.ORANGE
) -> dict[str, Any]:
    known = means.dropna(subset="mean")
    shown = partial(number, within=resolution(known["mean"], known["lower"], known["upper"]))
    hover = [
        f"{safe(group)}<br>Mean {shown(mean)} ({shown(lower)} to {shown(upper)})<br>n = {n:,.0f}"
        for group, n, mean, _, lower, upper in means.itertuples()
    ]
    trace = style.whiskers(places, means["mean"], means["lower"], means["upper"], name, colour)
    if len(means) > 30:
        trace["marker"]["size"], trace["error_y"]["width"] = 6, 0
    return trace | {"customdata": hover, "hovertemplate": "%{customdata}<extra></extra>"}


def _interaction(cells: Cells, alpha: float) -> Figure:
    """The factor with more levels runs along the axis, so that the lines are few."""
    order = sorted(zip(cells.factors, cells.levels, strict=True), key=lambda f: -len(f[0].levels))
    (along, places), (lined, lines) = order
    means = group_means(cells, alpha)
    cloud = Cloud(cells.source, cells.positions, places[cells.cell], cells.y, along)
    drawn = np.sort(np.argsort(-np.bincount(lines, cells.counts), kind="stable")[:MOST_LINES])
    step, points, traces = 0.4 / len(drawn), [], []
    for i, level in enumerate(drawn):
        colour, name, own = style.colour_of(i), str(lined.levels[level]), lines == level
        shift = (i - (len(drawn) - 1) / 2) * step
        if not cloud.is_dense:
            part = cloud.where(own[cells.cell])
            rows = part.trace(name, colour)
            rows["x"] = part.x + shift + (rows["x"] - part.x) * 1.5 * step
            rows["marker"] |= {"color": style.tint(colour, 0.35), "size": 6}
            points.append(rows | {"showlegend": False, "legendgroup": str(i)})
        # An empty cell breaks the line.
        filled = means[own].reset_index().set_axis(places[own]).reindex(range(len(along.levels)))
        trace = _means(filled.index + shift, filled.set_index("group"), name, colour)
        trace["marker"]["symbol"] = SYMBOLS[i % len(SYMBOLS) ^ i // len(style.PALETTE)]
        traces.append(
            trace | {"mode": "lines+markers", "line": {"color": colour}, "legendgroup": str(i)}
        )
    about = f"Mean {cells.name} by {along.name}, with a line for each {lined.name}"
    up = axis(f"{cells.name}: mean and {confidence(alpha)} interval")
    title = lined.name
    if len(drawn) < len(lined.levels):
        title += f" (the {len(drawn)} largest of {len(lined.levels)})"
    return figure([*points, *traces], axis(along.name, along), up, about, HEIGHT, title)
