import doctest
import inspect

import pandas as pd
import plotly.data
import pytest
from samples import HOSTILE, hostile_rows, rows

import regression_core as rc

FUNCTIONS = [name for name in rc.__all__ if inspect.isfunction(getattr(rc, name))]


@pytest.mark.parametrize("name", [*FUNCTIONS, "Model"])
def test_each_has_a_real_signature_and_an_example_that_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public, names = getattr(rc, name), {"rc": rc, "pd": pd, "plotly": plotly}
    assert inspect.Parameter.VAR_KEYWORD not in [
        parameter.kind for parameter in inspect.signature(public).parameters.values()
    ]
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(public), names, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert (failed, tried > 0) == (0, True)


def test_fit_takes_every_option_of_the_spec_with_the_same_default():
    assert rc.fit(rows(), "y", ["x"]).spec == rc.Spec("y", ("x",))
    assert vars(rc.Spec("y", ("x",))).keys() <= inspect.signature(rc.fit).parameters.keys()


def test_a_notebook_shows_a_fit_with_users_text_as_text(tmp_path):
    fit = rc.fit(hostile_rows(), HOSTILE[-1], HOSTILE[:2])
    html = fit._repr_html_()
    assert f"{fit.metrics['r_squared']:.4g}" in html
    assert "<script" not in html
    assert "<img" not in html
    rc.report(fit, tmp_path / "report.html")
    assert rc.verdict(fit).title in (tmp_path / "report.html").read_text("utf-8")
