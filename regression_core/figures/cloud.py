"""Rows on a chart, as points. Of many, some are drawn, and are darker for those they stand for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from regression_core.arrays import Flags, Floats, Integers, quietly
from regression_core.columns.source import Source
from regression_core.figures.style import BLUE, Trace, line, placed, safe, tint
from regression_core.figures.thinning import DRAWN, MOST_POINTS, Drawn, drawn_of
from regression_core.modelling.variables import Category, Decades, Variable

MOST_JOINED = 10_000
SHADES = 20


class Mark(NamedTuple):
    """How one kind of row is named and drawn."""

    name: str
    colour: str = BLUE
    symbol: str = "circle"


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
        shown = has_x & np.isfinite(self.y)
        return self if shown.all() else self.where(shown)

    def where(self, shown: Flags) -> "Cloud":
        return replace(self, positions=self.positions[shown], x=self.x[shown], y=self.y[shown])

    @cached_property
    @quietly
    def drawn(self) -> Drawn:
        x = self.across(slice(None))
        x = np.log(x) if isinstance(self.along, Decades) else x
        return drawn_of(x, self.y)

    @property
    def thinning(self) -> str:
        """What a legend must say where not every row is drawn."""
        return f"{DRAWN:,} of {len(self.y):,} drawn" * self.is_dense

    def trace(self, name: str = "Rows", colour: str = BLUE, symbol: str = "circle") -> Trace:
        cloud = self.drawable()
        label = f"{name}: {cloud.thinning}" if cloud.is_dense else name
        return cloud.points(cloud.drawn, Mark(label, colour, symbol))

    def parted(self, kinds: Integers, marks: Sequence[Mark]) -> list[Trace]:
        """A trace for each mark. `kinds` gives the mark of each row that is drawn."""
        which, weights = self.drawn.which, self.drawn.weights
        return [
            self.points(Drawn(which[kinds == kind], weights[kinds == kind]), mark)
            for kind, mark in enumerate(marks)
        ]

    def joined(self, name: str = "Rows", colour: str = BLUE) -> list[Trace]:
        """A series: a thin line through each date's mean, and the rows. Of many, only the line."""
        dates, of_row = np.unique(self.x, return_inverse=True)
        of_row = of_row * min(len(dates), MOST_JOINED) // len(dates)
        x, y = (np.bincount(of_row, values) / np.bincount(of_row) for values in (self.x, self.y))
        path = line(placed(self.along, x), y, name) | {"line": {"color": colour, "width": 1}}
        if self.is_dense and len(x) > len(self.y) / 2:
            return [path]
        rows = self.trace(name, colour)
        rows["marker"]["size"] = 5 if len(self.y) < 500 else 3
        return [rows, path | {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}]

    def across(self, which: Integers | slice) -> Any:
        """Where these rows stand on the x axis."""
        x = placed(self.along, self.x[which])
        if isinstance(self.along, Category):
            # The golden ratio spreads any run of rows evenly, and a row always lands in one spot.
            return x + (self.positions[which] * 0.6180339887 % 1 - 0.5) / 2.5
        return x

    def points(self, drawn: Drawn, mark: Mark) -> Trace:
        """Each point's `customdata` is its row's name, then its place in the data."""
        which = drawn.which
        positions = self.positions[which]
        names = map(safe, self.source.row_names(positions))
        place = "" if isinstance(self.along, Category) else "%{x}, "
        # Where 0 stands on a logarithmic axis is not its value.
        own = {"text": np.char.mod("%g", self.x[which])} if isinstance(self.along, Decades) else {}
        place = "%{text}, " if own else place
        size, opacity = (
            np.interp(len(self.y), [100, 1_500], ends) for ends in ([8, 5], [0.8, 0.6])
        )
        marker: Trace = {
            "color": tint(mark.colour, round(opacity, 2)),
            "size": size,
        }
        if self.is_dense:
            depth = np.log(drawn.weights) / np.log(max(self.drawn.weights.max(), 8))
            marker = {
                "color": (SHADES * depth).astype(np.uint8),
                "colorscale": [[0, tint(mark.colour, 0.4)], [1, tint(mark.colour, 0.9)]],
                "cmin": 0,
                "cmax": SHADES,
                "size": 6,
            }
        return own | {
            "type": "scatter",
            "mode": "markers",
            "x": self.across(which),
            "y": self.y[which],
            "name": safe(mark.name),
            "customdata": np.array([list(names), positions.tolist()], dtype=object).T,
            "marker": marker | {"symbol": mark.symbol},
            "hovertemplate": "%{customdata[0]}<br>" + place + "%{y:.6~r}<extra></extra>",
        }
