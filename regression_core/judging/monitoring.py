"""Whether a model still does on newer rows what it promised."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, quietly, sweep
from regression_core.columns.kinds import MISSING, dates_of, kind_of, values_of
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError, require
from regression_core.judging.drift import SMALLEST_DRIFT, Drift, drift_of
from regression_core.modelling import linear
from regression_core.modelling.family import expected_of, family_of
from regression_core.modelling.model import Model
from regression_core.modelling.rows import Rows, by_row
from regression_core.modelling.variables import UNKNOWN, Category, Number
from regression_core.phrases import counted, listed

# Chances of a false alarm. Together they stay under 3%.
LOSS_LEVEL, BIAS_LEVEL, DRIFT_LEVEL = 0.005, 0.005, 0.015
# The score now over the score promised, and the mean error over the promised RMSE, that matter.
WORSE_RATIO, WORSE_BIAS = 1.1, 0.5
PERIODS = 12


@dataclass(frozen=True, eq=False)
class Performance:
    """On the scale of the fit, at its median weight. `bias` is the mean of actual less predicted,
    and `coverage` the share inside the range for one new y; classes have neither."""

    n: int
    now: float
    promised: float
    bias: float
    coverage: float
    is_less_accurate: bool
    is_biased: bool
    scores: dict[str, float]
    # `score`, `bias` and `n` by period, where the rows have a date or a year.
    over_time: pd.DataFrame | None


@dataclass(frozen=True, eq=False)
class Monitoring:
    model: Model
    n: int
    # Shares of the rows.
    extrapolated: float
    unpredicted: float
    performance: Performance | None
    drifts: dict[str, Drift]
    notices: tuple[str, ...]

    @property
    def worse(self) -> bool | None:
        seen = self.performance
        return None if seen is None else seen.is_less_accurate or seen.is_biased

    @property
    def drifted(self) -> list[str]:
        return [
            name
            for name, drift in self.drifts.items()
            if drift.distance > SMALLEST_DRIFT and drift.p_value * len(self.drifts) < DRIFT_LEVEL
        ]


@quietly
def monitor(model: Model, data: Data) -> Monitoring:
    """Compare newer rows with what the model was fitted on and, where they have y, promised."""
    require(model, Model, "the first argument")
    source, status = Source.of(data), model.predict(data)["status"]
    rows, _ = model.encode(source)
    drifts = {
        variable.name: drift
        for variable in model.encoding.x
        if isinstance(variable, Category) or not variable.is_time
        if (
            drift := drift_of(
                variable, model.profile.distributions[variable.name], rows.x[variable.name]
            )
        )
    }
    predicted = int(status.isin(["ok", "extrapolated"]).sum())
    if not predicted and not status.eq("unknown_category").any():
        raise RegressionError(
            "None of these rows has all the x that the model needs. Check the file."
        )
    notices, performance = list(source.notices), None
    if predicted < len(status):
        notices.append(
            f"{counted(len(status) - predicted)} could not be predicted, for a cell that is "
            "missing, invalid or a new category."
        )
    if model.spec.y in source.frame and isinstance(y := model.encoding.y, Category):
        _require_known_classes(y, source.column(y.name))
    if model.spec.y in source.frame and len(scorable := model.scorable(source)):
        performance = _performance(model, scorable, source)
        if len(scorable) < predicted:
            notices.append(f"{counted(predicted - len(scorable))} had no usable “{model.spec.y}”.")
    extrapolated = float(status.eq("extrapolated").mean())
    unpredicted = 1 - predicted / len(status)
    return Monitoring(
        model, len(status), extrapolated, unpredicted, performance, drifts, tuple(notices)
    )


def _require_known_classes(y: Category, column: pd.Series) -> None:
    """Scoring only the classes that kept their names would judge the model on a biased few."""
    codes = y.read(column)
    if np.sum(codes == UNKNOWN) > SMALLEST_DRIFT * np.sum(codes != MISSING):
        raise RegressionError(
            f"“{y.name}” now holds {listed(column[codes == UNKNOWN].unique(), 4)}, but the model's "
            f"classes are {listed(y.levels)}. Rename them in the file, or refit."
        )


def _performance(model: Model, rows: Rows, source: Source) -> Performance:
    family, solution, profile = family_of(model.encoding), model.solution, model.profile
    losses = by_row(lambda block: family.fitting_losses(solution, block), rows.blocks())
    now, promised, errors = losses.mean(), profile.promised_loss, np.full(len(rows), np.nan)
    allowed, is_biased, coverage = promised, False, np.nan
    if isinstance(y := model.encoding.y, Number):
        errors = by_row(solution.residuals, rows.blocks())
        # An exact fit promises no error at all, which rounding alone would break.
        reach = float(np.ptp(y.scaled(np.array([y.low, y.high]))))
        floor = (1e-9 * reach) ** 2 * profile.typical_weight
        allowed = max(promised, floor) + _allowance_for_distance(model, rows)
        is_biased = _is_biased(model, rows, errors, max(promised, floor))
        coverage = linear.coverage(solution, rows, model.spec.alpha)
    spread = max(family.LEAST_LOSS_SPREAD, profile.loss_spread, np.std(losses / now) if now else 0)
    luck = _beyond(LOSS_LEVEL, profile.rows) * spread * np.sqrt(1 / profile.rows + 1 / len(rows))
    # Many terms on few rows make the promise itself unsure.
    luck += 2 * np.count_nonzero(solution.coefficients) / profile.rows
    unit = profile.typical_weight
    matters = family.loss_as_score(now) > WORSE_RATIO * family.loss_as_score(allowed)
    return Performance(
        n=len(rows),
        now=family.loss_as_score(now / unit),
        promised=family.loss_as_score(promised / unit),
        bias=float(errors.mean()),
        coverage=coverage,
        is_less_accurate=bool(matters and np.log(now / allowed) > luck),
        is_biased=is_biased,
        scores=family.scores(rows.y, expected_of(solution, rows)),
        over_time=_over_time(model, source, rows, losses / unit, errors),
    )


def _beyond(level: float, rows: int) -> float:
    return float(special.stdtrit(rows - 1, 1 - level))


def _allowance_for_distance(model: Model, rows: Rows) -> float:
    """The squared error that the line's own uncertainty explains, where rows lie far out."""
    if (root := model.solution.root) is None:
        return 0.0
    variances = by_row(
        lambda b: model.solution.line_variance(b.weighted(b.design())), rows.blocks()
    )
    usual = model.profile.promised_loss * root.shape[1] / model.profile.rows
    return float(special.ndtri(LOSS_LEVEL / 2) ** 2 * max(variances.mean() - 2 * usual, 0))


def _is_biased(model: Model, rows: Rows, errors: Floats, promised: float) -> bool:
    """Whether the mean error is past both what matters and what new and fitted rows' luck give."""
    profile, weights = model.profile, rows.weighted(rows.weighted(np.ones(len(rows))))
    mean_row = np.sum(
        sweep(lambda b: b.weighted(b.weighted(b.design())).sum(axis=1), rows.blocks()), 0
    )
    of_line = model.solution.line_variance(mean_row[:, None] / weights.sum())[0]
    # With no covariance to go by, a line's level is taken to be as sure as a median's.
    of_line = np.nan_to_num(of_line, nan=2 * promised / profile.rows)
    scatter = max(promised, float(np.var(rows.weighted(errors))))
    # Fitted rows that missed a long tail understated the line's uncertainty as much as the scatter.
    of_line *= scatter / promised
    bias = abs(np.average(errors, weights=weights))
    luck = _beyond(BIAS_LEVEL / 2, profile.rows) * np.sqrt(scatter / weights.sum() + of_line)
    return bool(bias > max(luck, WORSE_BIAS * np.sqrt(promised / profile.typical_weight)))


def _over_time(
    model: Model, source: Source, rows: Rows, losses: Floats, errors: Floats
) -> pd.DataFrame | None:
    dates = [name for name, column in source.frame.items() if kind_of(column) == "date"]
    times = [number.name for number in model.encoding.numbers if number.is_time] + dates
    if not times:
        return None
    column = source.frame[times[0]]
    time = rows.x[times[0]] if times[0] in rows.x else values_of(column)[rows.positions]
    frame = pd.DataFrame({"time": time, "score": losses, "bias": errors}).dropna(subset="time")
    if frame["time"].nunique() < 2:
        return None
    periods = frame.groupby(pd.cut(frame["time"], min(PERIODS, max(len(frame) // 5, 2))))
    means = periods.mean().assign(n=periods.size()).set_index("time")
    means["score"] = means["score"].map(family_of(model.encoding).loss_as_score)
    index = dates_of(means.index.to_numpy()) if kind_of(column) == "date" else means.index
    return means.set_axis(index).rename_axis(times[0])
