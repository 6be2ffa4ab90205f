import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from oracles import ols, parts
from samples import rows
from shown import drawn, titles

import regression_core as rc
from regression_core.figures import lines

NEW_Y, MEAN = ["obs_ci_lower", "obs_ci_upper"], ["mean_ci_lower", "mean_ci_upper"]
LIMITS = ["lower", "upper"]


def fitted(frame, x, **options):
    return rc.fit(frame, "y", x, errors="classical", **options)


@pytest.mark.parametrize(
    ("options", "formula", "back"),
    [
        ({}, "y ~ x", np.asarray),
        ({"degree": {"x": 2}}, "y ~ x + I(x**2)", np.asarray),
        ({"log": ["y", "x"]}, "np.log(y) ~ np.log(x)", np.exp),
    ],
)
def test_the_line_and_its_two_bands(options, formula, back):
    frame = rows()
    figure = lines.effect(fitted(frame, ["x"], alpha=0.1, **options), "x")
    line = drawn(figure, "Line")
    wanted = ols(formula, frame).get_prediction(line).summary_frame(0.1)
    assert_allclose(drawn(figure, "Rows"), frame[["x", "y"]])
    assert_allclose(line["x"].iloc[[0, -1]], frame["x"].agg(["min", "max"]))
    assert_allclose(line["y"], back(wanted["mean"]))
    assert_allclose(drawn(figure, "90% for one new y")[LIMITS], back(wanted[NEW_Y]))
    assert_allclose(drawn(figure, "90% for the line")[LIMITS], back(wanted[MEAN]))
    assert titles(figure) == ("x", "y")


def test_a_weighted_band_is_for_a_row_of_the_median_weight():
    frame = rows()
    band = drawn(lines.effect(fitted(frame, ["x"], weights="w"), "x"), "95% for one new y")
    theirs = smf.wls("y ~ x", frame, weights=frame["w"]).fit()
    wanted = theirs.get_prediction(band, weights=frame["w"].median()).summary_frame()
    assert_allclose(band[LIMITS], wanted[NEW_Y])


def test_with_several_x_the_rows_are_partial_residuals():
    frame = rows(121)
    figure, theirs = lines.effect(fitted(frame, ["x", "z"]), "x"), ols("y ~ x + z", frame)
    typical, line = frame["z"].median(), drawn(figure, "Line")
    adjusted = frame["y"] - theirs.params["z"] * (frame["z"] - typical)
    assert_allclose(drawn(figure, "Rows")["y"], adjusted)
    assert_allclose(line["y"], theirs.predict(line.assign(z=typical)))
    assert titles(figure) == ("x", "y, other columns held fixed")


def test_each_level_of_an_interaction_has_its_own_line_and_colour():
    frame = rows()
    figure = lines.effect(fitted(frame, ["x", "site"], interactions=[("x", "site")]), "x")
    for place, (site, own) in enumerate(frame.groupby("site")):
        line = drawn(figure, site)
        assert_allclose(line["y"], ols("y ~ x", own).predict(line))
        assert_allclose(line["x"].iloc[[0, -1]], own["x"].agg(["min", "max"]))
        assert list(drawn(figure, "", place).index) == list(own.index)
    assert figure.layout.legend.title.text == "site"
    assert not any(trace.fill for trace in figure.data)


def test_levels_show_their_means_with_confidence_intervals():
    frame, sites = rows(), ["east", "north", "west"]
    figure = lines.effect(fitted(frame, ["site"]), "site")
    wanted = ols("y ~ site", frame).get_prediction(pd.DataFrame({"site": sites})).summary_frame()
    means = drawn(figure, "Mean, with its 95% range")
    assert_allclose(means[["y", *LIMITS]], wanted[["mean", *MEAN]])
    assert list(figure.layout.xaxis.ticktext) == sites
    assert [sites[round(x)] for x in drawn(figure, "Rows")["x"]] == list(frame["site"])


def test_dates_stand_at_their_own_times():
    points = drawn(lines.effect(fitted(rows(), ["day"]), "day"), "Rows")
    assert list(pd.to_datetime(points["x"], unit="ms")) == list(rows()["day"])


def test_a_resistant_line_is_drawn_beside_least_squares():
    frame = rows()
    frame.loc[:5, "y"] += 40
    figure = lines.effect(fitted(frame, ["x"], method="huber"), "x")
    huber, usual = drawn(figure, "Huber"), drawn(figure, "Least squares")
    assert_allclose(huber["y"], smf.rlm("y ~ x", frame).fit().predict(huber), rtol=1e-4)
    assert_allclose(usual["y"], ols("y ~ x", frame).predict(usual))


def test_rows_left_out_are_drawn_apart_and_do_not_move_the_line():
    frame = rows()
    figure = lines.effect(fitted(frame, ["x"], leave_out=[3, 8]), "x")
    line = drawn(figure, "Line")
    assert_allclose(drawn(figure, "Left out"), frame.loc[[3, 8], ["x", "y"]])
    assert_allclose(line["y"], ols("y ~ x", frame.drop([3, 8])).predict(line))


def test_actual_against_predicted():
    frame = rows()
    figure = lines.predicted_against_actual(fitted(frame, ["x", "z"]))
    assert_allclose(drawn(figure, "Rows").T, [ols("y ~ x + z", frame).fittedvalues, frame["y"]])
    assert_allclose(*drawn(figure, "").to_numpy().T)
    assert titles(figure) == ("Predicted y", "Actual y")


def test_the_split_shows_each_side_and_the_training_rows_own_line():
    validation = rc.validate(fitted(rows(), ["x"]))
    figure, (train, test) = lines.split(validation), parts(rows(), validation)
    line = drawn(figure, "Training line")
    assert_allclose(drawn(figure, "Training rows").sort_index(), train[["x", "y"]])
    assert_allclose(drawn(figure, "Test rows"), test[["x", "y"]].sort_index())
    assert_allclose(line["y"], ols("y ~ x", train).predict(line))


def test_the_split_of_several_x_runs_along_the_training_fits_predictions():
    validation = rc.validate(fitted(rows(), ["x", "z"]))
    train, test = parts(rows(), validation)
    points = drawn(lines.split(validation), "Test rows")
    test = test.sort_index()
    assert_allclose(points.T, [ols("y ~ x + z", train).predict(test), test["y"]])


def test_a_prediction_lies_on_the_line_for_the_values_typed():
    fit, given = fitted(rows(), ["x", "z"]), {"x": 14, "z": 2}
    figure, theirs = lines.prediction(fit.model, "x", given, fit), ols("y ~ x + z", rows())
    line, wanted = (
        drawn(figure, "Line"),
        theirs.get_prediction(pd.DataFrame([given])).summary_frame().iloc[0],
    )
    assert_allclose(drawn(figure, "Your prediction").iloc[0], [14, *wanted[["mean", *NEW_Y]]])
    assert_allclose(line["y"], theirs.predict(line.assign(z=2)))
    assert line["x"].max() == 14


def test_another_category_is_held_at_its_commonest_level():
    frame = rows().assign(site=lambda r: r["site"].mask(r.index < 20, "west"))
    fit, theirs = fitted(frame, ["x", "site", "z"]), ols("y ~ x + site + z", frame)
    line = drawn(lines.effect(fit, "x"), "Line")
    assert_allclose(
        line["y"], theirs.predict(line.assign(site="west", z=fit.encoding["z"].typical))
    )


def test_a_number_alone_with_a_category_has_a_line_for_each_level_through_its_own_rows():
    figure, theirs = lines.effect(fitted(rows(), ["x", "site"]), "x"), ols("y ~ x + site", rows())
    assert titles(figure) == ("x", "y")
    for place, (site, own) in enumerate(rows().groupby("site")):
        line = drawn(figure, site)
        assert_allclose(line["y"], theirs.predict(line.assign(site=site)))
        assert_allclose(drawn(figure, "", place).sort_index(), own[["x", "y"]])


def test_a_level_whose_rows_are_all_left_out_has_no_line():
    out = rows().query("site == 'west'")
    figure = lines.effect(fitted(rows(), ["x", "site"], leave_out=list(out.index)), "x")
    assert {trace.name for trace in figure.data} == {"", "east", "north", "Left out"}
    assert_allclose(drawn(figure, "Left out")["y"], out["y"])


@pytest.mark.parametrize("typed", [{}, {"w": 3}])
def test_a_predictions_band_is_for_its_own_weight(typed):
    frame = rows().assign(w=lambda r: 10 * r["w"])
    figure = lines.prediction(fitted(frame, ["x"], weights="w").model, "x", {"x": 5} | typed, None)
    band, theirs = drawn(figure, "95% for one new y"), smf.wls("y ~ x", frame, weights=frame["w"])
    wanted = theirs.fit().get_prediction(band, weights=typed.get("w", frame["w"].median()))
    assert_allclose(band[LIMITS], wanted.conf_int(obs=True))


@pytest.mark.parametrize("x", [["x"], ["site"], ["day"], ["x", "z"]])
@pytest.mark.parametrize("count", [120, 6_000])
def test_no_test_share_moves_the_axes_of_the_split(x, count):
    fit = fitted(rows(count), x)
    few, many = (lines.split(rc.validate(fit, share)) for share in (0.1, 0.5))
    for name in ("xaxis", "yaxis"):
        low, high = few.layout[name].range
        assert many.layout[name].range == (low, high)
        assert drawn(few, "Test rows")[name[0]].between(low, high).all()
    before, after = (
        pd.concat([drawn(f, "Training rows"), drawn(f, "Test rows")]).sort_index()
        for f in (few, many)
    )
    still = ["y"] if len(x) > 1 else ["x", "y"]
    assert before[still].equals(after[still])


def test_a_wild_prediction_of_a_test_row_stands_at_the_edge():
    frame = rows()
    far = rc.validate(fitted(frame, ["x", "z"])).test_rows[0]
    frame.loc[far, "x"] = 1_000
    figure = lines.split(rc.validate(fitted(frame, ["x", "z"])))
    edge = drawn(figure, "Off the chart")
    assert list(edge.loc[far]) == [figure.layout.xaxis.range[1], frame["y"][far]]


def test_a_row_left_out_of_the_fit_is_still_within_the_axes_when_tested():
    frame = rows()
    far = rc.validate(fitted(frame, ["x"])).test_rows[0]
    frame.loc[far, "y"] = 1_000
    figure = lines.split(rc.validate(fitted(frame, ["x"], leave_out=[far])))
    assert drawn(figure, "Test rows")["y"][far] == 1_000 < figure.layout.yaxis.range[1]
