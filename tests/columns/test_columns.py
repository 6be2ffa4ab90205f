import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import rows

from regression_core.columns.summary import correlations, summarise


def test_the_column_summary_agrees_with_pandas():
    values = pd.Series([1, 2, 2, 3, 4, 5, 6, 40, None])
    (found,) = summarise(pd.DataFrame({"v": values}))
    assert (found.missing, found.mode, found.outliers, sum(found.bars)) == (1, 2, 1, 8)
    assert [found.mean, found.median, found.sd] == pytest.approx(
        list(values.agg(["mean", "median", "std"]))
    )


def test_correlations_use_each_pairs_complete_rows():
    frame = rows()[["x", "z", "y"]].assign(far=lambda r: r["x"] + 1e9)
    frame.loc[:30, "x"] = frame.loc[20:50, "z"] = np.nan
    assert_allclose(correlations(frame), frame.corr(), atol=1e-6)


def test_of_too_many_columns_the_correlations_show_y_and_those_closest_to_it():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 80))).add_prefix("c")
    frame["c79"] -= frame["c60"]
    found = correlations(frame, "c79")
    assert set(found) == set(frame.corr()["c79"].abs().nlargest(30).index)
    assert found.loc["c60", "c79"] == pytest.approx(frame["c60"].corr(frame["c79"]))
