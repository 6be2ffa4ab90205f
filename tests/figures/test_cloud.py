import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from numpy.testing import assert_allclose
from samples import as_file, rows
from scipy.spatial import KDTree
from shown import drawn

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.figures import lines
from regression_core.figures.colouring import can_colour
from regression_core.figures.thinning import drawn_of


def test_a_dense_chart_says_so_and_draws_true_rows_with_the_outlier():
    frame = rows(20_000)
    frame.loc[77, "y"] = 90.0
    points = drawn(rc.chart(rc.fit(frame, "y", ["x"])), "Rows: 2,000 of 20,000 drawn")
    assert len(points) == 2_000
    assert 77 in points.index
    assert_allclose(points, frame.loc[points.index, ["x", "y"]])


@settings(max_examples=20, deadline=None)
@given(some.integers(2_501, 30_000), some.sampled_from([1, 3, 30, None]))
def test_every_row_lies_near_a_drawn_one_and_is_counted_once(count, tails):
    random = np.random.default_rng(count)
    points = random.standard_t(tails, (count, 2)) if tails else random.random((count, 2))
    found = drawn_of(*points.T)
    on_chart = points / np.ptp(points, axis=0) * [720, 360]
    assert len(found.which) == 2_000
    assert KDTree(on_chart[found.which]).query(on_chart)[0].max() < 20
    assert found.weights.sum() == pytest.approx(count)


def test_points_are_darker_where_rows_crowd():
    x, noise = np.random.default_rng(0).normal(size=(2, 50_000))
    (points,) = rc.chart(rc.fit(pd.DataFrame({"x": x, "y": noise}), "y", "x")).select_traces(
        {"mode": "markers"}
    )
    radius, shade = np.hypot(points.x, points.y), points.marker.color
    assert shade[radius < 0.5].min() > shade[radius > 3.5].max()


def test_a_point_is_named_by_its_line_in_the_file():
    frame = rows()[["x", "y"]].assign(x=lambda r: r["x"].mask(r.index == 0))
    figure = rc.chart(rc.fit(rc.read_table(as_file(frame)), "y", ["x"]))
    (points,) = figure.select_traces({"name": "Rows"})
    assert (points.customdata[0][0], points.y[0]) == ("Line 3", pytest.approx(frame["y"][1]))


def test_many_rows_of_each_level_stand_at_its_tick():
    frame = rows(3_001)
    points = drawn(rc.chart(rc.fit(frame, "y", ["site"])), "Rows: 2,000 of 3,001 drawn")
    assert list(points["x"].round()) == list(
        pd.factorize(frame["site"], sort=True)[0][points.index]
    )


def test_a_dense_split_says_so_and_tells_the_test_rows_apart():
    validation = rc.validate(rc.fit(rows(6_000), "y", ["x"]), 0.5)
    figure = rc.chart(validation)
    assert figure.layout.legend.title.text == "2,000 of 6,000 drawn"
    assert drawn(figure, "Test rows").index.isin(validation.test_rows).all()
    assert not drawn(figure, "Training rows").index.isin(validation.test_rows).any()


@pytest.mark.parametrize("count", [120, 6_000])
@pytest.mark.parametrize("kind", [str, "category"])
def test_points_take_the_colour_of_their_label(count, kind):
    frame = rows(count).assign(site=lambda r: r["site"].mask(r.index < 30).astype(kind))
    figure = lines.effect(rc.fit(frame, "y", "x"), "x", "site")
    found = {site: drawn(figure, site).index for site in ("east", "north", "west", "Blank")}
    for site, places in found.items():
        assert set(frame["site"].astype(object).fillna("Blank")[places]) == {site}
    assert sum(map(len, found.values())) == min(count, 2_000)
    markers = [trace.marker for trace in figure.select_traces({"mode": "markers"})]
    assert len({marker.colorscale or marker.color for marker in markers}) == 4


def test_a_file_sorted_by_its_label_keeps_its_mix_of_colours():
    frame = rows(30_000).assign(half=lambda r: r.index // 15_000)
    figure = lines.effect(rc.fit(frame, "y", "x"), "x", "half")
    assert len(drawn(figure, "0")) == pytest.approx(1_000, abs=100)


def test_rare_labels_share_one_colour():
    frame = rows().assign(shop=list("abcdefgh") * 14 + list("stuvwxyz"))
    figure = lines.effect(rc.fit(frame, "y", "x"), "x", "shop")
    assert list(drawn(figure, "Others").index) == list(range(112, 120))


def test_only_columns_that_group_the_rows_can_colour_them():
    frame = rows()[["x", "site", "day"]].assign(name=list(map("n{}".format, range(120))), code=1)
    frame["gears"] = [3, 4, 5] * 40
    assert can_colour(columns_of(frame), len(frame)) == ["site", "gears"]
