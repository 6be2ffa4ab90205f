"""Whether newer rows are fit to be predicted, are like the fitted ones, and are predicted well."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from regression_core.arrays import quietly
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError, require
from regression_core.judging.drift import SMALLEST_WILD, Drift, drift_of, more_often
from regression_core.judging.performance import Performance, performance_of
from regression_core.modelling.inputs import PREDICTED, Status, read_cells
from regression_core.modelling.model import Model
from regression_core.modelling.profile import Distribution
from regression_core.modelling.variables import Category, Variable
from regression_core.phrases import counted, listed

# Chances of a false alarm. With those of the performance, they stay under 3%.
DRIFT_LEVEL, FEED_LEVEL = 0.015, 0.002
# The further share of the rows that must be unusable for a feed to count as broken.
SMALLEST_LOSS = 0.25
LARGEST_UNREADABLE = 0.15


@dataclass(frozen=True, eq=False)
class Monitoring:
    """What `monitor` found.

    Attributes
    ----------
    alarm : bool
        Whether any of the next three holds.
    worse : bool or None
        Whether the model predicts worse than it promised; None with no y.
    drifted : list of str
        The x whose values have moved.
    broken : bool
        Whether far more rows lack a usable x than did when the model was fitted.
    extrapolated, unpredicted : float
        Shares of the rows.
    """

    model: Model
    source: Source
    extrapolated: float
    unpredicted: float
    broken: bool
    # For each x, how many of its cells are blank, unreadable or a new label.
    unusable: dict[str, int]
    performance: Performance | None
    drifts: dict[str, Drift]
    notices: tuple[str, ...]

    @property
    def n(self) -> int:
        return len(self.source.frame)

    @property
    def worse(self) -> bool | None:
        return self.performance.is_worse if self.performance else None

    @property
    def drifted(self) -> list[str]:
        level = DRIFT_LEVEL / max(len(self.drifts), 1)
        return [name for name, drift in self.drifts.items() if drift.is_beyond(level)]

    @property
    def needs_refit(self) -> bool:
        """A refit would learn from broken or wild cells, so those come first."""
        is_wild = any(self.drifts[name].wild > SMALLEST_WILD for name in self.drifted)
        return bool(self.worse) and not (self.broken or is_wild)

    @property
    def alarm(self) -> bool:
        return bool(self.worse or self.drifted or self.broken)


@quietly
def monitor(model: Model, data: Data) -> Monitoring:
    """Compare newer rows with what the model was fitted on and, where they have y, promised.

    Parameters
    ----------
    model : Model
    data : Table or DataFrame
        With the model's x, and with or without its y.

    Examples
    --------
    >>> tips = plotly.data.tips()
    >>> model = rc.fit(tips, "tip", ["total_bill"]).model
    >>> rc.monitor(model, tips).worse, rc.monitor(model, tips.assign(tip=2 * tips["tip"])).worse
    (False, True)
    """
    require(model, Model, "the first argument")
    source, profile = model.prepared(data, with_y=True), model.profile
    status = model.predict(source)["status"]
    count, predicted = len(status), int(status.isin(PREDICTED).sum())
    if not predicted and not status.eq("unknown_category").any():
        raise RegressionError(
            "None of these rows has all the x that the model needs. Check the file."
        )
    drifts, unusable = {}, {}
    for x in model.encoding.x:
        values, of_x = read_cells(source, x, model.conventions)
        unusable[x.name] = int(np.sum(of_x >= Status.MISSING))
        is_time = (not isinstance(x, Category) and x.is_time) or model.recipe.tells_time(x.name)
        if not is_time and (drift := drift_of(x, profile.distributions[x.name], values)):
            drifts[x.name] = drift
    notices, performance = [*source.notices, *_renamed(model, source)], None
    if lost := count - predicted:
        notices.append(
            f"{counted(lost)} could not be predicted, for a cell that is missing, invalid or a "
            "new category."
        )
    if _has_y(model, source) and len(scorable := model.scorable(source)):
        performance = performance_of(model, scorable, source)
        if len(scorable) < predicted:
            notices.append(f"{counted(predicted - len(scorable))} had no usable “{model.spec.y}”.")
    # A model that fills gaps in predicts every row, so each x is also looked at alone.
    then = {x.name: _usable(x, profile.distributions[x.name]) for x in model.encoding.x}
    total = profile.rows + profile.incomplete
    # At least so many rows had every x.
    whole = max(profile.rows, total - sum(total - was for was in then.values()))
    kept = [(predicted, min(whole, *then.values()))]
    kept += [(count - unusable[name], was) for name, was in then.items()]
    broken = any(_is_broken(now, count, was, total) for now, was in kept)
    shares = float(status.eq("extrapolated").mean()), lost / count
    return Monitoring(model, source, *shares, broken, unusable, performance, drifts, (*notices,))


def _usable(x: Variable, fitted: Distribution) -> int:
    """Labels seen once stand for the new ones that more rows will bring (Good-Turing)."""
    return max(sum(fitted.counts) - isinstance(x, Category) * fitted.counts.count(1), 1)


def _is_broken(now: int, of_now: int, then: int, of_then: int) -> bool:
    """Whether far fewer of the rows are usable than were."""
    kept = now / of_now / (then / of_then)
    if kept >= 1 - SMALLEST_LOSS:
        return False
    is_clear = more_often(of_now - now, of_now, of_then - then, of_then) < FEED_LEVEL
    return is_clear or (kept < 0.5 and then == of_then)


def _renamed(model: Model, source: Source) -> list[str]:
    found = {name: source.find(name) for name in model.spec.columns}
    notices = [
        f"“{own}” is taken for “{name}”." for name, own in found.items() if own not in (name, None)
    ]
    others = [name for name in source.frame.columns if name not in found.values()]
    if not found[y := model.spec.y] and (close := get_close_matches(y, others, 1, 0.7)):
        notices.append(f"If “{close[0]}” is “{y}”, rename it to have the error checked.")
    return notices


def _has_y(model: Model, source: Source) -> bool:
    """One that is often unreadable is refused: the rest would be a biased few to judge by."""
    y = model.mean.y
    if (name := source.find(y.name)) is None:
        return False
    _, status = read_cells(source, y, model.conventions)
    unreadable, given = status > Status.MISSING, np.sum(status != Status.MISSING)
    if unreadable.sum() <= max(LARGEST_UNREADABLE * given, given > 2):
        return bool(given)
    if isinstance(y, Category):
        raise RegressionError(
            f"“{name}” now holds {listed(source.column(name)[unreadable].unique(), 4)}, but the "
            f"model's classes are {listed(y.levels)}. Rename them in the file, or refit."
        )
    raise RegressionError(
        f"“{name}” is not a number{' above zero' * y.log} in {unreadable.sum():,} of "
        f"{counted(int(given))}, so the error cannot be checked. Mend those cells, starting with "
        f"{source.row_names(np.flatnonzero(unreadable)[:1])[0].lower()}."
    )
