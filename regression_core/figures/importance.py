"""Which x matter, to the model and to one prediction, and how a pair of them acts together."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import style
from regression_core.figures.style import BLUE, ORANGE, SHORT, axis, figure, placed
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes
from regression_core.modelling.variables import Category, Variable
from regression_core.wording.numbers import being, number, value_of
from regression_core.wording.validation import score_name


def _ranked(values: pd.Series, title: str, about: str, **more: Any) -> Figure:
    bars = style.bars(values.to_numpy(), np.arange(len(values)), orientation="h", **more)
    bars |= {"hovertemplate": "%{x:.4~r}<extra></extra>", "textposition": "auto"}
    bars["marker"]["color"] = [ORANGE if value < 0 else BLUE for value in values]
    names = {"automargin": True, "autorange": "reversed"} | style.labelled(values.index)
    height, margin = 70 + 24 * len(values), {"l": 10, "r": 10, "t": 5, "b": 55}
    return figure([bars], axis(title) | {"zeroline": True}, names, about, height, margin=margin)


def columns_that_matter(fit: Fit, most: int) -> Figure:
    title = f"Rise in {score_name(fit.mean.LOSS)} with the column shuffled"
    return _ranked(fit.importance.head(most), title, "Which columns matter")


def why(moves: pd.Series, title: str, most: int = 7) -> Figure:
    """The largest of what each x adds, and the rest together, less trifles."""
    moves = moves[moves.abs().sort_values(ascending=False, kind="stable").index]
    moves = moves[moves.abs() > moves.abs().max() / 100]
    if len(moves) > most:
        rest = pd.Series({f"{len(moves) - most + 1} others": moves.iloc[most - 1 :].sum()})
        moves = pd.concat([moves.iloc[: most - 1], rest])
    texts = ["+" * (move > 0) + number(move, 3) for move in moves]
    return _ranked(moves, title, "How far each x moves this prediction", text=texts)


def pair(fit: Fit, first: Variable, second: Variable) -> Figure:
    """The prediction along one x, as a line for each of a few values of the other."""
    x, by = sorted([first, second], key=lambda v: -len(np.unique(effects.few_values(fit, v, 9))))
    values = effects.few_values(fit, x, 8 if isinstance(x, Category) else 41)
    shown, traces = fit.mean.reported[-1] if isinstance(fit.mean, Classes) else 0, []
    for place, held in enumerate(effects.few_values(fit, by, 4 if isinstance(by, Category) else 3)):
        rows = effects.at(fit.encoding, x.name, values, {by.name: held})
        line = style.line(
            placed(x, values),
            np.atleast_2d(fit.solution.expected(rows))[shown],
            f"{by.name} {value_of(by, held)}",
            style.colour_of(place),
        )
        traces.append(line | {"mode": "lines+markers" if isinstance(x, Category) else "lines"})
    y = fit.mean.y
    up = f"Probability of {being(y, shown)}" if isinstance(y, Category) else y.name
    return figure(traces, axis(x.name, x), axis(up), f"{x.name} together with {by.name}", SHORT)
