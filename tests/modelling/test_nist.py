"""NIST's certified regressions whose data are a formula (Wampler, 1970)."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_core as rc

X = np.arange(21.0)
# Alternating binomial coefficients are orthogonal to every polynomial of a lower degree, so noise
# of any size in this pattern leaves the coefficients as they are, as in Wampler 3 to 5.
ORTHOGONAL = np.poly(np.ones(20))


@pytest.mark.parametrize(
    ("ratio", "noise"), [(1, 0), (0.1, 0), (1, 0.01), (1, 1), (1, 100)], ids=list("12345")
)
def test_wamplers_polynomials_keep_seven_digits(ratio, noise):
    certified = ratio ** np.arange(6.0)
    frame = pd.DataFrame({"x": X, "y": np.polyval(certified[::-1], X) + noise * ORTHOGONAL})
    fit = rc.fit(frame, "y", ["x"], degree={"x": 5})
    assert_allclose(fit.terms["estimate"], certified, rtol=1e-7)
