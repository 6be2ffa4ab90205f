"""A pattern of the calendar or the clock that is left in a fit's errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from regression_core.cache import cached
from regression_core.columns.kinds import dates_of, kind_of, values_of
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Numeric
from regression_core.modelling.solution import Chosen
from regression_core.modelling.spec import SeasonName

# Each season, with the period that is one step of it.
STEPS: dict[SeasonName, str] = {"quarter": "Q", "month": "M", "weekday": "D", "hour": "h"}
LEVEL, SMALLEST_SHARE = 0.001, 0.25
# The latest rows that are looked at.
MOST_ROWS = 100_000


@dataclass(frozen=True)
class MissedSeason:
    """`share` is how much of the squared error goes with it."""

    name: SeasonName
    share: float


@cached
def missed_season(fit: Fit, column: str) -> MissedSeason | None:
    """The strongest season of this column, if it holds dates and one matters."""
    cells = fit.source.column(column)
    if kind_of(cells) != "date" or not isinstance(fit.mean, Numeric) or fit.is_exact:
        return None
    rows, residuals = fit.rows, fit.residuals
    if isinstance(chosen := fit.solution, Chosen):  # whose own fit may hide a pattern, or make one
        rows, residuals = chosen.checked, chosen.checked.y - chosen.left_out
    if not residuals.std() > 1e-9 * rows.y.std():
        return None
    days = values_of(cells)[rows.positions]
    known = np.flatnonzero(np.isfinite(days))
    known = known[np.argpartition(days[known], -min(len(known), MOST_ROWS))[-MOST_ROWS:]]
    dates = pd.DatetimeIndex(dates_of(days[known]))
    errors, seasons = pd.Series(residuals[known], dates), []
    for name, step in STEPS.items():
        share, p_value = _explained(errors, name)
        # Also from step to step, as a slow drift would make some months higher than others too.
        changes = errors.groupby(dates.to_period(step)).mean().diff().iloc[1:]
        if max(p_value, _explained(changes, name)[1]) < LEVEL:
            seasons.append(MissedSeason(name, share))
    strongest = max(seasons, key=lambda season: round(season.share, 6), default=None)
    return strongest if strongest and strongest.share >= SMALLEST_SHARE else None


def _explained(values: pd.Series, season: str) -> tuple[float, float]:
    """R² and the p-value of a one-way analysis of variance."""
    groups = values.groupby(getattr(values.index, "day_of_week" if season == "weekday" else season))
    between, within = groups.ngroups - 1, len(values) - groups.ngroups
    if not 0 < between <= within:
        return 0, 1
    share = np.var(groups.transform("mean").to_numpy()) / np.var(values.to_numpy())
    f = share / between / (max(1 - share, np.float64(0)) / within)
    return float(share), float(special.fdtrc(between, within, f))
