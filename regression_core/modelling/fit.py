"""The Fit, from which everything else is worked out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

import regression_core as rc
from regression_core.arrays import Floats, quietly
from regression_core.cache import Cache, cached
from regression_core.columns.source import Source
from regression_core.defaults import ALPHA
from regression_core.modelling import inference
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.estimate import CovarianceKind, Test
from regression_core.modelling.importance import permutation_importance
from regression_core.modelling.inputs import Conventions
from regression_core.modelling.means import Classes, Mean, Numeric
from regression_core.modelling.methods import Method, method_named
from regression_core.modelling.model import Model
from regression_core.modelling.noises import Noise
from regression_core.modelling.profile import Profile, typical_weight
from regression_core.modelling.qr import Factor
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Solution
from regression_core.modelling.spec import Spec, check_share
from regression_core.modelling.uncertainty import Uncertainty
from regression_core.modelling.variables import Category
from regression_core.phrases import listed


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A model with the rows that it was fitted to, as `fit` returns it.

    Attributes
    ----------
    terms : DataFrame
        By term: `estimate`, `std_error`, `statistic`, `p_value`, and the confidence interval
        from `lower` to `upper`.
    metrics : dict
        Figures of the whole fit, such as `r_squared` and `rmse`.
    column_tests : DataFrame
        By x: `f`, `df` and `p_value` for all of its terms together.
    importance : Series
        By x, largest first: how much the RMSE or log loss rises when its values are shuffled.
    errors : str
        The covariance in use: "classical", "quasi", "hc3", "hc4", "hac", "serial" or "cluster".
    notices : tuple of str
        What a reader must see, such as rows left out, or why the figures are not the textbook's.
    model : Model
        What predicts. It holds no rows.
    """

    spec: Spec
    source: Source
    # `rows` were fitted; `usable` also has those that the user left out of the fit only.
    usable: Rows
    rows: Rows
    sample: Sample
    solution: Solution
    uncertainty: Uncertainty
    row_notices: tuple[str, ...]
    alpha: float = ALPHA
    # Shared with the same fit at other levels and thresholds.
    cache: Cache = field(default_factory=Cache)

    def __repr__(self) -> str:
        return f"<Fit of {self.spec.y!r} on {list(self.spec.x)}, {len(self.rows):,} rows>"

    def _repr_html_(self) -> str:
        return rc.summary(self)._repr_html_()

    def at_level(self, alpha: float) -> "Fit":
        """The same fit with another significance level. Nothing is refitted."""
        check_share("alpha", alpha)
        return replace(self, alpha=float(alpha))

    def with_threshold(self, threshold: float) -> "Fit":
        """The same fit of two classes, decided at another probability. Nothing is refitted."""
        return replace(self, solution=self.solution.with_threshold(threshold))

    @property
    def encoding(self) -> Encoding:
        return self.solution.encoding

    @property
    def mean(self) -> Mean:
        return self.solution.mean

    @property
    def method(self) -> Method:
        return method_named(self.spec.method)

    @property
    def factor(self) -> Factor:
        return self.sample.factor

    @property
    def tangent(self) -> Sample:
        """Its factor is the weighted Jacobian's at the solution; `factor` is the design's."""
        return self.uncertainty.tangent

    @property
    def threshold(self) -> float | None:
        return self.solution.threshold

    @property
    def noise(self) -> Noise:
        return self.uncertainty.noise

    @property
    def errors(self) -> CovarianceKind:
        return self.solution.covariance.kind

    @property
    def p_values(self) -> tuple[float, float]:
        """Of all the terms together: ours, and the textbook's."""
        textbook = self.overall_test(self.uncertainty.textbook)[2]
        textbook = self.metrics.get("likelihood_ratio_p_value", textbook)
        ours = textbook if self.errors == "classical" else self.tested(self.overall_test)[2]
        return ours, textbook

    def overall_test(self, solution: Solution) -> Test:
        return solution.wald_test(self.factor.kept[self.encoding.intercept :].tolist())

    def tested(self, test: Callable[[Solution], Test]) -> Test:
        """A robust test of many terms on few rows each is too eager, so one that nobody asked for
        is never surer than the textbook's."""
        ours = test(self.solution)
        if self.errors != "hc4" or ours[1] < 2:
            return ours
        return max(ours, test(self.uncertainty.textbook), key=lambda found: found[2])

    def naive(self, training: Sample, rows: Rows) -> dict[str, Floats]:
        """By name, what a forecast must beat on these rows in place of the mean."""
        return {}

    @property
    def left_out(self) -> Rows:
        """The usable rows that the user left out of the fit."""
        if self.usable is self.rows:
            return self.rows[:0]
        return self.usable[~np.isin(self.usable.positions, self.rows.positions)]

    @property
    @cached
    def typical_weight(self) -> float:
        return typical_weight(self.rows)

    @property
    def metrics(self) -> Mapping[str, float]:
        return self._metrics(self.mean) | dict.fromkeys(self.method.absent_metrics, np.nan)

    @cached
    def _metrics(self, mean: Mean) -> dict[str, float]:
        found = mean.metrics(self.sample, self.solution)
        if isinstance(mean, Numeric):
            found["f"], _, found["f_p_value"] = self.tested(self.overall_test)
        return found

    @property
    @cached
    def expected(self) -> Floats:
        """For each fitted row, y in its own units or each class's probability."""
        return self.solution.expected(self.rows)

    @property
    @cached
    def residuals(self) -> Floats:
        """For a y that is a number: on the scale of the fit, before any weights."""
        return self.solution.residuals(self.rows)

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are only rounding, so that tests on them mean nothing."""
        return isinstance(self.mean, Numeric) and self.tangent.is_exact

    @property
    def plain_columns(self) -> Floats:
        return inference.plain_columns(self.encoding, self.factor)

    @property
    def terms(self) -> pd.DataFrame:
        return self._terms(self.alpha).copy()

    @property
    def shown_order(self) -> list[int]:
        """Places in `terms`, which are in R's order, with each category's levels in their own."""
        ranks = [(t, rank) for t, term in enumerate(self.encoding.terms) for rank in term.ranks]
        kept, count = [ranks[i] for i in self.factor.kept], len(self.terms)
        return sorted(range(count), key=lambda i: (i // len(kept), kept[i % len(kept)]))

    @cached
    def _terms(self, alpha: float) -> pd.DataFrame:
        return inference.term_table(self.solution, self.factor, alpha)

    @property
    def column_tests(self) -> pd.DataFrame:
        return self._column_tests().copy()

    @cached
    def _column_tests(self) -> pd.DataFrame:
        tests = [
            self.tested(partial(inference.column_test, factor=self.factor, name=name))
            for name in self.spec.x
        ]
        return pd.DataFrame(tests, pd.Index(self.spec.x, name="column"), ["f", "df", "p_value"])

    @property
    def importance(self) -> pd.Series:
        return self._importance().copy()

    @cached
    def _importance(self) -> pd.Series:
        return permutation_importance(self.solution, self.rows)

    @property
    def references(self) -> dict[str, int]:
        """The reference level of each category, y included, as a place among its levels."""
        of_y = {self.spec.y: self.mean.reference} if isinstance(self.mean, Classes) else {}
        return of_y | {name: term.reference for name, term in self.encoding.levels.items()}

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self.row_notices, *self._term_notices(), *filter(None, [self.uncertainty.notice]))

    def _term_notices(self) -> list[str]:
        names, notices = self.encoding.names, []
        if repeats := sorted(set(range(len(names))) - set(self.factor.kept)):
            notices.append(
                f"Left out, as nothing is new in {'it' if len(repeats) == 1 else 'them'} after "
                f"the earlier terms: {listed(names[i] for i in repeats)}."
            )
        if separating := [i for i in self.solution.separating if i >= self.encoding.intercept]:
            what = "class" if isinstance(self.mean, Classes) else self.spec.y
            notices.append(
                f"There is separation: some rows' {what} can be told without fail, which sends "
                f"{listed((names[i] for i in separating), 4)} to infinity. A weak penalty keeps "
                "those estimates finite, so they have no p-values or intervals."
            )
        if (terms := len(self.factor.kept)) > max(10, len(self.rows) / 4):
            notices.append(
                f"With {terms:,} terms on {len(self.rows):,} rows, these figures flatter: go by "
                "the test rows."
            )
        if self.is_exact:
            notices.append("The fit is exact, so its p-values and intervals only show rounding.")
        return notices

    @property
    @cached
    def profile(self) -> Profile:
        source, x = self.source, self.rows.x
        if incomplete := len(source.frame) - len(self.rows):
            x = {own.name: own.read(source.column(own.name)) for own in self.encoding.x}
        return Profile.of(self.solution, self.factor, self.rows, x, incomplete)

    @property
    @quietly
    def model(self) -> Model:
        # Levels as the model holds them, whatever types the caller wrote them in.
        reference = {
            variable.name: variable.levels[self.references[variable.name]]
            for variable in (*self.encoding.x, self.mean.y)
            if isinstance(variable, Category)
            if variable.name in self.spec.reference.keys() & self.references.keys()
        }
        spec = replace(self.spec, family=self.mean.FAMILY, reference=reference, leave_out=())
        conventions = Conventions.of(self.source, spec.columns)
        # Without the rows that a solution which chose its terms has kept.
        parts = Solution.of(self.encoding, self.mean, self.solution), self.noise, self.profile
        return Model(spec, self.notices, conventions, *parts, self.alpha)
