import pytest
from oracles import ols, parts
from samples import rows
from shown import numbers_in, rounded

import regression_core as rc
from regression_core.wording.validation import coverage, how_split


def test_coverage_is_of_test_rows_in_the_training_fits_prediction_interval():
    validation = rc.validate(rc.fit(rows(), "y", ["x"], errors="classical", alpha=0.4), 0.5)
    train, test = parts(rows(), validation)
    limits = ols("y ~ x", train).get_prediction(test).conf_int(obs=True, alpha=0.4)
    inside = test["y"].between(*limits.T).mean()
    assert numbers_in(*coverage(validation)) == rounded([100 * inside, 60], 3)


@pytest.mark.parametrize(
    ("how", "told"),
    [({"seed": 7}, "seed 7"), ({"order": "z"}, "last rows by z"), ({"group": "site"}, "of site")],
)
def test_the_split_is_told_as_it_was_made(how, told):
    assert told in how_split(rc.validate(rc.fit(rows(), "y", ["x"]), **how))
