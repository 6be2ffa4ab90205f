import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import as_file, rows
from shown import numbers_in

import regression_core as rc
from regression_core.presenting import presenter_of


def test_a_dense_chart_says_so_and_keeps_an_outlier_as_a_point():
    frame = rows(20_000)
    frame.loc[77, "y"] = 90.0
    fit = rc.fit(frame, "y", ["x"])
    (points,) = presenter_of(fit.mean).effect_chart(fit, "x").select_traces({"mode": "markers"})
    assert "20,000 as density" in points.name
    assert "Row 77" in points.customdata[:, 0]


def test_the_density_counts_every_row_where_it_lies():
    frame = rows(5_000)
    (shading,) = rc.chart(rc.fit(frame, "y", ["x"])).select_traces({"type": "heatmap"})

    def edges(middles):
        half = (middles[1] - middles[0]) / 2
        return np.append(middles - half, middles[-1] + half)

    wanted, *_ = np.histogram2d(frame["y"], frame["x"], [edges(shading.y), edges(shading.x)])
    assert_allclose(np.nan_to_num(np.expm1(shading.z)), wanted, rtol=1e-5)
    assert wanted.sum() == 5_000


def test_a_point_is_named_by_its_line_in_the_file():
    frame = rows()[["x", "y"]].assign(x=lambda r: r["x"].mask(r.index == 0))
    figure = rc.chart(rc.fit(rc.read_table(as_file(frame)), "y", ["x"]))
    (points,) = figure.select_traces({"name": "Rows"})
    assert (points.customdata[0][0], points.y[0]) == ("Line 3", pytest.approx(frame["y"][1]))


def test_the_density_of_each_level_stands_at_its_tick():
    frame = rows(3_001)
    (shading,) = rc.chart(rc.fit(frame, "y", ["site"])).select_traces({"type": "heatmap"})
    counts = pd.Series(np.nansum(np.expm1(shading.z), axis=0), shading.x).round()
    assert counts[counts > 0].to_dict() == {0: 1_001, 1: 1_000, 2: 1_000}


def test_a_sample_of_the_test_rows_says_so_and_keeps_their_extremes():
    frame = rows(6_000)
    validation = rc.validate(rc.fit(frame, "y", ["x"]), 0.5)
    (points,) = rc.chart(validation).select_traces(lambda trace: "Test" in str(trace.name))
    tested = frame["y"][validation.test_rows]
    assert numbers_in(points.name) == [len(points.y), 3_000]
    assert (min(points.y), max(points.y)) == (tested.min(), tested.max())
