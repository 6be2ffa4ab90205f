"""Random tables in random styles come back, and damaged files never crash."""

import csv
import io
import random
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regression_core.errors import RegressionError
from regression_core.reading import read_table

NAMES = ["dose", "Größe", "unit price", "y (kg)", "a,b", "Unit #", "x1", "site"]
LABELS = ["north", "New York", "Zoë", "a, b", "a;b", 'the "big" one', "two\nlines", "None"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y", "%d-%b-%Y"]
NUMBER_FORMATS = ["{:.2f}", "{:,.2f}", "€{:,.2f}", "{:.9e}"]
TITLES = [[], [["Results of the trial"]], [["Report"], ["Made by: the lab"], []], [["# a remark"]]]
FOOTERS = [[], [[]], [[], ["Source: our own survey"]]]

CELLS = {
    "whole": st.integers(0, 90),
    # Never whole, so never a code for missing.
    "number": st.integers(-(10**6), 10**6).map(lambda n: (2 * n + 1) / 4),
    # Past the 12th, so that the order of day and month shows.
    "date": st.builds(datetime, st.integers(1950, 2050), st.integers(1, 12), st.integers(13, 28)),
    "label": st.sampled_from(LABELS),
}


@st.composite
def tables(draw):
    kinds = ["number", *draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=4))]
    rows = draw(st.integers(2, 10))
    table = {}
    for place, name in zip(draw(st.permutations(range(len(kinds)))), NAMES, strict=False):
        cell = CELLS[kinds[place]]
        gappy = cell if place == 0 else st.one_of(cell, cell, st.none())
        table[name] = [draw(cell), *(draw(gappy) for _ in range(rows - 1))]
    return dict(zip(draw(st.permutations(NAMES)), table.values(), strict=False))


@st.composite
def files(draw):
    table = draw(tables())
    number, day = draw(st.sampled_from(NUMBER_FORMATS)), draw(st.sampled_from(DATE_FORMATS))
    marks = draw(st.sampled_from([{}, str.maketrans(".,", ",."), str.maketrans(".,", ", ")]))
    missing = draw(st.sampled_from(["", "NA", "#N/A", "?"]))

    def spell(cell):
        if isinstance(cell, float):
            return number.format(cell).translate(marks)
        if isinstance(cell, datetime):
            return cell.strftime(day)
        return missing if cell is None else cell

    trailing = draw(st.sampled_from([[], [""]]))
    body = [[*map(spell, row), *trailing] for row in zip(*table.values(), strict=True)]
    header = [*table, *trailing]
    rows = [*draw(st.sampled_from(TITLES)), header, *body, *draw(st.sampled_from(FOOTERS))]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=draw(st.sampled_from(",;\t|")),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(rows)
    content = text.getvalue().replace("\r\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    return table, content.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(files())
def test_a_random_table_in_a_random_style_is_read_back(case):
    wanted, raw = case
    table = read_table(raw, answers={"last-row": "data"})
    assert not table.questions
    assert not table.notices
    assert table.frame.astype(object).where(table.frame.notna(), None).to_dict("list") == wanted


@st.composite
def reports(draw):
    """Labelled rows, with the sections, summaries, remarks and ditto marks of a report."""
    figure = st.integers(1, 10**5).map(lambda n: (2 * n + 1) / 4)
    groups = draw(
        st.lists(
            st.lists(st.tuples(figure, figure), min_size=2, max_size=4), min_size=2, max_size=3
        )
    )
    has = draw(st.sets(st.sampled_from(["headings", "subtotals", "total", "mean", "remarks"])))
    ditto = draw(st.sampled_from([None, '"', "〃"]))
    under = draw(st.sampled_from([[], [["", "kg", "m/s"]], [["", "09:00", "15:00"]]]))
    sites = draw(st.permutations(["North", "SD", "Max", "Old Town"]))
    rows, wanted = [*draw(st.sampled_from(TITLES)), ["site", "<x>", "y"], *under], []
    for number, (site, group) in enumerate(zip(sites, groups, strict=False)):
        rows += [[f"Part {number}", "", ""]] * ("headings" in has)
        for place, (x, y) in enumerate(group):
            remark = ["not final"] * ("remarks" in has and place == 1)
            rows.append([ditto if ditto and place else site, x, y, *remark])
            wanted.append([site, x, y, *[f"Part {number}"] * ("headings" in has)])
        rows += [[f"Total {number}", *np.sum(group, 0)]] * ("subtotals" in has)
    figures = np.concatenate(groups)
    rows += [["Total 2024", *figures.sum(0)]] * ("total" in has)
    rows += [["Average per site", *figures.mean(0).round(2)]] * ("mean" in has)
    mark = draw(st.sampled_from(",;\t"))
    lines = (mark.join(map(str, row)) for row in [*rows, *draw(st.sampled_from(FOOTERS))])
    return wanted, "\n".join(lines).encode()


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(reports())
def test_a_random_report_gives_its_rows_of_data_and_no_others(case):
    wanted, raw = case
    table = read_table(raw)
    assert not table.questions
    assert table.frame.drop(columns="column 4", errors="ignore").to_numpy().tolist() == wanted


def samples():
    frame = pd.DataFrame({"x": [1.5, 2.5, -999], "day": pd.Timestamp(0), "site": ["a", "A", "b"]})
    workbook = io.BytesIO()
    frame.to_excel(workbook, engine="openpyxl")
    return {
        "commas": b'Title\n\nx,day,site\nkg,,\n1.5,01/02/2020,"a\nb"\n"1,234",3/4/20 1:05 PM,A\n'
        b"12%,2020-01-02T10:00Z,NA\nTotal,,\n\nx,day,site\n-999,,c\n(2),Mar 2020,d\n",
        "semicolons": "sep=;\nx;y;\n1.234,5 €;−2;\n2,5 €;007;\n;;\nQuelle: wir\n".encode(),
        "aligned": b"# x     y  name\n  1   2.5  New York\n  2        Rome\n  3   4.5  Oslo\n",
        "report": b'g,x,y\n,0,30\nOld,,\na,1,2\n",3,4,late\nSum,4,6\nNew,,\nb,5,6\n,7,9\nN,4,4',
        "utf-16": "x\ty\n1\t2\n3\t4\n".encode("utf-16"),
        "workbook": workbook.getvalue(),
        "parquet": frame.to_parquet(),
    }


def mutated(raw, chance):
    raw = bytearray(raw)
    for _ in range(chance.randint(1, 4)):
        start, source = chance.randrange(len(raw) + 1), chance.randrange(len(raw) + 1)
        pieces = [b"", chance.randbytes(1), raw[source : source + chance.randint(1, 30)]]
        piece = chance.choice([*pieces, bytes([chance.choice(b'",;\t\r\n #.-0')])])
        raw[start : start + chance.choice([0, 1, len(piece), 20])] = piece
    return bytes(raw)


@pytest.mark.parametrize("name", samples())
def test_a_damaged_file_gives_a_consistent_table_or_a_refusal(name):
    chance, sample = random.Random(name), samples()[name]
    for _ in range(60):
        raw = mutated(sample, chance)
        options = chance.choice(
            [{}, {}, {"header_row": chance.randrange(4)}, {"types": {"x": "date", "day": "number"}}]
        ) | chance.choice([{}, {}, {"first_row": chance.randint(1, 5)}, {"last_row": 6}])
        try:
            questions = read_table(raw, **options).questions
            answers = {question.key: chance.choice(question.choices) for question in questions}
            table = read_table(raw, answers=answers, **options)
        except RegressionError:
            continue
        typed = table.typed()
        assert list(typed.columns) == list(table.frame.columns)
        assert set(table.lines) <= set(typed.index)
        assert len(table.lines) == len(table.frame) > 0
