"""A number against one x: the rows, the line and its bands."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.arrays import thinned
from regression_core.checks.residuals import most_influential
from regression_core.figures import style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import BLUE, GREEN, GREY, ORANGE, axis, figure, placed, spanning
from regression_core.judging.validation import Validation
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.inverse import Solved
from regression_core.modelling.methods import method_named
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Category, Variable
from regression_core.wording.numbers import confidence, number

Traces = list[dict[str, Any]]
Axis = dict[str, Any]


def _curve(
    curve: pd.DataFrame, along: Variable, alpha: float, label: str, colour: str = ORANGE
) -> Traces:
    """The line, with the prediction and confidence intervals that the model gives."""
    x, level = placed(along, curve.index.to_numpy()), confidence(alpha)
    predicted, lower, upper, mean_lower, mean_upper = curve.to_numpy().T
    if isinstance(along, Category):
        name = label if np.isnan(mean_lower).all() else f"{label}, with its {level} range"
        return [style.whiskers(x, predicted, mean_lower, mean_upper, name, colour)]
    in_legend = colour == ORANGE
    bands = [
        style.band(x, low, high, f"{level} for {what}", colour, opacity, showlegend=in_legend)
        for low, high, what, opacity in (
            (lower, upper, "one new y", 0.1),
            (mean_lower, mean_upper, "the line", 0.25),
        )
        if np.isfinite([low, high]).all()
    ]
    return [style.line(x, predicted, label, colour), *bands]


def _name(spec: Spec) -> str:
    if spec.method != "least_squares":
        return method_named(spec.method).label
    return "Curve" if spec.curve else "Line"


def behind(traces: Traces) -> Traces:
    """Bands under the points and lines over them, with the legend in the order given."""
    ranked = [trace | {"legendrank": rank} for rank, trace in enumerate(traces)]
    return sorted(ranked, key=lambda trace: "fill" not in trace)


def clouds(fit: Fit, name: str) -> list[Cloud]:
    """The rows of `effect`: the fitted ones, and then any left out, unless y is adjusted."""
    y = effects.partial_residuals(fit, name)
    found = [Cloud(fit.source, fit.rows.positions, fit.rows.x[name], y, fit.encoding.drawn(name))]
    if not effects.is_adjusted(fit, name) and len(out := fit.left_out):
        y = fit.solution.numeric.per_unit(out, out.y)
        found.append(Cloud(fit.source, out.positions, out.x[name], y, fit.encoding.drawn(name)))
    return found


def effect(fit: Fit, name: str) -> Figure:
    """y against one x. With several x, the rows are adjusted to the others' typical values."""
    encoding, spec, x = fit.encoding, fit.spec, fit.encoding.drawn(name)
    cloud, *left_out = clouds(fit, name)
    weight, by = fit.typical_weight, effects.partner(encoding, name)
    has_many = by is not None and len(by.levels) > effects.MOST_LINES
    if encoding.follows(name):
        traces = cloud.joined()
    elif by is None or has_many or cloud.is_dense:
        pulling = most_influential(fit, 20) if cloud.is_dense else ()
        traces = cloud.traces(colour=GREY if by and not has_many else BLUE, keep=pulling)
    else:
        traces = [
            cloud.points(np.flatnonzero(fit.rows.x[by.name] == code), "", style.colour_of(code))
            | {"showlegend": False}
            for code in range(len(by.levels))
        ]

    def curve(rows: Rows, label: str, colour: str = ORANGE) -> Traces:
        found = effects.curve(fit.solution, fit.noise, rows, name, fit.alpha)
        return _curve(found, x, fit.alpha, label, colour)

    rows = effects.along(encoding, name, weight=weight)
    if by and has_many:
        traces += _many_lines(fit, name, by, rows.x[name][:: 1 if encoding.bends(name) else 7])
    elif by:
        for code, level in enumerate(by.levels):
            of_level = effects.along(encoding, name, {by.name: code}, weight)
            traces += curve(of_level, f"{by.name} {level}", style.colour_of(code))
    else:
        traces += curve(rows, "Mean" if isinstance(x, Category) else _name(spec))
    if fit.method.resists_outliers:
        usual = fit.mean.expected(fit.mean.estimate(fit.sample, None), encoding.design(rows))
        traces.append(style.line(placed(x, rows.x[name]), usual, "Least squares", GREY, "dash"))
    traces += [out.sample("Left out", GREY, "x") for out in left_out]
    title = fit.solution.numeric.label + ", other columns held fixed" * effects.is_adjusted(
        fit, name
    )
    return figure(
        behind(traces),
        axis(name, x),
        axis(title),
        f"{spec.y} against {name}, with the fitted line",
    )


def _many_lines(fit: Fit, name: str, by: Category, values: np.ndarray) -> Traces:
    """Each group's line, faint, and their average."""
    lines = effects.lines_by_level(fit, name, by, values).to_numpy()
    unscaled, x = fit.solution.numeric.unscaled, placed(fit.encoding.drawn(name), values)
    # A gap after each line parts it from the next.
    each = np.pad(unscaled(lines), ((0, 0), (0, 1)), constant_values=np.nan)
    faint = style.line(np.tile([*x, x[-1]], len(lines)), each.ravel(), f"Each {by.name}")
    faint["line"] = {"color": style.tint(GREY, max(0.15, min(0.7, 20 / len(lines)))), "width": 1}
    return [faint, style.line(x, unscaled(lines.mean(axis=0)), "Their average")]


def _diagonal(*values: np.ndarray) -> dict[str, Any]:
    ends = [max(v.min() for v in values), min(v.max() for v in values)]
    return style.guide(ends, ends)


def predicted_against_actual(fit: Fit) -> Figure:
    traces = Cloud(fit.source, fit.rows.positions, fit.expected, fit.rows.y).traces()
    axes = axis(f"Predicted {fit.spec.y}"), axis(f"Actual {fit.spec.y}")
    about = "Actual against predicted, on the fitted rows"
    return figure([*traces, _diagonal(fit.expected, fit.rows.y)], *axes, about, style.SHORT)


def split(validation: Validation) -> Figure:
    """Training and test rows with the training fit, on axes that no test share moves."""
    several = len(validation.fit.spec.x) > 1
    traces, across, up = (_split_by_prediction if several else _split_along_x)(validation)
    return figure(traces, across, up, "Training and test rows, with the training fit", 380)


def _split_along_x(validation: Validation) -> tuple[Traces, Axis, Axis]:
    fit, (name,) = validation.fit, validation.fit.spec.x
    x, mean, along = (
        fit.encoding.drawn(name),
        fit.solution.numeric,
        effects.along(fit.encoding, name),
    )
    whole, trained, tested = (
        Cloud(fit.source, rows.positions, rows.x[name], mean.per_unit(rows, rows.y), x).drawable()
        for rows in (fit.rows, validation.trained.rows, validation.tested.rows)
    )
    predicted = validation.solution.expected(along)
    line = style.line(placed(x, along.x[name]), predicted, "Training line", GREEN)
    if isinstance(x, Category):
        line |= {"mode": "markers", "marker": {"size": 14, "color": GREEN, "symbol": "square"}}
    if fit.encoding.follows(name):
        points = [*trained.joined("Training rows"), *tested.joined("Test rows", ORANGE)]
        line["line"]["width"] = 1.5
    else:
        points = [*trained.traces("Training rows"), tested.sample("Test rows", ORANGE, "diamond")]
    heights = np.append(whole.y, fit.solution.expected(along))
    return (
        [*points, line],
        axis(name, x) | spanning(whole.x, x),
        axis(mean.label) | spanning(heights),
    )


def _split_by_prediction(validation: Validation) -> tuple[Traces, Axis, Axis]:
    """Each row keeps its height, and moves across as the training fit's prediction of it does."""
    fit = validation.fit
    reach = spanning(np.append(fit.rows.y, fit.expected))
    trained, tested = (
        Cloud(fit.source, part.rows.positions, part.expected, part.rows.y).drawable()
        for part in (validation.trained, validation.tested)
    )
    traces = [*trained.traces("Training rows"), tested.sample("Test rows", ORANGE, "diamond")]
    at_edge = np.clip(tested.x, *reach["range"])
    if len(wild := thinned(np.flatnonzero(at_edge != tested.x), 200)):
        edge = tested.points(wild, "Off the chart", ORANGE, "x")
        edge["hovertemplate"] = edge["hovertemplate"].replace("%{x}", "%{text:.6~r}")
        traces.append(edge | {"x": at_edge[wild], "text": tested.x[wild], "cliponaxis": False})
    across = axis(f"{fit.spec.y} as predicted by the training fit") | reach
    traces.append(style.guide(reach["range"], reach["range"]))
    return traces, across, axis(fit.spec.y) | spanning(fit.rows.y)


def prediction(model: Model, name: str, given: Mapping[str, Any], fit: Fit | None) -> Figure:
    """The point on the line along one x, with the other x as they were typed."""
    x, held, found = model.encoding.drawn(name), model.held(given), model.predict(given)
    y, lower, upper = (found[column].to_numpy() for column in ("predicted", "lower", "upper"))
    point = style.whiskers([placed(x, held[name])], y, lower, upper, "Your prediction", GREEN)
    rows = effects.along(model.encoding, name, held)
    return _on_the_line(model, name, rows, model.weight_of(given), point, fit)


def solved(model: Model, y: float, found: Solved, weight: float, fit: Fit | None) -> Figure:
    """Where the line reaches a measured y, with the interval for x lying across."""
    (name,), answers = model.spec.x, np.array([astuple(a) for a in found.answers]).reshape(-1, 3)
    x, held = model.encoding.drawn(name), {name: answers[0, 0]} if len(answers) else {}
    rows = effects.along(model.encoding, name, held)
    # An interval with no end is drawn as far as the line is.
    ends = np.nan_to_num(answers, nan=np.nan, neginf=rows.x[name][0], posinf=rows.x[name][-1])
    at, lower, upper = placed(x, ends).T
    point = style.whiskers(at, at, lower, upper, "Your reading", GREEN, hovertemplate="%{x}")
    point |= {"y": [y] * len(at), "error_x": point.pop("error_y")}
    level = style.guide(placed(x, rows.x[name][[0, -1]]), [y, y])
    return _on_the_line(model, name, rows, weight, point, fit).add_trace(level)


def _on_the_line(
    model: Model, name: str, rows: Rows, weight: float, point: dict[str, Any], fit: Fit | None
) -> Figure:
    x, mean = model.encoding.drawn(name), model.solution.numeric
    rows = mean.made_up(rows, weight)
    traces: Traces = []
    if fit and len(model.spec.x) == 1:
        seen = mean.per_unit(fit.rows, fit.rows.y) * (weight if mean.multipliers else 1)
        traces += Cloud(fit.source, fit.rows.positions, fit.rows.x[name], seen, x).traces()
    curve = effects.curve(model.solution, model.noise, rows, name, model.alpha)
    traces += _curve(curve, x, model.alpha, _name(model.spec))
    point["marker"] |= {"size": 16, "line": {"color": "white", "width": 1.5}}
    about = f"The prediction on the line of {model.spec.y} against {name}"
    at = "".join(f", where {size.name} is {number(weight)}" for size in mean.multipliers)
    up = axis(mean.predicted_label + at)
    return figure(behind([*traces, point]), axis(name, x), up, about, 360)
