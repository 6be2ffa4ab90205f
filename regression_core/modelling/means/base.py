"""What fitting, judging and predicting need from every kind of mean."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np

from regression_core.arrays import Flags, Floats
from regression_core.modelling.design import Design
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.noises import Noise
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.spec import Family
from regression_core.modelling.variables import Number


class BaseMean(ABC):
    FAMILY: ClassVar[Family]
    # The score that models are compared by. Lower is better.
    LOSS: ClassVar[str]
    # What `baseline` is, in a sentence.
    BASELINE: ClassVar[str] = "the mean"
    # The SD of a row's loss over its mean is taken to be at least this: few rows understate it.
    LEAST_LOSS_SPREAD: ClassVar[float]

    @property
    @abstractmethod
    def sides(self) -> list[str]:
        """The left side of each equation. The coefficients have a line for each."""

    @property
    def offset(self) -> float:
        """What was taken off y before solving, and belongs to the intercept."""
        return 0.0

    @property
    def is_sound(self) -> bool:
        """Whether its fields agree with each other, as they may not in a damaged file."""
        return True

    @property
    def multipliers(self) -> tuple[Number, ...]:
        """Columns besides the x that a prediction is in proportion to."""
        return ()

    def in_all(self, rows: Rows, each: Floats) -> Floats:
        """What is expected of whole rows, from that of one unit of their exposure or trials."""
        return each

    def outcomes_seen(self, rows: Rows) -> Flags:
        """A line for each outcome that a level must show, or its coefficient is infinite."""
        return np.empty((0, len(rows)), dtype=bool)

    def dispersion(self, tangent: Sample) -> float:
        """What the textbook's covariance is scaled by."""
        return 1

    def width(self, encoding: Encoding) -> int:
        """How many coefficients each equation has."""
        return encoding.width

    def term_names(self, names: list[str]) -> list[str]:
        return names

    def with_threshold(self, threshold: float) -> Self:
        """Only two classes have a threshold between them."""
        return self

    @abstractmethod
    def target(self, rows: Rows) -> Floats:
        """y as least squares sees it."""

    @abstractmethod
    def estimate(self, sample: Sample, start: Estimate | None) -> Estimate:
        """By maximum likelihood, with the textbook's covariance."""

    def tangent(self, sample: Sample, estimate: Estimate) -> Sample:
        """The least-squares problem whose factor gives the covariances, leverage and checks."""
        return sample

    @abstractmethod
    def metrics(self, sample: Sample, estimate: Estimate) -> dict[str, float]: ...

    @abstractmethod
    def expected(self, estimate: Estimate, design: Design) -> Floats:
        """y in its own units, or each class's probability. The last axis runs over rows."""

    @abstractmethod
    def gradients(self, estimate: Estimate, rows: Rows, design: Design) -> list[Design]:
        """By equation, each row's pull on each coefficient: its score, less any dispersion."""

    @abstractmethod
    def baseline(self, sample: Sample, rows: Rows) -> Floats:
        """What would be expected of these rows with no x at all."""

    @abstractmethod
    def scores(self, actual: Any, expected: Floats) -> dict[str, float]: ...

    @abstractmethod
    def losses(self, actual: Any, expected: Floats) -> Floats:
        """Each row's share of LOSS, before the mean is taken."""

    def loss_as_score(self, mean_loss: float) -> float:
        return mean_loss

    def fitting_losses(self, estimate: Estimate, rows: Rows, design: Design) -> Floats:
        """What the fit made small."""
        return self.losses(rows.y, self.expected(estimate, design))

    @abstractmethod
    def loss_on_new_rows(self, mean_loss: float, terms: float, rows: int) -> float: ...

    @property
    @abstractmethod
    def prediction_names(self) -> list[str]: ...

    def predictions(
        self, estimate: Estimate, noise: Noise, rows: Rows, design: Design, alpha: float
    ) -> Floats:
        """A line for each of `prediction_names`."""
        return self.expected(estimate, design)

    def expression(self, coefficients: list[float], columns: list[str]) -> str:
        """An equation's sum of terms, from the design's columns as a spreadsheet has them."""
        products = (
            f"{coefficient:+}" + (column and f"*{column}")
            for coefficient, column in zip(coefficients, columns, strict=True)
            if coefficient
        )
        return f"({''.join(products).removeprefix('+') or 0})"

    @abstractmethod
    def formulas(self, sums: list[str]) -> dict[str, str]:
        """What a spreadsheet predicts, by name, from its sum of terms for each equation."""


def information_criteria(
    rows: int, log_likelihood: float, terms: int, of_null: float, null_terms: int
) -> dict[str, float]:
    """`of_null` is the log-likelihood of the model with no x."""
    return {
        "log_likelihood": log_likelihood,
        "aic": 2 * terms - 2 * log_likelihood,
        "bic": float(np.log(rows)) * terms - 2 * log_likelihood,
        "null_bic": float(np.log(rows)) * null_terms - 2 * of_null,
    }
