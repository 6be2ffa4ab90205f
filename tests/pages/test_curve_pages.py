import pytest
from samples import standards
from shown import numbers_in, rounded
from visitor import on_fit

import regression_core as rc

ROWS = standards("saturation")[["x", "y"]]


def on_solve():
    visitor = on_fit(ROWS).set("Model", "Saturation curve (Km)")
    return visitor.go("predict").open("tabs predict", "Solve for x")


def x_at(y):
    top, half = rc.fit(ROWS, "y", ["x"], curve="saturation").terms["estimate"]
    return half * y / (top - y)


def test_curves_are_listed_for_one_number_and_give_way_to_a_second():
    visitor = on_fit(standards("saturation")).set("Predict (y)", "y").set("From (x)", ["x"])
    assert {"Vmax", "Km"} <= visitor.set("Model", "Saturation curve (Km)").metrics.keys()
    box = visitor.set("From (x)", ["x", "w"]).widget("Model")
    assert (box.value, "Power law" in box.options) == ("Line", False)


def test_the_solved_x_is_the_first_figure():
    label, value = next(iter(on_solve().set("Measured y", 5).metrics.items()))
    assert (label, numbers_in(value)) == ("Estimated x", rounded([x_at(5)]))


@pytest.mark.parametrize("text", ["1.5\n4.25", "1,5\n4,25", "1.5, 4.25", "A1\t1.5\nA2\t4.25"])
def test_pasted_readings_are_read_off(text):
    visitor = on_solve()
    visitor.app.text_area[0].set_value(text)
    shown = visitor.click("Read them off").app.dataframe[0].value["estimated_x"]
    assert list(shown.astype(float)) == rounded([x_at(1.5), x_at(4.25)])


def test_a_bare_list_of_readings_is_headed_by_the_name_of_y():
    visitor = on_solve()
    visitor.app.text_area[0].set_value("1.5\n4.25")
    assert list(visitor.click("Read them off").app.dataframe[0].value["y"]) == ["1.5", "4.25"]


def test_a_file_of_readings_is_read_by_the_name_of_y():
    shown = on_solve().upload(b"well,Y,plate\nA1,3,7\nA2,OVER,7\nA3,20,8\n").app.dataframe[0].value
    assert float(shown["estimated_x"].iloc[0]) == rounded(x_at(3))
    assert list(shown["status"]) == ["ok", "invalid", "unreachable"]
