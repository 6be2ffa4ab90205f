"""What counts and shares have in common: a generalised linear model with its canonical link."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from regression_core.arrays import Flags, Floats, sweep
from regression_core.errors import RegressionError
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Covariance, Estimate
from regression_core.modelling.means import newton
from regression_core.modelling.means.base import information_criteria
from regression_core.modelling.means.numeric import Numeric
from regression_core.modelling.noises import Dispersed, Noise
from regression_core.modelling.noises.dispersed import Shape
from regression_core.modelling.rows import Rows, periods_of
from regression_core.modelling.sample import Sample
from regression_core.modelling.spec import SIZE_OF
from regression_core.modelling.variables import Number

# Of more rows than this, every so many are fitted first, which leaves three steps for them all.
MANY_ROWS, STRIDE = 100_000, 23


@dataclass(frozen=True)
class Generalised(Numeric):
    """y is a row's size times a rate or a share, whose link is the sum of the terms.

    Residuals are Pearson's. Made-up rows, which have no size, get the rate or the share itself.
    """

    # The exposure, or the trials. Its `log` says that it must be above zero.
    size: Number | None

    IS_LINEAR = False
    # The distribution that gives the range for one new y, and what the terms multiply.
    SHAPE: ClassVar[Shape]
    RATIO_OF: ClassVar[str]

    @classmethod
    def of(cls, y: Number, size: str | None, rows: Rows) -> Self:
        known = None
        if size and rows.sizes is not None:
            low, typical, high = np.quantile(rows.sizes, [0, 0.5, 1], method="lower").tolist()
            known = Number(size, low, high, typical, True, "number")
        mean = cls(y, 0.0, known)
        mean.check(rows)
        return mean

    @abstractmethod
    def target(self, rows: Rows) -> Floats:
        """The link of y, drawn in from where it is infinite. The search starts there."""

    @abstractmethod
    def cumulant(self, link: Floats) -> Floats:
        """For a size of 1. Its slope is `unscaled`, and the slope of that is `variance`."""

    @abstractmethod
    def variance(self, link: Floats) -> Floats: ...

    @abstractmethod
    def outcomes(self, rows: Rows) -> Floats:
        """A line for each thing that is counted: the events, or the successes and the failures."""

    @abstractmethod
    def deviances(self, rows: Rows, expected: Floats) -> Floats: ...

    @abstractmethod
    def log_likelihoods(self, rows: Rows, expected: Floats) -> Floats: ...

    @abstractmethod
    def check(self, rows: Rows) -> None:
        """Refuse a y that is not of this kind."""

    @property
    def is_counted(self) -> bool:
        """Whether y is whole, so that chance alone sets its scatter."""
        return True

    @property
    def multiplies(self) -> bool:
        return True

    @property
    def is_sound(self) -> bool:
        return not (self.y.log or self.centre)

    def outcomes_seen(self, rows: Rows) -> Flags:
        return self.outcomes(rows) > 0

    def in_all(self, rows: Rows, each: Floats) -> Floats:
        return each if rows.sizes is None else each * rows.sizes

    def per_unit(self, rows: Rows, whole: Floats) -> Floats:
        return whole if rows.sizes is None else whole / rows.sizes

    def made_up(self, rows: Rows, weight: float | Floats) -> Rows:
        return rows.with_extra(SIZE_OF[self.FAMILY], weight) if self.size else rows

    def _pearson(self, link: Floats, rows: Rows) -> tuple[Floats, Floats]:
        """Each row's SD by chance alone, and its residual in those SDs."""
        sd = np.sqrt(self.in_all(rows, self.variance(link)).clip(1e-300))
        return sd, (rows.y - self.in_all(rows, self.unscaled(link))) / sd

    def residuals(self, estimate: Estimate, rows: Rows, design: Design) -> Floats:
        return self._pearson(self.fitted(estimate, design), rows)[1]

    def linearised(self, estimate: Estimate, rows: Rows, design: Design) -> tuple[Design, Floats]:
        sd, residuals = self._pearson(self.fitted(estimate, design), rows)
        return design * rows.weighted(sd), residuals

    def dispersion(self, tangent: Sample) -> float:
        return 1 if self.is_counted else super().dispersion(tangent)

    def estimate(self, sample: Sample, start: Estimate | None) -> Estimate:
        counted = [self.outcomes_seen(block).any(axis=1) for block in sample.blocks]
        if not np.any(counted, axis=0).all():
            raise RegressionError(
                f"“{self.y.name}” is at its limit in every row that is fitted, so nothing can be "
                "learned. Split at random, or hold out fewer rows."
            )
        found = newton.solve(sample, self._derivatives, start or self._start(sample))
        if self.is_counted:
            return found
        assert found.covariance.root is not None
        root = self.tangent(sample, found).residual_sd * found.covariance.root
        return replace(found, covariance=Covariance(root, sample.residual_df))

    def _start(self, sample: Sample) -> Estimate:
        if len(sample) > MANY_ROWS:
            some = sample.of([Rows.joined([block[::STRIDE] for block in sample.blocks])])
            if self.outcomes_seen(some.blocks[0]).any(axis=1).all():
                return Estimate(self.estimate(some, None).coefficients)

        def columns(block: Rows) -> Design:
            """R's start: one reweighted step from each row's own y."""
            design = sample.encoding.design(block, spare=1)
            design.lines[-1] = link = self.target(block)
            return design * self._pearson(link, block)[0]

        return Estimate(sample.regression(columns).coefficients()[None])

    def _derivatives(self, coefficients: Floats, rows: Rows, design: Design) -> newton.Derivatives:
        link = self.fitted(Estimate(coefficients), design)
        sd, residuals = self._pearson(link, rows)
        likelihood = rows.y @ link - self.in_all(rows, self.cumulant(link)).sum()
        return likelihood, design.totals((sd * residuals)[None]), design.gram(sd[None])

    def baseline(self, sample: Sample, rows: Rows) -> Floats:
        """The rate or the share of all the sample's rows together."""
        sizes = sum(self.in_all(block, np.ones(len(block))).sum() for block in sample.blocks)
        return self.in_all(rows, np.full(len(rows), sum(b.y.sum() for b in sample.blocks) / sizes))

    def metrics(self, sample: Sample, estimate: Estimate) -> dict[str, float]:
        encoding, n, terms = sample.encoding, len(sample), len(sample.factor.kept)
        null = self.baseline(sample, Rows.without_y({"": np.zeros(1)}))
        null = null if encoding.intercept else self.unscaled(np.zeros(1))

        def sums(block: Rows) -> list[float]:
            link = self.fitted(estimate, encoding.design(block))
            expected = self.in_all(block, self.unscaled(link))
            misses = block.y - expected
            by_row = (
                self.deviances(block, expected),
                self.deviances(block, self.in_all(block, null)),
                self.log_likelihoods(block, expected),
                self._pearson(link, block)[1] ** 2,
                misses**2,
                np.abs(misses),
            )
            return [float(values.sum()) for values in by_row]

        totals = np.sum(sweep(sums, sample.blocks), axis=0)
        deviance, null_deviance, likelihood, pearson, rss, absolute = totals
        ratio = max(null_deviance - deviance, 0)
        of_null = likelihood - ratio / 2
        found = {
            "deviance": deviance,
            "null_deviance": null_deviance,
            "pseudo_r_squared": ratio / null_deviance,
            "dispersion": pearson / (n - terms),
            "residual_sd": np.sqrt(pearson / (n - terms)),
            "rmse": np.sqrt(rss / n),
            "mae": absolute / n,
            **information_criteria(n, likelihood, terms, of_null, encoding.intercept),
        }
        if self.is_counted:
            p_value = special.chdtrc(terms - encoding.intercept, ratio)
            found |= {"likelihood_ratio": ratio, "likelihood_ratio_p_value": p_value}
        return {"n": n, **{name: float(value) for name, value in found.items()}}

    def link_misses(self, rows: Rows, times: Floats, expected: Callable[[Rows], Floats]) -> Floats:
        """For each row, how the link misses the total of its period."""
        periods = periods_of(times)
        sizes = np.bincount(periods, self.in_all(rows, np.ones(len(rows))))

        def link_of_totals(y: Floats) -> Floats:
            totals = Rows({}, np.bincount(periods, y), np.arange(len(sizes)))
            return self.target(totals.with_extra(SIZE_OF[self.FAMILY], sizes))

        return np.asarray(link_of_totals(rows.y) - link_of_totals(expected(rows)))[periods]

    def bias(self, rows: Rows, expected: Floats, residuals: Floats) -> float:
        return float(np.log(rows.y.sum() / expected.sum()))

    def predictions(
        self, estimate: Estimate, noise: Noise, rows: Rows, design: Design, alpha: float
    ) -> Floats:
        assert isinstance(noise, Dispersed)
        link, variance = self.fitted(estimate, design), estimate.covariance.variance(design)
        margin = estimate.covariance.critical_value(alpha) * np.sqrt(variance)
        sized = self.made_up(rows, self.size.typical) if self.size and rows.sizes is None else rows
        line = self.in_all(sized, self.unscaled(np.array([link, link - margin, link + margin])))
        if noise.drift:
            variance = variance + noise.drift.gained(rows)
        lower, upper = noise.prediction_interval(sized, line[0], variance, alpha)
        # A new y is no surer than the line, which its variance alone understates far out.
        inner = np.round(line[1:]) if self.is_counted else line[1:]
        found = np.array([line[0], np.fmin(lower, inner[0]), np.fmax(upper, inner[1]), *line[1:]])
        return self.stated(rows, found) if sized is rows else self.per_unit(sized, found)
