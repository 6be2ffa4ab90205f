"""Points coloured by a category."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from regression_core.columns.choices import Column
from regression_core.figures.cloud import Cloud, Mark
from regression_core.figures.style import GREY, PALETTE, Trace, shortened


def can_colour(columns: Iterable[Column], rows: int) -> list[str]:
    """Labels that rows share, and numbers with no more values than there are colours."""
    return [
        column.name
        for column in columns
        if column.is_predictor
        and column.distinct <= (rows / 2 if column.kind == "text" else min(len(PALETTE), rows / 3))
    ]


def coloured(cloud: Cloud, name: str) -> list[Trace]:
    """The commonest values each have a colour, over the rest and the blanks in grey."""
    cells = cloud.source.column(name).iloc[cloud.positions]
    counts = cells.value_counts().loc[lambda counts: counts > 0]
    levels = sorted(counts.index[: len(PALETTE)], key=lambda level: (isinstance(level, str), level))
    kinds = 1 + pd.Index(levels, dtype=object).get_indexer(pd.Index(cells.iloc[cloud.drawn.which]))
    marks = [
        Mark(shortened(f"{level:.12g}" if isinstance(level, float) else str(level)), colour)
        for level, colour in zip(levels, PALETTE, strict=False)
    ]
    rest = Mark("Others" if len(counts) > len(levels) else "Blank", GREY)
    others, *traces = cloud.parted(np.asarray(kinds), [rest, *marks])
    return [others] * bool(len(others["y"])) + traces
