"""What the means of two or more classes share."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from regression_core.arrays import Flags, Floats, Integers
from regression_core.errors import RegressionError
from regression_core.modelling.design import Design
from regression_core.modelling.estimate import Estimate
from regression_core.modelling.means import newton
from regression_core.modelling.means.base import BaseMean, information_criteria
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.variables import Category
from regression_core.phrases import listed


@dataclass(frozen=True)
class Classes(BaseMean):
    """The terms add up to each class's log odds against the reference."""

    y: Category
    reference: int

    FAMILY = "logistic"
    LOSS = "log_loss"
    BASELINE = "guessing"
    LEAST_LOSS_SPREAD = 0.7

    @abstractmethod
    def decided(self, chances: Floats) -> Integers:
        """The class that is predicted."""

    @property
    def modelled(self) -> list[int]:
        """Every class but the reference."""
        return [code for code in range(len(self.y.levels)) if code != self.reference]

    @property
    def reported(self) -> list[int]:
        """The classes whose probabilities are worth showing."""
        return list(range(len(self.y.levels)))

    @property
    def sides(self) -> list[str]:
        levels = self.y.levels
        against = f" rather than {levels[self.reference]}" * (len(levels) > 2)
        return [f"log odds of {self.y.name} being {levels[i]}{against}" for i in self.modelled]

    @property
    def is_sound(self) -> bool:
        return max(self.reference, 1) < len(self.y.levels)

    @staticmethod
    def target(rows: Rows) -> Floats:
        """Classes need only the design's part of a factor."""
        return np.zeros(len(rows))

    def outcomes_seen(self, rows: Rows) -> Flags:
        return np.asarray(rows.y == np.arange(len(self.y.levels))[:, None])

    def _counts(self, sample: Sample) -> Integers:
        by_block = [np.bincount(block.y, minlength=len(self.y.levels)) for block in sample.blocks]
        return np.asarray(np.sum(by_block, axis=0))

    def estimate(self, sample: Sample, start: Estimate | None) -> Estimate:
        if len(absent := np.flatnonzero(self._counts(sample) == 0)):
            raise RegressionError(
                f"No training row has “{self.y.name}” {listed(self.y.shown(absent))}: the class "
                "has too few rows to split this way. Split at random, or leave that class out."
            )
        start = start or Estimate(np.zeros((len(self.modelled), sample.encoding.width)))
        return newton.solve(sample, self._derivatives, start)

    def _log_chances(self, coefficients: Floats, design: Design) -> Floats:
        """A line for each class."""
        scores = np.insert(coefficients @ design, self.reference, 0, axis=0)
        scores -= scores.max(axis=0)
        scores -= np.log(np.exp(scores).sum(axis=0))
        return np.asarray(scores)

    def _derivatives(self, coefficients: Floats, rows: Rows, design: Design) -> newton.Derivatives:
        logs, width = self._log_chances(coefficients, design), design.shape[0]
        every, modelled = np.exp(logs), np.array(self.modelled)
        chances = every[modelled]
        gradient = design.totals((rows.y == modelled[:, None]) - chances)
        information = -design.gram(chances) if len(modelled) > 1 else np.empty((width, width))
        # The other classes added up: 1 - p would be all rounding where p is nearly 1.
        others = (1 - np.eye(len(every)))[modelled] @ every
        for equation, root in enumerate(np.sqrt(chances * others)):
            own = slice(equation * width, (equation + 1) * width)
            information[own, own] = design.gram(root[None])
        return np.take_along_axis(logs, rows.y[None], axis=0).sum(), gradient, information

    def metrics(self, sample: Sample, estimate: Estimate) -> dict[str, float]:
        chances = sample.by_row(lambda b: self.expected(estimate, sample.encoding.design(b)))
        found = self.scores(np.concatenate([block.y for block in sample.blocks]), chances)
        n, lines, counts = len(sample), len(self.modelled), self._counts(sample)
        intercept = sample.encoding.intercept
        terms, null_terms = lines * len(sample.factor.kept), lines * intercept
        likelihood = -n * found["log_loss"]
        null = float(counts @ np.log(counts / n) if intercept else -n * np.log(len(counts)))
        ratio = max(2 * (likelihood - null), 0)
        return {
            **found,
            **information_criteria(n, likelihood, terms, null, null_terms),
            "pseudo_r_squared": 1 - likelihood / null,
            "likelihood_ratio": ratio,
            "likelihood_ratio_p_value": float(special.chdtrc(terms - null_terms, ratio)),
            "baseline_accuracy": float(counts.max() / n),
        }

    def expected(self, estimate: Estimate, design: Design) -> Floats:
        return np.exp(self._log_chances(estimate.coefficients, design))

    def gradients(self, estimate: Estimate, rows: Rows, design: Design) -> list[Design]:
        chances = self.expected(estimate, design)
        return [design * ((rows.y == code) - chances[code]) for code in self.modelled]

    def baseline(self, sample: Sample, rows: Rows) -> Floats:
        counts = self._counts(sample)
        return np.broadcast_to((counts / counts.sum())[:, None], (len(counts), len(rows)))

    def scores(self, actual: Integers, expected: Floats) -> dict[str, float]:
        return {
            "n": len(actual),
            "accuracy": float(np.mean(self.decided(expected) == actual)),
            "log_loss": float(self.losses(actual, expected).mean()),
        }

    def losses(self, actual: Integers, expected: Floats) -> Floats:
        chances: Floats = np.take_along_axis(expected, actual[None], axis=0)[0]
        return np.asarray(-np.log(chances.clip(1e-300)))

    def loss_on_new_rows(self, mean_loss: float, terms: float, rows: int) -> float:
        """Akaike's estimate."""
        return mean_loss + terms / rows

    @property
    def prediction_names(self) -> list[str]:
        return [f"p_{level}" for level in self.y.levels]

    def confidence_band(
        self, estimate: Estimate, design: Design, code: int, alpha: float
    ) -> Floats:
        """The lower and upper limits of one class's probability, by Wald on its log odds."""
        chances, covariance = self.expected(estimate, design), estimate.covariance
        others = np.maximum(np.delete(chances, code, axis=0).sum(axis=0), 1e-300)
        slopes = [1 if other == code else -chances[other] / others for other in self.modelled]
        jacobian = Design(np.vstack([own * np.asarray(design) for own in slopes]))
        margin, log_odds = covariance.margin(jacobian, alpha), np.log(chances[code] / others)
        return np.asarray(special.expit([log_odds - margin, log_odds + margin]))

    def formulas(self, sums: list[str]) -> dict[str, str]:
        # Capped, as EXP overflows where a probability is already 0 or 1 to every digit.
        odds = [f"EXP(MIN({total},700))" for total in sums]
        odds.insert(self.reference, "1")
        total = "+".join(odds)
        return {f"probability of {self.y.levels[i]}": f"{odds[i]}/({total})" for i in self.reported}
