"""The errors of a fit, and the plot behind each check."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from regression_core.arrays import Floats, quietly
from regression_core.checks.collinearity import HIGHEST_VIF, Collinearity, column_inflation
from regression_core.checks.diagnosis import AnyCheck
from regression_core.checks.dispersion import Dispersion
from regression_core.checks.equal_variance import EqualVariance
from regression_core.checks.independence import Independence
from regression_core.checks.influence import COOKS_DISTANCE, Influence
from regression_core.checks.lack_of_fit import LackOfFit
from regression_core.checks.linearity import Linearity
from regression_core.checks.normality import Normality
from regression_core.checks.residuals import (
    normal_quantiles,
    row_measures,
    smoothed,
    standardised,
)
from regression_core.checks.seasonality import Seasonality
from regression_core.columns.kinds import kind_of, values_of
from regression_core.figures import style
from regression_core.figures.cloud import Cloud
from regression_core.figures.style import BLUE, ORANGE, SHORT, axis, figure, placed
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.wording.equation import scale_note


def _about_zero(
    cloud: Cloud,
    x_title: str,
    y_title: str,
    colour: str = BLUE,
    trend: bool = True,
    zero: bool = True,
) -> Figure:
    cloud = cloud.drawable()
    traces = [cloud.trace(colour=colour) | {"showlegend": cloud.is_dense}]
    if zero:
        traces.append(
            style.guide(placed(cloud.along, np.array([cloud.x.min(), cloud.x.max()])), [0, 0])
        )
    if trend and not isinstance(cloud.along, Category):
        x, y = smoothed(cloud.x, cloud.y).to_numpy().T
        traces.append(style.line(placed(cloud.along, x), y, "Smoother", showlegend=False))
    return figure(
        traces, axis(x_title, cloud.along), axis(y_title), f"{y_title} against {x_title}", SHORT
    )


def _residuals(fit: Fit, x: Any, x_title: str, along: Variable | None = None) -> Figure:
    cloud = Cloud(fit.source, fit.rows.positions, x, fit.rows.weighted(fit.residuals), along)
    return _about_zero(cloud, x_title, f"Residual{scale_note(fit.spec)}")


def _fitted(fit: Fit) -> tuple[Floats, str]:
    y = fit.solution.numeric.y
    return y.transformed(fit.expected), f"Fitted {y.label}"


def against_fitted(fit: Fit) -> Figure:
    return _residuals(fit, *_fitted(fit))


def against_x(fit: Fit, name: str) -> Figure:
    return _residuals(fit, fit.rows.x[name], name, fit.encoding.drawn(name))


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
    normal, seen = normal_quantiles(residuals).to_numpy().T
    points = style.line(normal, seen, "", BLUE, showlegend=False) | {"mode": "markers"}
    traces = [points, style.guide(normal[[0, -1]], normal[[0, -1]])]
    axes = axis("If errors were normal"), axis("Residual, in SDs")
    return [
        histogram(residuals, f"Residual{scale_note(fit.spec)}"),
        figure(traces, *axes, "Q-Q plot of the residuals", SHORT),
    ]


def _absolute_residuals(fit: Fit) -> Figure:
    x, title = _fitted(fit)
    cloud = Cloud(fit.source, fit.rows.positions, x, np.abs(fit.rows.weighted(fit.residuals)))
    return _about_zero(cloud, title, "Size of residual", zero=False)


def _in_order(fit: Fit, name: str | None) -> Figure:
    if name is None:
        return _residuals(fit, np.arange(1.0, len(fit.rows) + 1), "Row, in the file's order")
    column = fit.source.column(name)
    along = Number(name, 0, 0, 0, False, "date" if kind_of(column) == "date" else "number")
    times = pd.Series(values_of(column)[fit.rows.positions]).ffill().bfill()
    return _residuals(fit, times.to_numpy(), name, along)


def _by_group(fit: Fit, name: str) -> Figure:
    """The groups stand in the order of their mean residuals, so that their differences show."""
    groups, _ = pd.factorize(
        fit.source.column(name).iloc[fit.rows.positions], use_na_sentinel=False
    )
    means = np.bincount(groups, fit.residuals) / np.bincount(groups)
    ranks = 1.0 + np.argsort(np.argsort(means))
    return _residuals(fit, ranks[groups], f"Each {name}, by its mean residual")


def _influence(fit: Fit) -> Figure:
    leverage, terms = row_measures(fit)["leverage"].to_numpy(), len(fit.tangent.factor.kept)
    sd = fit.metrics["residual_sd"] or 1
    sizes = np.nan_to_num(standardised(fit.rows.weighted(fit.residuals), leverage, sd))
    traces = [Cloud(fit.source, fit.rows.positions, leverage, sizes).trace()]
    across = np.linspace(0.001, min(1.05 * leverage.max(), 1), 80)
    limit = np.sqrt(COOKS_DISTANCE * terms * (1 - across) / across)
    if (near := limit < 1.2 * max(np.abs(sizes).max(), 3)).any():
        x, y = across[near], limit[near]
        name = f"Cook's distance {COOKS_DISTANCE}"
        traces.append(style.line([*x, None, *x], [*y, None, *-y], name, dash="dash"))
    return figure(
        traces, axis("Leverage"), axis("Residual, in SDs"), "Residual against leverage", SHORT
    )


def _inflation(fit: Fit) -> Figure:
    vif = column_inflation(fit)["vif"].nlargest(20)
    traces = [
        style.bars(np.arange(len(vif)), vif.to_numpy()),
        style.guide([-0.5, len(vif) - 0.5], [HIGHEST_VIF] * 2),
    ]
    across = axis("Column") | style.labelled(vif.index)
    return figure(traces, across, axis("Variance inflation (VIF)"), "The VIF of each column", SHORT)


@quietly
def of_check(fit: Fit, check: AnyCheck) -> list[Figure]:
    match check:
        case Linearity() | LackOfFit():
            return [against_fitted(fit)]
        case Seasonality():
            return [_in_order(fit, check.column)]
        case Normality():
            return _normality(fit)
        case Independence():
            return [_by_group(fit, check.cluster) if check.cluster else _in_order(fit, check.order)]
        case EqualVariance() | Dispersion():
            return [_absolute_residuals(fit)]
        case Influence():
            return [_influence(fit)]
        case Collinearity():
            return [_inflation(fit)]
