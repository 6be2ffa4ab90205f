"""A number against one x: the rows, the line and its bands."""

from collections.abc import Mapping
from dataclasses import astuple, replace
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
    spec: Spec,
    cloud: Cloud | None,
    colour: str = ORANGE,
) -> Traces:
    """The line, with the prediction and confidence intervals that the model gives."""
    x, level = placed(along, curve.index.to_numpy()), confidence(alpha)
    predicted, lower, upper, mean_lower, mean_upper = curve.to_numpy().T
    if isinstance(along, Category):
        name = "Mean" if np.isnan(mean_lower).all() else f"Mean, with its {level} range"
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
    return [style.line(x, predicted, _name(spec), colour), *bands]


def _name(spec: Spec) -> str:
    if spec.method != "least_squares":
        return method_named(spec.method).label
    return "Curve" if spec.curve else "Line"


def behind(traces: Traces) -> Traces:
    """Bands under the points and lines over them, with the legend in the order given."""
    ranked = [trace | {"legendrank": rank} for rank, trace in enumerate(traces)]
    return sorted(ranked, key=lambda trace: trace["mode"] != "none")


def groups_along(fit: Fit, name: str) -> Category | None:
    """A category whose levels have a line each: it interacts with this x, or is the only other."""
    encoding = fit.encoding
    is_a_pair = len(encoding.x) == 2 and [x.name for x in encoding.numbers] == [name]
    if is_a_pair and not (encoding.fills_gaps or encoding.follows(name) or fit.spec.interactions):
        return next((x for x in encoding.categories if len(x.levels) <= effects.MOST_LINES), None)
    return effects.partner(encoding, name)


def _is_adjusted(fit: Fit, name: str) -> bool:
    return len(fit.spec.x) > 1 + bool(groups_along(fit, name))


def up_axis(fit: Fit, name: str) -> dict[str, Any]:
    return axis(fit.solution.numeric.label + ", other columns held fixed" * _is_adjusted(fit, name))


def _cloud(fit: Fit, name: str, rows: Rows) -> Cloud:
    y = fit.solution.numeric.per_unit(rows, rows.y)
    return Cloud(fit.source, rows.positions, rows.x[name], y, fit.encoding.drawn(name))


def clouds(fit: Fit, name: str) -> list[Cloud]:
    """The rows of `effect`: the fitted ones, and then any left out, unless y is adjusted."""
    if _is_adjusted(fit, name):
        return [replace(_cloud(fit, name, fit.rows), y=effects.partial_residuals(fit, name))]
    return [_cloud(fit, name, rows) for rows in (fit.rows, fit.left_out) if len(rows)]


def effect(fit: Fit, name: str, colour_by: str | None = None) -> Figure:
    """y against one x. With several x, the rows are adjusted to the others' typical values.

    Groups that have a line each are coloured as their lines are, and otherwise by `colour_by`.
    """
    encoding, x, by = fit.encoding, fit.encoding.drawn(name), groups_along(fit, name)
    cloud, *left_out = (cloud.drawable() for cloud in clouds(fit, name))
    rows, legend = effects.along(encoding, name, weight=fit.typical_weight), colour_by
    if by and len(by.levels) <= effects.MOST_LINES:
        traces, legend = _line_for_each(fit, cloud, name, by), by.name
    else:
        if colour_by:
            traces = coloured(cloud, colour_by)
        else:
            traces = cloud.joined() if encoding.follows(name) else [cloud.trace()]
        # Orange would pass for one of the groups.
        colour = style.SLATE if colour_by else ORANGE
        if by:
            values = rows.x[name][:: 1 if encoding.bends(name) else 7]
            traces += _many_lines(fit, name, by, values, colour)
        else:
            found = effects.curve(fit.solution, fit.noise, rows, name, fit.alpha)
            line, *bands = _curve(found, x, fit.alpha, fit.spec, cloud, colour)
            # The colours need the legend's room.
            traces += [line, *(band | {"showlegend": not colour_by} for band in bands)]
    if fit.method.resists_outliers and not by:
        usual = fit.mean.expected(fit.mean.estimate(fit.sample, None), encoding.design(rows))
        traces.append(style.line(placed(x, rows.x[name]), usual, "Least squares", GREY, "dash"))
    traces += [out.trace("Left out", GREY, "x") for out in left_out]
    return figure(
        behind(traces),
        axis(name, x),
        up_axis(fit, name),
        f"{fit.spec.y} against {name}, with the fitted line",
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
    opacity = max(0.15, min(0.7, 20 / len(lines)))
    faint = style.strokes(x, unscaled(lines), GREY, opacity, f"Each {by.name}")
    return [faint, style.line(x, unscaled(lines.mean(axis=0)), "Their average", colour)]


def against_predicted(cloud: Cloud, y: str, ends: Any, mark: Mark, **more: Any) -> Figure:
    """Actual values over their predictions, with a diagonal between `ends`."""
    traces = [cloud.trace(*mark), style.guide(ends, ends)]
    about = f"{mark.name}: actual against predicted {y}"
    return figure(traces, axis(f"Predicted {y}"), axis(f"Actual {y}"), about, style.SHORT, **more)


def predicted_against_actual(fit: Fit) -> Figure:
    cloud = Cloud(fit.source, fit.rows.positions, fit.expected, fit.rows.y)
    ends = [max(cloud.x.min(), cloud.y.min()), min(cloud.x.max(), cloud.y.max())]
    return against_predicted(cloud, fit.spec.y, ends, Mark("Rows"))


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
        cloud = _cloud(fit, name, fit.rows)
        cloud = replace(cloud, y=cloud.y * weight) if mean.multipliers else cloud
    curve = effects.curve(model.solution, model.noise, rows, name, model.alpha)
    traces = [cloud.trace()] if cloud else []
    traces += _curve(curve, x, model.alpha, model.spec, cloud)
    point["marker"]["size"] = 16
    about = f"The prediction on the line of {model.spec.y} against {name}"
    at = "".join(f", where {size.name} is {number(weight)}" for size in mean.multipliers)
    up = axis(mean.predicted_label + at)
    return figure(behind([*traces, point]), axis(name, x), up, about, 360)
