"""statsmodels' answers for the made-up rows."""

import numpy as np  # noqa: F401 (formulas use it)
import statsmodels.formula.api as smf


def ols(formula, frame):
    return smf.ols(formula, frame).fit()


def logit(formula, frame):
    """Of the chance that `won` is yes."""
    return smf.logit(formula, frame.assign(won=frame["won"].eq("yes") * 1)).fit(disp=False)


def parts(frame, validation):
    """The training rows, and the test rows in the validation's order."""
    return frame.drop(validation.test_rows), frame.loc[validation.test_rows]
