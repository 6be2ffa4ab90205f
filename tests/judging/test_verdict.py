import numpy as np
import pandas as pd
import pytest
from samples import rows
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from statsmodels.datasets import engel

import regression_core as rc
from regression_core.judging import resampling
from regression_core.judging.one_split import score_limits


def findings(make, x, tries=40, **how):
    found = [rc.validate(rc.fit(make(seed), "y", x), **how).finding for seed in range(tries)]
    return pd.Series(found).value_counts(normalize=True)


def noise(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape)


def series(y, freq="MS"):
    return pd.DataFrame({"t": pd.date_range("2010-01-01", periods=len(y), freq=freq), "y": y})


def test_the_verdicts_figure_is_that_of_repeated_k_fold():
    frame = rows(50)
    x, y, losses, alone = frame[["x"]], frame["y"], [], []
    for seed in range(4):
        folds = KFold(5, shuffle=True, random_state=seed)
        losses.append((y - cross_val_predict(LinearRegression(), x, y, cv=folds)) ** 2)
        alone.append((y - cross_val_predict(LinearRegression(), 0 * x, y, cv=folds)) ** 2)
    less = 1 - np.sqrt(np.mean(losses) / np.mean(alone))
    assert str(rc.verdict(rc.fit(frame, "y", ["x"]))).startswith(
        f"It holds up. Over 20 splits, its error on unseen rows is {less:.0%} less than that of"
    )


def test_neither_the_seed_nor_the_share_moves_the_finding_or_repeats_its_work(monkeypatch):
    fits = []
    train = resampling.train
    monkeypatch.setattr(resampling, "train", lambda *given: fits.append(1) or train(*given))
    fit = rc.fit(rows(50).assign(y=lambda r: r["x"] + 3 * r["z"]), "y", ["x"])
    splits = [rc.validate(fit, share, seed) for share in (0.05, 0.2, 0.5) for seed in range(15)]
    assert not fits
    assert ({split.finding for split in splits}, len(fits)) == ({"holds"}, 20)
    assert (rc.validate(rc.fit(rows(15_000), "y", ["x"])).finding, len(fits)) == ("holds", 21)


def test_a_sound_line_holds_up_and_its_range_holds_the_true_error():
    assert findings(lambda seed: rows(60, seed), ["x", "z", "site"])["holds"] == 1
    fits = (rc.fit(rows(60, seed), "y", ["x", "z", "site"]) for seed in range(200))
    limits = [score_limits(rc.validate(fit, 0.3)) for fit in fits]
    assert np.mean([lower < 1.06 < upper for lower, upper in limits]) >= 0.9


def test_noise_is_no_better_than_the_mean_however_heavy_its_tails():
    assert findings(lambda seed: rows(400, seed), ["w"])["no_better"] >= 0.9
    wild = findings(lambda seed: rows(60, seed).assign(y=noise(seed + 99, 60) ** 3), ["w"])
    assert wild["no_better"] >= 0.85


def test_many_terms_and_a_wiggly_curve_overfit():
    def wide(seed):
        return pd.DataFrame(noise(seed, 60, 31)).rename(columns={30: "y"})

    assert findings(wide, range(30), tries=10)["overfits"] == 1
    assert rc.validate(rc.fit(rows(25), "y", ["x"], degree={"x": 10})).finding == "overfits"


@pytest.mark.parametrize("count", [4, 9])
def test_under_ten_rows_are_too_few(count):
    assert rc.validate(rc.fit(rows(count), "y", ["x"])).finding == "too_few"


def test_one_extreme_test_row_is_named_with_its_share_of_the_error():
    frame = engel.load_pandas().data
    train, test = train_test_split(frame, test_size=0.2, random_state=0)
    line = np.polyfit(train["income"], train["foodexp"], 1)
    losses = (test["foodexp"] - np.polyval(line, test["income"])) ** 2
    blame = f"row {losses.idxmax()} makes up {losses.max() / losses.sum():.1%} of the squared error"
    verdict = rc.verdict(rc.fit(frame, "foodexp", ["income"]))
    assert (verdict.title, blame in verdict.text) == ("It holds up.", True)
    without = rc.fit(frame, "foodexp", ["income"], leave_out=[losses.idxmax()])
    assert f"left out of the fit are still scored: {blame}" in rc.verdict(without).text


@pytest.mark.parametrize("column", ["x", "y"])
def test_a_slipped_decimal_point_is_blamed_before_and_after_it_is_left_out(column):
    frame = rows(60)
    frame.loc[7, column] *= 100
    for leave_out, finding in (([], "extreme_rows"), ([7], "left_out")):
        found = rc.validate(rc.fit(frame, "y", ["x"], leave_out=leave_out))
        assert (found.finding, "Without row 7," in rc.verdict(found).text) == (finding, True)


@pytest.mark.parametrize("count", [30, 120])
def test_a_steady_trend_holds_and_one_that_turns_has_changed(count):
    t = np.linspace(0, 20, count)
    assert findings(lambda seed: series(t + noise(seed, count)), ["t"])["holds"] >= 0.9
    turning = findings(lambda seed: series(np.minimum(t, 12) + noise(seed, count)), ["t"])
    assert turning["changed"] >= 0.9


@pytest.mark.parametrize(
    ("freq", "period", "name"),
    [("MS", 12, "month"), ("QS", 4, "quarter"), ("D", 7, "weekday"), ("h", 24, "hour")],
)
def test_a_season_is_named(freq, period, name):
    t = np.arange(8 * period)
    y = t / period + 3 * np.sin(2 * np.pi * t / period) + noise(0, len(t))
    found = rc.validate(rc.fit(series(y, freq), "y", ["t"]))
    errors = pd.Series(y - np.polyval(np.polyfit(t, y, 1), t))
    share = errors.groupby(t % period).transform("mean").var() / errors.var()
    assert found.finding == "season"
    assert f"A pattern by {name} makes up {share:.0%}" in rc.verdict(found).text


def test_neither_noise_nor_a_random_walk_has_a_season():
    assert "season" not in findings(lambda seed: series(noise(seed, 25), "D"), ["t"], tries=150)
    assert "season" not in findings(lambda seed: series(noise(seed, 800).cumsum(), "D"), ["t"])


def test_what_was_learned_of_each_group_does_not_carry_over():
    group = np.arange(400) % 10
    traits = pd.DataFrame(noise(0, 10, 7)[group]).rename(columns={6: "y"})
    frame = traits.assign(y=traits["y"] + noise(1, 400) / 10, clinic=group)
    assert rc.validate(rc.fit(frame, "y", range(6)), group="clinic").finding == "groups_differ"


def test_a_test_r_squared_below_zero_never_stands_unexplained_beside_a_line_that_holds():
    fit = rc.fit(rows(40).assign(y=lambda r: r["x"] + 2 * r["z"]), "y", ["x"])
    wild = [v for seed in range(60) if (v := rc.validate(fit, 0.1, seed)).test["r_squared"] < 0]
    assert len(wild) > 5
    for found in wild:
        said = rc.verdict(found).text.partition("This split's test R² is ")[2]
        assert found.finding == "holds"
        assert float(said.split()[0].strip(",:")) == pytest.approx(found.test["r_squared"], 1e-3)


@pytest.mark.parametrize("y", [np.arange(48.0), np.r_[np.zeros(47), 5], np.r_[5, np.zeros(47)]])
def test_errors_of_zero_are_put_into_words_and_make_no_season(y):
    found = rc.validate(rc.fit(series(y, "D"), "y", ["t"]))
    assert found.finding != "season"
    assert not {"nan", "∞", "—"} & set(str(rc.verdict(found)).replace("%", " ").split())
