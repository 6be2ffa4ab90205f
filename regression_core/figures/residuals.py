"""The errors of a fit, and the plot behind each check."""

from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from regression_core.arrays import Floats, quietly
from regression_core.figures import style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import BLUE, ORANGE, SHORT, axis, figure, placed
from regression_core.judging.diagnosis import COOKS_DISTANCE, VIF, diagnose
from regression_core.judging.residuals import most_influential, normal_quantiles, smoothed
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.variables import Category, Variable
from regression_core.wording.equation import scale_note


def _about_zero(
    cloud: Cloud,
    x_title: str,
    y_title: str,
    colour: str = BLUE,
    trend: bool = True,
    zero: bool = True,
) -> Figure:
    traces = cloud.traces(colour=colour)
    traces[-1]["showlegend"] = cloud.is_dense
    if zero:
        traces.append(
            style.guide(placed(cloud.along, np.array([cloud.x.min(), cloud.x.max()])), [0, 0])
        )
    if trend and not isinstance(cloud.along, Category):
        x, y = smoothed(cloud.x, cloud.y)
        traces.append(style.line(placed(cloud.along, x), y, "Smoother", showlegend=False))
    return figure(
        traces, axis(x_title, cloud.along), axis(y_title), f"{y_title} against {x_title}", SHORT
    )


def _residuals(fit: Fit, x: Any, x_title: str, along: Variable | None = None) -> Figure:
    cloud = Cloud(fit.source, fit.rows.positions, x, fit.rows.weighted(fit.residuals), along)
    return _about_zero(cloud, x_title, f"Residual{scale_note(fit.spec)}")


def _fitted(fit: Fit) -> tuple[Floats, str]:
    y = fit.encoding.y_number
    return np.log(fit.expected) if y.log else fit.expected, f"Fitted {y.label}"


def against_fitted(fit: Fit) -> Figure:
    return _residuals(fit, *_fitted(fit))


def against_x(fit: Fit, name: str) -> Figure:
    return _residuals(fit, fit.rows.x[name], name, fit.encoding[name])


def histogram(values: Floats, title: str, colour: str = BLUE) -> Figure:
    values = values[np.isfinite(values)]
    middle = np.median(values[:1000]) if len(values) else 0
    counts, edges = np.histogram(values - middle, int(np.clip(len(values) ** 0.5, 6, 50)))
    bars = style.bars(middle + (edges[1:] + edges[:-1]) / 2, counts, colour=colour)
    return figure([bars], axis(title), axis("Rows"), f"Histogram: {title}", SHORT, bargap=0.05)


def of_test_rows(validation: Validation) -> list[Figure]:
    tested, fit = validation.tested, validation.fit
    errors = tested.rows.y - tested.expected
    cloud = Cloud(fit.source, tested.rows.positions, tested.expected, errors)
    return [
        _about_zero(cloud, f"Predicted {fit.spec.y}", "Test residual", ORANGE, trend=False),
        histogram(errors, "Test residual", ORANGE),
    ]


def _normality(fit: Fit) -> list[Figure]:
    residuals = fit.rows.weighted(fit.residuals)
    normal, seen = normal_quantiles(residuals)
    points = style.line(normal, seen, "", BLUE, showlegend=False) | {"mode": "markers"}
    traces = [points, style.guide(normal[[0, -1]], normal[[0, -1]])]
    axes = axis("If errors were normal"), axis("Residual, in SDs")
    return [
        histogram(residuals, f"Residual{scale_note(fit.spec)}"),
        figure(traces, *axes, "Q-Q plot of the residuals", SHORT),
    ]


def _spread(fit: Fit) -> Figure:
    x, title = _fitted(fit)
    cloud = Cloud(fit.source, fit.rows.positions, x, np.abs(fit.rows.weighted(fit.residuals)))
    return _about_zero(cloud, title, "Size of residual", zero=False)


def _influence(fit: Fit) -> Figure:
    rows, terms = diagnose(fit).rows, len(fit.factor.kept)
    leverage = rows["leverage"].to_numpy()
    room = np.sqrt(np.maximum(1 - leverage, 1e-9))
    standardised = fit.rows.weighted(fit.residuals) / (fit.metrics["residual_sd"] or 1) / room
    traces = Cloud(fit.source, fit.rows.positions, leverage, standardised).traces(
        keep=most_influential(fit, 20)
    )
    across, reach = (
        np.linspace(0.001, min(1.05 * leverage.max(), 1), 80),
        1.2 * max(np.abs(standardised).max(), 3),
    )
    limit = np.sqrt(COOKS_DISTANCE * terms * (1 - across) / across)
    if (near := limit < reach).any():
        x, y = across[near], limit[near]
        name = f"Cook's distance {COOKS_DISTANCE}"
        traces.append(style.line([*x, None, *x], [*y, None, *-y], name, dash="dash"))
    return figure(
        traces, axis("Leverage"), axis("Residual, in SDs"), "Residual against leverage", SHORT
    )


def _inflation(fit: Fit) -> Figure:
    vif = diagnose(fit).column_vif.nlargest(20)
    traces = [
        style.bars(np.arange(len(vif)), vif.to_numpy()),
        style.guide([-0.5, len(vif) - 0.5], [VIF, VIF]),
    ]
    across = axis("Column") | style.labelled(vif.index)
    return figure(traces, across, axis("Variance inflation (VIF)"), "The VIF of each column", SHORT)


@quietly
def of_check(fit: Fit, name: str) -> list[Figure]:
    if name == "normality":
        return _normality(fit)
    if name == "independence":
        return [_residuals(fit, np.arange(1.0, len(fit.rows) + 1), "Row, in the file's order")]
    plots = {"linearity": against_fitted, "equal_variance": _spread, "influence": _influence}
    return [plots.get(name, _inflation)(fit)]
