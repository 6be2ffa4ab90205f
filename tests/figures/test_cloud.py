import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import as_file, rows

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
