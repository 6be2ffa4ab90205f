"""A scatter as a small SVG picture, which a browser shows without loading Plotly."""

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, thinned
from regression_core.columns.kinds import kind_of, values_of
from regression_core.figures.style import BLUE, ORANGE, colour_of

WIDTH, HEIGHT, MARGIN = 160, 110, 6
MOST_DOTS = 600


def thumbnail(x: pd.Series, y: pd.Series) -> str:
    """The rows with their least-squares line; or, where y is classes, a coloured strip of each."""
    rows = thinned(np.flatnonzero(x.notna() & y.notna()), MOST_DOTS)
    heights: Floats
    if is_classes := kind_of(y) == "text":
        codes = pd.factorize(y, sort=True)[0]
        heights = codes + np.random.default_rng(0).uniform(0, 0.6, len(y))
    else:
        codes, heights = np.zeros(len(y), int), values_of(y)
    across, down = _scaled(values_of(x)[rows], WIDTH), _scaled(-heights[rows], HEIGHT)
    radius = np.clip(26 / len(rows) ** 0.5, 1, 3)
    shapes = [
        f'<circle cx="{a:.1f}" cy="{d:.1f}" r="{radius:.1f}" fill="{colour_of(code)}"/>'
        for a, d, code in zip(across, down, codes[rows], strict=True)
    ]
    if kind_of(x) == "date":
        path = " ".join(f"{a:.1f},{d:.1f}" for a, d in zip(across, down, strict=True))
        shapes = [f'<polyline points="{path}" fill="none" stroke="{BLUE}"/>']
    if not is_classes:
        left, right = np.polyval(np.polyfit(across, down, 1), [MARGIN, WIDTH - MARGIN])
        ends = f"M{MARGIN} {left:.1f}L{WIDTH - MARGIN} {right:.1f}"
        shapes.append(f'<path d="{ends}" stroke="{ORANGE}" stroke-width="2"/>')
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
    return f'{svg} fill-opacity="0.75" stroke-linecap="round">{"".join(shapes)}</svg>'


def _scaled(values: Floats, size: int) -> Floats:
    return np.interp(values, [values.min(), values.max()], [MARGIN, size - MARGIN])
