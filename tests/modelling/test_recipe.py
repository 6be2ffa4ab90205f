import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from samples import as_file, rows
from taken_away import in_excel

import regression_core as rc
from regression_core.cli import main
from regression_core.export.formula import cells_of, formulas
from regression_core.export.scoring import score
from regression_core.export.script import script
from regression_core.project.applying import Dataset
from regression_core.reading.origin import Origin
from regression_core.reading.steps import Added, Stacked


def with_columns(data, **formulas):
    for name, formula in formulas.items():
        data = rc.add_column(data, name, formula)
    return data


def saved(table, y, x, **options):
    return rc.load_model(rc.fit(table, y, x, **options).model.to_json())


def wide(years, seed=0):
    noise = np.random.default_rng(seed).normal(size=(len(years), 12))
    cells = {str(year): 2 * (year - 2000) + own for year, own in zip(years, noise, strict=True)}
    return pd.DataFrame({"land": list("ABCDEFGHIJKL"), "area": np.arange(3.0, 15), **cells})


def test_it_predicts_as_if_the_columns_had_been_made_in_pandas():
    def by_hand(frame):
        ratio = frame["z"] / frame["x"]
        side = np.where((frame["site"] == "east") & (ratio > 0), "in", "out")
        return frame.assign(ratio=ratio, side=side, m=frame["day"].dt.month, weight=frame["w"] ** 2)

    table = with_columns(
        rows(),
        unused="y * 2",
        ratio="z / x",
        side='if(site = "east" and ratio > 0, "in", "out")',
        m="month(day)",
        weight="w^2",
    )
    x, new = ["ratio", "side", "m"], rows(30, seed=1).drop(columns="y")
    model = saved(table, "y", x, weights="weight")
    expected = rc.fit(by_hand(rows()), "y", x, weights="weight").model.predict(by_hand(new))
    pd.testing.assert_frame_equal(model.predict(new), expected)
    pd.testing.assert_frame_equal(model.predict(new.assign(ratio=0)), expected)
    pd.testing.assert_frame_equal(model.predict(by_hand(new)[[*x, "weight"]]), expected)
    assert [step.name for step in model.recipe.steps] == [*x, "weight"]


def test_each_row_without_a_value_says_why():
    model = saved(with_columns(rows(), ratio="z / x"), "y", ["ratio"])
    found = model.predict({"Z": [1, 1, None, "n/a?", 900], "X": [5, 0, 5, 5, 5]})
    assert list(found["status"]) == ["ok", "missing", "missing", "invalid", "extrapolated"]
    with pytest.raises(rc.RegressionError, match="needs “x” to make “ratio”"):
        model.predict({"z": 1})


def test_a_code_for_missing_holds_for_the_inputs_and_not_for_the_result():
    table = rc.read_table(as_file(rows()), missing=[-1])
    model = saved(with_columns(table, less="z - 2"), "y", ["less"])
    assert list(model.predict({"z": [-1, 1]})["status"]) == ["missing", "ok"]


def test_a_file_is_read_as_the_formula_needs():
    frame = rows().assign(code=np.tile(["01", "02", "X"], 40))
    table = with_columns(rc.read_table(as_file(frame)), first='(code = "01") * x')
    model = saved(table, "y", ["first"])
    new = rc.read_table(b"code,x\n01,4\n02,4\n", **model.reading({}, with_y=False))
    expected = model.predict({"first": [4, 0]})["predicted"]
    assert list(score(model, new).predictions["predicted"]) == list(expected)
    assert list(score(model, new).cells) == ["code", "x"]


def test_monitoring_makes_y_too_and_takes_no_month_for_a_drift():
    model = saved(with_columns(rows(), per="y / x", r="1 / x", m="month(day)"), "per", ["r", "m"])
    new = rows(seed=2).assign(day=pd.Timestamp("2025-02-03"))
    seen = rc.monitor(model, new)
    misses = new["y"] / new["x"] - model.predict(new)["predicted"]
    assert seen.performance.scores["rmse"] == pytest.approx(np.sqrt(np.mean(misses**2)))
    assert not seen.alarm
    assert rc.monitor(model, new.assign(y=2 * new["y"])).worse
    assert rc.monitor(model, new.drop(columns="y")).worse is None


def test_a_wide_file_is_stacked_with_its_later_years():
    years = list(map(str, range(2001, 2006)))
    long = rc.stack(with_columns(wide(range(2000, 2006)), base="[2001]"), years, "year", "output")
    model = saved(with_columns(long, t="year - 2000"), "output", ["t", "base"])
    new = wide([2000, 2001, 2006], seed=1)
    melted = new.assign(base=new["2001"]).melt(["base"], ["2001", "2006"], "year", "output")
    expected = model.predict(melted.astype({"year": int}))["predicted"]
    scored = score(model, rc.read_table(as_file(new)))
    back = pd.read_csv(io.BytesIO(scored.csv()))
    assert list(back["year"]) == [2001] * 12 + [2006] * 12
    assert list(back["predicted"]) == pytest.approx(list(expected))
    assert scored.xlsx()
    rmse = np.sqrt(np.mean((melted["output"] - expected) ** 2))
    assert rc.monitor(model, new).performance.scores["rmse"] == pytest.approx(rmse)
    with pytest.raises(rc.RegressionError, match="stacked from “2001”"):
        model.predict(new)


@pytest.mark.parametrize(
    "formula",
    [
        "-z^2 / (1 + x) + round(x, 1) + log(x) + 5%",
        'if(site = "East" or x > 8, "a ""b""", if(z > 0, site, "c"))',
        'if(isblank(z), 0, z) + (day - "2024-02-01") / 7 + weekday(day, 2) + quarter(day)',
        'if(z > -1, max(z, ln(x - 2), 0), "") + paid',
        "day + int(x)",
    ],
)
def test_the_excel_formula_makes_the_column_too(formula):
    frame = rows().assign(paid=lambda r: r["w"] > 1)
    frame.loc[2, "z"] = None
    model = saved(
        with_columns(frame, inner="x", made=formula.replace("x)", "inner)")), "y", ["made"]
    )
    (text,), cells = formulas(model).values(), cells_of(model)
    assert "made" not in cells
    new = frame.head(12)
    found = [in_excel(text, model, row) for _, row in new.astype(object).fillna("").iterrows()]
    found = [np.nan if isinstance(value, str) else value for value in found]
    assert found == pytest.approx(list(model.predict(new)["predicted"]), nan_ok=True)


def test_formulas_of_formulas_cannot_swell_the_excel_formula():
    chain = {f"c{i + 1}": f"average(c{i}, c{i}, c{i}, c{i})" for i in range(40)}
    model = saved(with_columns(rows(), c0="x", **chain), "y", ["c40"])
    with pytest.raises(rc.RegressionError, match="Excel's limit"):
        formulas(model)


@pytest.mark.parametrize(
    "damage",
    [
        {"steps": [{"name": "ratio", "formula": "open('f')"}]},
        {"steps": [{"name": "ratio", "formula": "ratio + 1"}]},
        {"steps": [{"name": "x", "formula": "x + 1"}]},
        {"inputs": []},
    ],
)
def test_a_damaged_recipe_is_refused(damage):
    content = json.loads(saved(with_columns(rows(), ratio="z / x"), "y", ["ratio"]).to_json())
    content["model"]["conventions"]["recipe"] |= damage
    with pytest.raises(rc.RegressionError, match="damaged"):
        rc.load_model(json.dumps(content).encode())


def test_a_column_made_from_y_is_no_honest_x():
    table = with_columns(rows(), half="y / 2", near="half + 9 * z")
    assert any("“y” went into “near”" in note for note in rc.fit(table, "y", ["near"]).notices)
    assert not {"half", "near"} & {*rc.suggest(rc.fit(table, "y", ["x"])).fit.spec.x}


def test_the_command_stacks_adds_saves_and_scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (frame := wide([2001, 2002, 2003])).to_csv("a.csv", index=False)
    making = ["--stack", "2001:2003", "--names", "year", "--add", "t=year - 2000"]
    fit = ["fit", "a.csv", *making, "--y", "value", "--x", "t", "--save", "m.json"]
    assert CliRunner().invoke(main, fit).exit_code == 0
    scored = pd.read_csv(
        io.StringIO(CliRunner().invoke(main, ["predict", "m.json", "a.csv"]).stdout)
    )
    t = np.repeat([1, 2, 3], 12)
    line = np.polyfit(t, frame.iloc[:, 2:].to_numpy().T.ravel(), 1)
    assert list(scored["predicted"]) == pytest.approx(np.polyval(line, t))


def test_an_answer_about_the_stacked_columns_holds_for_their_values():
    frame = wide([2001, 2002]).assign(**{"2001": lambda r: r["2001"].mask(r.index < 3, -999)})
    (question,) = rc.read_table(as_file(frame)).questions
    table = rc.read_table(as_file(frame), answers={question.key: "missing"})
    model = saved(rc.stack(table, ["2001", "2002"]), "area", ["value"])
    assert list(model.predict({"value": [-999, 3]})["status"]) == ["missing", "ok"]


def test_the_script_repeats_the_steps_before_the_filters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wide([2001, 2002, 2003]).to_csv("a.csv", index=False)
    steps = Stacked(("2001", "2002", "2003"), "year", "v"), Added("it's", 'v / area + (land = "A")')
    origin = Origin("a.csv", "", keeps=(rc.Keep("it's", high=1),), steps=steps)
    fit, names = rc.fit(Dataset.of(origin, rc.read_table("a.csv")).table, "it's", ["year"]), {}
    exec(script(origin, fit, None), names)
    assert len(fit.rows) < 36
    pd.testing.assert_frame_equal(names["fit"].terms, fit.terms)
