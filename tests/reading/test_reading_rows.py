"""Which rows are data: summaries, sections, remarks, ditto marks, and the user's own choice."""

import pytest

from regression_core.errors import RegressionError
from regression_core.reading import read_table

SALES = [30, 12, 25, 41, 17, 19]
HEADER = "shop,x,y\n"
SHOPS = "".join(f"shop {i},{i},{y}\n" for i, y in enumerate(SALES, 1))


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


def keys(table):
    return [question.key for question in table.questions]


@pytest.mark.parametrize(
    "foot",
    [
        "Total 2024,21,144\nAverage per shop,3.5,24",
        "Grand Total,21,145",
        "Sum,21,144\nAvg.,3.5,24\nStd. Dev.,1.9,10.4\nN,6,6",
        "Mean,3.5,24\nCV %,53,43",
        "Median,3.5,22",
        "\nTotal:,,144\nSource: us",
    ],
)
def test_a_label_that_the_figures_bear_out_is_a_summary(foot):
    table = read(HEADER + SHOPS + foot)
    assert (cells(table)["y"], keys(table)) == (SALES, [])
    assert "Summary rows" in str(table.receipt)


@pytest.mark.parametrize("foot", ["SD,2,80", "Max,6,12", "N,7,3", "All Saints,7,33"])
def test_a_name_that_is_also_a_statistic_is_data(foot):
    table = read(HEADER + SHOPS + foot)
    assert (len(table.frame), keys(table)) == (7, [])


@pytest.mark.parametrize(
    ("head", "foot"),
    [
        ("", "Total,7,33"),
        ("", "Max,6,41"),
        ("", "Celkem,21,144\nPrůměr,3.5,24"),
        ("", "合计,,144"),
        ("", ",3.5,24"),
        ("World,21,144\n", ""),
    ],
)
def test_where_label_and_figures_disagree_the_user_is_asked(head, foot):
    text = HEADER + head + SHOPS + foot
    assert keys(read(text)) == ["last-row"]
    assert cells(read(text, answers={"last-row": "total"}))["y"] == SALES
    assert len(read(text, answers={"last-row": "data"}).frame) == len(text.splitlines()) - 1


def test_a_total_raises_no_question_about_its_own_spelling():
    table = read('s,y\na,500\nb,700\nTotal,"1,200"')
    assert (cells(table)["y"], keys(table)) == ([500, 700], [])


def test_a_name_with_a_ditto_mark_under_it_is_no_summary():
    table = read('site,x,y\nMax,7,9\n",2,9\nAnn,7,1\n",3,4')
    assert (len(table.frame), keys(table)) == (4, [])


def test_a_rating_called_average_is_a_category():
    rows = ["Good,1", "Poor,3", "Average,2", "Good,5", "Average,9", "Poor,1", "Average,7"]
    table = read("\n".join(["rating,y", *rows]))
    assert (len(table.frame), keys(table)) == (7, [])


BELOW = "\nA,5.1,6.2\nB,4,5\nC,7,1"


@pytest.mark.parametrize("row", [",0,30", "time (min),0,30", ",2021,2019", ",1000 EUR,2015=100"])
def test_figures_under_the_names_are_a_question(row):
    text = f"id,a,b\n{row}{BELOW}"
    assert keys(read(text))[0] == "first-row"
    assert cells(read(text, answers={"first-row": "header"}))["a"] == [5.1, 4, 7]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("id,a,b\n,09:00,15:00", ["id", "a", "b"]),
        ("id,a,b\n,0 h,24 h", ["id", "a", "b"]),
        ("id,T,T\n,09:00,15:00", ["id", "T 09:00", "T 15:00"]),
        ("id,Size,\n,length,width", ["id", "Size length", "Size width"]),
        ("id,Size,Size\n,length,width", ["id", "Size length", "Size width"]),
        ("<ID>,<A>,<B>", ["<ID>", "<A>", "<B>"]),
        ('Title\n"#",a,b,c,d,e', ["#", "a", "b", "c", "d", "e"]),
    ],
)
def test_the_names_of_an_unusual_header_are_all_kept(header, names):
    table = read(header + BELOW)
    assert (list(table.frame), keys(table)) == (names, [])
    assert cells(table)[names[1]] == [5.1, 4, 7]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\nOld,\n1,2\n3,4\n,\nNew,\n5,6\n7,9",
        "Old\nx,y\n1,2\n3,4\n\nNew\nx,y\n5,6\n7,9",
        "s,x,y\nOld,,\na,1,2\nb,3,4\nTotal old,4,6\nNew,,\nc,5,6\nd,7,9\nTotal new,12,15",
    ],
)
def test_the_headings_of_sections_become_a_column(text):
    table = read(text, answers={"table": "all"})
    assert cells(table)["section"] == ["Old", "Old", "New", "New"]
    assert cells(table)["x"] == [1, 3, 5, 7]
    assert list(table.typed().loc[table.lines, "section"]) == cells(table)["section"]


def test_a_label_with_no_figures_heads_no_section():
    assert cells(read("s,x,y\na,,\nb,1,2\nc,,\nd,3,4\ne,5,7"))["s"] == list("abcde")


def test_another_header_starts_a_table_even_with_no_gap():
    text = "x,y\n1,2\n3,4\n4,4\na,b\n5,6\n7,9"
    assert cells(read(text, answers={"table": "2"})) == {"a": [5, 7], "b": [6, 9]}


@pytest.mark.parametrize("mark", [",", " ", "\t"])
@pytest.mark.parametrize("remarked", [[1], [0, 1, 2, 4]])
def test_a_remark_after_a_row_gets_a_column(mark, remarked):
    remarks = ["not final" if i in remarked else None for i in range(5)]
    rows = [mark.join(filter(None, [str(i), f"{i}.5", note])) for i, note in enumerate(remarks)]
    table = read("\n".join([f"x{mark}y", *rows]))
    assert (cells(table)["x"], cells(table)["column 3"]) == ([0, 1, 2, 3, 4], remarks)


def test_a_row_whose_cells_are_shifted_has_no_remark():
    table = read("n,x,s\nA,1,u\nSmith,J,3,v\nB,5,u\nC,1,200,v\nD,2,v")
    assert cells(table)["n"] == ["A", "B", "D"]
    assert "2 rows" in table.notices[0]


@pytest.mark.parametrize("ditto", ['"', '""""', "〃", "''"])
def test_ditto_marks_repeat_the_label_above(ditto):
    table = read(f"s,g,y\nNorth,a,2\n{ditto},{ditto},4\n{ditto},b,6\nSouth,{ditto},8")
    assert cells(table) == {"s": ["North"] * 3 + ["South"], "g": list("aabb"), "y": [2, 4, 6, 8]}


def test_a_quotation_mark_beside_a_break_or_a_comma_is_no_ditto():
    assert cells(read('a,y\n"x\n",1\n"\nz",2\n",",3'))["a"] == ["x", "z", ","]


def test_two_stray_quotation_marks_swallow_no_row():
    with pytest.raises(RegressionError, match="line 2"):
        read('size,y\n"big,1\n5",2\nc,3')


def test_blanks_under_each_label_are_a_question():
    text = "g,y\nA,2\n,3\n,5\nB,4\n,6\n,9"
    assert keys(read(text)) == ["g:blanks"]
    assert cells(read(text, answers={"g:blanks": "above"}))["g"] == list("AAABBB")
    assert cells(read(text, answers={"g:blanks": "missing"}))["g"][:2] == ["A", None]


@pytest.mark.parametrize("cell", ["a" * 140_000, '"' + "a, b\n" * 30_000 + 'c"'], ids=len)
def test_a_long_cell_is_read_whole(cell):
    assert cells(read(f"n,y\n{cell},1\nb,2\nc,3"))["n"] == [cell.strip('"'), "b", "c"]


@pytest.mark.parametrize(
    "text",
    [
        "time,temp\ns,°C",
        "x;y\nkg;m\n;\nQuelle: wir",
        "land,2019,2020\nSource: us",
        "Title\nSubtitle\nYear,Jan,Feb\nNo data found",
        "Station,12\nLat,50.1\n\ndate,temp,rain",
        "x,y\nTotal,0",
        "| x | y |\n|---|---|",
        "My experiment\ndose response",
        "Report of 2024\ndose response",
        "Title\nland 2019 2020",
        "Results of the first trial\n\ndose response weight",
        "Trial\ndose   response\nSource: lab",
    ],
)
def test_names_with_no_rows_are_refused(text):
    with pytest.raises(RegressionError, match="no rows"):
        read(text)


@pytest.mark.parametrize("text", ["\n", "x y\n1 2\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n", " \n", ",\n", '"";\t\n'])
def test_millions_of_empty_lines_are_refused(text, end):
    with pytest.raises(RegressionError, match="empty lines"):
        read(text + end * 2_000_000)


def test_the_first_and_last_row_can_be_chosen():
    table = read(HEADER + SHOPS, first_row=3, last_row=5)
    assert (cells(table)["y"], list(table.lines)) == (SALES[1:4], [3, 4, 5])
    assert all(f"line {line} " in str(table.receipt) for line in (2, 6, 7))


def test_a_chosen_row_is_data_whatever_it_looks_like():
    assert cells(read(HEADER + SHOPS + "Total,21,144", last_row=8))["y"] == [*SALES, 144]
    assert cells(read("x,y\nkg,m\n1,2\n3,4\n5,6", first_row=2))["x"] == [None, 1, 3, 5]
    assert cells(read("a,b\nc,d", first_row=1)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}


def test_one_of_stacked_tables_can_be_cut_out():
    text = "x,y\n1,2\n3,4\n\na,b,c\n5,6,1\n7,8,2\n\nu,v\n1,1\n2,3"
    table = read(text, header_row=5, last_row=7)
    assert (cells(table), keys(table)) == ({"a": [5, 7], "b": [6, 8], "c": [1, 2]}, [])


@pytest.mark.parametrize(
    "options",
    [
        {"first_row": 5, "last_row": 3},
        {"first_row": 99},
        {"first_row": 2, "header_row": 3},
        {"last_row": 0},
        {"names": ["a"]},
    ],
)
def test_rows_and_names_that_cannot_be_are_refused(options):
    with pytest.raises(RegressionError):
        read(HEADER + SHOPS, **options)


def test_columns_can_be_named_and_are_then_known_by_those_names():
    table = read("1,2\n3,4", names={"column 1": "id", "column 2": "y"}, types={"id": "text"})
    assert cells(table) == {"id": ["1", "3"], "y": [2, 4]}
    assert list(table.typed()) == ["id", "y"]


def test_rows_can_be_chosen_in_a_format_that_has_no_lines():
    table = read('[{"x": 1}, {"x": 5}, {"x": 2}, {"x": 7}]', first_row=2, last_row=3)
    assert cells(table) == {"x": [5, 2]}


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("count", [1, 3, 5])
@pytest.mark.parametrize("label", ["Paris, Texas", "Smith, J, Jr", "Flat A,  12"])
def test_a_comma_with_a_space_after_it_stays_in_its_label(place, count, label):
    labels = ["Oslo"] * (5 - count) + [label] * count
    rows = [["x", "y"], *([str(i), f"{i * i}.5"] for i in range(5))]
    for row, own in zip(rows, ["town", *labels], strict=True):
        row.insert(place, own)
    table = read("\n".join(map(",".join, rows)))
    assert cells(table) == {"town": labels, "x": [*range(5)], "y": [0.5, 1.5, 4.5, 9.5, 16.5]}
    assert f"in {count} row" in table.notices[0]
    assert table.notices[0].endswith(f"line {7 - count}.")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x,a,b\n1,u, v\n2,w, z", {"x": [1, 2], "a": ["u", "w"], "b": ["v", "z"]}),
        ("at,x\nPark,1\n12, Elm Road,2", {"at": ["Park", "12, Elm Road"], "x": [1, 2]}),
        ("a, x\nu, 1\nv, 1,200\nw, 2\nz, 4", {"a": ["u", "w", "z"], "x": [1, 2, 4]}),
        ("a, b, x\nu, v, 1\nw, z, 2", {"a": ["u", "w"], "b": ["v", "z"], "x": [1, 2]}),
        (
            "x,y\n1,2\n2,5, redo\n3,7",
            {"x": [1, 2, 3], "y": [2, 5, 7], "column 3": [None, "redo", None]},
        ),
    ],
)
def test_what_stands_around_a_comma_and_a_space_tells_whether_they_part_cells(text, wanted):
    assert cells(read(text)) == wanted


@pytest.mark.parametrize("names", ["city,pop", "name,weight"])
def test_a_second_header_over_one_column_of_figures_is_told_by_its_label(names):
    text = f"name,x\nAl,1\nBo,2\nCy,4\n{names}\nOslo,10\nRome,20"
    assert keys(read(text)) == ["table"]
    assert cells(read(text, answers={"table": "2"}))[names.split(",")[1]] == [10, 20]
    assert cells(read(text.replace(names, "Di,pending")))["x"] == [1, 2, 4, None, 10, 20]
    assert not keys(read(text.replace(names, "ann,pending").replace("Rome", "ann")))


@pytest.mark.parametrize("odd", ["Oslo.", "Ｏｓｌｏ", "OSLO."])
def test_a_short_word_in_another_form_is_no_question(odd):
    assert cells(read(f"site,x\n{odd},1\nOslo,2\nOslo,4"))["site"] == ["Oslo"] * 3


def test_of_two_spellings_as_frequent_the_one_like_the_other_labels_wins():
    assert cells(read("site,x\nNORTH,1\nSouth,2\nNorth,4"))["site"] == ["North", "South", "North"]


def test_a_remark_after_two_labels_keeps_its_row():
    table = read("x,site,who\n1,a,Al\n2,b,Bo,check this\n3,Paris, Texas,Cy\n4,a,Di\n5,b,Ed")
    assert cells(table)["site"] == ["a", "b", "Paris, Texas", "a", "b"]
    assert cells(table)["column 4"] == [None, "check this", None, None, None]
    assert ["line 3" in table.notices[0], "line 4" in table.notices[1]] == [True, True]


def test_a_row_of_words_among_labelled_rows_is_a_header_or_data_as_the_user_says():
    text = "name,x,y\nA,1,2\nB,2,4\nC,3,5\ncity,pop,area\nP,10,20\nQ,20,41"
    assert read(text).questions[0].choices == ("1", "2", "all")
    assert cells(read(text, answers={"table": "2"}))["area"] == [20, 41]
    assert cells(read(text, answers={"table": "all"}))["x"] == [1, 2, 3, None, 10, 20]
    assert not read(text.replace("pop,area", "<1,<5")).questions


def test_a_wider_header_starts_a_table_with_no_gap():
    text = "x,y\n1,2\n2,4\n3,5\n4,4\na,b,c\n10,20,1\n20,41,2"
    assert cells(read(text, answers={"table": "2"})) == {"a": [10, 20], "b": [20, 41], "c": [1, 2]}


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("A,1,5\nB,4,2\nC,9,7\nИтого,14,14", "ABC"),
        ("A,1,5\nB,4,2\nNorth,5,7\nC,9,7\nD,2,2\nE,1,1\nSouth,12,10", "ABCDE"),
        ("A,1,5\nB,4,2\nNorth,5,7\nC,9,7\nD,2,2\nSouth,11,9\nWorld,16,16", "ABCD"),
    ],
)
def test_sums_that_close_each_run_of_rows_are_a_question_whatever_their_names(rows, wanted):
    assert keys(read(HEADER + rows)) == ["last-row"]
    assert cells(read(HEADER + rows, answers={"last-row": "total"}))["shop"] == list(wanted)


@pytest.mark.parametrize("count", range(3, 13))
def test_a_straight_line_holds_no_sums(count):
    assert not read(HEADER + "".join(f"s{i},{i},{2 * i}\n" for i in range(1, count + 1))).questions
