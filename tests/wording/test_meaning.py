import math
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from oracles import logit, ols
from samples import rows
from scipy import stats
from shown import numbers_in, rounded

import regression_core as rc
from regression_core.presenting import describer_of
from regression_core.wording import meaning as words


def meaning(frame, y, x, **options):
    fit = rc.fit(frame, y, x, **options)
    show = describer_of(fit)
    return " ".join([*show.meaning(fit, x[0]), *show.caveats(fit)])


def test_sentences_follow_the_scale_of_the_model():
    frame = rows()
    slope = smf.ols("np.log(y) ~ x", frame).fit().params["x"]
    assert f"a rise of {100 * math.expm1(slope):.4g}% in y" in meaning(frame, "y", ["x"], log=["y"])
    slope = smf.ols("y ~ np.log(x)", frame).fit().params.iloc[1]
    assert f"10% higher x is associated with a rise of {slope * math.log(1.1):.4g} in" in meaning(
        frame, "y", ["x"], log=["x"]
    )
    slopes = smf.ols("y ~ site + site:z", frame).fit().params[3:]
    sentence = meaning(frame, "y", ["z", "site"], interactions=[("z", "site")])
    assert [float(size) for size in re.findall(r"a \w+ of (\S+) in y", sentence)] == pytest.approx(
        list(slopes.abs()), rel=1e-3
    )


def test_sentences_claim_no_more_than_the_fit_shows():
    assert "no clear evidence" in meaning(rows(), "z", ["x"])
    assert "is the expected y where z is 0" in meaning(rows(), "y", ["z"])
    assert "only anchors" in meaning(rows(), "y", ["w"])


def test_of_many_levels_the_extremes_are_told_without_an_interval():
    frame = rows().assign(shop=list("abcdef") * 20)
    means, sentence = frame.groupby("shop")["y"].mean(), meaning(frame, "y", ["shop"])
    assert f"highest ({means.max():.4g}) where shop is {means.idxmax()}, and lowest" in sentence
    assert "interval" not in sentence


def classical(frame, x, **options):
    return rc.fit(frame, "y", x, errors="classical", **options)


def with_limits(theirs, term):
    return np.array([theirs.params[term], *theirs.conf_int().loc[term]])


def test_a_rise_and_a_fall_with_their_confidence_intervals():
    fit, theirs = classical(rows(), ["x", "z"]), ols("y ~ x + z", rows())
    rise, fall = (words.effect(fit, name) for name in "xz")
    slope, lower, upper = -with_limits(theirs, "z")
    assert numbers_in(rise) == rounded([1, *np.insert(with_limits(theirs, "x"), 1, 95)])
    assert numbers_in(fall) == rounded([1, slope, 95, upper, lower])
    assert "with a rise of" in rise
    assert "with a fall of" in fall
    assert fall.endswith("with the other columns held fixed.")


def test_an_interval_across_zero_is_told_both_ways():
    slope, lower, upper = with_limits(ols("y ~ x + w", rows()), "w")
    sentence = words.effect(classical(rows(), ["x", "w"]), "w")
    assert f"{'rise' if slope > 0 else 'fall'} of {abs(slope):.4g} in y" in sentence
    assert f"a fall of {-lower:.4g}" in sentence
    assert f"a rise of {upper:.4g}" in sentence


def test_a_fall_in_a_log_y_is_a_percentage_of_where_it_starts():
    fall, most, least = -100 * np.expm1(with_limits(ols("np.log(y) ~ z + x", rows()), "z"))
    sentence = words.effect(classical(rows(), ["z", "x"], log=["y"]), "z")
    assert numbers_in(sentence) == rounded([1, fall, 95, least, most])


@pytest.mark.parametrize(
    ("days", "unit", "step"), [(300, "year", 365.25), (1, "day", 1), (0.25, "hour", 1 / 24)]
)
def test_a_dates_slope_is_for_a_natural_step(days, unit, step):
    frame = rows().assign(day=lambda r: pd.Timestamp("2020") + r["x"] * pd.Timedelta(days=days))
    sentence = words.effect(classical(frame, ["day"]), "day")
    assert sentence.startswith(f"Each {unit} later")
    assert numbers_in(sentence)[0] == rounded(ols("y ~ x", frame).params["x"] * step / days)


def test_a_narrow_x_gets_a_step_that_stays_in_the_data():
    frame = rows().assign(x=lambda r: r["x"] / 100)
    step, rise, *_ = numbers_in(words.effect(classical(frame, ["x"]), "x"))
    assert [step, rise] == rounded([0.01, ols("y ~ x", frame).params["x"] / 100])


def test_a_curve_is_told_from_low_to_middle_to_high():
    frame = rows().assign(y=lambda r: r["y"] - 3 * (r["x"] - 5) ** 2)
    low, middle, high = points = frame["x"].quantile([0.05, 0.5, 0.95])
    rise, fall = np.diff(ols("y ~ x + I(x**2)", frame).predict(pd.DataFrame({"x": points})))
    sentence = words.effect(classical(frame, ["x"], degree={"x": 2}), "x")
    assert f"{low:.4g} to {middle:.4g} in x is associated with a rise of {rise:.4g}" in sentence
    assert f"to {high:.4g} in x is associated with a fall of {-fall:.4g}" in sentence


def test_two_levels_are_compared_with_the_reference():
    frame = rows().query("site != 'north'")
    gap = ols("y ~ site + x", frame).params["site[T.west]"]
    sentence = words.effect(classical(frame, ["site", "x"], reference={"site": "west"}), "site")
    assert sentence.startswith(
        f"Compared with “west” in site, “east” is associated with a fall of {gap:.4g} in y"
    )


def test_the_evidence_is_the_columns_own_and_goes_by_the_level():
    p_value = ols("y ~ x + w", rows()).pvalues["w"]
    for alpha in p_value * 0.99, p_value * 1.01:
        (sentence,) = words.evidence(classical(rows(), ["x", "w"], alpha=alpha), "w")
        assert numbers_in(sentence) == rounded([alpha, p_value], 3)
        assert ("no clear evidence" in sentence) == (alpha < p_value)


def test_the_intercept_is_y_at_zero_and_at_the_reference():
    wanted = ols("y ~ z + site", rows()).params["Intercept"]
    assert words.intercept(classical(rows(), ["z", "site"])) == (
        f"The intercept, {wanted:.4g}, is the expected y where z is 0 and site is east."
    )


@pytest.mark.parametrize(("reference", "sign"), [("no", 1), ("yes", -1)])
def test_the_odds_ratio_is_of_the_modelled_class(reference, sign):
    ratio, *limits = np.exp(sign * with_limits(logit("won ~ x", rows()), "x"))
    sentence = words.effect(rc.fit(rows(), "won", ["x"], reference={"won": reference}), "x")
    assert numbers_in(sentence) == rounded([1, ratio, 95, *sorted(limits)])


def test_the_probability_is_told_at_a_low_and_a_high_x():
    ends = rows()["x"].quantile([0.05, 0.95], interpolation="lower").to_numpy()
    low, high = 100 * logit("won ~ x", rows()).predict(pd.DataFrame({"x": ends}))
    (sentence,) = words.contrast(rc.fit(rows(), "won", ["x"]), "x")
    assert sentence.startswith("The probability of won being yes")
    assert numbers_in(sentence) == rounded([low, ends[0], high, ends[1]], 3)


def test_of_several_classes_the_one_that_moves_most_is_told():
    shares = 100 * pd.crosstab(rows()["won"], rows()["grade"], normalize="index")
    own = shares[(shares.max() - shares.min()).idxmax()]
    assert words.contrast(rc.fit(rows(), "grade", ["won"]), "won") == [
        f"The probability of grade being {own.name} is {own['no']:.3g}% where won is no, and "
        f"{own['yes']:.3g}% where won is yes."
    ]


def test_two_levels_get_their_odds_ratio_with_the_other_columns_held():
    frame = rows().query("site != 'west'")
    wanted = np.exp(with_limits(logit("won ~ site + x", frame), "site[T.north]"))
    _, odds, _ = words.of_terms(rc.fit(frame, "won", ["site", "x"]), "site")
    assert numbers_in(odds) == rounded(np.insert(wanted, 1, 95))
    assert odds.startswith("Compared with “east” in site, “north” is associated with")


def test_odds_that_differ_by_group_are_told_for_each_unless_those_are_many():
    frame, pair = rows().assign(shop=list("abcdefgh") * 15), {"interactions": [("z", "site")]}
    slopes = logit("won ~ site + site:z", frame).params[3:]
    sentence = words.effect(rc.fit(frame, "won", ["z", "site"], **pair), "z")
    assert list(map(float, re.findall(r"(\S+) times", sentence))) == rounded(list(np.exp(slopes)))
    many = rc.fit(frame, "won", ["z", "shop"], interactions=[("z", "shop")])
    assert "times the odds" not in " ".join(words.of_terms(many, "z"))


@pytest.mark.parametrize(
    ("r", "size"),
    [
        *[(0.09, "very weak"), (0.11, "weak"), (-0.29, "weak")],
        *[(0.31, "moderate"), (-0.69, "moderate"), (0.71, "strong")],
    ],
)
def test_pearsons_r_has_its_sign_and_its_word(r, size):
    x, noise = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    frame = pd.DataFrame({"x": x, "y": r * x + (1 - r**2) ** 0.5 * noise})
    assert words.strength(classical(frame, ["x"])) == [f"The correlation is {size}: r = {r}."]


def test_a_correlation_that_is_not_of_the_plain_columns_says_so():
    frame = rows()
    r = stats.pearsonr(np.log(frame["x"]), frame["y"]).statistic
    assert words.strength(classical(frame, ["x"], log=["x"])) == [
        f"The correlation of log(x) and y is strong: r = {r:.4g}."
    ]
    r = sm.stats.DescrStatsW(frame[["x", "y"]], frame["w"]).corrcoef[0, 1]
    assert words.strength(classical(frame, ["x"], weights="w")) == [
        f"The weighted correlation is strong: r = {r:.4g}."
    ]
    assert words.strength(classical(frame, ["x", "z"])) == []


def test_the_intercept_of_many_columns_has_a_logged_one_at_1():
    wanted = ols("y ~ np.log(w) + z + site + won", rows()).params["Intercept"]
    sentence = words.intercept(classical(rows(), ["w", "z", "site", "won"], log=["w"]))
    assert sentence.startswith(f"The intercept, {wanted:.4g},")
    assert "every number is 0 (1 where its log is taken)" in sentence


def test_the_probability_told_is_of_the_modelled_class():
    (sentence,) = words.contrast(rc.fit(rows(), "won", ["x"], reference={"won": "yes"}), "x")
    assert sentence.startswith("The probability of won being no")


def test_an_effect_in_an_interaction_says_where_its_partner_stands():
    frame = rows().assign(y=lambda r: r["y"] + 9 * r["x"] * r["w"])
    fit = classical(frame, ["x", "w", "z"], interactions=[("x", "w")])
    b, sentence = ols("y ~ x * w + z", frame).params, words.effect(fit, "x")
    _, rise, *_, held = numbers_in(sentence)
    assert rise == rounded(b["x"] + b["x:w"] * held, 3)
    assert re.search(r"with w at \S+ and the other columns held fixed", sentence)
    assert words.evidence(fit, "x")[0].endswith("counting its interaction with w.")


def test_a_zero_or_one_is_told_as_two_groups():
    frame = rows().assign(one=lambda r: 1 * r["won"].eq("yes"))
    gap = frame.groupby("one")["y"].mean().diff()[1]
    assert words.effect(classical(frame, ["one"]), "one").startswith(
        f"Having one at 1 rather than 0 is associated with a rise of {gap:.4g} in y"
    )


def test_a_logged_x_far_from_1_only_anchors_the_intercept():
    frame = rows().assign(income=lambda r: 50 * np.exp(r["x"] / 2))
    assert "only anchors" in words.intercept(classical(frame, ["income"], log=["income"]))


def test_levels_of_a_logged_y_are_medians_and_only_the_extremes_are_told():
    means = np.exp(np.log(rows()["y"]).groupby(rows()["site"]).mean())
    extremes, _ = words.of_terms(classical(rows(), ["site"], log=["y"]), "site")
    assert extremes == (
        f"The median y is highest ({means.max():.4g}) where site is {means.idxmax()}, and lowest "
        f"({means.min():.4g}) where site is {means.idxmin()}."
    )


def test_a_probability_that_peaks_between_its_ends_says_so():
    x = np.linspace(-3, 3, 600)
    frame = pd.DataFrame({"x": x, "y": np.random.default_rng(0).random(600) < np.exp(-(x**2))})
    b = smf.logit("one ~ x + I(x**2)", frame.assign(one=1 * frame["y"])).fit(disp=0).params
    sentence = " ".join(words.contrast(rc.fit(frame, "y", "x", degree={"x": 2}), "x"))
    peak, place = numbers_in(sentence.partition("It is highest")[2])
    assert place == pytest.approx(top := -b["x"] / 2 / b.iloc[2], abs=0.07)
    assert peak == pytest.approx(100 * stats.logistic.cdf(b @ [1, top, top**2]), abs=0.3)


@pytest.mark.parametrize(("freq", "unit", "days"), [("MS", "month", 365.25 / 12), ("W", "week", 7)])
def test_a_short_series_has_its_slope_for_its_own_period(freq, unit, days):
    frame = rows(14).assign(day=pd.date_range("2024", periods=14, freq=freq))
    slope = np.polyfit((frame["day"] - frame["day"][0]).dt.days, frame["y"], 1)[0]
    sentence = words.effect(classical(frame, ["day"]), "day")
    assert sentence.startswith(f"Each {unit} later")
    assert numbers_in(sentence)[0] == rounded(abs(slope) * days)
