import numpy as np
import pandas as pd
import plotly.data
import pytest
from samples import claims, doses

import regression_core as rc
from regression_core.columns.source import Source
from regression_core.modelling.counting import plainly_suited

rng = np.random.default_rng(0)
X = rng.uniform(0, 1, 200)


def suited(frame, y, x):
    spec = plainly_suited(rc.Spec(y, (x,)), Source.of(frame))
    return spec and (spec.family, spec.size, spec.x)


@pytest.mark.parametrize(
    ("frame", "y", "x", "wanted"),
    [
        (claims(80), "claims", "holders", ("poisson", "holders", ("age", "zone"))),
        (doses(40), "dead", "dose", ("binomial", "total", ("dose",))),
        (doses(40).eval("share = dead / total"), "share", "dose", ("binomial", None, ("dose",))),
        (pd.DataFrame({"x": X, "y": rng.poisson(3 * X)}), "y", "x", ("poisson", None, ("x",))),
        (pd.DataFrame({"x": X, "y": X[::-1]}), "y", "x", None),
        (pd.DataFrame({"area": 50 + X, "price": (1e5 * (1 + X)).round()}), "price", "area", None),
        (plotly.data.tips(), "tip", "total_bill", None),
        (plotly.data.tips(), "size", "total_bill", None),
        (plotly.data.gapminder(), "year", "pop", None),
    ],
)
def test_only_a_plain_count_or_share_is_offered_its_model(frame, y, x, wanted):
    assert suited(frame, y, x) == wanted
