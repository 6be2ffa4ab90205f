"""Probabilities: their curves, their bars, and how they did on test rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import quietly
from regression_core.figures import style
from regression_core.figures.style import BLUE, GREEN, ORANGE, SHORT, axis, figure, placed
from regression_core.judging import class_scores
from regression_core.judging.validation import Validation
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.modelling.model import Model
from regression_core.modelling.variables import Category
from regression_core.wording.numbers import being, confidence, percent


def _share_axis(title: str) -> dict[str, Any]:
    return axis(title) | {"tickformat": ".0%", "range": [-0.03, 1.05]}


def _shares(x: Any, shares: Any, rows: Any, name: str, colour: str, **more: Any) -> dict[str, Any]:
    return style.line(x, shares, name, colour, **more) | {
        "mode": "markers",
        "marker": {"color": style.tint(colour, 0.7), "size": 9},
        "customdata": rows,
        "hovertemplate": "%{y:.1%} of %{customdata:,} rows<extra></extra>",
    }


@quietly
def effect(fit: Fit, name: str) -> Figure:
    """Each class's probability along one x, over the shares observed."""
    x, mean, alpha = fit.encoding[name], fit.solution.classes, fit.alpha
    rows, y = effects.along(fit.encoding, name), mean.y
    across, chances = placed(x, rows.x[name]), fit.solution.expected(rows)
    is_binary, is_alone, traces = len(chances) == 2, len(fit.spec.x) == 1, []
    for code, seen in class_scores.shares_along(fit, name, mean.reported).items():
        colour, label = (ORANGE, "Fitted") if is_binary else (style.colour_of(code), y.levels[code])
        lower, upper = mean.confidence_band(fit.solution, fit.encoding.design(rows), code, alpha)
        if set(fit.solution.separating) & set(fit.encoding.involving(name)):
            lower = upper = chances[code]
        if isinstance(x, Category):
            traces.append(style.whiskers(across, chances[code], lower, upper, str(label), colour))
        else:
            # The bands of several classes would lie over each other.
            if is_binary and not np.isnan(lower).all():
                range_name = f"{confidence(alpha)} range"
                traces.append(style.band(across, lower, upper, range_name, colour, 0.2))
            dash = "solid" if code < len(style.PALETTE) else "dash"
            traces.append(style.line(across, chances[code], str(label), colour, dash))
        # They would only repeat a lone category's probabilities, and among other x, the shares of
        # several classes could not be matched with their curves.
        if isinstance(x, Category) if is_alone else not is_binary:
            continue
        observed = "Observed share" if is_alone else "Observed share, among all rows"
        dots = _shares(
            placed(x, seen["x"].to_numpy()),
            seen["share"],
            seen["rows"],
            observed,
            BLUE if is_binary else colour,
        )
        traces.append(dots | {"showlegend": is_binary or code == len(chances) - 1})
    of = being(y, mean.modelled[0]) if is_binary else y.name
    up = _share_axis(f"Probability of {of}" + ", for a typical row" * (not is_alone))
    return figure(traces, axis(name, x), up, f"The probability of {of} against {name}")


def confusion(validation: Validation) -> Figure:
    matrix = validation.confusion
    assert matrix is not None
    counts, labels = matrix.to_numpy(), style.labelled(matrix.index)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    hover = [f"{percent(share)} of their true class" for share in shares.flat]
    texts, blues = [f"{count:,}" for count in counts.flat], ["#EAF2F9", "#4F9FD8"]
    heat = style.tiles(shares, texts, hover, colorscale=blues, cmin=0, cmax=1)
    up = axis(f"True {validation.fit.spec.y}") | labels | {"autorange": "reversed"}
    return figure(
        [heat], axis("Predicted") | labels, up, "The confusion matrix of the test rows", 380
    )


def roc(validation: Validation) -> Figure:
    threshold = validation.fit.threshold
    curve, here = class_scores.roc(validation), class_scores.roc(validation, np.array([threshold]))
    point = style.line(here["false"], here["true"], f"Threshold {threshold:g}", GREEN)
    traces = [
        style.line(curve["false"], curve["true"], "ROC curve", BLUE),
        point | {"mode": "markers", "marker": {"size": 13, "symbol": "diamond"}},
        style.guide([0, 1], [0, 1]),
    ]
    axes = _share_axis("False alarms, of the other class"), _share_axis("Found (recall)")
    return figure(traces, *axes, "The ROC curve on the test rows", SHORT)


def calibration(validation: Validation) -> Figure:
    seen = class_scores.calibration(validation)
    dots = _shares(
        seen["x"],
        seen["share"],
        seen["rows"],
        "Calibration: dots should follow the diagonal",
        BLUE,
        showlegend=True,
    )
    axes = _share_axis("Predicted probability"), _share_axis("Observed share")
    return figure([dots, style.guide([0, 1], [0, 1])], *axes, "Calibration on the test rows", SHORT)


def prediction(model: Model, name: str, given: Mapping[str, Any], fit: Fit | None) -> Figure:
    y, found = model.solution.classes.y, model.predict(given).iloc[0]
    chances = found[model.mean.prediction_names].to_numpy(float)
    bars = style.bars(np.arange(len(chances)), chances, text=list(map(percent, chances)))
    bars |= {"textposition": "outside", "cliponaxis": False, "textfont": {"size": 14}}
    bars["marker"]["color"] = [GREEN if level == found["predicted"] else BLUE for level in y.levels]
    return figure(
        [bars], axis(y.name, y), _share_axis("Probability"), "The probability of each class", 360
    )
