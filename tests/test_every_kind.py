"""Every kind of model, through everything that can be done with one."""

import io
import json
import random
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from samples import CURVES, as_file, rows
from taken_away import Page, in_excel, places

import regression_core as rc
from regression_core.cli import main
from regression_core.columns.source import Source
from regression_core.export.formula import formulas
from regression_core.export.report import report
from regression_core.export.scoring import score
from regression_core.export.script import script
from regression_core.figures.residuals import of_check
from regression_core.modelling.fitting import fit_spec
from regression_core.modelling.inverse import can_solve
from regression_core.presenting import presenter_of
from regression_core.project.kinds import kinds_for
from regression_core.wording.monitoring import verdict

KINDS = {
    "line": ("y", ["x", "site"], {}),
    "log line": ("y", ["x"], {"log": "y"}),
    "huber": ("y", ["x"], {"method": "huber"}),
    "cluster": ("y", ["x"], {"cluster": "batch"}),
    "season": ("sales", ["month"], {"season": "month"}),
    "logistic": ("won", ["x", "site"], {}),
    "multinomial": ("grade", ["x"], {}),
    "flexible": ("y", ["x", "site"], {"method": "flexible"}),
    "flexible classes": ("won", ["x", "site"], {"method": "flexible"}),
    "forecast": ("sales", ["month"], {"method": "forecast"}),
    "forecast with x": ("orders", ["x", "month"], {"method": "forecast"}),
    **{name: (name, ["x"], {"curve": name}) for name in CURVES},
    "count": ("calls", ["x"], {"family": "poisson"}),
    "rate": ("claims", ["x", "site"], {"family": "poisson", "exposure": "size"}),
    "out of": ("passed", ["x"], {"family": "binomial", "trials": "size"}),
    "share": ("share", ["x"], {"family": "binomial"}),
}
FITTED, NEWER = 96, 36
NOT_A_VALUE = re.compile(r"\b(nan|inf|NaN|NaT)\b")


def world():
    frame, rng = rows(FITTED + NEWER), np.random.default_rng(1)
    x, step = frame["x"], frame.index.to_numpy()
    size, chance = rng.integers(20, 200, len(x)), 1 / (1 + np.exp(2 - 0.4 * x))
    sales = 100 + step / 2 + 15 * np.sin(step * np.pi / 6) + rng.normal(0, 2, len(x))
    return frame[["x", "site", "y", "won", "grade"]].assign(
        batch=[f"b{i // 4}" for i in step],
        month=pd.date_range("2010-01-01", periods=len(x), freq="MS"),
        sales=sales,
        orders=sales + 3 * x,
        size=size,
        calls=rng.poisson(np.exp(0.3 * x)),
        claims=rng.poisson(size * np.exp(0.2 * x - 3)),
        passed=rng.binomial(size, chance),
        share=rng.beta(30 * chance, 30 * (1 - chance)),
        **{name: f(x, *truth) + rng.normal(0, 0.1, len(x)) for name, (f, truth) in CURVES.items()},
    )


@dataclass
class Case:
    fit: rc.Fit
    old: pd.DataFrame
    new: pd.DataFrame
    flags: list

    @property
    def changed(self):
        """The newer rows, with the y of the rows at the other end of its range."""
        y = self.new[self.fit.spec.y]
        if self.fit.spec.trials:
            return self.new.assign(passed=self.new["size"] - y)
        predicted = self.fit.model.predict(self.new).select_dtypes("number").iloc[:, 0]
        order = predicted.sort_values().index
        return self.new.assign(**{y.name: y[order[::-1]].set_axis(order)})


@cache
def case_of(name):
    (y, x, options), frame = KINDS[name], world()
    frame = frame[list(rc.Spec.of(y, x, **options).columns)]
    pairs = [("y", y), *(("x", column) for column in x), *options.items()]
    flags = [f"--{flag}={value}" for flag, value in pairs]
    return Case(rc.fit(frame[:FITTED], y, x, **options), frame[:FITTED], frame[FITTED:], flags)


@pytest.fixture(params=KINDS)
def case(request):
    return case_of(request.param)


def test_it_is_shown_in_words_and_charts(case):
    fit = case.fit
    words = Page(report(None, fit, rc.validate(fit)).decode()).text
    assert rc.verdict(fit).title in words
    assert not NOT_A_VALUE.findall(f"{rc.summary(fit)} {words}")
    assert all(rc.chart(fit, name).data for name in fit.spec.x)
    assert fit.importance.idxmax() != "site"
    assert fit.importance.min() > -0.1 * fit.importance.max()
    for check in rc.diagnose(fit).applicable:
        assert not NOT_A_VALUE.findall(check.outcome().text)
        assert all(figure.data for figure in of_check(fit, check))


def test_it_is_judged_beside_the_plain_model(case):
    fit, loss = case.fit, case.fit.mean.LOSS
    validation = rc.validate(fit)
    assert validation.test[loss] < validation.baseline[loss]
    compared = rc.compare({"own": fit, "plain": rc.fit(case.old, fit.spec.y, fit.spec.x)}, 3)
    own, plain = compared[f"cv_{loss}"]
    assert own == pytest.approx(rc.cross_validate(fit, 3)[loss].mean())
    assert own < 1.25 * plain


@pytest.mark.parametrize("name", ["season", "saturation", "rate", "share"])
def test_a_search_that_starts_from_the_right_model_ends_no_worse(name):
    fit = case_of(name).fit
    found = rc.suggest(fit)
    assert found.test["rmse"] <= 1.1 * found.present["rmse"]


def test_a_blank_a_word_and_a_far_value_are_each_told_apart(case):
    model, name = case.fit.model, case.fit.spec.x[0]
    usual, far = ("2012-03-01", "2150-01-01") if name == "month" else ("5", "60")
    typed = case.old[:40].astype(str)
    typed.loc[:3, name] = [usual, "", "soon", far]
    table = rc.read_table(as_file(typed), **model.reading({}, with_y=False))
    found = score(model, table).predictions[:4]
    gap = "filled_in" if model.spec.method == "flexible" else "missing"
    assert list(found["status"]) == ["ok", gap, "invalid", "extrapolated"]
    assert list(found["predicted"].notna()) == [True, gap == "filled_in", False, True]
    assert list(model.predict(typed[:4])["status"]) == list(found["status"])
    for _, row in found.dropna().iterrows():
        assert not NOT_A_VALUE.findall(str(presenter_of(model.mean).prediction(model, row)))
        assert row.get("lower", 0) <= row.get("upper", 0)


def test_its_ranges_hold_newer_rows_and_x_is_found_from_y(case):
    model, spec = case.fit.model, case.fit.spec
    found, y = model.predict(case.new), case.new[spec.y]
    if "lower" in found:
        y = y / case.new["size"] if spec.trials else y
        assert y.between(found["lower"], found["upper"]).mean() > 0.8
    if can_solve(model) and spec.x == ("x",):
        (answer,) = rc.solve_for_x(model, model.predict({"x": 4})["predicted"][0]).answers
        assert answer.lower < answer.x == pytest.approx(4)
        assert answer.x < answer.upper


def test_the_formula_and_the_script_give_our_numbers(case):
    fit, some, ran = case.fit, case.new[:2], {"table": case.old}
    exec(script(None, fit, validation := rc.validate(fit)), ran)
    assert ran["validation"].test == pytest.approx(validation.test, nan_ok=True)
    ours = fit.model.predict(some)
    pd.testing.assert_frame_equal(ran["model"].predict(some), ours)
    if fit.spec.method in ("flexible", "forecast"):
        with pytest.raises(rc.RegressionError, match=r"[Ss]core a file"):
            formulas(fit.model)
        return
    for name, formula in formulas(fit.model).items():
        column = name.replace("probability of ", "p_") if "probability" in name else "predicted"
        got = [in_excel(formula, fit.model, row) for _, row in some.iterrows()]
        assert got == pytest.approx(list(ours[column]), rel=1e-10)


def test_the_command_fits_saves_predicts_and_monitors(case, tmp_path, monkeypatch):
    def run(*words):
        return CliRunner().invoke(main, words, catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    for name in ("old", "new", "changed"):
        (tmp_path / name).write_bytes(as_file(getattr(case, name)))
    fitted = run("fit", "old", *case.flags, "--save=model", "--json")
    assert json.loads(fitted.stdout, parse_constant=pytest.fail)["metrics"]["n"] == FITTED
    ours = case.fit.model.predict(case.new).select_dtypes("number")
    scored = pd.read_csv(io.StringIO(run("predict", "model", "new").stdout))
    assert scored[ours.columns].to_numpy() == pytest.approx(ours, rel=1e-6, nan_ok=True)
    for name, exit_code in ("new", 0), ("changed", 1):
        watched = run("monitor", "model", name)
        assert watched.exit_code == exit_code, watched.output
        assert not NOT_A_VALUE.findall(watched.output)


def test_its_file_predicts_the_same_and_a_damaged_one_is_refused_or_still_works(case):
    model, chance, refused = case.fit.model, random.Random(0), 0
    loaded = rc.load_model(saved := model.to_json())
    pd.testing.assert_frame_equal(*(m.predict(case.new) for m in (loaded, model)), check_exact=True)
    junk = [None, True, -1, 0, 2, 10**30, 1e308, float("nan"), "", "x", "date", [], [[]], [1], {}]
    for _ in range(40):
        content = json.loads(saved)
        holder, key = chance.choice(list(places(content)))
        holder[key] = chance.choice(junk)
        try:
            model = rc.load_model(json.dumps(content).encode())
        except rc.RegressionError:
            refused += 1
            continue
        with suppress(rc.RegressionError):
            presenter_of(model.mean).prediction(model, model.predict(case.new).iloc[0])
            verdict(rc.monitor(model, case.new)), formulas(model)
    assert refused > 10


@pytest.mark.parametrize(
    ("y", "x", "options"),
    [
        ("passed", "x", {"log": ["passed", "x"], "weights": "y", "intercept": False}),
        ("passed", "month", {"season": "month", "errors": "hac"}),
        ("share", "x", {"degree": {"x": 2}, "cluster": "batch"}),
    ],
)
def test_any_kind_in_the_model_box_leads_to_any_other(y, x, options):
    source, first, reached = Source.of(world()[:60]), rc.Spec.of(y, x, **options), {}
    for spec in (kind.applied(first) for kind in kinds_for(first, source)[0]):
        for kind in kinds_for(spec, source)[0]:
            then = kind.applied(spec)
            reached[repr(then)] = then, kind
    for spec, kind in reached.values():
        assert kind.is_of(spec)
        assert len(fit_spec(source, spec).rows) == 60
