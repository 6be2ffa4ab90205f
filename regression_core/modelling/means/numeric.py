"""What the means of a number share."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from regression_core.arrays import Floats, sweep
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import Covariance, Estimate, Test
from regression_core.modelling.means.base import BaseMean, information_criteria
from regression_core.modelling.noises import Noise
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample, Tangent
from regression_core.modelling.spec import Family
from regression_core.modelling.variables import Number


@dataclass(frozen=True)
class Numeric(BaseMean):
    """The scale of the fit is y, or a function of it, less `centre`."""

    y: Number
    centre: float

    FAMILY: ClassVar[Family] = "linear"
    LOSS = "rmse"
    LEAST_LOSS_SPREAD = 2**0.5
    # Whether the weighted Jacobian is the weighted design, whatever the coefficients.
    IS_LINEAR: ClassVar[bool] = True

    def scaled(self, y: Floats) -> Floats:
        return y - self.centre

    def unscaled(self, scaled: Floats) -> Floats:
        return scaled + self.centre

    def formulas(self, sums: list[str]) -> dict[str, str]:
        return {self.y.name: f"{self.centre!r}+{sums[0]}"}

    @property
    def sides(self) -> list[str]:
        return [self.y.label]

    @property
    def multiplies(self) -> bool:
        """Whether the terms add up to a logarithm, so that their effects are ratios."""
        return self.y.log

    @property
    def label(self) -> str:
        """What `per_unit` gives, as the axis of a chart."""
        return self.y.name

    @property
    def predicted_label(self) -> str:
        return self.y.name

    def per_unit(self, rows: Rows, whole: Floats) -> Floats:
        """From y's own units, what a chart along x shows: the inverse of `in_all`."""
        return whole

    def stated(self, rows: Rows, whole: Floats) -> Floats:
        """From y's own units, what `predicted` is."""
        return whole

    def made_up(self, rows: Rows, weight: float | Floats) -> Rows:
        """These rows, at this weight, exposure or number of trials."""
        return rows.with_extra("weights", weight)

    def dispersion(self, tangent: Sample) -> float:
        return tangent.residual_sd**2

    def bias(self, rows: Rows, expected: Floats, residuals: Floats) -> float:
        """How far y runs above what is expected: a difference, or the logarithm of a ratio."""
        return float(residuals.mean())

    @property
    def offset(self) -> float:
        return self.centre

    @property
    def floor(self) -> float:
        """On the scale of the fit, what y cannot pass: zero, for a y that has never been below."""
        return -np.inf if self.y.low < 0 else float(self.scaled(np.zeros(1))[0])

    @property
    def lowest_x(self) -> float:
        """Below this it has no value."""
        return -np.inf

    def association(self, estimate: Estimate, encoding: Encoding, name: str) -> Test:
        """The test that y does not change with this x."""
        return estimate.wald_test(encoding.involving(name))

    def target(self, rows: Rows) -> Floats:
        return self.scaled(rows.y)

    def fitted(self, estimate: Estimate, design: Design) -> Floats:
        """On the scale of the fit."""
        (line,) = estimate.coefficients
        return np.asarray(line @ design)

    def jacobian(self, estimate: Estimate, design: Design) -> Design:
        """How `fitted` moves with each coefficient."""
        return design

    def residuals(self, estimate: Estimate, rows: Rows, design: Design) -> Floats:
        return self.target(rows) - self.fitted(estimate, design)

    def linearised(self, estimate: Estimate, rows: Rows, design: Design) -> tuple[Design, Floats]:
        """The Jacobian and the residuals, both weighted."""
        residuals = self.residuals(estimate, rows, design)
        return rows.weighted(self.jacobian(estimate, design)), rows.weighted(residuals)

    def tangent(self, sample: Sample, estimate: Estimate) -> Sample:
        if self.IS_LINEAR:
            return sample
        return Tangent(
            sample.encoding,
            sample.target,
            sample.blocks,
            linearised=lambda rows: self.linearised(estimate, rows, sample.encoding.design(rows)),
            coefficients=estimate.coefficients[0],
        )

    def estimate(self, sample: Sample, start: Estimate | None) -> Estimate:
        factor = sample.factor
        covariance = Covariance(sample.residual_sd * factor.inverse(), sample.residual_df)
        return Estimate(factor.coefficients()[None], covariance)

    def metrics(self, sample: Sample, estimate: Estimate) -> dict[str, float]:
        def sums(block: Rows) -> tuple[float, float, float]:
            design = sample.encoding.design(block)
            residuals = block.weighted(self.residuals(estimate, block, design))
            log_weights = 0 if block.weights is None else np.log(block.weights).sum()
            return float(residuals @ residuals), np.abs(residuals).sum(), log_weights

        n, intercept = len(sample), sample.encoding.intercept
        kept = self.tangent(sample, estimate).factor.kept
        rss, absolute, log_weights = np.sum(sweep(sums, sample.blocks), axis=0)
        total, terms = np.float64(sample.total_squares), len(kept)

        def log_likelihood(squares: float) -> float:
            return float(log_weights - n * (np.log(2 * np.pi * squares / n) + 1)) / 2

        found = {
            "r_squared": 1 - rss / total,
            "adj_r_squared": 1 - rss / total * (n - intercept) / (n - terms),
            "rmse": np.sqrt(rss / n),
            "residual_sd": np.sqrt(rss / (n - terms)),
            "mae": absolute / n,
            "mse": rss / n,
            "rss": rss,
            **information_criteria(n, log_likelihood(rss), terms, log_likelihood(total), intercept),
        }
        return {"n": n, **{name: float(value) for name, value in found.items()}}

    def expected(self, estimate: Estimate, design: Design) -> Floats:
        return self.unscaled(self.fitted(estimate, design))

    def gradients(self, estimate: Estimate, rows: Rows, design: Design) -> list[Design]:
        jacobian, residuals = self.linearised(estimate, rows, design)
        return [jacobian * residuals]

    def baseline(self, sample: Sample, rows: Rows) -> Floats:
        total = sum(block.y.sum() for block in sample.blocks)
        return np.broadcast_to(total / len(sample), len(rows))

    def scores(self, actual: Floats, expected: Floats) -> dict[str, float]:
        errors, about_mean = actual - expected, actual - actual.mean()
        rss, total = np.einsum("i,i", errors, errors), np.einsum("i,i", about_mean, about_mean)
        return {
            "n": len(actual),
            "rmse": float(np.sqrt(rss / len(actual))),
            "mae": float(np.abs(errors, out=errors).mean()),
            "r_squared": float(1 - rss / total) if actual.min() < actual.max() else np.nan,
        }

    def losses(self, actual: Floats, expected: Floats) -> Floats:
        return (actual - expected) ** 2

    def loss_as_score(self, mean_loss: float) -> float:
        return float(np.sqrt(mean_loss))

    def fitting_losses(self, estimate: Estimate, rows: Rows, design: Design) -> Floats:
        return rows.weighted(self.residuals(estimate, rows, design)) ** 2

    def loss_on_new_rows(self, mean_loss: float, terms: float, rows: int) -> float:
        """Akaike's final prediction error."""
        return mean_loss * (rows + terms) / (rows - terms)

    @property
    def prediction_names(self) -> list[str]:
        return ["predicted", "lower", "upper", "mean_lower", "mean_upper"]

    def predictions(
        self, estimate: Estimate, noise: Noise, rows: Rows, design: Design, alpha: float
    ) -> Floats:
        fitted, covariance = self.fitted(estimate, design), estimate.covariance
        variance = covariance.variance(self.jacobian(estimate, design))
        lower, upper = noise.prediction_interval(rows, fitted, variance, alpha)
        margin = covariance.critical_value(alpha) * np.sqrt(variance)
        return self.unscaled(np.array([fitted, lower, upper, fitted - margin, fitted + margin]))
