"""Then and now."""

import numpy as np
from plotly.graph_objects import Figure

from regression_core.figures import style
from regression_core.figures.style import BLUE, GREY, ORANGE, SHORT, axis, figure
from regression_core.judging.drift import Drift
from regression_core.judging.monitoring import Monitoring
from regression_core.modelling.variables import Category
from regression_core.wording.equation import scale_note
from regression_core.wording.numbers import value_of
from regression_core.wording.validation import SCORES

MOST_BARS = 7


def then_and_now(drift: Drift, has_drifted: bool) -> Figure:
    x, shares = drift.variable, np.array([drift.then, drift.now])
    if isinstance(x, Category):
        shown = np.sort(np.argsort(-shares.max(axis=0))[: 3 * MOST_BARS])
        shown = shown[shares[:, shown].any(axis=0)]
        shares, labels = shares[:, shown], [[*x.levels, "(new labels)"][i] for i in shown]
    else:
        starts = np.arange(0, len(drift.then), -(-len(drift.then) // MOST_BARS))
        cuts = [value_of(x, drift.cuts[start - 1]) for start in starts[1:]]
        shares = np.add.reduceat(shares, starts, axis=1)
        labels = [*(f"to {cut}" for cut in cuts), f"over {cuts[-1]}"]
    places, colour = np.arange(len(labels)), ORANGE if has_drifted else BLUE
    traces = [
        style.bars(places, shares[0], "Then", GREY),
        style.bars(places, shares[1], "Now", colour),
    ]
    across = axis(x.name + (": drifted" if has_drifted else "")) | style.labelled(labels)
    up = axis("Share of rows") | {"tickformat": ".0%"}
    return figure(traces, across, up, f"{x.name}, then and now", SHORT)


def over_time(seen: Monitoring) -> list[Figure]:
    """The error and, for a number, the bias in each period; nothing where there is no date."""
    if seen.performance is None or (periods := seen.performance.over_time) is None:
        return []
    loss, note = SCORES[seen.model.mean.LOSS], scale_note(seen.model.spec)
    charts, ends = [], periods.index[[0, -1]]
    for column, title, promised in (
        ("score", loss, seen.performance.promised),
        ("bias", "Bias", 0),
    ):
        if periods[column].notna().any():
            traces = [
                style.line(periods.index, periods[column], f"{title} now", BLUE)
                | {"mode": "lines+markers"},
                style.line(ends, [promised, promised], "Promised", GREY, "dash"),
            ]
            up = axis(title + note) | {"rangemode": "tozero"}
            charts.append(
                figure(traces, axis(str(periods.index.name)), up, f"{title} over time", SHORT)
            )
    return charts
