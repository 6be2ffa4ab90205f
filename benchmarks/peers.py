"""The same work in Python, by us and by the libraries that people use for it."""

import io
import tempfile
import warnings
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import polars_ols
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_validate, train_test_split
from statsmodels.stats import diagnostic, outliers_influence, stattools

import regression_core as rc
from benchmarks.common import MILLION, census, numbers, ratio, ratio_header, seconds

FOLD_SCORES = ["r2", "neg_root_mean_squared_error", "neg_mean_absolute_error"]


def run() -> None:
    warnings.simplefilter("ignore")
    ratio_header()
    frame, x = numbers(MILLION)
    _reading(frame)
    _fitting(frame, x)
    _judging(frame, x)
    _classes()
    _counts(frame, x)
    _flexible(frame, x)
    _flexible(frame[:2_000], x)


def _reading(frame: pd.DataFrame) -> None:
    plain, european = (
        frame.to_csv(index=False, sep=s, decimal=d).encode() for s, d in (",.", ";,")
    )
    ours, theirs = (
        seconds(lambda: rc.read_table(plain)),
        seconds(lambda: pd.read_csv(io.BytesIO(plain))),
    )
    ratio("read an upload", "pandas, told the format", ours, theirs, 0.5)
    ratio("read an upload", "Polars, told the format", ours, seconds(lambda: pl.read_csv(plain)), 2)
    ours = seconds(lambda: rc.read_table(european))
    theirs = seconds(lambda: pd.read_csv(io.BytesIO(european), sep=";", decimal=","))
    ratio("the same, with `;` and decimal commas", "pandas, told the format", ours, theirs, 0.5)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.csv")).write_bytes(plain)
        ours, theirs = seconds(lambda: rc.read_table(path)), seconds(lambda: pd.read_csv(path))
        ratio("read from a path", "pandas, which then uses all cores", ours, theirs, 0.5)


def _ols(frame: pd.DataFrame, x: list[str]) -> Any:
    return sm.OLS(frame["y"], sm.add_constant(frame[x])).fit()


def _fitting(frame: pd.DataFrame, x: list[str]) -> None:
    def our_fit() -> object:
        fit = rc.fit(frame, "y", x)
        return fit.terms, fit.metrics

    def their_fit() -> object:
        fit = _ols(frame, x)
        figures = fit.rsquared_adj, fit.f_pvalue, fit.aic, fit.bic, fit.resid.abs().mean()
        return fit.pvalues, fit.conf_int(), figures

    ours, polars_frame = seconds(our_fit), pl.from_pandas(frame)
    statistics = polars_ols.compute_least_squares("y", *x, add_intercept=True, mode="statistics")
    ratio("`fit`, with terms and metrics", "statsmodels", ours, seconds(their_fit), 3)
    ratio(
        "`fit`, with terms and metrics",
        "polars-ols",
        ours,
        seconds(lambda: polars_frame.select(statistics)),
        2,
    )
    model, result = rc.fit(frame, "y", x).model, _ols(frame, x)
    theirs = seconds(lambda: result.get_prediction(sm.add_constant(frame[x])).summary_frame())
    ratio(
        "`predict`, with both intervals",
        "statsmodels",
        seconds(lambda: model.predict(frame)),
        theirs,
        2,
    )


def _judging(frame: pd.DataFrame, x: list[str]) -> None:
    def fresh() -> rc.Fit:
        return rc.fit(frame, "y", x)

    def their_split(share: float) -> object:
        train, test = train_test_split(frame, test_size=share, random_state=0)
        fit = _ols(train, x)
        errors = test["y"] - fit.predict(sm.add_constant(test[x]))
        return [(np.mean(e**2), np.mean(np.abs(e))) for e in (fit.resid, errors)]

    def their_diagnosis(fit: Any) -> object:
        design, residuals = fit.model.exog, fit.resid
        return (
            fit.get_influence().cooks_distance,
            [outliers_influence.variance_inflation_factor(design, i + 1) for i in range(len(x))],
            [
                test(residuals)
                for test in (
                    stattools.durbin_watson,
                    stattools.jarque_bera,
                    stattools.omni_normtest,
                )
            ],
            diagnostic.het_breuschpagan(residuals, design),
        )

    fit, shares = fresh(), cycle([0.13, 0.31, 0.22, 0.44, 0.07])
    rc.validate(fit)
    ours = seconds(lambda share: rc.validate(fit, share).test, shares.__next__)
    ratio(
        "`validate` at a new share",
        "a split and statsmodels",
        ours,
        seconds(their_split, shares.__next__),
        10,
    )
    folds = KFold(10, shuffle=True, random_state=0)
    theirs = seconds(
        lambda: cross_validate(
            LinearRegression(), frame[x], frame["y"], cv=folds, scoring=FOLD_SCORES
        )
    )
    ratio(
        "`cross_validate`, first call", "scikit-learn", seconds(rc.cross_validate, fresh), theirs, 5
    )
    theirs = seconds(their_diagnosis, lambda: _ols(frame, x))
    ratio("`diagnose`", "statsmodels", seconds(rc.diagnose, fresh), theirs, 20)


def _classes() -> None:
    frame, x = census(32_561)

    def our_fit() -> object:
        fit = rc.fit(frame, "y", x)
        return fit.terms, fit.metrics

    formula = f"y ~ {' + '.join(x)}"
    theirs = seconds(lambda: smf.glm(formula, frame, family=sm.families.Binomial()).fit().pvalues)
    ratio("logistic, 32,561 rows, 101 terms", "statsmodels' `glm`", seconds(our_fit), theirs, 5)


def _counts(frame: pd.DataFrame, x: list[str]) -> None:
    rate = np.exp(1 + 0.5 * (frame["y"] - frame["y"].mean()) / frame["y"].std())
    counts = frame.assign(y=np.random.default_rng(0).poisson(rate))

    def our_fit() -> object:
        fit = rc.fit(counts, "y", x, family="poisson")
        return fit.terms, fit.metrics

    def their_fit() -> object:
        fit = sm.GLM(counts["y"], sm.add_constant(counts[x]), sm.families.Poisson()).fit()
        return fit.pvalues, fit.conf_int(), fit.aic, fit.pearson_chi2

    ratio(
        "Poisson, with terms and metrics",
        "statsmodels' `GLM`",
        seconds(our_fit),
        seconds(their_fit),
        3,
    )


def _flexible(frame: pd.DataFrame, x: list[str]) -> None:
    bent = frame.assign(y=frame["y"] + np.sin(2 * frame["x0"]) + frame["x1"] * frame["x2"])
    ours = seconds(lambda: rc.fit(bent, "y", x, method="flexible").model)
    theirs = seconds(lambda: HistGradientBoostingRegressor(random_state=0).fit(bent[x], bent["y"]))
    job = f"the flexible model, {len(frame):,} rows"
    ratio(job, "scikit-learn's gradient boosting", ours, theirs, 2)
