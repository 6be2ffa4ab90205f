"""A number against one x: the rows, the line and its bands."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.figures import style
from regression_core.figures.cloud import Cloud, Mark
from regression_core.figures.colouring import coloured
from regression_core.figures.split import split as split
from regression_core.figures.style import GREEN, GREY, ORANGE, Trace, axis, figure, placed
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.inverse import Solved
from regression_core.modelling.methods import method_named
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows
from regression_core.modelling.spec import Spec
from regression_core.modelling.variables import Category, Variable
from regression_core.wording.numbers import confidence, number

Traces = list[Trace]


def _curve(
    curve: pd.DataFrame,
    along: Variable,
    alpha: float,
    label: str,
    cloud: Cloud | None,
    colour: str = ORANGE,
) -> Traces:
    """The line, with the prediction and confidence intervals that the model gives."""
    x, level = placed(along, curve.index.to_numpy()), confidence(alpha)
    predicted, lower, upper, mean_lower, mean_upper = curve.to_numpy().T
    if isinstance(along, Category):
        name = label if np.isnan(mean_lower).all() else f"{label}, with its {level} range"
        return [style.whiskers(x, predicted, mean_lower, mean_upper, name, colour)]
    bands = [
        style.band(x, low, high, f"{level} for {what}", colour, opacity)
        for low, high, what, opacity in (
            (lower, upper, "one new y", 0.1),
            (mean_lower, mean_upper, "the line", 0.25),
        )
        if np.isfinite([low, high]).all()
    ]
    if bands and cloud and cloud.is_dense:
        # So many points would hide the widest band, which therefore lies over them, outlined.
        edge = {"color": colour, "dash": "dot", "width": 1.5}
        bands[0] |= {"mode": "lines", "line": edge, "fillcolor": style.tint(colour, 0.03)}
    return [style.line(x, predicted, label, colour), *bands]


def _name(spec: Spec) -> str:
    if spec.method != "least_squares":
        return method_named(spec.method).label
    return "Curve" if spec.curve else "Line"


def behind(traces: Traces) -> Traces:
    """Bands under the points and lines over them, with the legend in the order given."""
    ranked = [trace | {"legendrank": rank} for rank, trace in enumerate(traces)]
    return sorted(ranked, key=lambda trace: trace["mode"] != "none")


def clouds(fit: Fit, name: str) -> list[Cloud]:
    """The rows of `effect`: the fitted ones, and then any left out, unless y is adjusted."""
    y = effects.partial_residuals(fit, name)
    found = [Cloud(fit.source, fit.rows.positions, fit.rows.x[name], y, fit.encoding.drawn(name))]
    if not effects.is_adjusted(fit, name) and len(out := fit.left_out):
        y = fit.solution.numeric.per_unit(out, out.y)
        found.append(Cloud(fit.source, out.positions, out.x[name], y, fit.encoding.drawn(name)))
    return found


def effect(fit: Fit, name: str, colour_by: str | None = None) -> Figure:
    """y against one x. With several x, the rows are adjusted to the others' typical values.

    Groups that have a line each are coloured as their lines are, and otherwise by `colour_by`.
    """
    encoding, spec, x = fit.encoding, fit.spec, fit.encoding.drawn(name)
    cloud, *left_out = (cloud.drawable() for cloud in clouds(fit, name))
    rows, by = (
        effects.along(encoding, name, weight=fit.typical_weight),
        effects.partner(encoding, name),
    )
    legend = None
    if by and len(by.levels) <= effects.MOST_LINES:
        traces, legend = _line_for_each(fit, cloud, name, by), by.name
    else:
        if colour_by:
            traces, legend = coloured(cloud, colour_by), colour_by
        else:
            traces = cloud.joined() if encoding.follows(name) else [cloud.trace()]
        # Orange would pass for one of the groups.
        colour = style.SLATE if colour_by else ORANGE
        if by:
            values = rows.x[name][:: 1 if encoding.bends(name) else 7]
            traces += _many_lines(fit, name, by, values, colour)
        else:
            found = effects.curve(fit.solution, fit.noise, rows, name, fit.alpha)
            label = "Mean" if isinstance(x, Category) else _name(spec)
            line, *bands = _curve(found, x, fit.alpha, label, cloud, colour)
            # The colours need the legend's room.
            traces += [line, *(band | {"showlegend": not colour_by} for band in bands)]
    if fit.method.resists_outliers:
        usual = fit.mean.expected(fit.mean.estimate(fit.sample, None), encoding.design(rows))
        traces.append(style.line(placed(x, rows.x[name]), usual, "Least squares", GREY, "dash"))
    traces += [out.trace("Left out", GREY, "x") for out in left_out]
    title = fit.solution.numeric.label + ", other columns held fixed" * effects.is_adjusted(
        fit, name
    )
    return figure(
        behind(traces),
        axis(name, x),
        axis(title),
        f"{spec.y} against {name}, with the fitted line",
        legend_title=f"{legend} ({cloud.thinning})" if legend and cloud.is_dense else legend or "",
    )


def _line_for_each(fit: Fit, cloud: Cloud, name: str, by: Category) -> Traces:
    """Each runs over its own rows. Bands would overlap, and hide the lines."""
    marks = [Mark(str(level), style.colour_of(code)) for code, level in enumerate(by.levels)]
    of_row = np.zeros(len(fit.source.frame), np.int64)
    of_row[fit.rows.positions] = fit.rows.x[by.name]
    points = cloud.parted(of_row[cloud.positions[cloud.drawn.which]], marks)
    lines, grid = [], effects.along(fit.encoding, name).x[name]
    for code, (label, colour, _) in enumerate(marks):
        own = fit.rows.x[name][fit.rows.x[by.name] == code]
        within = grid.clip(np.nanmin(own), np.nanmax(own))
        rows = effects.at(fit.encoding, name, within, {by.name: code})
        x, group = placed(cloud.along, rows.x[name]), {"legendgroup": str(code)}
        lines.append(style.line(x, fit.solution.expected(rows), label, colour) | group)
        points[code] |= group | {"name": "", "showlegend": False}
    return [*points, *lines]


def _many_lines(fit: Fit, name: str, by: Category, values: np.ndarray, colour: str) -> Traces:
    """Each group's line, faint, and their average."""
    lines = effects.lines_by_level(fit, name, by, values).to_numpy()
    unscaled, x = fit.solution.numeric.unscaled, placed(fit.encoding.drawn(name), values)
    # A gap after each line parts it from the next.
    each = np.pad(unscaled(lines), ((0, 0), (0, 1)), constant_values=np.nan)
    faint = style.line(np.tile([*x, x[-1]], len(lines)), each.ravel(), f"Each {by.name}")
    faint["line"] = {"color": style.tint(GREY, max(0.15, min(0.7, 20 / len(lines)))), "width": 1}
    return [faint, style.line(x, unscaled(lines.mean(axis=0)), "Their average", colour)]


def predicted_against_actual(fit: Fit) -> Figure:
    traces = [Cloud(fit.source, fit.rows.positions, fit.expected, fit.rows.y).trace()]
    ends = [max(fit.expected.min(), fit.rows.y.min()), min(fit.expected.max(), fit.rows.y.max())]
    axes = axis(f"Predicted {fit.spec.y}"), axis(f"Actual {fit.spec.y}")
    about = "Actual against predicted, on the fitted rows"
    return figure([*traces, style.guide(ends, ends)], *axes, about, style.SHORT)


def predicted_point(model: Model, name: str, given: Mapping[str, Any]) -> Trace:
    y, lower, upper = model.predict(given)[["predicted", "lower", "upper"]].to_numpy(float).T
    x = placed(model.encoding.drawn(name), model.held(given)[name])
    return style.whiskers([x], y, lower, upper, "Your prediction", GREEN)


def prediction(model: Model, name: str, given: Mapping[str, Any], fit: Fit | None) -> Figure:
    """The point on the line along one x, with the other x as they were typed."""
    rows = effects.along(model.encoding, name, model.held(given))
    point = predicted_point(model, name, given)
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
    model: Model, name: str, rows: Rows, weight: float, point: Trace, fit: Fit | None
) -> Figure:
    x, mean = model.encoding.drawn(name), model.solution.numeric
    rows = mean.made_up(rows, weight)
    cloud = None
    if fit and len(model.spec.x) == 1:
        seen = mean.per_unit(fit.rows, fit.rows.y) * (weight if mean.multipliers else 1)
        cloud = Cloud(fit.source, fit.rows.positions, fit.rows.x[name], seen, x)
    curve = effects.curve(model.solution, model.noise, rows, name, model.alpha)
    traces = [cloud.trace()] if cloud else []
    traces += _curve(curve, x, model.alpha, _name(model.spec), cloud)
    point["marker"]["size"] = 16
    about = f"The prediction on the line of {model.spec.y} against {name}"
    at = "".join(f", where {size.name} is {number(weight)}" for size in mean.multipliers)
    up = axis(mean.predicted_label + at)
    return figure(behind([*traces, point]), axis(name, x), up, about, 360)
