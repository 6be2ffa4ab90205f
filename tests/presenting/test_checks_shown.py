import statsmodels.api as sm
from oracles import ols
from samples import rows
from scipy import stats
from shown import numbers_in, rounded, stated
from statsmodels.stats import diagnostic, stattools

import regression_core as rc


def test_the_classic_statistics_stand_under_their_names():
    theirs = ols("y ~ x + z", rows())
    shown = stated(rc.diagnose(rc.fit(rows(), "y", ["x", "z"])).classic())
    names = ["Durbin-Watson", "Omnibus", "Omnibus p", "Jarque-Bera", "Jarque-Bera p", "Skew"]
    names += ["Kurtosis", "Breusch-Pagan", "Breusch-Pagan p", "Condition number"]
    wanted = [
        stattools.durbin_watson(theirs.resid),
        *stattools.omni_normtest(theirs.resid),
        *stattools.jarque_bera(theirs.resid),
        *diagnostic.het_breuschpagan(theirs.resid, theirs.model.exog)[:2],
        theirs.condition_number,
    ]
    assert [shown[name] for name in names] == rounded(wanted, 3)


def test_what_each_check_says_that_it_measured():
    frame = rows()[["x", "y"]].assign(y=lambda r: r["y"] + (r["x"] - 4) ** 2 / 4)
    checks, theirs = rc.diagnose(rc.fit(frame, "y", ["x"])).checks, ols("y ~ x", frame)
    errors, cubic = theirs.resid, ols("y ~ x + I(x**2) + I(x**3)", frame)
    variances = ols("squares ~ x", frame.assign(squares=errors**2)).fittedvalues
    lag = sm.tsa.acf(errors, nlags=1)[1]
    wanted = {
        "linearity": [100 * (1 - cubic.ssr / theirs.ssr), cubic.compare_f_test(theirs)[1]],
        "normality": [stats.skew(errors), stats.normaltest(errors).pvalue],
        "independence": [lag, 2 * stats.norm.sf(abs(lag) * 120**0.5)],
        "equal_variance": [
            100 * stats.variation(variances),
            diagnostic.het_breuschpagan(errors, theirs.model.exog)[1],
        ],
        "influence": [theirs.get_influence().cooks_distance[0].max(), 1],
    }
    for name, values in wanted.items():
        assert numbers_in(checks[name].measured()) == rounded(values, 3), name
