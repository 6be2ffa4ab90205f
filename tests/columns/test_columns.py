import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import rows

from regression_core.columns.choices import columns_of, opening_choice
from regression_core.columns.summary import correlations, summarise


def test_the_opening_choice_passes_over_row_numbers_identifiers_and_years():
    frame = rows()[["x", "site", "y"]]
    frame.insert(0, "", range(1, 121))
    frame.insert(1, "name", [f"P{i}" for i in range(120)])
    frame = frame.assign(year=2020 + frame.index % 3, patient_id=frame.index * 7, same=1)
    assert opening_choice(columns_of(frame)) == ("y", "x")
    assert opening_choice(columns_of(pd.DataFrame({"dose": [1, 2, 3], "y": [2, 4, 7]}))) == (
        "y",
        "dose",
    )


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
