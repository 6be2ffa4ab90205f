"""Whether a model predicts newer rows as well as it promised."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from regression_core.arrays import Floats, Integers, sweep
from regression_core.columns.kinds import dates_of, kind_of, values_of
from regression_core.columns.source import Source
from regression_core.modelling.design import Design
from regression_core.modelling.means import Numeric
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Fanning
from regression_core.modelling.rows import Rows, by_row

# Chances of a false alarm.
LOSS_LEVEL, BIAS_LEVEL, COVERAGE_LEVEL = 0.005, 0.005, 0.002
# The score now over the score promised, the mean error over the promised RMSE, and the further
# share of rows outside their prediction interval, that matter.
WORSE_RATIO, WORSE_BIAS, WORSE_COVERAGE = 1.1, 0.5, 0.1
# In promised losses: the most that one row counts for, so that it can neither raise an alarm nor
# hide one, and the most that a row is excused for the line's own uncertainty.
LARGEST_LOSS, LARGEST_EXCUSE = 25, 2
PERIODS = 12


@dataclass(frozen=True, eq=False)
class Performance:
    """On the scale of the fit, at its median weight. `bias` is the mean of actual less predicted,
    and `coverage` the share inside the prediction interval; classes have neither."""

    n: int
    now: float
    promised: float
    bias: float
    coverage: float
    is_less_accurate: bool
    is_biased: bool
    is_uncovered: bool
    # Places in the data of the rows that miss by far, worst first.
    far_misses: Integers
    scores: dict[str, float]
    # `score`, `bias` and `n` by period, where the rows have a date or a year.
    over_time: pd.DataFrame | None

    @property
    def is_worse(self) -> bool:
        return self.is_less_accurate or self.is_biased or self.is_uncovered


def performance_of(model: Model, rows: Rows, source: Source) -> Performance:
    mean, solution, profile = model.mean, model.solution, model.profile
    losses, errors = solution.fitting_losses(rows), np.full(len(rows), np.nan)
    promised, is_biased, is_uncovered, coverage = profile.promised_loss, False, False, np.nan
    expected, bias = solution.expected(rows), np.nan
    excuses: Floats = np.zeros(1)
    if isinstance(mean, Numeric):
        # An exact fit promises no error at all, which rounding alone would break.
        ends = mean.scaled(np.array([mean.y.low, mean.y.high]))
        span = float(np.nan_to_num(np.ptp(ends), posinf=0))
        promised = max(promised, (1e-9 * span) ** 2 * profile.typical_weight)
        errors, excuses = solution.residuals(rows), _line_variances(model, rows) / promised
        bias = mean.bias(rows, expected, errors)
        is_biased = _is_biased(model, rows, errors, promised, excuses)
        coverage = solution.coverage(model.noise, rows, model.alpha)
        is_exact = promised > profile.promised_loss
        is_uncovered = not is_exact and _is_uncovered(model, len(rows), coverage)
    # The promise already holds the uncertainty that the line has among the fitted rows.
    usual = 2 * np.count_nonzero(solution.coefficients) / profile.rows
    relative = losses / promised / (1 + np.clip(excuses - usual, 0, LARGEST_EXCUSE))
    far, unit = np.flatnonzero(relative > LARGEST_LOSS), profile.typical_weight
    found = Performance(
        n=len(rows),
        now=mean.loss_as_score(losses.mean() / unit),
        promised=mean.loss_as_score(profile.promised_loss / unit),
        bias=bias,
        coverage=coverage,
        is_less_accurate=_is_less_accurate(model, np.minimum(relative, LARGEST_LOSS), usual),
        is_biased=is_biased,
        is_uncovered=is_uncovered,
        far_misses=rows.positions[far[np.argsort(-relative[far])]],
        scores=mean.scores(rows.y, expected),
        over_time=_over_time(model, source, rows, losses / unit, errors),
    )
    if not isinstance(noise := model.noise, Fanning):
        return found
    # A forecast promises less the further ahead a row lies. Its errors there go together, so many
    # rows are no surer evidence than one.
    variances = np.maximum(noise.scales(rows, expected), 1e-9 * span) ** 2
    far = np.flatnonzero((relative := losses / variances) > LARGEST_LOSS)
    limit = special.stdtrit(noise.df, LOSS_LEVEL) ** 2
    return replace(
        found,
        promised=mean.loss_as_score(variances.mean()),
        is_less_accurate=bool(np.minimum(relative, LARGEST_LOSS).mean() > limit),
        is_biased=False,
        is_uncovered=False,
        far_misses=rows.positions[far[np.argsort(-relative[far])]],
    )


def _critical_value(level: float, model: Model) -> float:
    return float(special.stdtrit(model.profile.rows - 1, 1 - level))


def _line_variances(model: Model, rows: Rows) -> Floats:
    def of_block(block: Rows) -> Floats:
        return model.solution.covariance.variance(model.solution.linearised(block)[0])

    return np.asarray(np.nan_to_num(by_row(of_block, model.encoding.blocks(rows))))


def _is_less_accurate(model: Model, relative: Floats, unsure: float) -> bool:
    """`unsure` widens the margin, as many terms on few rows make the promise itself unsure."""
    mean, profile, ratio = model.mean, model.profile, float(relative.mean())
    spread = max(mean.LEAST_LOSS_SPREAD, profile.loss_spread, np.std(relative / (ratio or 1)))
    error = spread * np.sqrt(1 / profile.rows + 1 / len(relative))
    margin = _critical_value(LOSS_LEVEL, model) * error + unsure
    return bool(mean.loss_as_score(ratio) > WORSE_RATIO and np.log(ratio) > margin)


def _is_biased(model: Model, rows: Rows, errors: Floats, promised: float, excuses: Floats) -> bool:
    """Whether the mean error is past both what matters and what new and fitted rows' luck give."""
    profile, roots = model.profile, rows.weighted(np.ones(len(rows)))
    limit, total = np.sqrt(LARGEST_LOSS * promised), roots @ roots
    errors = np.clip(rows.weighted(errors), -limit, limit)
    # A row far out is drawn in, so that the line's uncertainty there excuses no other row.
    drawn_in = rows.with_extra("weights", roots**4 / np.maximum(excuses / LARGEST_EXCUSE, 1))
    sums = sweep(
        lambda b: model.solution.linearised(b)[0].totals(np.ones((1, len(b)))),
        model.encoding.blocks(drawn_in),
    )
    (of_line,) = model.solution.covariance.variance(Design(np.sum(sums, axis=0).T / total))
    # With no covariance to go by, a line's level is taken to be as sure as a median's.
    of_line = np.nan_to_num(of_line, nan=2 * promised / profile.rows)
    scatter = max(promised, float(np.var(errors)))
    # Fitted rows that missed a long tail understated the line's uncertainty as much as the scatter.
    error = np.sqrt(scatter / total + of_line * scatter / promised)
    margin = _critical_value(BIAS_LEVEL / 2, model) * error
    matters = WORSE_BIAS * np.sqrt(promised / profile.typical_weight)
    return bool(abs(errors @ roots) / total > max(margin, matters))


def _is_uncovered(model: Model, rows: int, coverage: float) -> bool:
    """The interval's own coverage is only as sure as the fitted rows made it: beta-binomial."""
    if not 1 - coverage > model.alpha + WORSE_COVERAGE:
        return False
    from scipy.stats import betabinom

    fitted = model.profile.rows / 2
    chance = betabinom(rows, 1 + model.alpha * fitted, (1 - model.alpha) * fitted)
    return bool(chance.sf(round((1 - coverage) * rows) - 1) < COVERAGE_LEVEL)


def _over_time(
    model: Model, source: Source, rows: Rows, losses: Floats, errors: Floats
) -> pd.DataFrame | None:
    dates = [str(name) for name, column in source.frame.items() if kind_of(column) == "date"]
    if own := model.encoding.time:
        name, is_date, time = own.name, own.kind == "date", rows.x[own.name]
    elif dates:
        name, is_date, time = dates[0], True, values_of(source.frame[dates[0]])[rows.positions]
    else:
        return None
    frame = pd.DataFrame({"time": time, "score": losses, "bias": errors}).dropna(subset="time")
    if frame["time"].nunique() < 2:
        return None
    periods = frame.groupby(pd.cut(frame["time"], min(PERIODS, max(len(frame) // 5, 2))))
    means = periods.mean().assign(n=periods.size()).set_index("time")
    means["score"] = means["score"].map(model.mean.loss_as_score)
    index = dates_of(means.index.to_numpy()) if is_date else means.index
    return means.set_axis(index).rename_axis(name)
