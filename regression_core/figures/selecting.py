"""The rows that a click, a box or a lasso takes on a chart, whether they are drawn or not."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.arrays import Flags, Floats, Integers
from regression_core.figures.cloud import Cloud


def clickable(figure: Figure) -> Figure:
    """A line that answers to the pointer would take the click from a row that lies on it."""
    return figure.update_traces(hoverinfo="skip", hovertemplate=None, selector={"mode": "lines"})


def tools(clouds: Sequence[Cloud]) -> list[Literal["points", "box", "lasso"]]:
    """Along dates a lasso reports the points that are drawn, but not its outline."""
    is_blind = any(c.is_dense and c.along and c.along.kind == "date" for c in clouds)
    return ["points", "box"] if is_blind else ["points", "box", "lasso"]


def selected(clouds: Sequence[Cloud], selection: Mapping[str, Any]) -> Integers:
    """The rows' places in the data, given Plotly's `points`, `box` and `lasso`."""
    drawn = [point.get("customdata") for point in selection["points"]]
    found = [np.array([row[1] for row in drawn if isinstance(row, list)], dtype=np.int64)]
    for outline in _outlines(selection):
        found += [c.positions[inside(c.across(slice(None)), c.y, *outline)] for c in clouds]
    return np.unique(np.concatenate(found))


def _outlines(selection: Mapping[str, Any]) -> Iterator[tuple[Floats, Floats]]:
    for box in selection["box"]:
        yield _numbers(box["x"])[[0, 1, 1, 0]], _numbers(box["y"])[[0, 0, 1, 1]]
    for lasso in selection["lasso"]:
        if None not in lasso["x"]:
            yield _numbers(lasso["x"]), _numbers(lasso["y"])


def _numbers(values: Sequence[float | str]) -> Floats:
    """A date axis reports text, and counts in milliseconds."""
    return np.array(
        [pd.Timestamp(v).timestamp() * 1000 if isinstance(v, str) else v for v in values], float
    )


def inside(x: Floats, y: Floats, corners_x: Floats, corners_y: Floats) -> Flags:
    """Whether each point is in the polygon: a ray from it then crosses an odd number of edges."""
    # Sorted by height, the points that an edge can concern are one stretch.
    near = np.flatnonzero((y >= corners_y.min()) & (y <= corners_y.max()))
    near = near[np.argsort(y[near])]
    across, up, is_odd = x[near], y[near], np.zeros(len(near), dtype=bool)
    ends = np.roll(corners_x, 1), np.roll(corners_y, 1)
    for x0, y0, x1, y1 in zip(corners_x, corners_y, *ends, strict=True):
        if y0 != y1:
            span = slice(*np.searchsorted(up, sorted([y0, y1])))
            is_odd[span] ^= across[span] < x0 + (up[span] - y0) * (x1 - x0) / (y1 - y0)
    found = np.zeros(len(x), dtype=bool)
    found[near] = is_odd
    return found
