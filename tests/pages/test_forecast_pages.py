from datetime import date

import numpy as np
import pandas as pd
import pytest
from shown import numbers_in, rounded
from visitor import on_fit

import regression_core as rc

T = np.arange(72)
ROWS = pd.DataFrame(
    {
        "month": pd.date_range("2018-01-31", periods=72, freq="ME"),
        "sales": 100 + T + 20 * np.sin(T * np.pi / 6) + np.random.default_rng(0).normal(size=72),
    }
)


@pytest.mark.parametrize(("kind", "method"), [("Line", "least_squares"), ("Forecast", "forecast")])
def test_predict_opens_on_as_many_next_periods_as_the_user_sets(kind, method):
    wanted = rc.fit(ROWS, "sales", "month", method=method).model.forecast(3)
    visitor = on_fit(ROWS).set("Model", kind).go("predict")
    assert visitor.widget("month").value == date(2024, 1, 31)
    assert len(visitor.app.table[0].value) == 12
    table = visitor.set("Months ahead", 3).app.table[0].value
    assert [cell.replace("\\", "") for cell in table["month"]][1] == "2024-02-29"
    shown = [numbers_in(cell.replace("\\", ""))[0] for cell in table["Forecast"]]
    assert shown == rounded(wanted["predicted"].tolist())
    assert f"3 months, sales averages {wanted['predicted'].mean():.4g}, against" in visitor.text


@pytest.mark.parametrize("x", [["month"], ["price", "month"]])
def test_a_forecast_works_in_every_tab(x):
    rows = ROWS.assign(price=np.random.default_rng(1).normal(size=72))
    visitor = on_fit(rows).set("Predict (y)", "sales").set("From (x)", x).set("Model", "Forecast")
    assert visitor.metrics["Season"] == "By month"
    for page in ("fit", "validate", "predict"):
        for tab in [tab.label for tab in visitor.go(page).app.tabs]:
            assert not visitor.open(f"tabs {page}", tab).app.error


def test_a_season_is_an_option_of_the_line():
    visitor = on_fit(ROWS).click("Model options").set("Seasons", ["month"])
    assert "April is highest" in visitor.text
    assert "the season by month" in visitor.set("Model", "Forecast").text
