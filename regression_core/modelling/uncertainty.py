"""Which covariance and which noise a solution gets."""

from dataclasses import dataclass, field, replace

from regression_core.cache import Cache, cached
from regression_core.columns.source import Source
from regression_core.modelling.covariances.cluster import clustered
from regression_core.modelling.covariances.hc3 import hc3
from regression_core.modelling.covariances.newey_west import newey_west
from regression_core.modelling.covariances.sandwich import Sandwich
from regression_core.modelling.covariances.serial import serial_covariance
from regression_core.modelling.departures import Departures
from regression_core.modelling.estimate import Covariance
from regression_core.modelling.flexible.noise import noise_of
from regression_core.modelling.means import (
    Count,
    Curve,
    Generalised,
    Line,
    Logit,
    LogLine,
    Multinomial,
    Numeric,
    Share,
    Smeared,
)
from regression_core.modelling.methods import method_named
from regression_core.modelling.noises import (
    Categorical,
    Dispersed,
    Drifting,
    Empirical,
    Noise,
    Normal,
    Unstated,
)
from regression_core.modelling.noises.drifting import Drift, is_short
from regression_core.modelling.noises.empirical import stretch
from regression_core.modelling.noises.learning import empirical_noise
from regression_core.modelling.qr import FULL_LEVERAGE
from regression_core.modelling.rows import Rows, at_random
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Chosen, Solution
from regression_core.modelling.spec import Spec

FEWEST_ERRORS = 5
# The scatter that was learned for counts has already taken up much of any drift.
DRIFT_OF_COUNTS = 0.2


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """`textbook` has the covariance of its method. `rows` are the sample's, in the file's order."""

    spec: Spec
    source: Source
    textbook: Solution
    sample: Sample
    rows: Rows
    cache: Cache = field(default_factory=Cache)

    @property
    @cached
    def tangent(self) -> Sample:
        return self.textbook.mean.tangent(self.sample, self.textbook)

    @property
    def _has_residuals(self) -> bool:
        """Those of an exact fit are rounding, which would look like anything."""
        is_fitted = isinstance(self.textbook.mean, Line | LogLine | Curve | Generalised)
        return is_fitted and not self.tangent.is_exact

    @property
    def _follows_the_data(self) -> bool:
        return self.spec.errors != "classical" and self._has_residuals

    @property
    @cached
    def _sandwich(self) -> Sandwich:
        return method_named(self.spec.method).sandwich(self.textbook, self.tangent, self.rows)

    @property
    @cached
    def departures(self) -> Departures:
        if not self._follows_the_data:
            return Departures()
        found, mean = Departures.of(self.source, self._sandwich), self.textbook.mean
        if isinstance(mean, Generalised):
            return found.of_counts(self.tangent, mean.is_counted)
        return found

    @property
    @cached
    def solution(self) -> Solution:
        return replace(self.textbook, covariance=self._covariance())

    def _covariance(self) -> Covariance:
        match self.spec.errors:
            case "classical":
                return self.textbook.covariance
            case "hc3":
                return self._sandwich.filled(hc3(self._sandwich), "hc3")
            case "hac":
                return self._sandwich.filled(newey_west(self._sandwich), "hac")
            case "auto":
                return self._allowing_for_departures()

    def _allowing_for_departures(self) -> Covariance:
        own, is_number = self.textbook.covariance, isinstance(self.textbook.mean, Numeric)
        if own.root is None or (is_number and not self._has_residuals):
            return own
        if self.spec.cluster:
            return clustered(self.textbook, self.rows, self.textbook.mean.dispersion(self.tangent))
        found, df = self.departures, own.df
        if found.overdispersed:
            df = self.tangent.residual_df
            own = Covariance(self.tangent.residual_sd * own.root, df, "quasi")
        if not (found.unequal_variance or found.serial):
            return own
        sandwich, is_unequal = self._sandwich, found.unequal_variance
        filling = hc3(sandwich, as_hc4=True) if is_unequal else sandwich.textbook_filling
        if found.serial:
            return serial_covariance(sandwich, found.serial, filling)
        return sandwich.filled(filling, "hc4", df)

    @property
    @cached
    def noise(self) -> Noise:
        match self.textbook.mean:
            case Logit() | Multinomial():
                return Categorical()
            case Line() | LogLine() | Curve():
                return self._noise_of_a_number()
            case Count() | Share() as mean:
                return self._noise_of_counts(mean)
            case Smeared():
                assert isinstance(self.textbook, Chosen)
                return self.textbook.noise or noise_of(self.textbook)

    def _noise_of_counts(self, mean: Count | Share) -> Noise:
        if not self._follows_the_data:
            df = self.textbook.covariance.df
            return Dispersed(mean.dispersion(self.tangent), 0, df, mean.SHAPE)
        some = self.rows[at_random(len(self.rows))]
        residuals, room = self._sandwich.linearised(some)[1], 1 - self._sandwich.leverage(some)
        chance = mean.in_all(some, mean.variance(self.textbook.fitted(some)))
        noise = Dispersed.of(residuals, room, chance, mean.is_counted, mean.SHAPE)
        return replace(noise, drift=self._drift)

    def _noise_of_a_number(self) -> Noise:
        resists = method_named(self.spec.method).resists_outliers
        is_learned = self._follows_the_data and (self.departures or resists)
        noise: Empirical | Normal | None = self._empirical() if is_learned else None
        if not noise and resists:
            return Unstated()
        noise = noise or Normal(self.tangent.residual_sd, self.tangent.residual_df)
        return Drifting(**vars(self._drift), inside=noise) if self._drift else noise

    @property
    @cached
    def _drift(self) -> Drift | None:
        """Along an x: the one in which errors carry over, or a time too short to tell."""
        solution, rows, time = self.textbook, self.rows, self.textbook.encoding.time
        if not self._follows_the_data:
            return None
        order, mean = self.departures.serial, solution.mean
        if order and order.column in self.spec.x and not isinstance(mean, Generalised):
            return Drift.of(str(order.column), order.times, solution.residuals(rows))
        if not (time and is_short(times := rows.x[time.name])):
            return None
        if isinstance(mean, Generalised):
            misses = mean.link_misses(rows, times, solution.expected)
            return Drift.hidden(time.name, times, misses, DRIFT_OF_COUNTS)
        return Drift.hidden(time.name, times, solution.residuals(rows))

    def _empirical(self) -> Empirical | None:
        solution, sd = self.solution, self.tangent.residual_sd
        some = self.rows[at_random(len(self.rows))]
        leverage = self._sandwich.leverage(some)
        if len(some := some[leverage < FULL_LEVERAGE]) < FEWEST_ERRORS:
            return None
        errors = solution.residuals(some) / (1 - leverage[leverage < FULL_LEVERAGE])
        mean, design = solution.numeric, solution.encoding.design(some)
        widths = stretch(some, solution.covariance.variance(mean.jacobian(solution, design)), sd)
        fitted = mean.fitted(solution, design)
        return empirical_noise(solution.encoding.x, some, fitted, errors, widths, sd, mean.floor)

    @property
    def notice(self) -> str:
        """Why some figures are not the textbook's."""
        found, kind = self.departures, self.solution.covariance.kind
        has_moved = kind in ("cluster", "serial", "hc4", "quasi")
        what = "p-values and ranges" if has_moved else "ranges for one new y"
        if kind == "cluster":
            cause = f"Rows of the same “{self.spec.cluster}” belong together"
        elif order := found.serial:
            step = f"“{order.column}”" if order.column else "row"
            cause = f"Errors carry over from one {step} to the next"
        elif found.overdispersed:
            times = self.tangent.residual_sd**2
            cause = f"The variance is {times:,.{int(times < 10)}f} times what chance alone gives"
        elif found.unequal_variance:
            cause = "The scatter is wider in some places than in others"
        elif found.misshapen:
            cause = "The errors do not form an even bell about the line"
        elif drift := self._drift:
            cause = f"So few values of “{drift.time}” could hide a drift"
            what = "ranges beyond them"
        else:
            return ""
        whose = "the textbook's" if isinstance(self.textbook.mean, Generalised) else "Excel's"
        return f"{cause}. The {what} allow for that, so they differ from {whose}."
