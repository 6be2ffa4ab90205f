"""How far the x columns repeat each other, from the fit's R factor alone."""

import numpy as np
import pandas as pd
from scipy import special

from regression_core.modelling.fit import Fit
from regression_core.modelling.qr import merge
from regression_core.modelling.rows import squared_lengths
from regression_core.modelling.variables import Number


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


def column_inflation(fit: Fit) -> pd.DataFrame:
    """Each column's generalised VIF among the main effects, as GVIF^(1/df), with a p-value."""
    encoding, kept = fit.encoding, set(fit.factor.kept.tolist())
    owners = {
        column: variable.name
        for variable in encoding.x
        for column in encoding.spans[variable.name][: 1 if isinstance(variable, Number) else None]
        if column in kept
    }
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
