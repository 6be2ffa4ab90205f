import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from samples import as_file, rows

from regression_core.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_bytes(as_file(rows(300)))
    return lambda words: CliRunner().invoke(main, words.split(), catch_exceptions=False)


def test_flags_reach_the_fit_and_json_has_no_nan(run):
    flags = "--degree x=2 --log y --reference site=west --errors hc3 --json"
    found = json.loads(run(f"fit old.csv --y y --x site --x x {flags}").stdout)
    theirs = smf.ols(
        "y ~ C(site, Treatment('west')) + x + I(x**2)", rows(300).assign(y=lambda r: np.log(r["y"]))
    ).fit(cov_type="HC3")
    assert [term["std_error"] for term in found["terms"].values()] == pytest.approx(
        list(theirs.bse)
    )
    median = run("fit old.csv --y y --x x --method median_median --json").stdout
    assert json.loads(median, parse_constant=pytest.fail)["metrics"]["aic"] is None


def test_a_nightly_job(run, tmp_path):
    summary = run("fit old.csv --y y --x x --x z --save m.json --report r.html").stdout
    assert "is associated with" in summary
    assert "It holds up." in summary
    assert "<h1>y from x, z</h1>" in (tmp_path / "r.html").read_text("utf-8")
    new = rows(200, 1)
    (tmp_path / "new.csv").write_bytes(as_file(new.assign(y=new["y"] + 3)))
    scored = pd.read_csv(io.StringIO(run("predict m.json new.csv").stdout))
    assert list(scored["predicted"]) == pytest.approx(
        list(smf.ols("y ~ x + z", rows(300)).fit().predict(new))
    )
    assert run("monitor m.json old.csv").exit_code == 0
    alarm = run("monitor m.json new.csv --json")
    assert (alarm.exit_code, json.loads(alarm.stdout)["worse"]) == (1, True)


def test_an_open_question_prints_the_flag_that_answers_it(run, tmp_path):
    (tmp_path / "a.csv").write_text("x\ty\n1,234\t1\n2,345\t2\n3,117\t4\n5,002\t9\n")
    asked = run("fit a.csv --y y --x x")
    flags = [line.split("  (")[0] for line in asked.stderr.splitlines() if "--answer" in line]
    assert (asked.exit_code, asked.stdout, len(flags)) == (2, "", 2)
    slopes = [
        json.loads(run(f"fit a.csv --y y --x x --json {flag}").stdout)["terms"]["x"]["estimate"]
        for flag in flags
    ]
    assert max(slopes) / min(slopes) == pytest.approx(1000)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("fit old.csv --y y --x x --save old.csv", "overwrite"),
        ("fit old.csv --y y --x x --save m.json --report ./m.json", "overwrite"),
        ("fit old.csv --y y --x x --save nowhere/m.json", "cannot be written"),
        ("fit old.csv --y y --x x --degree x=two", "whole number"),
        ("fit old.csv --y y --x x --group nope --save m.json", "nope"),
        ("predict old.csv old.csv", "not a usable model"),
    ],
)
def test_bad_input_is_one_message_and_writes_nothing(run, tmp_path, words, named):
    refused = run(words)
    assert (refused.exit_code, refused.stdout, named in refused.stderr) == (2, "", True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "old.csv": as_file(rows(300))
    }


def test_a_change_of_unit_is_told(run, tmp_path):
    (tmp_path / "old.csv").write_text("x,y\n1 min,2\n2 min,4\n3 min,6\n4 min,8\n")
    (tmp_path / "new.csv").write_text("x,id\n90 s,a\n150 s,b\n")
    run("fit old.csv --y y --x x --save m.json")
    done = run("predict m.json new.csv")
    assert list(pd.read_csv(io.StringIO(done.stdout))["predicted"]) == pytest.approx([3, 5])
    assert done.stderr == "“x” was converted from “s” to “min”.\n"


def test_help_loads_no_numerical_library():
    code = "import sys, regression_core.cli; print({'numpy', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "flag", ["--test-share 7", "--test-share nan", "--threshold 2", "--seed -1", "--order nope"]
)
def test_json_checks_the_flags_that_it_does_not_use(run, flag):
    refused = run(f"fit old.csv --y y --x x --json {flag}")
    assert (refused.exit_code, refused.stdout) == (2, "")


@pytest.mark.parametrize(
    ("lines", "code", "told"),
    [
        ("2,east\n3,west", 0, ""),
        ("2,east\n,west\n,east", 0, "2 of 3 rows: 2 with an x missing (first on line 3).\n"),
        ("2,south\n3,south", 2, "2 of 2 rows: 2 with a label that the model has not seen"),
    ],
)
def test_rows_without_a_prediction_are_told(run, tmp_path, lines, code, told):
    run("fit old.csv --y y --x x --x site --save m.json")
    (tmp_path / "new.csv").write_text(f"x,site\n{lines}\n")
    done = run("predict m.json new.csv")
    assert (done.exit_code, told in done.stderr, bool(done.stderr)) == (code, True, bool(told))
    assert len(done.stdout.splitlines()) == len(lines.split()) + 1
