import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rows

import regression_core as rc
from regression_core.columns.association import cells_of, explained
from regression_core.columns.choices import columns_of
from regression_core.columns.opening import opening_choice
from regression_core.wording.overview import column_label

NOISE = np.random.default_rng(1).normal(size=(4, 120))


def opens_on(frame):
    return opening_choice(frame, columns_of(frame))


@pytest.mark.parametrize("x", ["x", "site"])
def test_what_a_column_explains_is_adjusted_r_squared(x):
    frame = rows()
    frame.loc[:9, x] = None
    found = explained(cells_of(frame["y"]), cells_of(frame[x]))
    assert found == pytest.approx(smf.ols(f"y ~ {x}", frame).fit().rsquared_adj)


def test_row_numbers_identifiers_codes_and_years_are_passed_over():
    frame = rows()[["z", "x", "site", "y"]].rename(columns={"y": "length"}).sort_values("length")
    frame.insert(0, "", range(1, 121))
    frame.insert(1, "name", [f"P{i}" for i in range(120)])
    frame = frame.assign(year=2020 + frame.index % 3, patient_id=frame.index * 7, same=1)
    assert opens_on(frame.assign(area_code=frame["length"] // 2)) == ("length", "x")
    assert opens_on(pd.DataFrame({"dose": [1, 2, 3], "y": [2, 4, 7]})) == ("y", "dose")


def test_y_is_no_flag_no_batch_number_and_no_column_made_from_another():
    frame = rows()[["x", "y"]].set_axis(["depth", "growth"], axis=1)
    frame = frame.assign(depthsq=frame["depth"] ** 2, tank=frame.index // 6, ok=frame.index % 2)
    assert opens_on(frame)[0] == "growth"


def test_a_name_that_says_outcome_comes_before_the_last_column():
    frame = rows()[["y", "won", "x", "z"]].rename(columns={"y": "SalePrice"})
    assert opens_on(frame) == ("SalePrice", "x")
    assert opens_on(frame.rename(columns={"won": "Outcome"}))[0] == "Outcome"


def test_x_is_the_best_short_of_a_copy_of_y():
    frame = rows()[["z", "x", "y"]].assign(y=lambda r: r["y"] + 4 * NOISE[0])
    copies = {"inches": frame["y"] / 2.54, "scaled": np.exp(frame["y"] / 4)}
    assert opens_on(frame.assign(**copies)) == ("y", "x")
    parts = frame.assign(teen_births=frame["y"] + 3 * NOISE[1], all_births=frame["y"])
    assert opens_on(parts.drop(columns="y")) == ("all_births", "x")


def test_a_close_fit_is_no_copy_where_nothing_else_bears_on_y():
    frame = rows()[["z", "x"]].assign(signal=lambda r: 3 * r["x"] + NOISE[0] / 100)
    assert opens_on(frame) == ("signal", "x")


def test_a_series_opens_on_its_date_unless_another_column_moves_with_it():
    walk, days = 100 + NOISE[0].cumsum(), pd.date_range("2024-01-01", periods=120)
    frame = pd.DataFrame({"Date": days, "High": walk + 1, "Close": walk})
    frame["Volume"] = walk + 3 * NOISE[1]
    assert opens_on(frame) == ("Close", "Date")
    assert opens_on(rows()) == ("y", "x")


def test_a_file_with_no_header_opens_on_its_best_x_and_labels_no_column_by_a_gap():
    best, weak = NOISE[0] + NOISE[1] / 2, NOISE[0] + 2 * NOISE[2]
    frame = pd.DataFrame({"weak": weak, "best": best, "y": NOISE[0]}).round(2)
    frame.loc[0, "weak"] = None
    table = rc.read_table(frame.to_csv(header=False, index=False).encode(), header_row=0)
    assert opens_on(table) == ("column 3", "column 2")
    assert column_label(table, "column 1") == f"column 1 ({frame['weak'][1]}, …)"


def test_beside_runs_of_numbered_columns_y_is_the_one_that_stands_alone():
    runs = {f"{name}{hour}": NOISE[2] * hour + NOISE[3] for name in "TV" for hour in (9, 12, 15)}
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=120), "ozone": NOISE[0]})
    frame = frame.assign(**runs).assign(T12=NOISE[0] + 1.3 * NOISE[1])
    assert opens_on(frame) == ("ozone", "T12")


def test_columns_of_working_are_neither_y_nor_x():
    frame = rows()[["x", "y"]].set_axis(["years", "pay"], axis=1)
    working = {"years*pay": frame.prod(axis=1), "(pay - mean)^2": (frame["pay"] - 40) ** 2}
    assert opens_on(frame.assign(**working)) == ("pay", "years")


def test_with_no_names_two_labels_at_the_end_are_y():
    frame = rows()[["x", "z", "w", "won"]].set_axis([f"column {i}" for i in range(1, 5)], axis=1)
    assert opens_on(frame) == ("column 4", "column 1")


def test_two_values_named_y_are_y():
    frame = rows().assign(y=lambda r: 1 * r["won"].eq("yes"))[["x", "y"]]
    assert opens_on(frame) == ("y", "x")


def test_the_whole_that_y_is_a_part_of_is_not_its_x():
    total, age = np.tile([50, 400, 900], 40), np.linspace(9, 17, 120)
    frame = pd.DataFrame({"Age": age, "Total": total, "Reached": np.round(total * age / 20)})
    assert opens_on(frame) == ("Reached", "Age")


def test_a_made_column_does_not_take_over_the_first_fit_but_a_stacked_one_does():
    frame = rows()[["z", "x", "y"]].rename(columns={"y": "length"})
    assert opens_on(rc.add_column(frame, "price", "length + z")) == ("length", "x")
    assert opens_on(rc.stack(frame, ["z", "x"], "which", "size")) == ("size", "which")
