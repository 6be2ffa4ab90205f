"""A table at a glance."""

import math
from itertools import product

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures.style import axis, figure, labelled, safe, tiles
from regression_core.wording.numbers import number


def correlation_map(correlations: pd.DataFrame) -> Figure:
    values, pairs = correlations.to_numpy(), product(correlations.columns, repeat=2)
    texts = [f"{r:.2f}" if len(values) <= 16 and not math.isnan(r) else "" for r in values.flat]
    hover = [safe(f"{a} and {b}: r = {number(correlations[a][b])}") for a, b in pairs]
    key, colours = {"title": {"text": "r"}, "thickness": 12}, ["#E8833A", "#F2F2F2", "#4F9FD8"]
    heat = tiles(values, texts, hover, colorscale=colours, cmin=-1, cmax=1, colorbar=key)
    names = axis("") | labelled(correlations.columns)
    about, height = "Pearson correlations of the number columns", max(360, 22 * len(correlations))
    return figure([heat], names, names | {"autorange": "reversed"}, about, height)
