"""Rows on a chart: a few as points, many as density with the extreme ones still as points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regression_core.arrays import Floats, Integers, quietly, thinned
from regression_core.columns.source import Source
from regression_core.figures.style import BLUE, line, placed, safe, tint
from regression_core.modelling.variables import Category, Decades, Variable

MOST_POINTS = 2_500
MOST_JOINED = 10_000
EXTREME_POINTS = 200
SAMPLE_POINTS = 300
ACROSS, UP = 90, 50


@dataclass(frozen=True, eq=False)
class Cloud:
    """`positions` are the rows' places in `source`. `along` is what x is, if it is a column."""

    source: Source
    positions: Integers
    x: Any
    y: Floats
    along: Variable | None = None

    @property
    def is_dense(self) -> bool:
        return len(self.y) > MOST_POINTS

    def drawable(self) -> "Cloud":
        """Without the rows that have no place, such as those with a gap in x."""
        has_x = self.x >= 0 if isinstance(self.along, Category) else np.isfinite(self.x)
        if (shown := has_x & np.isfinite(self.y)).all():
            return self
        return Cloud(self.source, self.positions[shown], self.x[shown], self.y[shown], self.along)

    @quietly
    def traces(
        self, name: str = "Rows", colour: str = BLUE, keep: Any = ()
    ) -> list[dict[str, Any]]:
        """`keep` are places in this cloud that stay as points however dense it is."""
        if (drawable := self.drawable()) is not self:
            return drawable.traces(name, colour)
        if not self.is_dense:
            return [self.points(np.arange(len(self.y)), name, colour)]
        across: Floats
        if isinstance(self.along, Category):
            # Three cells for each level, of which the middle one is filled.
            columns, across = 3 * self.x + 1, (np.arange(3 * len(self.along.levels)) - 1) / 3
        elif isinstance(self.along, Decades):
            columns, across = _binned(np.log(self.across(slice(None))), ACROSS)
            across = np.exp(across)
        else:
            columns, across = _binned(self.x, ACROSS)
        rows, up = _binned(self.y, UP)
        cells = rows * len(across) + columns
        counts = np.bincount(cells, minlength=len(across) * len(up))
        shading = {
            "type": "heatmap",
            "x": placed(self.along, across),
            "y": up,
            "z": np.where(counts, np.log1p(counts), np.nan).reshape(len(up), -1).astype(np.float32),
            "zmin": 0,
            "colorscale": [
                [0, tint(colour, 0.05)],
                [0.5, tint(colour, 0.35)],
                [1, tint(colour, 0.9)],
            ],
            "showscale": False,
            "hoverinfo": "skip",
        }
        extremes = [self.x.argmin(), self.x.argmax(), self.y.argmin(), self.y.argmax(), *keep]
        lonely = np.union1d(_loneliest(cells, counts), extremes)
        label = f"{name}: {len(self.y):,} as density, extremes as points"
        return [shading, self.points(lonely, label, colour)]

    def joined(self, name: str = "Rows", colour: str = BLUE) -> list[dict[str, Any]]:
        """A series: a thin line through each date's mean, and the rows. Of many, only the line."""
        dates, of_row = np.unique(self.x, return_inverse=True)
        of_row = of_row * min(len(dates), MOST_JOINED) // len(dates)
        x, y = (np.bincount(of_row, values) / np.bincount(of_row) for values in (self.x, self.y))
        path = line(placed(self.along, x), y, name) | {"line": {"color": colour, "width": 1}}
        if self.is_dense and len(x) > len(self.y) / 2:
            return [path]
        rows = self.traces(name, colour)
        rows[-1]["marker"]["size"] = 5 if len(self.y) < 500 else 3
        return [*rows, path | {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}]

    def sample(self, name: str, colour: str, symbol: str) -> dict[str, Any]:
        """Points only, to lie over another cloud. Of many, the label says how few are drawn."""
        which = np.arange(len(self.y))
        if self.is_dense:
            which = np.union1d(thinned(which, SAMPLE_POINTS), [self.y.argmin(), self.y.argmax()])
            name = f"{name}: {len(which)} of {len(self.y):,} drawn"
        return self.points(which, name, colour, symbol)

    def across(self, which: Integers | slice) -> Any:
        """Where these rows stand on the x axis."""
        x = placed(self.along, self.x[which])
        if isinstance(self.along, Category):
            # The golden ratio spreads any run of rows evenly, and a row always lands in one spot.
            return x + (self.positions[which] * 0.6180339887 % 1 - 0.5) / 2.5
        return x

    def points(
        self, which: Integers, name: str, colour: str, symbol: str = "circle"
    ) -> dict[str, Any]:
        """Each point's `customdata` is its row's name, then its place in the data."""
        positions, x = self.positions[which], self.across(which)
        names = map(safe, self.source.row_names(positions))
        is_few = len(which) <= 200 and not self.is_dense
        place = "" if isinstance(self.along, Category) else "%{x}, "
        # Where 0 stands on a logarithmic axis is not its value.
        own = {"text": np.char.mod("%g", self.x[which])} if isinstance(self.along, Decades) else {}
        place = "%{text}, " if own else place
        return own | {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": self.y[which],
            "name": safe(name),
            "customdata": np.array([list(names), positions.tolist()], dtype=object).T,
            "marker": {
                "color": tint(colour, 0.8 if is_few else 0.6),
                "size": 8 if is_few else 5,
                "symbol": symbol,
            },
            "hovertemplate": "%{customdata[0]}<br>" + place + "%{y:.6~r}<extra></extra>",
        }


def _binned(values: Floats, count: int) -> tuple[Integers, Floats]:
    """Each value's bin, and the bins' middles. Whole numbers get whole bins, or stripes appear."""
    low, span = values.min(), np.ptp(values)
    width = span / (count - 1) or 1.0
    if span > count / 3 and np.all(thinned(values, 1_000) % 1 == 0):
        width = np.ceil(width)
    bins = ((values - low) * (1 / width) + 0.5).astype(np.int64)
    return bins, low + width * np.arange(bins.max() + 1)


def _loneliest(cells: Integers, counts: Integers) -> Integers:
    """The rows in the emptiest cells."""
    ordered = np.sort(counts[counts > 0])
    most = max(ordered[np.cumsum(ordered) <= EXTREME_POINTS].max(initial=1), 1)
    return np.asarray(thinned(np.flatnonzero((counts <= most)[cells]), EXTREME_POINTS))
