"""Finding the table in a text file."""

import pytest

from regression_core.errors import RegressionError
from regression_core.reading import OpenQuestionError, read_table

PLAIN = {"x": [1, 3, 5], "y": [2, 4, 7]}


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "x|y\r1|2\r3|4\r5|7",
        "x,y\r\r\n1,2\r\r\n3,4\r\r\n5,7\r\r\n",
        "sep=:\nx:y\n1:2\n3:4\n5:7\n",
        "x, y\n1, 2\n3, 4\n5, 7\n",
        "  x \t y\n  1    2\n  3\t4\n  5    7\n",
        "x,y,,\n1,2,,\n3,4,,\n5,7,,\n,,,\n",
        "x,y,\n1,2\n3,4\n5,7\n",
        "x\ty\n1\t\t2\n3\t4\n5\t\t7\n",
        ",,\n,x,y\n,1,2\n,3,4\n,5,7\n",
        '"x,y"\n"1,2"\n"3,4"\n"5,7"\n',
        "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 7 |\n",
        "Sales by region, 2020\n\nx,y\n1,2\n3,4\n5,7\n",
        "Author,me\nVersion,2\nRows,3\n\nx,y\n1,2\n3,4\n5,7\n",
        "# made by hand, on Monday\n#\n# x y\n1 2\n3 4\n5 7\n",
        "# a remark\n" * 400 + "x,y\n1,2\n3,4\n5,7\n",
        'From "A study of\nsprings", page 4\n\nData: x y\n1 2\n3 4\n5 7\n',
        "x,y\n(s),(m)\n1,2\n3,4\n5,7\n",
        "x,y\n-,-\n1,2\n3,4\n5,7\n",
        "x,y\n1,2\n# checked\n3,4\n\n5,7\n",
        "x,y\n1,2\n3,4\n5,7\nTotal,13\n" + ",\n" * 100,
        'x,y\n1,2\n3,4\n5,7\n____\n"One note\nin two lines"\nSource: a survey, 2020\n',
    ],
)
def test_the_same_table_is_found_in_any_layout(text):
    table = read(text)
    assert cells(table) == PLAIN
    assert not table.questions
    assert not table.notices


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("x\n1,5\n2,25", {"x": [1.5, 2.25]}),
        ("unit price\n1\n2", {"unit price": [1, 2]}),
        ("city\nNew York\nLos Angeles\nParis", {"city": ["New York", "Los Angeles", "Paris"]}),
        ("x,y\n1,2", {"x": [1], "y": [2]}),
        ("The spring trial\nno 1\ta,b\n1\t1 234\n2\t2 345", {"no 1": [1, 2], "a,b": [1234, 2345]}),
        ("A,,B\n2019,2020,2019\n1,2,3", {"A 2019": [1], "A 2020": [2], "B 2019": [3]}),
        ("code,name\n#ff0000,red", {"code": ["#ff0000"], "name": ["red"]}),
        (
            "A long title\nmy site\ty\nNew York\t1\nSan Jose\t2",
            {"my site": ["New York", "San Jose"], "y": [1, 2]},
        ),
        ("Staff\n\nname,city\nAnn,Rome\n\nSource: us", {"name": ["Ann"], "city": ["Rome"]}),
        ("1,5;2\n3,5;4", {"column 1": [1.5, 3.5], "column 2": [2, 4]}),
        ("land,2000,2010\nA,1,2\nB,4,5", {"land": ["A", "B"], "2000": [1, 4], "2010": [2, 5]}),
        ("from,to\n1990,1995\n2001,2005", {"from": [1990, 2001], "to": [1995, 2005]}),
        (",0,1\n0,7,2\n1,3,9", {"column 1": [0, 1], "0": [7, 3], "1": [2, 9]}),
        ('"x"\t"y"\n"a"\t1\t2\n"b"\t3\t4', {"row name": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        (" x ,x,\n1,2,3\n4,5,6", {"x": [1, 4], "x (2)": [2, 5], "column 3": [3, 6]}),
        ("A,,B\nx,y,x\n1,2,3\n4,5,6", {"A x": [1, 4], "A y": [2, 5], "B x": [3, 6]}),
        ("#,shade\n1,#ff0000\n2,#00ff00", {"#": [1, 2], "shade": ["#ff0000", "#00ff00"]}),
        ('a, b\n1, "x, y"\n2, "z"', {"a": [1, 2], "b": ["x, y", "z"]}),
        ('part,y\n5" pipe,1\n6" pipe,2', {"part": ['5" pipe', '6" pipe'], "y": [1, 2]}),
        ("x,y,z\n1,2\n3,4\n5,6,7", {"x": [1, 3, 5], "y": [2, 4, 6], "z": [None, None, 7]}),
        ("s,y\na,1\nb,2\nc,", {"s": ["a", "b", "c"], "y": [1, 2, None]}),
        ("s,y\nMen,1\nTotal,2\nMen,3\nTotal,5", {"s": ["Men", "Total"] * 2, "y": [1, 2, 3, 5]}),
        (
            "city       x    y\nNew York   1  2.5\nRome          3.5\nOslo       3  4.5",
            {"city": ["New York", "Rome", "Oslo"], "x": [1, None, 3], "y": [2.5, 3.5, 4.5]},
        ),
    ],
)
def test_a_table_of_another_shape_is_read(text, wanted):
    table = read(text)
    assert cells(table) == wanted
    assert not table.questions


def test_lines_count_titles_gaps_and_quoted_breaks():
    table = read('Title\nname,y\n"a\nb",1\n\nc,2\nd,3,4\ne,5\n')
    assert list(table.lines) == [3, 6, 8]
    assert "line 7 “d,3,4”" in str(table.receipt)
    assert "line 7" in table.notices[0]


def test_a_long_row_is_left_out_even_where_it_fits_a_trailing_separator():
    table = read("x,y,\n1,2,\n3,4,5,\n5,6,\n7,8,")
    assert cells(table) == {"x": [1, 5, 7], "y": [2, 6, 8]}
    assert "too many cells" in table.notices[0]


def test_a_short_row_between_spaces_is_left_out_since_its_gap_is_unknown():
    table = read("x y\n1 2\n9\n3 4\n5 7")
    assert cells(table) == PLAIN
    assert "too few cells" in table.notices[0]


def test_odd_rows_deep_in_a_large_file_keep_their_lines():
    rows = [f"{i},{i}.5" for i in range(250_000)]
    rows[200_000], rows[220_000], rows[240_000] = "1,2,3", "", "7,oops"
    table = read("\n".join(["x,y", *rows]))
    assert len(table.frame) == 249_998
    assert list(table.lines[table.strays["y"]]) == [240_002]
    assert "line 200002" in str(table.receipt)


def test_the_receipt_stays_short():
    table = read("x,y\n" + "1,2\n3,4\n5,6,7\n\n" * 2000)
    assert "(2,000)" in str(table.receipt)
    assert len(str(table.receipt)) < 2000


def test_typed_gives_back_every_row_of_the_body_untouched():
    typed = read("Title\ncode,y\n007, 1.50\n\n012,NA\n013,1,5\n020,3\nTotal,4.5\n").typed()
    assert list(typed.index) == [3, 4, 5, 6, 7, 8]
    assert list(typed["code"]) == ["007", "", "012", "013", "020", "Total"]
    assert list(typed["y"]) == [" 1.50", "", "NA", "1,5", "3", "4.5"]


def test_stacked_tables_are_a_question_about_the_whole_file():
    text = "x,y\n1,2\n3,4\n\nLater\nx,y\n5,7\n"
    table = read(text)
    assert table.questions[0].choices == ("1", "2", "all")
    with pytest.raises(OpenQuestionError, match="line 6"):
        table.require_settled(["x"])
    assert cells(read(text, answers={"table": "all"})) == PLAIN
    assert cells(read(text, answers={"table": "2"})) == {"x": [5], "y": [7]}


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("x,y\n1,2\n3,4\n5,6", "a,b,c\n5,6,1\n7,8,2", ["a", "b", "c"]),
        ("a,b,c\n5,6,1\n7,8,2\n1,1,4", "x,y\n1,2\n3,4", ["x", "y"]),
        ("land,2000,2001\na,1,2\nb,3,4", "land,2002,2003\na,5,6\nb,7,8", ["land", "2002", "2003"]),
    ],
)
def test_unlike_tables_are_read_one_at_a_time(first, second, names):
    text = f"{first}\n\n{second}"
    assert read(text).questions[0].choices == ("1", "2")
    assert cells(read(text, answers={"table": "1"})) == cells(read(first))
    assert cells(read(text, answers={"table": "2"})) == cells(read(second))
    assert list(read(second).frame) == names


def test_an_early_stray_word_is_not_taken_for_the_header():
    table = read("s,t,y\na,u,1\nb,v,oops\nc,u,3\nd,v,4\ne,u,6")
    assert cells(table)["y"] == [1, None, 3, 4, 6]


def test_a_row_that_may_be_the_header_or_data_is_a_question():
    text = "s,y\na,oops\nb,2\nc,4\nd,7"
    assert read(text).questions[0].key == "header"
    assert cells(read(text, answers={"header": "1"}))["y"] == [None, 2, 4, 7]


def test_a_last_row_of_sums_is_a_question():
    text = "x,y\n1,2\n3,4\n5,7\n2,2\n11,15"
    assert read(text).questions[0].key == "last-row"
    assert cells(read(text, answers={"last-row": "total"}))["x"] == [1, 3, 5, 2]
    assert len(read(text, answers={"last-row": "data"}).frame) == 5


def test_the_header_row_and_the_separator_can_be_chosen():
    assert cells(read("7,8\n1,2\n3,4", header_row=1)) == {"7": [1, 3], "8": [2, 4]}
    assert cells(read("a,b\nc,d", header_row=0)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert cells(read("x~y\n1~2\n3~4\n5~7", separator="~")) == PLAIN
    assert cells(read("x\ty\n1\t2\n3\t4\n5\t7", separator="tab")) == PLAIN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        (" \n\n", "no rows"),
        ('name,y\na,1\n"b,2\nc,3\n', "line 3 is never closed"),
        ("x,y\n1,2,5\n2,3,7\n", "2 names, but line 2 has 3 cells"),
        ("body mass height\n1 2\n3 4\n5 6\n", "3 names"),
        ("<html><table><tr><td>1", "HTML"),
        ("1," * 6000 + "1\n", "5,000 columns"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(RegressionError, match=cause):
        read(text)


LEAD = "S7,1.2,0.4\nS8,1.5,0.7\nS9,2.2,0.9"


@pytest.mark.parametrize(
    "early",
    [
        ["S0,<0.1,<0.5"],
        ["S0,<1,<5"],
        ["Ann,absent,sick"],
        ["Ann,pending,pending"],
        ["S0,ND,ND"],
        ["S0,n/d,n/d"],
        ["S0,ND,ND", "S1,ND,ND"],
        ["Ann,absent,sick", "Bob,ill,away"],
    ],
)
def test_first_rows_with_words_for_numbers_are_data(early):
    table = read("\n".join(["sample,Pb,Cd", *early, LEAD]))
    assert cells(table)["Pb"] == [None] * len(early) + [1.2, 1.5, 2.2]
    assert not table.questions
    assert "on line 2" in table.notices[0]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("id,x\nA,tbd\nB,900\nC,1000\nD,1100", [None, 900, 1000, 1100]),
        (",x\nA1,tbd\nB1,900\nC1,1000", [None, 900, 1000]),
        ("x\ntbd\n900\n1000\n1100", [None, 900, 1000, 1100]),
        ("The spring trial\nx\n900\n1000", [900, 1000]),
        ("sample,x\nS0,3.38\nS1,<0.1\nS2,2.5\nS3,4", [3.38, None, 2.5, 4]),
        ('name,x\nAsha,500\nRavi,"12,34,567"\nMira,700\nDev,900', [500, 1234567, 700, 900]),
        ("x,Force,Extension\nseconds,newtons,millimetres\n1,2,3\n4,5,7", [1, 4]),
        ("x,Speed,Load\nTS,RN,Volts\n,Min,Avg\n1,2,3\n4,5,7", [1, 4]),
        ("site\tn\tx\n5s\t15s\t20d\nAB\t1\t2\nAB\t3\t5", [2, 5]),
        ("name,x,y\nUnit,kg,m\nAnn,1,2\nBob,3,5", [1, 3]),
        ("Author,me\nPlace,Rome\nx,y\n1,2\n3,5", [1, 3]),
        ("x,<50,>50\na,1,2\nb,3,5", ["a", "b"]),
        ("x,y,z\n1,23,456\n2,34,567", [1, 2]),
    ],
)
def test_the_names_are_found_among_several_rows_of_words(text, wanted):
    table = read(text)
    assert cells(table)["x"] == wanted
    assert not table.questions


def test_a_reading_below_a_limit_is_never_a_name():
    assert cells(read(f"S0,<0.1,<0.5\n{LEAD}"))["column 2"] == [None, 1.2, 1.5, 2.2]


def test_names_with_a_chosen_type_tell_the_header():
    table = read("s,y\na,oops\nb,2\nc,4\nd,7", types={"y": "number"})
    assert (cells(table)["y"], table.questions) == ([None, 2, 4, 7], ())
    assert cells(read("Lab,North,May\nx,y,z\n1,2,3\n4,5,7", types={"x": "number"}))["x"] == [1, 4]


@pytest.mark.parametrize("ids", ["123456", "abcdef"])
def test_unquoted_thousands_are_not_taken_for_row_names(ids):
    prices = ["950", "1,200", "1,450", "800", "2,100", "3,100"]
    with pytest.raises(RegressionError, match=r"line 3 has 3 cells.*commas"):
        read("\n".join(["id,price", *map(",".join, zip(ids, prices, strict=True))]))


SQUARES = "name,x\n" + "".join(f"p{i},{i * i}\n" for i in range(8))


@pytest.mark.parametrize(
    "foot",
    [
        "Mean,17.5\nSD,18.1\nMin,0\nMax,49",
        "Total,140\nCount,8",
        "n,8\nAverage,17.5\nSE,6.4\nVariance,327",
        "Min,0\nMax,49",
        "All,140",
    ],
)
def test_summary_rows_at_the_foot_are_left_out(foot):
    table = read(SQUARES + foot)
    assert (len(table.frame), table.questions) == (8, ())
    assert "Summary rows" in str(table.receipt)


@pytest.mark.parametrize("foot", ["Max,49", "Max,12\nMean,17", "SE,12\nTotal,152", "All,12"])
def test_a_name_that_is_spelled_like_a_summary_stays(foot):
    assert len(read(SQUARES + foot).frame) == 9


def test_subtotals_are_left_out_where_they_add_up_and_are_noticed_where_they_do_not():
    table = read("area,x\nN,10\nN,20\nN Total,30\nS,5\nS,7\nS Total,12\nGrand Total,42")
    assert (cells(table)["x"], table.notices) == ([10, 20, 5, 7], ())
    assert "“N Total”" in read("area,x\nN,10\nN,20\nN Total,37\nS,5\nS,7").notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "day;v\n13.01.2024;1.250\n14.01.2024;980\n15.01.2024;2.100",
        "s,v\na,1.250 €\nb,980 €\nc,2.100 €",
    ],
)
def test_points_among_whole_numbers_are_a_question_beside_semicolons_or_euros(text):
    assert [question.key for question in read(text).questions] == ["v:mark"]
    assert cells(read(text, answers={"v:mark": "thousands"}))["v"] == [1250, 980, 2100]
    assert cells(read(text, answers={"v:mark": "decimal"}))["v"] == [1.25, 980, 2.1]


@pytest.mark.parametrize("text", ["s,v\na,1.250\nb,2.100", "s;v\n0.5;1.250\n1.5;2.100"])
def test_a_lone_point_is_otherwise_a_decimal_point(text):
    assert cells(read(text))["v"][0] == 1.25


def test_one_answer_for_several_columns_is_one_sentence():
    text = "a,b\n-999,1\n1,-999\n2,-999\n4,3\n5,2"
    receipt = read(text, answers={"a:-999": "missing", "b:-999": "missing"}).receipt
    assert [line for line in receipt.decisions if "-999" in line] == [
        "You answered “missing” for “a” and “b”: -999 counts as missing."
    ]


def test_a_header_of_years_stands_over_a_first_row_of_words():
    assert cells(read("land,2019,2020\nA,tbd,none yet\nB,1,2\nC,3,5"))["2019"] == [None, 1, 3]


def test_a_row_labelled_all_is_a_total_even_in_a_short_table():
    assert cells(read("name,x\na,1\nb,2\nc,4\nAll,7"))["x"] == [1, 2, 4]


@pytest.mark.parametrize("more", ["", ",no"])
def test_a_gap_and_then_a_word_among_labelled_rows_start_no_table(more):
    lines = ["5,east", ",west", "soon,east", *(f"{i},west" for i in range(30)), "7,east"]
    table = read("x,site" + (more and ",won") + "".join(f"\n{line}{more}" for line in lines))
    assert cells(table)["x"] == [5, None, None, *range(30), 7]
    assert not table.questions


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("year month t\n2020 Jan 15\n2020 Feb 16\n2020 Mar 19", [15, 16, 19]),
        ("day month t\n1 Jan 15\n2 Jan 16\n3 Jan 19", [15, 16, 19]),
        ("month,t\nJan, 2015\nFeb, 1916\nMar, 1219", [2015, 1916, 1219]),
        ("day t\n01-Jan-2020 10.25\n02-Jan-2020 11.30", [10.25, 11.3]),
    ],
)
def test_a_row_that_looks_like_a_date_has_a_cell_for_each_name(text, wanted):
    assert cells(read(text))["t"] == wanted


def test_a_lone_column_of_dates_keeps_its_name():
    assert list(read("sold on\nJan 2020\nFeb 2020", types={"sold on": "date"}).frame) == ["sold on"]
    assert list(read("sold on\n2020-01-05 10:00\n2020-01-06 11:00").frame) == ["sold on"]
    assert list(read("month of sale\nJan 2020\nFeb 2020").frame) == ["month of sale"]
