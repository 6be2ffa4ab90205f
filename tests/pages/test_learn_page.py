import numpy as np
import pandas as pd
import pytest
from samples import as_file
from visitor import Visitor

from regression_core.wording.glossary import GLOSSARY


def on_learn(tab, frame=None):
    visitor = Visitor() if frame is None else Visitor().upload(as_file(frame))
    assert not visitor.go("learn").open("tabs learn", tab).app.error
    return visitor


def learn(tab, frame=None):
    return on_learn(tab, frame).app


def test_the_line_snaps_to_the_best_one():
    app = learn("Least squares and R²")
    before = float(app.metric[2].value)
    assert "best line" in app.button[0].click().run().success[0].value
    assert float(app.metric[2].value) > before


def test_too_large_a_rate_says_that_it_diverges():
    visitor = on_learn("Gradient descent")
    assert "reaches the least-squares line" in visitor.app.success[0].value
    assert "diverges" in visitor.slide("Learning rate", "1.1").app.warning[0].value


def test_one_of_anscombes_sets_passes_its_checks():
    app = learn("Always plot")
    assert (len(app.success), len(app.warning)) == (1, 3)


def test_the_highest_degree_overfits():
    assert "Overfitted" in on_learn("Overfitting").slide("Degree", "10").app.warning[0].value


def test_the_glossary_is_the_pages_help():
    assert len(learn("Glossary").markdown) == len(GLOSSARY)


@pytest.mark.parametrize("tab", ["Least squares and R²", "Gradient descent", "Overfitting"])
def test_experiments_say_which_of_the_users_rows_they_use(tab):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 2)), columns=["dose", "rate"])
    assert "rate against dose, on 60 of your 500 rows" in learn(tab, frame).caption[-1].value


def test_the_example_stands_in_for_a_file_without_two_numbers():
    frame = pd.DataFrame({"only": [1.5, 2.5, 4.0]})
    assert "Made-up rows" in learn("Overfitting", frame).caption[-1].value
