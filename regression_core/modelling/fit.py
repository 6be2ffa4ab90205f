"""Fitting, and the Fit that everything else is worked out from."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from regression_core.arrays import Floats, Result, quietly
from regression_core.columns.source import Data, Source
from regression_core.errors import RegressionError
from regression_core.modelling import linear
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.family import Family, expected_of, family_of
from regression_core.modelling.model import Model
from regression_core.modelling.prepare import prepare, too_few_rows
from regression_core.modelling.profile import Profile
from regression_core.modelling.qr import Factor
from regression_core.modelling.robust_errors import with_errors
from regression_core.modelling.rows import Rows, by_row, factor_of
from regression_core.modelling.solution import Solution, Test
from regression_core.modelling.spec import Spec, check_share
from regression_core.modelling.variables import Category, Number
from regression_core.phrases import listed


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """`rows` were fitted; `usable` also has those that the user left out of the fit only."""

    spec: Spec
    source: Source
    usable: Rows
    rows: Rows
    factor: Factor
    solution: Solution
    row_notices: tuple[str, ...]
    _memo: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Fit of {self.spec.y!r} on {list(self.spec.x)}, {len(self.rows):,} rows>"

    def remember(self, slot: str, work: Callable[[], Result], key: object = None) -> Result:
        """Do costly work once for this fit, at any level. A slot keeps its latest key only."""
        held = self._memo.get(slot)
        if held is None or held[0] != key:
            held = self._memo[slot] = key, quietly(work)()
        result: Result = held[1]
        return result

    def at_level(self, alpha: float) -> "Fit":
        """The same fit with another significance level. Nothing is refitted."""
        check_share("alpha", alpha)
        return replace(self, spec=replace(self.spec, alpha=alpha))

    @property
    def encoding(self) -> Encoding:
        return self.rows.encoding

    @property
    def left_out(self) -> Rows:
        """The usable rows that the user left out of the fit."""
        if self.usable is self.rows:
            return self.rows[:0]
        return self.usable[~np.isin(self.usable.positions, self.rows.positions)]

    @property
    def typical_weight(self) -> float:
        return self.remember("typical weight", lambda: self.rows.typical_weight)

    @property
    def family(self) -> Family:
        return family_of(self.encoding)

    @property
    def metrics(self) -> Mapping[str, float]:
        parts = self.spec, self.rows, self.factor, self.solution
        return dict(self.remember("metrics", lambda: self.family.metrics(*parts)))

    @property
    def expected(self) -> Floats:
        """For each fitted row, y in its own units or each class's probability."""
        return self.remember("expected", lambda: expected_of(self.solution, self.rows))

    @property
    def residuals(self) -> Floats:
        """For a y that is a number: on the scale of the fit, before any weights."""
        return self.remember(
            "residuals", lambda: by_row(self.solution.residuals, self.rows.blocks())
        )

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are only rounding, so that tests on them mean nothing."""
        y = self.encoding.y
        total = linear.total_squares(self.factor, self.encoding)
        return isinstance(y, Number) and self.factor.rss <= 1e-26 * total

    @property
    def plain_columns(self) -> Floats:
        """M, for which (the kept terms in the user's own units) = (the kept design) · M."""
        return self.factor.recipes() @ self.encoding.plain_columns()[:, self.factor.kept]

    @property
    def terms(self) -> pd.DataFrame:
        return self.remember("terms", self._terms, self.spec.alpha).copy()

    def _terms(self) -> pd.DataFrame:
        solution, kept, y = self.solution, self.factor.kept, self.encoding.y
        plain, lines = self.plain_columns, len(solution.coefficients)
        estimates = np.linalg.solve(plain, solution.coefficients[:, kept].T).T
        errors = np.full_like(estimates, np.nan)
        if solution.root is not None:
            roots = np.linalg.solve(plain, np.array(np.vsplit(solution.root, lines))[:, kept])
            errors = np.hypot.reduce(roots, axis=2, initial=0)
        errors[:, np.isin(kept, solution.separating)] = np.nan
        names = [self.encoding.names[i] for i in kept]
        if isinstance(y, Number):
            estimates[0, 0] += y.centre
        elif lines > 1:
            names = [f"{y.levels[code]}: {name}" for code in y.parts for name in names]
        estimate, error = estimates.ravel(), errors.ravel()
        reach = solution.critical_value(self.spec.alpha) * error
        columns = {
            "estimate": estimate,
            "std_error": error,
            "statistic": estimate / error,
            "p_value": solution.p_values(estimate / error),
            "lower": estimate - reach,
            "upper": estimate + reach,
        }
        return pd.DataFrame(columns, index=pd.Index(names, name="term"))

    @property
    def column_tests(self) -> pd.DataFrame:
        """For each x, one test of all the terms that it is part of."""
        tests = self.remember("column tests", lambda: list(map(self._column_test, self.spec.x)))
        index = pd.Index(self.spec.x, name="column")
        return pd.DataFrame(tests, index=index, columns=["f", "df", "p_value"])

    def _column_test(self, name: str) -> Test:
        variable, span, less = self.encoding[name], self.encoding.spans[name], {}
        columns = set(self.encoding.involving(name)) & set(self.factor.kept.tolist())
        if isinstance(variable, Category) and variable.complete:
            # Its terms are the levels' own heights, so no association means that they are equal.
            less = dict.fromkeys(span, span[variable.reference])
            columns.discard(span[variable.reference])
        finite = columns - set(self.solution.separating)
        f, df, p_value = self.solution.joint_test(sorted(finite), less)
        # The finite terms can show an association, but not that a separating column lacks one.
        return (f, df, p_value) if finite == columns or p_value < 0.001 else (np.nan, df, np.nan)

    @property
    def notices(self) -> tuple[str, ...]:
        names, notices = self.encoding.names, list(self.row_notices)
        if repeats := sorted(set(range(len(names))) - set(self.factor.kept)):
            notices.append(
                f"Left out, as nothing is new in {'it' if len(repeats) == 1 else 'them'} after "
                f"the earlier terms: {listed(names[i] for i in repeats)}."
            )
        if separating := [i for i in self.solution.separating if self.encoding.terms[i]]:
            notices.append(
                "There is separation: some rows' class can be told without fail, which sends "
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
        return tuple(notices)

    @property
    def model(self) -> Model:
        profile = self.remember(
            "profile", lambda: Profile.of(self.rows, self.factor, self.solution)
        )
        # Levels as the encoding holds them, whatever types the caller wrote them in.
        reference = {
            variable.name: variable.levels[variable.reference]
            for variable in (*self.encoding.x, self.encoding.y)
            if isinstance(variable, Category) and variable.name in self.spec.reference
        }
        spec = replace(self.spec, family=self.family.NAME, reference=reference, leave_out=())
        return Model(spec, self.notices, self.encoding, self.solution, profile)


def fit(data: Data, y: Hashable, x: object, **options: Any) -> Fit:
    """Fit y on x, using every row that is complete in the columns named. See `Spec` for options."""
    spec, source = Spec.of(y, x, **options), Source.of(data)
    for label in spec.leave_out:
        if isinstance(label, bool | np.bool_) or label not in source.frame.index:
            raise RegressionError(f"leave_out takes the rows' index labels, and {label} is none.")
    return fit_spec(source, spec)


@quietly
def fit_spec(data: Data | Source, spec: Spec) -> Fit:
    spec.check()
    source = Source.of(data)
    prepared = prepare(source, spec)
    rows, blocks = prepared.fitted, prepared.fitted.blocks()
    factor = factor_of(blocks)
    if len(rows) <= len(factor.kept):
        raise too_few_rows(len(rows), factor.width, prepared.notices)
    solution = family_of(rows.encoding).solve(spec, blocks, factor, None)
    solution = with_errors(spec.errors, solution, factor, rows)
    return Fit(spec, source, prepared.usable, rows, factor, solution, prepared.notices)
