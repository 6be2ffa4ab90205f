"""The script for statsmodels is run, and has to give our numbers."""

import ast
import io
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from samples import HOSTILE, as_file, claims, doses, hostile_rows, rows

import regression_core as rc
from regression_core.export.plain_script import obstacle, plain_script, with_data


def world():
    frame, random = rows(150), np.random.default_rng(3)
    noise, step = random.normal(size=150), frame.index.to_numpy()
    size = random.integers(20, 90, 150)
    chance = 1 / (1 + np.exp(2 - 0.4 * frame["x"]))
    return frame.assign(
        batch=[f"b{i // 5}" for i in step],
        code=step % 4 - 1,
        flag=step % 3 == 0,
        twice=2 * frame["x"],
        gappy=frame["z"].mask(step % 7 == 0),
        w0=frame["w"].mask(step % 11 == 0, 0),
        moment=pd.Timestamp("2024-01-01") + pd.to_timedelta(step * 7.25, "h"),
        fan=frame["x"] * (1 + frame["x"] * noise),
        walk=noise.cumsum(),
        fanning_walk=noise.cumsum() + frame["x"] ** 2 * random.normal(size=150) / 12,
        size=size,
        calls=random.poisson(np.exp(0.3 * frame["x"])),
        drifting=random.poisson(np.exp(3 + noise.cumsum() / 15)),
        wild=random.poisson(size * np.exp(frame["x"] * noise / 10)),
        passed=random.binomial(size, chance),
        share=random.beta(30 * chance, 30 * (1 - chance)),
    )


COUNT, SHARE = {"family": "poisson"}, {"family": "binomial"}
TRIALS = SHARE | {"trials": "size"}
CASES = [
    ("classical", "y", ["x"], {"alpha": 0.1}),
    ("classical", "y", ["x", "site", "code", "flag"], {"categories": ["code"]}),
    ("classical", "y", ["x", "twice", "gappy"], {"leave_out": [3, 4], "errors": "classical"}),
    ("classical", "y", ["site", "x"], {"intercept": False, "interactions": [("site", "x")]}),
    ("classical", "y", ["x", "z"], {"weights": "w0", "errors": "classical"}),
    ("classical", "y", ["x", "day"], {"degree": {"day": 3}}),
    ("classical", "y", ["x", "moment"], {"season": ["hour", "weekday", "month"]}),
    ("hc3", "y", ["x", "z"], {"log": ["y", "x"], "degree": {"x": 2}, "errors": "hc3"}),
    ("hc3", "y", ["site", "flag"], {"interactions": [("site", "flag")], "errors": "hc3"}),
    ("hc3", "y", ["x", "site"], {"weights": "w", "errors": "hc3", "reference": {"site": "west"}}),
    ("hac", "walk", ["moment"], {"errors": "hac"}),
    ("hac", "y", ["x"], {"errors": "hac", "weights": "w"}),
    ("hc4", "fan", ["x", "site"], {"degree": {"x": 3}}),
    ("hc4", "fan", ["x"], {"weights": "w"}),
    ("serial", "walk", ["moment"], {}),
    ("serial", "fanning_walk", ["x", "moment"], {}),
    ("cluster", "y", ["x"], {"cluster": "batch", "weights": "w"}),
    ("cluster", "y", ["x", "site"], {"cluster": "site"}),
    ("classical", "won", ["x", "site"], {"reference": {"won": "yes"}}),
    ("classical", "flag", ["x", "day"], {}),
    ("cluster", "won", ["x"], {"cluster": "batch"}),
    ("cluster", "won", ["x", "z", "w"], {"cluster": "site"}),
    ("classical", "grade", ["x", "site"], {"reference": {"grade": "B"}}),
    ("classical", "grade", ["x", "day"], {}),
    ("cluster", "grade", ["x"], {"cluster": "batch"}),
    ("cluster", "grade", ["x"], {"cluster": "site"}),
    ("classical", "calls", ["x"], COUNT | {"errors": "classical"}),
    ("hc3", "calls", ["x", "site"], COUNT | {"errors": "hc3"}),
    ("hac", "calls", ["x"], COUNT | {"errors": "hac"}),
    ("cluster", "calls", ["x"], COUNT | {"cluster": "batch", "exposure": "size"}),
    ("hc4", "wild", ["x"], COUNT | {"exposure": "size"}),
    ("serial", "drifting", ["moment"], COUNT),
    ("classical", "passed", ["x"], TRIALS | {"errors": "classical"}),
    ("hc3", "passed", ["x"], TRIALS | {"errors": "hc3"}),
    ("hac", "passed", ["x"], TRIALS | {"errors": "hac"}),
    ("cluster", "passed", ["x"], TRIALS | {"cluster": "batch"}),
    ("classical", "share", ["x"], SHARE | {"errors": "classical"}),
    ("hc3", "share", ["x"], SHARE | {"errors": "hc3"}),
    ("cluster", "share", ["x", "site"], SHARE | {"cluster": "site"}),
]


@pytest.fixture
def gives_our_numbers(tmp_path, monkeypatch):
    def check(fit):
        monkeypatch.chdir(tmp_path)
        ZipFile(io.BytesIO(with_data(fit))).extractall(tmp_path)
        exec((tmp_path / "analysis.py").read_text("utf-8"), ran := {})
        ours = fit.terms.drop(columns="statistic").to_numpy()
        if "terms" in ran:
            theirs = ran["terms"].to_numpy()
        else:
            result = ran["result"]
            limits = np.reshape(result.conf_int(fit.alpha), (-1, 2))
            own = (np.ravel(v, order="F") for v in (result.params, result.bse, result.pvalues))
            theirs = np.column_stack([*own, limits])
        assert theirs == pytest.approx(ours, rel=1e-4, abs=1e-30)
        return ran

    return check


@pytest.mark.parametrize(("errors", "y", "x", "options"), CASES)
def test_it_gives_our_terms(errors, y, x, options, gives_our_numbers):
    fit = rc.fit(world(), y, x, **options)
    assert fit.errors == errors
    gives_our_numbers(fit)


def test_it_allows_for_overdispersion(gives_our_numbers):
    counts = rc.fit(claims(60, 0.2), "claims", ["age"], **COUNT, exposure="holders")
    shares = rc.fit(doses(40, 0.3), "dead", ["dose"], **SHARE, trials="total")
    for fit in (counts, shares):
        assert fit.errors == "quasi"
        gives_our_numbers(fit)


@pytest.mark.parametrize("y", [HOSTILE[-1], HOSTILE[0]])
def test_names_and_labels_stay_text_in_the_script_and_in_its_data(y, gives_our_numbers, tmp_path):
    odd = "a\nraise SystemExit\r'''{{ 1 }}"
    frame = hostile_rows(280).assign(**{odd: ["NA", " 007", "-x", "a\nb", "null"] * 56})
    x = [name for name in (HOSTILE[0], HOSTILE[4], HOSTILE[5], odd) if name != y]
    gives_our_numbers(rc.fit(frame, y, x))
    cells = pd.read_csv(tmp_path / "data.csv", header=None, dtype=str).stack()
    assert not cells.str.match("=|-x").any()


def test_it_has_made_and_stacked_columns(gives_our_numbers):
    table = rc.stack(rc.read_table(as_file(rows())), ["z", "w"], names="kind", values="v")
    gives_our_numbers(rc.fit(rc.add_column(table, "r", "v / x"), "y", ["r", "kind"]))


def test_it_runs_without_us_on_a_file_that_only_we_can_read(tmp_path):
    frame = rows()[["x", "site", "y"]].round(2)
    content = b"Survey 2024\n\n" + as_file(frame, sep=";", decimal=",") + b"Source: our own\n"
    fit = rc.fit(rc.keep_rows(rc.read_table(content), rc.Keep("x", low=3)), "y", ["x", "site"])
    ZipFile(io.BytesIO(with_data(fit))).extractall(tmp_path)
    imports = [n for n in ast.walk(ast.parse(plain_script(fit))) if isinstance(n, ast.alias)]
    assert {name.name for name in imports} == {"numpy", "pandas", "statsmodels.api"}
    printed = subprocess.check_output([sys.executable, "analysis.py"], cwd=tmp_path, text=True)
    assert f"{fit.terms['estimate']['x']:.4f}" in printed
    assert len(pd.read_csv(tmp_path / "data.csv")) == sum(frame["x"] >= 3)
    assert "where “x” is below 3" in plain_script(fit)


def test_it_is_not_offered_where_statsmodels_would_give_other_numbers():
    frame = rows().assign(high=lambda r: r["x"] > 5)
    assert "separation" in obstacle(rc.fit(frame, "high", ["x"]))
    assert obstacle(rc.fit(frame, "y", ["x"], method="huber"))
    assert obstacle(rc.fit(frame, "y", ["x"], curve="power"))
    assert obstacle(rc.fit(frame, "y", ["x"])) is None
