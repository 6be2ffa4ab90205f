from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest
from visitor import session_on

from regression_core.wording.glossary import GLOSSARY


def learn(tab, frame=None):
    app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60)
    if frame is not None:
        app.session_state["session"] = session_on(frame, name="own.csv")
    app.run().switch_page("pages/learn_page.py")
    return rerun(app, tab)


def rerun(app, tab):
    # AppTest does not send the open tab back as a browser does.
    app.session_state["tabs learn"] = tab
    assert not app.run().exception
    assert not app.error
    return app


def test_the_line_snaps_to_the_best_one():
    app = learn("Least squares and R²")
    before = float(app.metric[2].value)
    assert "best line" in app.button[0].click().run().success[0].value
    assert float(app.metric[2].value) > before


def test_too_large_a_rate_says_that_it_diverges():
    app = learn("Gradient descent")
    assert "reaches the least-squares line" in app.success[0].value
    app.select_slider[0].set_value(1.1)
    assert "diverges" in rerun(app, "Gradient descent").warning[0].value


def test_one_of_anscombes_sets_passes_its_checks():
    app = learn("Always plot")
    assert (len(app.success), len(app.warning)) == (1, 3)


def test_the_highest_degree_overfits():
    app = learn("Overfitting")
    app.select_slider[0].set_value(10)
    assert "Overfitted" in rerun(app, "Overfitting").warning[0].value


def test_the_glossary_is_the_pages_help():
    assert len(learn("Glossary").markdown) == len(GLOSSARY)


@pytest.mark.parametrize("tab", ["Least squares and R²", "Gradient descent", "Overfitting"])
def test_experiments_say_which_of_the_users_rows_they_use(tab):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)), columns=["dose", "rate"])
    assert "rate against dose, on 60 of your 500 rows" in learn(tab, frame).caption[-1].value


def test_the_example_stands_in_for_a_file_without_two_numbers():
    frame = pd.DataFrame({"only": [1.5, 2.5, 4.0]})
    assert "Made-up rows" in learn("Overfitting", frame).caption[-1].value
