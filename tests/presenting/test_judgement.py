import numpy as np
import pandas as pd

import regression_core as rc
from regression_core.presenting.judgement import judgement_of


def test_rows_that_the_user_calls_unrelated_are_no_longer_a_fault():
    random, school = np.random.default_rng(0), np.tile(np.arange(30), 12)
    x = random.normal(size=30)[school] + 0.3 * random.normal(size=360)
    y = 5 * x + random.normal(size=30)[school] + random.normal(size=360)
    frame = pd.DataFrame({"school": [f"s{i}" for i in school], "x": x, "y": y})
    validation = rc.validate(rc.fit(frame, "y", "x"))
    asked, answered = judgement_of(validation), judgement_of(validation, ["school"])
    assert asked.remedy.is_question
    assert "errors that go together" in asked.verdict.text
    assert "errors that go together" not in answered.verdict.text
