from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import as_file, rows
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split

import regression_core as rc
from regression_core.figures.suggestion import side_by_side
from regression_core.judging.suggestion import contest
from regression_core.judging.suggestion.stepwise import forward
from regression_core.judging.suggestion.training import training_of
from regression_core.presenting.suggestion import headline, warnings
from regression_core.wording.numbers import number


def numbers(count=300, seed=0):
    return rows(count, seed)[["x", "z", "site", "w", "y"]]


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


def test_it_finds_the_true_columns_and_curve_and_points_out_leaks():
    frame = numbers(600).assign(y=lambda r: r["y"] + r["z"] ** 2)
    frame = frame.assign(copy=2 * frame["y"] + frame["w"] / 9, grown=np.exp(frame["y"]))
    found = rc.suggest(rc.fit(frame, "y", ["w"]))
    assert (set(found.spec.x), found.spec.degree) == ({"x", "z", "site"}, {"z": 2})
    assert found.leaks == ("copy", "grown")
    assert found.fit.metrics["n"] == 600
    assert "p-values look too good" in found.fit.notices[0]


def test_both_models_are_scored_drawn_and_told_on_the_same_unseen_rows():
    frame = numbers()
    found = rc.suggest(rc.fit(frame, "y", ["x"]))
    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    before, after = (smf.ols(f, train).fit().predict(test) for f in ("y ~ x", "y ~ x + z + site"))
    old, new = rmse(before - test["y"]), rmse(after - test["y"])
    assert [found.present["rmse"], found.test["rmse"]] == pytest.approx([old, new])
    assert str(headline(found)) == (
        f"{1 - new / old:.0%} less error. On 60 test rows, which the search never saw, the RMSE "
        f"is {number(new)}, against {number(old)} for your model."
    )
    for figure, expected in zip(side_by_side(found), (before, after), strict=True):
        (points,) = (trace for trace in figure.data if trace.mode == "markers")
        assert points.x == pytest.approx(expected.to_numpy())
        assert points.y == pytest.approx(test["y"].to_numpy())


def test_where_a_line_is_right_it_says_so():
    frames = (rows(300, seed)[["x", "z", "w"]] for seed in range(6))
    noise = np.random.default_rng(9).normal(size=300)
    found = [rc.suggest(rc.fit(f.assign(y=f["x"] + noise), "y", ["x"])) for f in frames]
    assert {headline(one).title for one in found} == {"A line is right."}
    assert found[0].fit is found[0].validation.fit


def test_it_finds_a_power_law_and_a_pair():
    frame, noise = numbers(400), np.random.default_rng(5).normal(size=400)
    law = rc.suggest(rc.fit(frame.assign(y=frame["x"] ** 1.5 * np.exp(noise / 8)), "y", ["w"]))
    assert (law.spec.x, set(law.spec.log)) == (("x",), {"x", "y"})
    pair = rc.suggest(rc.fit(frame.assign(y=frame["x"] * (3 + frame["z"]) + noise), "y", ["w"]))
    assert list(map(set, pair.spec.interactions)) == [{"x", "z"}]


def test_a_wave_or_a_column_with_gaps_calls_for_the_flexible_model():
    frame = numbers(400)
    wave = frame.assign(y=frame["y"] + 4 * np.sin(2 * frame["x"]))
    gaps = frame.assign(x=frame["x"].mask(frame.index % 4 == 0))
    for data in (wave, gaps):
        found = rc.suggest(rc.fit(data, "y", ["z"]))
        assert (found.spec.method, found.fit.metrics["n"]) == ("flexible", 400)


def test_the_choice_never_sees_the_test_rows():
    frame = numbers()
    fit, spoiled = rc.fit(frame, "y", ["w"]), frame.copy()
    spoiled.loc[rc.validate(fit).test_rows, "y"] = 1e4 * spoiled["w"]
    first, second = rc.suggest(fit), rc.suggest(rc.fit(spoiled, "y", ["w"]))
    assert first.spec == second.spec
    assert second.test["rmse"] > 1000


def test_a_model_that_does_worse_on_the_test_rows_is_not_recommended():
    frame = numbers()
    frame.loc[rc.validate(rc.fit(frame, "y", ["x"])).test_rows, "z"] *= -3
    found = rc.suggest(fit := rc.fit(frame, "y", ["x"]))
    assert (found.finding, found.spec, found.test) == ("overruled", fit.spec, found.present)


@pytest.mark.parametrize(("count", "columns"), [(40, 5), (100, 60)])
def test_pure_noise_yields_no_suggestion(count, columns):
    frames = (
        pd.DataFrame(np.random.default_rng(seed).normal(size=(count, columns)))
        for seed in range(15)
    )
    assert sum(rc.suggest(rc.fit(frame, 0, [1])).spec is not None for frame in frames) <= 1


def test_a_year_that_is_brought_in_is_judged_on_the_latest_years():
    frame = numbers().assign(year=lambda r: 2000 + r.index % 20)
    assert rc.suggest(rc.fit(frame, "y", ["x"])).validation.split.order is None
    fit = rc.fit(frame.assign(y=frame["y"] + frame["year"]), "y", ["x"])
    found = rc.suggest(fit)
    assert "year" in found.spec.x
    assert set(frame["year"][found.validation.test_rows]) == {2016, 2017, 2018, 2019}
    assert found.test == pytest.approx(rc.validate(found.fit).test)
    assert rc.suggest(fit, order=False).validation.split.order is None


def test_columns_that_cannot_be_used_are_named():
    frame = numbers().assign(name=lambda r: "P" + r.index.astype(str), same=1, when="03/04/2020")
    frame.loc[::2, "when"] = "05/06/2021"
    found = rc.suggest(rc.fit(rc.read_table(as_file(frame)), "y", ["w"]))
    assert found.passed_over == {"name": "identifier", "same": "constant", "when": "question"}
    assert "Passed over, as identifiers: “name”." in found.notices


def test_a_y_that_is_a_sum_of_other_columns_is_pointed_out():
    frame = numbers().assign(y=lambda r: r["x"] + 3 * r["z"])
    (warning,) = warnings(rc.suggest(rc.fit(frame, "y", ["x"])))
    assert warning.title == "It fits all but exactly."


def test_classes_are_judged_by_log_loss():
    frame = rows(500).drop(columns=["y", "grade"])
    found = rc.suggest(rc.fit(frame, "won", ["day"]))
    test = frame.loc[found.validation.test_rows]
    train = frame.drop(test.index).assign(won=lambda r: 1 * (r["won"] == "yes"))
    chances = smf.logit("won ~ x", train).fit(disp=0).predict(test)
    assert found.spec.x == ("x",)
    assert found.test["log_loss"] == pytest.approx(log_loss(test["won"], chances))
    of_truth = np.where(test["won"] == "yes", chances, 1 - chances)
    assert list(side_by_side(found)[0].data[1].y) == list(np.histogram(of_truth, 10, (0, 1))[0])


def test_what_the_user_said_about_the_rows_is_kept():
    fit = rc.fit(numbers(), "y", ["z"], weights="w", leave_out=[3, 4])
    spec = rc.suggest(fit).spec
    assert (spec.x[0], spec.weights, spec.leave_out) == ("x", "w", (3, 4))


def test_a_short_series_gets_a_forecast_even_if_it_is_no_better_than_its_mean():
    frame = pd.DataFrame({"year": 2000 + np.arange(14), "y": np.resize([1.0, 5, 2, 4], 14)})
    assert rc.suggest(rc.fit(frame, "y", ["year"])).spec.method == "forecast"


def test_a_count_keeps_its_exposure():
    frame = numbers()
    frame["y"] = np.random.default_rng(2).poisson(frame["w"] * np.exp(1 + frame["z"]))
    found = rc.suggest(rc.fit(frame, "y", ["x"], family="poisson", exposure="w"))
    assert (found.spec.x, found.spec.family, found.spec.exposure) == (("z",), "poisson", "w")
    assert found.test == pytest.approx(rc.validate(found.fit).test)


def test_y_is_never_exponential_in_a_column_with_a_long_tail():
    frame = numbers().assign(tail=lambda r: np.exp(r["z"]))
    frame["y"] = frame["x"] * np.exp(frame["tail"] / 5 + frame["w"] / 9)
    training, _ = training_of(rc.validate(rc.fit(frame.drop(columns="z"), "y", ["x"])))
    assert {"y", "tail"} <= set(forward(training, shaped=True, log_y=True).log)


def test_a_line_with_a_bend_is_never_called_right():
    bent = rc.fit(numbers().assign(y=lambda r: r["x"] ** 2), "y", ["x"])
    kept = replace(rc.suggest(bent), finding="keep")
    assert headline(kept).title == "Keep your model."


def test_one_stray_among_many_rows_does_not_choose_the_model(monkeypatch):
    training, _ = training_of(validation := rc.validate(rc.fit(numbers(), "y", ["w"])))

    def held_out(_training, _split, recipes):
        by_recipe = {"present": 9, "flexible": 1, "lean flexible": 1}
        losses = np.outer([9, *(by_recipe.get(name, 1.5) for name in recipes)], np.ones(1_000))
        losses[:, 0] = np.where(losses[:, 0] == 1, 3_000, 100)
        return losses

    monkeypatch.setattr(contest, "_held_out_losses", held_out)
    assert contest.winner(training, validation.split).spec.method == "flexible"


def test_who_was_measured_again_and_again_is_no_predictor():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": np.tile(range(8), 30), "chick": np.repeat(range(30), 8)})
    frame["y"] = frame["day"] + random.normal(0, 3, 30)[frame["chick"]] + random.normal(size=240)
    frame["chick"] = "c" + frame["chick"].astype(str)
    found = rc.suggest(rc.fit(frame, "y", ["day"]))
    assert (found.spec.x, found.passed_over) == (("day",), {"chick": "subject"})
    unplanned = frame.assign(day=frame["day"] + random.random(240))
    assert "chick" in rc.suggest(rc.fit(unplanned, "y", ["day"])).spec.x
