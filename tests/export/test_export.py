import re

import pandas as pd
import pytest
from oracles import ols, parts
from samples import HOSTILE, as_file, hostile_rows, rows
from taken_away import Page, in_excel

import regression_core as rc
from regression_core.export.formula import formulas
from regression_core.export.report import report
from regression_core.export.script import script
from regression_core.reading.origin import Origin


@pytest.mark.parametrize(
    ("y", "x", "options"),
    [
        (
            "y",
            ["x", "site", "day"],
            {"log": ["y", "x"], "degree": {"day": 4}, "interactions": [("x", "site")]},
        ),
        ("y", ["site", "z"], {"intercept": False, "degree": {"z": 2}}),
        ("y", ["code", "case"], {"categories": ["code"]}),
        ("won", ["x", "site"], {"reference": {"won": "yes"}}),
        ("grade", ["x", "z"], {}),
    ],
)
def test_the_excel_formula_gives_our_predictions(y, x, options):
    frame = rows().assign(code=lambda r: r.index % 4 - 1, case=["mW", "MW", "kW"] * 40)
    model = rc.fit(frame, y, x, **options).model
    ours = model.predict(frame[:4])
    for name, formula in formulas(model).items():
        column = "predicted" if name == y else name.replace("probability of ", "p_")
        got = [in_excel(formula, model, row) for _, row in frame[:4].iterrows()]
        assert got == pytest.approx(list(ours[column]), rel=1e-12)


def test_the_excel_formula_takes_hostile_labels_as_text_and_refuses_new_ones():
    frame = hostile_rows()
    model = rc.fit(frame, HOSTILE[-1], HOSTILE[:2]).model
    (formula,) = formulas(model).values()
    got = [in_excel(formula, model, row) for _, row in frame[:7].iterrows()]
    assert got == pytest.approx(list(model.predict(frame[:7])["predicted"]))
    assert str(in_excel(formula, model, {HOSTILE[0]: "new", HOSTILE[1]: 1})) == "#N/A"


@pytest.mark.parametrize(
    ("labels", "cells"),
    [
        (pd.to_datetime(["2024-03-01", "2024-03-02"]), [45352, 45353]),
        (["2024-03-01 08:30", "2024-03-01 08:31"], [45352 + 510 / 1440, 45352 + 511 / 1440]),
        (["2024-03-01", "later"], ["2024-03-01", "later"]),
        (["New York", "Rome"], [" new york ", "Rome  "]),
    ],
)
def test_the_excel_formula_knows_labels_as_a_spreadsheet_holds_them(labels, cells):
    frame = rows().assign(label=list(labels) * 60)
    model = rc.fit(frame, "y", ["label"], categories=["label"]).model
    (formula,) = formulas(model).values()
    got = [in_excel(formula, model, {"label": cell}) for cell in cells]
    assert got == pytest.approx(list(frame.groupby("label")["y"].mean()))
    assert str(in_excel(formula, model, {"label": 3})) == "#N/A"


def test_the_script_keeps_the_level_and_the_threshold():
    fit, ran = rc.fit(rows(), "won", ["x"], alpha=0.01, threshold=0.2), {"table": rows()}
    exec(script(None, fit, validation := rc.validate(fit)), ran)
    assert ran["validation"].test == validation.test
    assert (ran["model"].alpha, ran["model"].threshold) == (0.01, 0.2)


def test_the_script_keeps_test_rows_that_were_drawn_for_another_model():
    frame = rows(90).assign(z=lambda r: r["z"].mask(r.index % 3 == 0))
    fit, ran = rc.fit(frame, "y", ["x"]), {"table": frame}
    exec(script(None, fit, rc.validate(fit, among=["z"])), ran)
    assert list(ran["validation"].test_rows) == list(
        rc.validate(rc.fit(frame, "y", ["z"])).test_rows
    )


def test_the_script_repeats_the_reading_the_fit_and_the_split(tmp_path, monkeypatch, capsys):
    frame = hostile_rows().assign(amount=[f"{i % 9 + 1},{i * 7 + 100}" for i in range(60)])
    content = as_file(frame.round(0), sep="\t", float_format="%.0f")
    origin = Origin.of("it's a.csv", content, {"missing": ["none"]}, (rc.Keep(HOSTILE[1], low=2),))
    (question,) = rc.read_table(content).questions
    origin = origin.with_answers({question.key: question.choices[-1]})
    table = rc.keep_rows(rc.read_table(content, **origin.options), *origin.keeps)
    fit = rc.fit(
        table,
        HOSTILE[-1],
        ["amount", *HOSTILE[:2]],
        log=["amount"],
        leave_out=[5],
        reference={HOSTILE[0]: HOSTILE[4]},
    )
    validation = rc.validate(fit, 0.3, 7, order=HOSTILE[5])
    monkeypatch.chdir(tmp_path)
    (tmp_path / origin.name).write_bytes(content)
    ran = {}
    exec(script(origin, fit, validation), ran)
    pd.testing.assert_frame_equal(
        ran["model"].predict(table), fit.model.predict(table), check_exact=True
    )
    assert ran["validation"].test == validation.test
    assert "rmse" in capsys.readouterr().out


@pytest.mark.parametrize("y", [HOSTILE[-1], HOSTILE[0]])
def test_the_report_stands_alone_and_keeps_text_as_text(y):
    origin = Origin.of("<b>.csv", content := as_file(hostile_rows(140)))
    fit = rc.fit(
        rc.read_table(content), y, [name for name in HOSTILE[:3] if name != y], leave_out=[4]
    )
    html = report(origin, fit, rc.validate(fit)).decode()
    page = Page(html)
    assert not [tag for tag, attributes in page.tags if {"src", "href"} & attributes.keys()]
    assert not re.search(r"<script>window.hit", html)
    for wanted in (y, "<b>.csv", origin.sha256, "left out of the fit by choice (line 6)", "seed=0"):
        assert wanted in page.text


def test_the_script_holds_out_the_same_groups():
    fit, ran = rc.fit(rows(), "y", ["x"]), {"table": rows()}
    exec(script(None, fit, validation := rc.validate(fit, group="site")), ran)
    assert list(ran["validation"].test_rows) == list(validation.test_rows)


def test_the_report_leads_with_the_strongest_column_and_holds_its_tables_and_charts():
    frame, x = rows(), ["w", "x"]
    validation = rc.validate(rc.fit(frame, "y", x, errors="classical"))
    html = report(None, validation.fit, validation).decode()
    text, theirs = Page(html).text, ols("y ~ w + x", frame)
    train, test = parts(frame, validation)
    errors = test["y"] - ols("y ~ w + x", train).predict(test)
    assert text.index("Each rise of 1 in x") < text.index("Each rise of 1 in w")
    for value in (theirs.bse["x"], theirs.rsquared, theirs.rsquared_adj, errors.abs().mean()):
        assert f"{value:.4g}" in text
    for about in (*(f"y against {name}, with the fitted line" for name in x), "Training and test"):
        assert about in html
