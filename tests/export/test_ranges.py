"""The workbook's range, by an independent implementation of Excel's functions."""

import io

import formulas as excel
import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import rows

import regression_core as rc
from regression_core.export.workbook import workbook


def uneven():
    noise = np.random.default_rng(0).normal(size=120)
    frame = rows().assign(day=pd.date_range("2020", periods=120), walk=noise.cumsum())
    scale = frame["x"] ** 2 * np.where(frame["site"] == "east", 9, 1)
    return frame.assign(fan=scale * np.exp(noise))


def recalculated(model, typed, path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(model)))
    sheet = book["Predict"]
    sheet.delete_rows(len(typed) + 2, 99)
    for row, values in enumerate(typed.itertuples(index=False), 2):
        for column, value in enumerate(values, 1):
            sheet.cell(row, column, value)
    book.save(path)
    found = excel.ExcelModel().loads(str(path)).finish().calculate()
    columns = [cell.column_letter for cell in sheet[1] if "95%" in str(cell.value)]
    cells = {key.rpartition("]")[2]: value for key, value in found.items()}
    return [[cells[f"PREDICT'!{c}{row + 2}"].value.item() for c in columns] for row in typed.index]


@pytest.mark.parametrize(
    ("y", "typed", "options", "noise"),
    [
        ("y", {"x": [1, 30], "site": ["east", "west"]}, {"errors": "classical"}, "normal"),
        ("y", {"x": [1, 30]}, {"errors": "classical", "log": ["y"], "weights": "w"}, "normal"),
        ("fan", {"x": [1, 6, 30], "site": ["east", "west", "east"]}, {}, "empirical"),
        ("y", {"x": [1, 6]}, {"method": "huber", "degree": {"x": 2}}, "empirical"),
        (
            "walk",
            {"day": pd.to_datetime(["2019-12-01", "2020-02-02", "2021-01-01"])},
            {},
            "drifting",
        ),
    ],
)
def test_the_workbook_gives_the_range_that_predict_does(y, typed, options, noise, tmp_path):
    model, typed = rc.fit(uneven(), y, list(typed), **options).model, pd.DataFrame(typed)
    assert model.noise.kind == noise
    wanted = model.predict(typed)[["lower", "upper"]].to_numpy()
    assert np.array(recalculated(model, typed, tmp_path / "a.xlsx")) == pytest.approx(wanted)


def test_a_short_sound_series_has_the_textbooks_range_and_a_drift_beyond_it(tmp_path):
    frame = uneven()[:14].assign(y=np.resize([1.0, -1, 0.5], 14))
    model = rc.fit(frame, "y", ["day"]).model
    typed = pd.DataFrame({"day": pd.to_datetime(["2020-01-05", "2020-01-20"])})
    assert model.noise.inside.kind == "normal"
    wanted = model.predict(typed)[["lower", "upper"]].to_numpy()
    assert np.array(recalculated(model, typed, tmp_path / "a.xlsx")) == pytest.approx(wanted)
