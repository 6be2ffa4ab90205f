"""Mending a reading on the page."""

import io

import pandas as pd
from visitor import Visitor

REPORT = b"Report\n\nshop,x,y\n,kg,m\na,1,2\nb,2,5\nc,4,6\nTotal,7,13\n"


def roles(visitor):
    return visitor.app.dataframe[0].value["Read as"].to_dict()


def test_each_line_is_shown_with_what_was_made_of_it():
    visitor = Visitor().upload(REPORT).open("receipt")
    out, data = "Left out", "Data"
    assert list(roles(visitor).values()) == [out, out, "Names", out, data, data, data, out]
    assert list(visitor.app.dataframe[0].value.loc[8, ["A", "B", "C"]]) == ["Total", "7", "13"]
    visitor.set("Last row", 8).set("First row", 6)
    assert [line for line, role in roles(visitor).items() if role == data] == [6, 7, 8]


def test_a_long_file_shows_its_ends_and_the_lines_left_out_between():
    rows = [f"{i},{i % 7}" if i != 500 else "1,2,3" for i in range(2, 1001)]
    shown = roles(Visitor().upload("\n".join(["x,y", *rows]).encode()).open("receipt"))
    assert (shown[1], shown[499], shown[500], shown[1000]) == ("Names", "Data", "Left out", "Data")
    assert 300 not in shown


def test_a_renamed_column_keeps_its_type_and_takes_no_name_that_is_taken():
    visitor = Visitor().upload(b"1,2\n2,5\n4,6\n").open("receipt").set("Its type", "text")
    for name in ("first", "id", "column 2"):
        next(box for box in visitor.app.text_input if box.label == "Its name").set_value(name)
        visitor.run()
    assert visitor.project.origin.options == {"names": {"column 1": "id"}, "types": {"id": "text"}}
    assert "already" in visitor.text


def test_the_encoding_is_chosen_by_the_files_own_words():
    visitor = Visitor().upload("město,výška\nPlzeň,1\nBrno,2\n".encode("cp1250"))
    assert "město výška Plzeň · Central European (cp1250)" in visitor.widget("Encoding").options
    assert "město" in visitor.set("Encoding", "cp1250").app.dataframe[0].value


def test_a_refused_file_can_be_read_another_way_and_the_earlier_one_stays_until_then():
    visitor = Visitor().upload(REPORT).upload("síť,y\n1,2\n2,5\n".encode("cp1250"), "b.csv")
    assert (visitor.project.origin.name, "was not opened" in visitor.text) == ("a.csv", True)
    visitor.set("Encoding", "cp1250")
    assert (visitor.project.origin.name, "was not opened" in visitor.text) == ("b.csv", False)


def test_the_offer_for_a_refused_file_can_be_closed():
    visitor = Visitor().upload(b"x,y\n")
    assert list(visitor.app.dataframe[0].value["Text"]) == ["x,y"]
    assert "was not opened" not in visitor.click("Close").text


def test_a_refused_file_is_offered_where_it_was_last_dropped():
    visitor = Visitor().upload(REPORT).go("monitor").upload(b"x,y\n", "b.csv")
    assert "was not opened" in visitor.text
    assert "was not opened" not in visitor.go("upload").text
    assert "was not opened" in visitor.upload(b"x,y\n", "b.csv").text


def test_other_sheets_are_offered_up_front():
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        for name in "ab":
            pd.DataFrame({name: [1, 2, 4]}).to_excel(book, sheet_name=name, index=False)
    visitor = Visitor().upload(file.getvalue(), "a.xlsx")
    assert list(visitor.set("Sheet, of 2", "b").app.dataframe[0].value) == ["b"]


def test_each_column_can_have_its_own_answer():
    visitor = Visitor().upload(b"a,b\n-999,1\n1,-999\n2,-999\n4,3\n5,2\n")
    visitor.click("Answer for each column").click("**missing**").click("**number**")
    assert visitor.project.origin.options["answers"] == {"a:-999": "missing", "b:-999": "number"}
    visitor.open("receipt").set("Your answer on “a”", "number").set("Your answer on “b”", "missing")
    assert visitor.project.origin.options["answers"] == {"a:-999": "number", "b:-999": "missing"}


def test_a_change_of_unit_is_told_above_a_scored_file():
    visitor = Visitor().upload(b"x,y\n1 min,2\n2 min,4.1\n3 min,6\n4 min,8\n").go("predict")
    assert "converted from “s” to “min”" in visitor.upload(b"x,id\n90 s,a\n150 s,b\n").text


def test_a_download_does_not_displace_work_that_is_under_way():
    visitor, done = Visitor().upload(b"x,y\n1,2\n2,4.1\n3,6\n4,8\n"), []
    visitor.app.session_state["session"].pending = lambda: done.append(True)
    visitor.click("Save project")
    assert done
