"""Training and test rows with the training fit, on axes that no test share moves."""

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import thinned
from regression_core.cache import cached
from regression_core.figures import style
from regression_core.figures.cloud import Cloud, Mark
from regression_core.figures.style import GREEN, ORANGE, Trace, axis, figure, placed, spanning
from regression_core.judging.validation import Validation
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.variables import Category

MARKS = Mark("Training rows"), Mark("Test rows", ORANGE, "diamond")
MOST_OFF_THE_CHART = 200


def split(validation: Validation) -> Figure:
    """Against x, or of several x, against the prediction."""
    fit, whole = validation.fit, _every_row(validation.fit)
    if x := whole.along:
        traces, line = (
            _along_x(validation),
            fit.solution.expected(effects.along(fit.encoding, x.name)),
        )
        across = axis(x.name, x) | spanning(whole.x, x)
        up = axis(fit.solution.numeric.label) | spanning(np.append(whole.y, line))
    else:
        across = axis(f"{fit.spec.y} as predicted by the training fit")
        across |= spanning(np.append(whole.x, whole.y))
        traces, up = (
            _by_prediction(validation, across["range"]),
            axis(fit.spec.y) | spanning(whole.y),
        )
    note = "" if x and fit.encoding.follows(x.name) else whole.thinning
    return figure(
        traces, across, up, "Training and test rows, with the training fit", legend_title=note
    )


@cached
def _every_row(fit: Fit) -> Cloud:
    """The axes and the rows to draw are taken from this, and so are the same for every split."""
    rows, (x, *others) = fit.usable, map(fit.encoding.drawn, fit.spec.x)
    if others:
        return Cloud(fit.source, rows.positions, fit.solution.expected(rows), rows.y).drawable()
    y = fit.solution.numeric.per_unit(rows, rows.y)
    return Cloud(fit.source, rows.positions, rows.x[x.name], y, x).drawable()


def _sides(validation: Validation) -> np.ndarray:
    """For each row of the data, 0 if it was trained on, 1 if it was tested, and otherwise -1."""
    sides = np.full(len(validation.fit.source.frame), -1, np.int8)
    sides[validation.trained.rows.positions], sides[validation.tested.rows.positions] = 0, 1
    return sides


def _along_x(validation: Validation) -> list[Trace]:
    encoding, whole = validation.fit.encoding, _every_row(validation.fit)
    x, sides = encoding.drawn(validation.fit.spec.x[0]), _sides(validation)[whole.positions]
    rows = effects.along(encoding, x.name)
    predicted = validation.solution.expected(rows)
    line = style.line(placed(x, rows.x[x.name]), predicted, "Training line", GREEN)
    if isinstance(x, Category):
        line |= {"mode": "markers", "marker": {"size": 14, "color": GREEN, "symbol": "square"}}
    if not encoding.follows(x.name):
        return [*whole.parted(sides[whole.drawn.which], MARKS), line]
    line["line"]["width"] = 1.5
    trained, tested = (
        whole.where(sides == side).joined(mark.name, mark.colour) for side, mark in enumerate(MARKS)
    )
    return [*trained, *tested, line]


def _by_prediction(validation: Validation, ends: list[float]) -> list[Trace]:
    """Each row keeps its height, and moves across as the training fit's prediction of it does."""
    whole, tested = _every_row(validation.fit), validation.tested
    predicted = np.full(len(whole.source.frame), np.nan)
    for part in (validation.trained, tested):
        predicted[part.rows.positions] = part.expected
    shown = whole.positions[whole.drawn.which]
    sides = _sides(validation)[shown]
    traces = [
        trace | {"x": predicted[shown[sides == side]]}
        for side, trace in enumerate(whole.parted(sides, MARKS))
    ]
    is_off = (tested.expected < ends[0]) | (tested.expected > ends[1])
    if len(off := thinned(np.flatnonzero(is_off), MOST_OFF_THE_CHART)):
        x = tested.expected[off]
        edge = Cloud(
            whole.source, tested.rows.positions[off], x.clip(ends[0], ends[1]), tested.rows.y[off]
        )
        hover = "%{customdata[0]}<br>%{text:.6~r}, %{y:.6~r}<extra></extra>"
        trace = edge.trace("Off the chart", ORANGE, "x")
        traces.append(trace | {"text": x, "hovertemplate": hover, "cliponaxis": False})
    return [*traces, style.guide(ends, ends)]
