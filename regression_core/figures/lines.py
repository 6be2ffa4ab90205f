"""A number against one x: the rows, the line and its bands."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import quietly
from regression_core.figures import style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import BLUE, GREEN, GREY, ORANGE, axis, figure, placed
from regression_core.judging.residuals import most_influential
from regression_core.judging.validation import Scored, Validation
from regression_core.modelling import effects, linear
from regression_core.modelling.fit import Fit
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows
from regression_core.modelling.solution import Solution
from regression_core.modelling.variables import Category
from regression_core.wording.equation import METHODS
from regression_core.wording.numbers import confidence

Traces = list[dict[str, Any]]


@quietly
def _curve(
    solution: Solution, rows: Rows, name: str, alpha: float, label: str, colour: str = ORANGE
) -> Traces:
    """The line over made-up rows, with whichever ranges the method gives."""
    variable, level = rows.encoding[name], confidence(alpha)
    x = placed(variable, rows.x[name])
    line, lower, upper, mean_lower, mean_upper = linear.predictions(
        solution, rows, rows.design(), alpha
    )
    if isinstance(variable, Category):
        return [
            style.whiskers(
                x, line, mean_lower, mean_upper, f"{label}, with its {level} range", colour
            )
        ]
    in_legend = colour == ORANGE
    bands = [
        style.band(x, low, high, f"{level} for {what}", colour, opacity, showlegend=in_legend)
        for low, high, what, opacity in (
            (lower, upper, "one new y", 0.1),
            (mean_lower, mean_upper, "the line", 0.25),
        )
        if np.isfinite([low, high]).all()
    ]
    return [style.line(x, line, label, colour), *bands]


def _behind(traces: Traces) -> Traces:
    """Bands under the points and lines over them, with the legend in the order given."""
    ranked = [trace | {"legendrank": rank} for rank, trace in enumerate(traces)]
    return sorted(ranked, key=lambda trace: "fill" not in trace)


def clouds(fit: Fit, name: str) -> list[Cloud]:
    """The rows of `effect`: the fitted ones, and then any left out, unless y is adjusted."""
    y = fit.remember("adjusted y", lambda: effects.adjusted_y(fit, name), name)
    found = [Cloud(fit.source, fit.rows.positions, fit.rows.x[name], y, fit.encoding[name])]
    if y is fit.rows.y and len(out := fit.left_out):
        found.append(Cloud(fit.source, out.positions, out.x[name], out.y, fit.encoding[name]))
    return found


def effect(fit: Fit, name: str) -> Figure:
    """y against one x. With several x, the rows are adjusted to the others' typical values."""
    encoding, spec, x = fit.encoding, fit.spec, fit.encoding[name]
    cloud, *left_out = clouds(fit, name)
    weight, by = fit.typical_weight, effects.partner(encoding, name)
    if by is None or cloud.is_dense:
        pulling = most_influential(fit, 20) if cloud.is_dense else ()
        traces = cloud.traces(colour=GREY if by else BLUE, keep=pulling)
    else:
        traces = [
            cloud.points(np.flatnonzero(fit.rows.x[by.name] == code), "", style.colour_of(code))
            | {"showlegend": False}
            for code in range(len(by.levels))
        ]
    if by:
        for code, level in enumerate(by.levels):
            rows = effects.along(encoding, name, {by.name: code}, weight)
            traces += _curve(
                fit.solution, rows, name, spec.alpha, f"{by.name} {level}", style.colour_of(code)
            )
    else:
        rows = effects.along(encoding, name, weight=weight)
        label = "Line" if spec.method == "least_squares" else METHODS[spec.method]
        traces += _curve(
            fit.solution, rows, name, spec.alpha, "Mean" if isinstance(x, Category) else label
        )
    if spec.method != "least_squares":
        usual = linear.expected(linear.least_squares(fit.factor, len(fit.rows)), rows)
        traces.append(style.line(placed(x, rows.x[name]), usual, "Least squares", GREY, "dash"))
    traces += [out.sample("Left out", GREY, "x") for out in left_out]
    title = spec.y if cloud.y is fit.rows.y else f"{spec.y}, other columns held fixed"
    return figure(
        _behind(traces),
        axis(name, x),
        axis(title),
        f"{spec.y} against {name}, with the fitted line",
    )


def _diagonal(*values: np.ndarray) -> dict[str, Any]:
    ends = [max(v.min() for v in values), min(v.max() for v in values)]
    return style.guide(ends, ends)


def predicted_against_actual(fit: Fit) -> Figure:
    traces = Cloud(fit.source, fit.rows.positions, fit.expected, fit.rows.y).traces()
    axes = axis(f"Predicted {fit.spec.y}"), axis(f"Actual {fit.spec.y}")
    about = "Actual against predicted, on the fitted rows"
    return figure([*traces, _diagonal(fit.expected, fit.rows.y)], *axes, about, style.SHORT)


def split(validation: Validation) -> Figure:
    """Training and test rows with the training line: against x, or of several, the prediction."""
    fit, (x, *others) = validation.fit, validation.fit.encoding.x

    def cloud(part: Scored) -> Cloud:
        across = part.expected if others else part.rows.x[x.name]
        return Cloud(fit.source, part.rows.positions, across, part.rows.y, None if others else x)

    traces = [
        *cloud(validation.trained).traces("Training rows"),
        cloud(validation.tested).sample("Test rows", ORANGE, "diamond"),
    ]
    if others:
        traces.append(_diagonal(validation.trained.expected, validation.trained.rows.y))
    else:
        rows = effects.along(fit.encoding, x.name)
        line = linear.expected(validation.solution, rows)
        trace = style.line(placed(x, rows.x[x.name]), line, "Training line", GREEN)
        traces.append(
            trace
            | {
                "mode": "markers" if isinstance(x, Category) else "lines",
                "marker": {"size": 14, "color": GREEN, "symbol": "square"},
            }
        )
    across = axis(f"{fit.spec.y} as predicted by the training fit") if others else axis(x.name, x)
    return figure(
        traces, across, axis(fit.spec.y), "Training and test rows, with the training fit", 380
    )


def prediction(model: Model, name: str, given: Mapping[str, Any], fit: Fit | None) -> Figure:
    """The point on the line along one x, with the other x as they were typed."""
    x, held, found = model.encoding[name], model.held(given), model.predict(given)
    rows = effects.along(model.encoding, name, held, model.weight_of(given))
    traces: Traces = []
    if fit and len(model.spec.x) == 1:
        traces += fit.remember(
            "faint rows",
            lambda: Cloud(fit.source, fit.rows.positions, fit.rows.x[name], fit.rows.y, x).traces(),
        )
    traces += _curve(model.solution, rows, name, model.spec.alpha, "Line")
    y, lower, upper = (found[column].to_numpy() for column in ("predicted", "lower", "upper"))
    point = style.whiskers([placed(x, held[name])], y, lower, upper, "Your prediction", GREEN)
    point["marker"] |= {"size": 16, "line": {"color": "white", "width": 1.5}}
    about = f"The prediction on the line of {model.spec.y} against {name}"
    return figure(_behind([*traces, point]), axis(name, x), axis(model.spec.y), about, 360)
