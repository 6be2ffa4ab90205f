"""The flexible model. Whatever it chooses, it chooses from the sample's rows alone."""

import numpy as np

from regression_core.arrays import Floats
from regression_core.errors import RegressionError
from regression_core.modelling.encoding import Encoding
from regression_core.modelling.flexible import of_a_number, of_classes
from regression_core.modelling.flexible.learner import Learner
from regression_core.modelling.means import Classes, Mean, Smeared
from regression_core.modelling.rows import Rows
from regression_core.modelling.sample import Sample
from regression_core.modelling.solution import Chosen, Solution
from regression_core.modelling.terms import Intercept
from regression_core.phrases import counted

FEWEST_ROWS = 6


def solve(mean: Mean, sample: Sample, start: Solution | None) -> Chosen:
    if len(rows := Rows.joined(sample.blocks)) < FEWEST_ROWS:
        raise RegressionError(
            f"The flexible model cannot learn from {counted(len(rows))}: it takes at least "
            f"{FEWEST_ROWS}. Use a straight line."
        )
    learner = Learner(sample.encoding.x, rows)
    found: Floats
    if isinstance(mean, Classes):
        scores, left_out = of_classes.learn(learner, rows.y, len(mean.y.levels))
        found = scores[:, mean.modelled] - scores[:, [mean.reference]]
    else:
        found, power, inverse_link, left_out = of_a_number.learn(learner, rows.y)
        mean = Smeared(mean.y, 0.0, power, inverse_link)
    terms = learner.terms(found)
    coefficients = np.column_stack([found[0], np.tile(np.eye(len(mean.sides)), len(terms))])
    return Chosen(
        coefficients,
        encoding=Encoding(sample.encoding.x, (Intercept(), *terms)),
        mean=mean,
        checked=rows[learner.some],
        left_out=left_out,
    )
