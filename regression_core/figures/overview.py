"""A table at a glance."""

import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures.style import axis, figure, labelled


def correlation_map(correlations: pd.DataFrame) -> Figure:
    heat = {
        "type": "heatmap",
        "z": correlations.to_numpy(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, "#E8833A"], [0.5, "#F2F2F2"], [1, "#4F9FD8"]],
        "textfont": {"color": "#111"},
        "colorbar": {"title": {"text": "r"}, "thickness": 12},
        "texttemplate": "%{z:.2f}" if len(correlations) <= 16 else "",
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": "%{x} and %{y}: r = %{z:.4f}<extra></extra>",
    }
    names = axis("") | labelled(correlations.columns)
    about, height = "Pearson correlations of the number columns", max(360, 22 * len(correlations))
    return figure([heat], names, names | {"autorange": "reversed"}, about, height)
