"""How far the x columns repeat each other, from the fit's R factor alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from regression_core.cache import cached
from regression_core.checks.base import Check, Remedy
from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import merge
from regression_core.modelling.rows import squared_lengths
from regression_core.wording.numbers import number

HIGHEST_VIF = 10


@dataclass(frozen=True)
class Collinearity(Check):
    """`size` is the largest VIF, which is that of `column`."""

    column: str = ""

    name = "collinearity"
    title = "No collinearity"
    fault = "overlapping columns"
    harm = "If columns nearly repeat each other, their own slopes cannot be told apart."
    needs_residuals = False

    @classmethod
    def of(cls, fit: Fit) -> Self:
        columns = column_inflation(fit)
        # Of equals the later column is named, as it is the one that adds least to the earlier ones.
        name = str(columns["vif"].round(6)[::-1].idxmax())
        vif, p_value = columns["vif"][name], min(columns["p_value"][name] * len(columns), 1)
        return replace(cls.judged(vif >= HIGHEST_VIF, vif, p_value), column=name)

    @classmethod
    def suits(cls, fit: Fit) -> bool:
        return super().suits(fit) and not fit.spec.curve

    def measured(self) -> str:
        if self.size < 1 + 1e-9:
            return "No column overlaps with another."
        return f"The largest VIF is {number(self.size)}, for {self.column}; 10 is too high."

    def why_it_passes(self) -> str:
        return ""

    def remedies(self, fit: Fit) -> Iterator[Remedy]:
        rest = [name for name in fit.spec.x if name != self.column]
        yield Remedy(f"Drop {self.column}", fit.spec.on_columns(fit.spec.y, rest))


def term_inflation(fit: Fit) -> pd.Series:
    """The VIF of each reported term. Without an intercept it is uncentred."""
    first = int(fit.encoding.intercept)
    r = (fit.factor.r @ fit.plain_columns)[first:, first:]
    r = r / np.hypot.reduce(r, axis=0, initial=0)
    names = [fit.encoding.names[i] for i in fit.factor.kept[first:]]
    return pd.Series(squared_lengths(np.linalg.inv(r).T), pd.Index(names, name="term"), name="vif")


def condition_number(fit: Fit) -> float:
    """Of the design in the user's own units, as statsmodels reports it."""
    plain = fit.factor.r @ fit.plain_columns
    return float(np.linalg.cond(plain)) if np.isfinite(plain).all() else np.inf


@cached
def column_inflation(fit: Fit) -> pd.DataFrame:
    """Each column's generalised VIF among the main effects, as GVIF^(1/df), with a p-value."""
    encoding, kept = fit.encoding, set(fit.factor.kept.tolist())
    owners = {i: x.name for x in encoding.x for i in encoding.first_order(x.name) if i in kept}
    first = int(encoding.intercept)
    r = merge([fit.factor.whole[:, [*range(first), *owners]]])[first:, first:]
    inverse, names, found = np.linalg.inv(r), np.array(list(owners.values()), dtype=object), {}
    for name in dict.fromkeys(owners.values()):
        own = names == name
        log_gvif = sum(np.linalg.slogdet(m @ m.T)[1] for m in (r[:, own].T, inverse[own]))
        # 1 / GVIF is Wilks' lambda between this column and the others: Bartlett's test.
        statistic = max(log_gvif * (len(fit.rows) - 1 - (len(own) + 1) / 2), 0)
        p_value = special.chdtrc(max(own.sum() * (~own).sum(), 1), statistic)
        found[name] = np.exp(log_gvif / own.sum()), p_value
    return pd.DataFrame.from_dict(found, orient="index", columns=["vif", "p_value"])
