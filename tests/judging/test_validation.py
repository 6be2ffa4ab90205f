import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from samples import rows
from sklearn.model_selection import KFold, train_test_split

import regression_core as rc
from regression_core.judging.splits import needed_by


def rmse(formula, train, test):
    return np.sqrt(np.mean((test["y"] - smf.ols(formula, train).fit().predict(test)) ** 2))


@given(st.integers(30, 200), st.integers(5, 50), st.integers(0, 2**32 - 1))
def test_the_split_is_scikit_learns(count, percent, seed):
    frame = rows(count)
    train, test = train_test_split(frame, test_size=percent / 100, random_state=seed)
    found = rc.validate(rc.fit(frame, "y", ["x", "z"]), percent / 100, seed)
    assert list(found.test_rows) == list(test.index)
    assert found.test["rmse"] == pytest.approx(rmse("y ~ x + z", train, test))


def test_folds_over_several_blocks_are_scikit_learns():
    frame = rows(2_000).sample(200_003, replace=True, random_state=0, ignore_index=True)
    folds = KFold(4, shuffle=True, random_state=5).split(frame)
    wanted = [rmse("y ~ x + z", frame.iloc[train], frame.iloc[test]) for train, test in folds]
    assert_allclose(rc.cross_validate(rc.fit(frame, "y", ["x", "z"]), 4, 5)["rmse"], wanted)


@pytest.mark.parametrize(
    "options",
    [{"method": "huber"}, {"weights": "w", "errors": "hac"}, {"log": ["y"], "degree": {"x": 2}}],
)
def test_a_validation_is_a_fresh_fit_of_the_training_rows(options):
    frame = rows()
    found = rc.validate(rc.fit(frame, "y", ["x", "site"], **options), 0.4)
    test = frame.loc[found.test_rows]
    predicted = rc.fit(frame.drop(test.index), "y", ["x", "site"], **options).model.predict(test)
    assert found.test["mae"] == pytest.approx((test["y"] - predicted["predicted"]).abs().mean())
    if "method" not in options:
        assert found.coverage == test["y"].between(predicted["lower"], predicted["upper"]).mean()


def test_by_time_each_fold_is_predicted_from_earlier_rows_only():
    frame = rows().assign(t=lambda r: r["day"].dt.day_of_year)
    ordered = frame.sort_values("day")
    wanted = [
        rmse("y ~ x + t", ordered[:start], ordered[start : start + 30]) for start in (30, 60, 90)
    ]
    assert_allclose(rc.cross_validate(rc.fit(frame, "y", ["x", "day"]), 3)["rmse"], wanted)


@pytest.mark.parametrize(
    ("name", "first", "is_time"),
    [
        ("Year", 1990, True),
        ("t", 1990, True),
        ("year", 70, True),
        ("years", 0, False),
        ("kg", 2500, False),
        ("Year Built", 1990, False),
    ],
)
def test_a_year_is_held_out_whole_and_latest_first(name, first, is_time):
    frame = rows().assign(**{name: first + np.arange(120) // 7})
    found = rc.validate(rc.fit(frame, "y", ["x", name]))
    assert (set(found.test_rows) == set(range(98, 120))) == is_time


def test_groups_stay_whole_and_rows_without_one_are_reported():
    frame = rows().assign(patient=[None, None] + [f"P{i % 20}" for i in range(118)])
    found = rc.validate(rc.fit(frame, "y", ["x"]), group="patient")
    assert not set(frame["patient"][found.test_rows]) & set(frame["patient"].drop(found.test_rows))
    assert found.notices == ("2 rows with no “patient” took no part.",)


def test_rows_left_out_of_the_fit_are_still_scored():
    frame = rows()
    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    out = [train.index[0], test.index[0]]
    frame.loc[out, "y"] = 500.0
    fit = rc.fit(frame, "y", ["x"], leave_out=out)
    assert (fit.metrics["n"], "2 rows left out of the fit" in fit.notices[0]) == (118, True)
    assert rc.validate(fit).test["rmse"] == pytest.approx(
        rmse("y ~ x", train[1:], frame.loc[test.index])
    )


def test_a_level_unseen_in_training_is_counted_not_scored():
    frame = rows()
    frame.loc[train_test_split(frame, test_size=0.2, random_state=0)[1].index[:2], "site"] = (
        "aardvark"
    )
    found = rc.validate(rc.fit(frame, "y", ["x", "site"]))
    test = frame.loc[found.test_rows]
    assert (len(test), found.notices[0][:11]) == (22, "2 test rows")
    assert found.test["rmse"] == pytest.approx(
        rmse("y ~ x + site", frame.drop(test.index).query("site != 'aardvark'"), test)
    )


@pytest.mark.parametrize(
    ("how", "named"),
    [
        ({"test_share": 0.99}, "too few rows"),
        ({"test_share": 20}, "test_share"),
        ({"seed": -1}, "seed"),
        ({"order": "dya"}, "Did you mean “day”"),
        ({"order": "day", "group": "site"}, "not both"),
    ],
)
def test_a_hopeless_split_is_refused(how, named):
    with pytest.raises(rc.RegressionError, match=named):
        rc.validate(rc.fit(rows(), "y", ["x"]), **how)


def test_ordered_labels_keep_their_order_and_other_text_says_where_it_ends():
    months = pd.Categorical(["Jan", "Feb", "Mar", "Apr"] * 30, ["Jan", "Feb", "Mar", "Apr"], True)
    fit = rc.fit(rows().assign(month=months), "y", ["x"])
    assert set(months[rc.validate(fit, 0.25, order="month").test_rows]) == {"Apr"}
    assert "ends with “west”" in rc.validate(fit, order="site").notices[0]


def test_a_year_of_few_values_is_no_time_line_and_says_so_when_it_is_chosen():
    fit = rc.fit(rows().assign(year=2007 + np.arange(120) % 3), "y", ["x", "year"])
    assert [rc.validate(fit, share).test["n"] for share in (0.1, 0.25)] == [12, 30]
    assert len(rc.cross_validate(fit)) == 10
    assert "only 3 values" in rc.validate(fit, order="year").notices[0]
    assert list(rc.cross_validate(fit, order="year")["n"]) == [40, 40]


def test_the_threshold_decides_every_accuracy_but_that_of_guessing():
    frame = rows(300)
    fit, won = rc.fit(frame, "won", ["x"], threshold=0.2), frame["won"] == "yes"

    def accuracy(train, test):
        theirs = smf.logit("won ~ x", frame.assign(won=1 * won).loc[train]).fit(disp=False)
        return np.mean((theirs.predict(frame.loc[test]) > 0.2) == won[test])

    found = rc.validate(fit, 0.5)
    test, train = found.test_rows, frame.index.drop(found.test_rows)
    assert fit.metrics["accuracy"] == accuracy(frame.index, frame.index)
    assert found.test["accuracy"] == accuracy(train, test)
    assert rc.cross_validate(fit, 2)["accuracy"].iloc[0] == accuracy(train, test)
    assert found.baseline["accuracy"] == max(won[test].mean(), 1 - won[test].mean())
    assert found.of(fit.with_threshold(0.5)).test == rc.validate(fit.with_threshold(0.5), 0.5).test


@pytest.mark.parametrize("y", ["y", "won"])
def test_among_gives_one_model_the_test_rows_of_another_with_other_gaps(y):
    frame = rows(200).assign(z=lambda r: r["z"].mask(r.index % 3 == 0))
    frame[y] = frame[y].mask(frame.index < 7)
    whole, gappy = (rc.fit(frame, y, x) for x in (["x"], ["x", "z"]))
    of_whole, of_gappy = (list(rc.validate(fit).test_rows) for fit in (whole, gappy))
    assert list(rc.validate(gappy, among=["x"]).test_rows) == [row for row in of_whole if row % 3]
    wider = rc.validate(whole, among=["x", "z"])
    assert list(wider.test_rows) == of_gappy
    assert wider.train["n"] == 193 - len(of_gappy)
    if y == "y":
        complete = frame.dropna(subset=["y", "z"]).index
        assert of_gappy == list(train_test_split(complete, test_size=0.2, random_state=0)[1])


def test_a_refusal_of_the_training_rows_is_not_blamed_on_the_file():
    sales = pd.DataFrame({"year": range(2015, 2023), "sold": [3.0, 5, 4, 7, 9, 8, 12, 11]})
    fit = rc.fit(sales, "sold", ["year"], method="forecast")
    with pytest.raises(rc.RegressionError, match=r"4 training rows cannot be fitted\. Lower the"):
        rc.validate(fit, 0.5)


@pytest.mark.parametrize("y", ["y", "grade"])
def test_among_the_same_columns_a_logarithm_or_a_lost_class_moves_no_test_row(y):
    frame = rows(200).assign(y=lambda r: r["y"].abs() + 1)
    frame.loc[:9, ["z", "y", "grade"]] = np.nan, 0, "A+"
    before = rc.fit(frame, y, ["x"])
    after = rc.fit(frame, y, ["x", "z"], log=["y"] if y == "y" else [])
    kept = rc.validate(after, among=needed_by(before)).test_rows
    assert list(kept) == [row for row in rc.validate(before).test_rows if row > 9]
