"""Cells that hide what they are: flags, abbreviations, durations, short years, zones and codes."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

import regression_core as rc
from regression_core.export.scoring import score

day = pd.Timestamp


def file_of(cells, name="v", separator="\t"):
    text = io.StringIO()
    rows = ([cell, 3 * place + place % 2] for place, cell in enumerate(cells))
    csv.writer(text, delimiter=separator).writerows([[name, "y"], *rows])
    return text.getvalue().encode()


def read(cells, name="v", **options):
    return rc.read_table(file_of(cells.split("|"), name), **options)


def values(table):
    assert not table.questions
    return [None if pd.isna(cell) else cell for cell in table.frame.iloc[:, 0]]


@pytest.mark.parametrize(
    ("cells", "wanted", "told"),
    [
        ("103 p|90 bep|78 |: c", [103, 90, 78, None], "“103 p”"),
        ("74.0#|73.2|71.1*|70.5 (p)|69.1E|68[3]", [74, 73.2, 71.1, 70.5, 69.1, 68], "“74.0#”"),
        ("1,5 p|2,5|3,25 e", [1.5, 2.5, 3.25], "flags"),
        ("12%*|15%", [0.12, 0.15], "flags"),
        ("57.3K|1.2M|950", [57_300, 1_200_000, 950], "“57.3K”"),
        ("57.3K|950", [57_300, 950], "multiplied"),
        ("$1.2M|$900K|-$2bn", [1.2e6, 9e5, -2e9], "multiplied"),
        ("£1.2m|£3.5m", [1.2e6, 3.5e6], "multiplied"),
        ("1,2 Mio. €|3,5 Mrd. €", [1.2e6, 3.5e9], "multiplied"),
        ("3.5万|1.2億|900", [35_000, 1.2e8, 900], "multiplied"),
        ("１２３|４５．５|－７|8", [123, 45.5, -7, 8], ""),
        ("１，２３４円|５６７円", [1234, 567], "円"),
        ("١٢٣|٤٥", [123, 45], ""),
        ("12|7|007|130|45", [12, 7, 7, 130, 45], "“007”"),
        ("1 day|2 days|5 days", [1, 2, 5], "day"),
        ("2:03:30|3:00:00", [123.5, 180], "in minutes"),
        ("59:30|1:02:15", [59.5, 62.25], "in minutes"),
        ("3:45|4:30", [3.75, 4.5], "first unit"),
        ("18:30|25:15", [18.5, 25.25], "first unit"),
        ("1h 30m|45m|2h|1 h 5 min 30 s", [90, 45, 120, 65.5], "in minutes"),
        ("30 min|2 hours|1 day", [30, 120, 1440], "in minutes"),
        ("PT1H30M|PT45S|P1DT2H", [90, 0.75, 1560], "in minutes"),
        ("5:00:00|2 days, 12:00:00|-1 day, 23:00:00|-0:30:00", [300, 3600, -60, -30], "minutes"),
    ],
)
def test_numbers_in_disguise_are_read_and_the_user_is_told(cells, wanted, told):
    table = read(cells)
    assert values(table) == wanted
    assert told in " ".join([str(table.receipt), *table.notices])


def test_a_rare_flag_or_wide_digit_deep_in_a_column_is_read():
    for odd in ("7 p", "７"):
        assert values(read("|".join(["5"] * 901 + [odd] + ["5"] * 900)))[901] == 7


@pytest.mark.parametrize(
    "cells",
    [
        "1A|1B|2A|2B",
        "25M|30F|41F|19M",
        "3D|2D",
        "10²|10³",
        "第１組|第２組",
        "09:30|14:00",
        "01|02|10|11",
        "Spring 2020|Fall 2020",
        "Set 2001|Set 2002",
        "Gen 10|Gen 11|Gen 12",
        "20240101000000000001|20240101000000000002",
        "123456789012345678|123456789012345679|NA",
    ],
)
def test_labels_that_resemble_them_stay_labels(cells):
    assert values(read(cells)) == [None if cell == "NA" else cell for cell in cells.split("|")]


def test_a_name_or_a_type_makes_durations_of_times_of_day():
    assert values(read("09:30|14:00", "duration")) == [9.5, 14]
    assert values(read("09:30|14:00", types={"v": "number"})) == [9.5, 14]


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("2021.04.17.", "2021-04-17"),
        ("2021. 4. 17. 10:00", "2021-04-17 10:00"),
        ("2021. április 17.", "2021-04-17"),
        ("1er août 2020", "2020-08-01"),
        ("lundi 3 fevrier 2020", "2020-02-03"),
        ("15 de marzo de 2020", "2020-03-15"),
        ("5 марта 2020 г.", "2020-03-05"),
        ("5 MAYIS 2020", "2020-05-05"),
        ("２０２４年３月", "2024-03-01"),
        ("2024년 3월 10일", "2024-03-10"),
        ("2024/03/10 1:05:33 PM GMT+1", "2024-03-10 12:05:33"),
        ("2024/03/10 9:00:00 a. m. GMT+5:30", "2024-03-10 03:30"),
        ("Sun Mar 10 2024 13:05:33 GMT-0330 (Newfoundland)", "2024-03-10 16:35:33"),
        ("2024-03-10 09:00 EST", "2024-03-10 09:00"),
        ("2024043022", "2024-04-30 22:00"),
        ("2024043024", "2024-05-01"),
        ("202404302230", "2024-04-30 22:30"),
        ("20240430T223015Z", "2024-04-30 22:30:15"),
        ("202404", "2024-04-01"),
        ("Q2 2024", "2024-04-01"),
        ("98-03-10", "1998-03-10"),
    ],
)
def test_more_spellings_of_a_date(cell, wanted):
    assert values(read(f"{cell}|NA|{cell}", "date")) == [day(wanted), None, day(wanted)]


def test_the_other_months_tell_the_language():
    assert values(read("5 listopada 2020|5 grudnia 2020"))[0] == day("2020-11-05")
    assert values(read("5. listopada 2020.|5. prosinca 2020."))[0] == day("2020-10-05")


@pytest.mark.parametrize(
    ("cells", "topic", "firsts"),
    [
        ("1.150|980", "mark", {"thousands": 1150, "decimal": 1.15}),
        ("$1.150|$980", "mark", {"thousands": 1150, "decimal": 1.15}),
        ("1.150|1.480|2.300", "mark", {"thousands": 1150, "decimal": 1.15}),
        ("300K|310K", "letter", {"multiple": 300_000, "unit": 300, "text": "300K"}),
        ("12B|1|2|3", "letter", {"multiple": 12e9, "unit": 12, "text": "12B"}),
        ("02134|90210|10001|60601", "code", {"number": 2134, "text": "02134"}),
        (
            "3/14/55|7/22/62",
            "century",
            {"1930-2029": day("1955-03-14"), "1969-2068": day("2055-03-14")},
        ),
        (
            "Mar-25|Apr-55",
            "century",
            {"1900-1999": day("1925-03"), "1930-2029": day("2025-03"), "1969-2068": day("2025-03")},
        ),
        (
            "24-03-10|24-03-15",
            "order",
            {"day-first": day("2010-03-24"), "year-first": day("2024-03-10")},
        ),
        (
            "11/03/10|11/03/12",
            "order",
            {
                "day-first": day("2010-03-11"),
                "month-first": day("2010-11-03"),
                "year-first": day("2011-03-10"),
            },
        ),
        (
            "2024043022|2024050100",
            "serial",
            {"date": day("2024-04-30 22:00"), "number": 2024043022},
        ),
        (
            "2024-03-10 09:00 PST|2024-03-10 09:00 EST",
            "zones",
            {"utc": day("2024-03-10 17:00"), "clock": day("2024-03-10 09:00")},
        ),
        ("-1|-1|18|25|47", "-1", {"missing": None, "number": -1}),
        ("-1|-1|0|1|2|3", "-1", {"missing": None, "number": -1}),
        ("9|9|9|1|2|3|4|5", "9", {"missing": None, "number": 9}),
        ("99|99|99|60|62|65|67|70|72", "99", {"missing": None, "number": 99}),
    ],
)
def test_what_could_change_a_number_is_asked(cells, topic, firsts):
    table = read(cells)
    (question,) = table.questions
    assert (question.key, question.choices) == (f"v:{topic}", tuple(firsts))
    assert list(table.frame["v"]) == cells.split("|")
    for choice, first in firsts.items():
        answered = read(cells, answers={question.key: choice})
        assert values(answered)[0] == first
        assert [asked.key for asked in answered.answered] == [question.key]


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ("1|2|3|4|5|98|99|99", ["98", "99"]),
        ("0|3|5|7|10|77|88|99", ["77", "88", "99"]),
        ("18|40|74|998|999", ["998", "999"]),
        ("0|1200|3400|-9|-8|-1|-1", ["-9", "-8", "-1"]),
        ("-2|-1|-1|0|1|2|3", []),
        ("5|6|7|8|9|9|9", []),
        ("90|93|95|96|97|98|99|99|99", []),
    ],
)
def test_one_code_hides_no_other(cells, codes):
    assert [question.topic for question in read(cells).questions] == codes


def test_a_zone_name_beside_an_offset_is_another_zone():
    table = read("2024-03-10 09:00 EST|2024-03-10 09:00 GMT+1", answers={"v:zones": "utc"})
    assert table.answered
    assert values(table) == [day("2024-03-10 14:00"), day("2024-03-10 08:00")]


def test_days_that_would_be_years_apart_are_not_taken_for_years():
    assert values(read("14/03/20|15/03/20|16/03/20"))[0] == day("2020-03-14")


def test_a_column_that_another_settles_still_reports_its_flags():
    table = rc.read_table(b"a\tb\n1,150 p\t2.5\n2,480\t3.5\n")
    assert values(table) == [1150, 2480]
    assert "“1,150 p”" in table.notices[0]


def test_each_column_has_its_own_answer():
    raw = b"a\tb\n1.150\t1.150\n980\t2\n"
    table = rc.read_table(raw, answers={"a:mark": "thousands", "b:mark": "decimal"})
    assert list(table.frame.iloc[0]) == [1150, 1.15]


@pytest.mark.parametrize(
    ("cells", "answer", "new", "meant"),
    [
        ("620|980|1.150|1.480", "thousands", "1.234", 1234),
        ("3/14/25|3/14/35|3/14/55|3/14/70", "1900-1999", "3/14/28", day("1928-03-14")),
        ("24-03-10|24-03-11|24-03-15|24-03-19", "year-first", "24-03-12", day("2024-03-12")),
        ("2024043021|2024043022|2024043023|2024050100", "date", "2024050101", day(2024, 5, 1, 1)),
        (
            "|".join(f"2024-03-10 09:00 {zone}" for zone in ("EST", "CST", "MST", "PST")),
            "utc",
            "2024-03-10 10:00 EST",
            day("2024-03-10 15:00"),
        ),
        ("300K|310K|330K|350K", "unit", "320K", 320),
        ("950|1.2K|57.3K|1.1M", None, "2.5 million", 2.5e6),
        ("103 p|90|119 e|78", None, "１００ p", 100),
        ("55:00|1:02:15|1:10:00|1:30:00", None, "08:00:00", 480),
        ("janeiro 2020|março 2020|maio 2020|junho 2020", None, "abril 2020", day("2020-04")),
    ],
)
def test_a_saved_model_reads_one_new_row_as_the_fitted_ones(cells, answer, new, meant):
    table = read(cells, answers={question.key: answer for question in read(cells).questions})
    model = rc.load_model(rc.fit(table, "y", ["v"], errors="classical").model.to_json())
    scored = score(model, read(new, **model.reading({}, with_y=False)))

    def place(x):
        return x.timestamp() / 86_400 if isinstance(x, day) else x

    line = np.polynomial.Polynomial.fit(list(map(place, values(table))), table.frame["y"], 1)
    assert list(scored.predictions["predicted"]) == pytest.approx([line(place(meant))])


def clock(seconds):
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def abbreviated(n):
    return f"{n / 1e6}M" if n >= 1e6 else f"{n / 1000}K" if n >= 1000 else str(n)


WIDE = str.maketrans("0123456789.-", "０１２３４５６７８９．－")
LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs hr hu ro tr el ru uk bg id ca ja ko zh ar hi"
QUARTERS = st.integers(-(10**5), 10**5).map(lambda n: (2 * n + 1) / 4)
SECONDS = st.integers(1, 400_000).map(lambda seconds: seconds / 60)
DAYS = st.dates(day(1931, 1, 1).date(), day(2029, 1, 1).date()).map(day)
HOURS = st.builds(lambda date, hour: date.replace(hour=hour), DAYS, st.integers(0, 23))
ZONES = {"EST": "Etc/GMT+5", "PDT": "Etc/GMT+7", "CEST": "Etc/GMT-2", "JST": "Asia/Tokyo"}


def in_zone(moment, zone):
    return moment.tz_localize("UTC").tz_convert(zone)


# Each style: its values, how one is written given a random number, and the answers it may need.
STYLES = {
    "flags": (QUARTERS, lambda v, n: f"{v}{['', ' p', '#', '*', ' (e)'][n % 5]}", {}),
    "full width": (QUARTERS, lambda v, n: str(v).translate(WIDE if n % 3 else {}), {}),
    "abbreviated": (
        st.builds(lambda n, power: n * 10**power, st.integers(101, 665), st.integers(0, 6)),
        lambda v, n: abbreviated(v),
        {"letter": "multiple"},
    ),
    "thousands points": (
        st.integers(100, 660).map(lambda n: n * 5),
        lambda v, n: f"{v:,}".replace(",", "."),
        {"mark": "thousands"},
    ),
    "clock": (SECONDS, lambda v, n: clock(round(v * 60)), {}),
    "pandas": (SECONDS, lambda v, n: str(pd.Timedelta(seconds=round(v * 60))), {}),
    "iso": (SECONDS, lambda v, n: pd.Timedelta(seconds=round(v * 60)).isoformat(), {}),
    "closing dot": (DAYS, lambda v, n: f"{v:%Y.%m.%d.}", {}),
    "digits": (HOURS, lambda v, n: f"{v:%Y%m%d%H}", {"serial": "date"}),
    "offset": (
        HOURS,
        lambda v, n: f"{v + pd.Timedelta(hours=n % 23 - 11):%Y/%m/%d %I:%M %p} GMT{n % 23 - 11:+}",
        {},
    ),
    "zones": (
        HOURS.filter(lambda moment: moment.year > 1960),
        lambda v, n: f"{in_zone(v, [*ZONES.values()][n % 4]):%Y-%m-%d %H:%M} {[*ZONES][n % 4]}",
        {"zones": "utc"},
    ),
    **{
        order: (DAYS, lambda v, n, way=way: f"{v:{way}}", {"order": order, "century": "1930-2029"})
        for order, way in [("year-first", "%y-%m-%d"), ("month-first", "%m/%d/%y")]
    },
}


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_random_column_in_each_style_is_read_back(style, data):
    cells, spell, answers = STYLES[style]
    wanted = data.draw(st.lists(cells, min_size=3, max_size=12, unique=True))
    written = [spell(value, data.draw(st.integers(0, 999))) for value in wanted]
    gap = data.draw(st.integers(1, len(wanted)))
    wanted.insert(gap, None)
    written.insert(gap, data.draw(st.sampled_from(["", "NA", "-"])))
    raw = file_of(written, "elapsed", data.draw(st.sampled_from(",;\t")))
    table = rc.read_table(raw, answers={f"elapsed:{topic}": a for topic, a in answers.items()})
    is_number = isinstance(wanted[0], int | float)
    assert values(table) == (pytest.approx(wanted, abs=1e-9) if is_number else wanted)


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_a_year_of_dates_in_any_language(language):
    days = [day(2021, month, 2 * month + 3) for month in range(1, 13)]
    for way in ("long", "d MMM y", "LLLL y")[: 1 if language in ("ja", "ko", "zh") else 3]:
        table = rc.read_table(file_of([format_date(date, way, language) for date in days]))
        assert values(table) == [date.replace(day=1) if "L" in way else date for date in days]


def read_for_model_of(fitted, cells, **options):
    model = rc.load_model(rc.fit(read(fitted), "y", ["v"], errors="classical").model.to_json())
    return rc.read_table(file_of(cells.split("|")), **model.reading(options, with_y=False))


@pytest.mark.parametrize(
    ("fitted", "cells", "wanted"),
    [
        ("2 h|3 h|5 h|6 h", "1h 30m|45 min", [1.5, 0.75]),
        ("2 h|3 h|5 h|6 h", "1|2.5", [1, 2.5]),
        ("1h 30m|2h|45m|3h 5m", "2 h|3 h", [120, 180]),
        ("1 day|2 days|5 days|6 days", "12 hours|36 hours", [0.5, 1.5]),
    ],
)
def test_a_model_reads_times_in_the_unit_that_it_was_fitted_in(fitted, cells, wanted):
    assert values(read_for_model_of(fitted, cells)) == wanted


def test_any_other_change_of_unit_is_a_question():
    files = "2 kg|3 kg|5 kg|6 kg", "500 g|900 g"
    assert [question.key for question in read_for_model_of(*files).questions] == ["v:units"]
    assert values(read_for_model_of(*files, answers={"v:units": "same"})) == [500, 900]
    assert values(read_for_model_of(*files, answers={"v:units": "different"})) == [None, None]


def test_labels_that_differ_in_width_or_a_last_point_are_one():
    assert values(read("North|Ｎｏｒｔｈ|North.|North|10²|102")) == ["North"] * 4 + ["10²", "102"]
