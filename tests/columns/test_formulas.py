import random
import time
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal

import formulas
import numpy as np
import pandas as pd
import pytest
from samples import HOSTILE, hostile_rows

import regression_core as rc
from regression_core.columns.making.functions import FUNCTIONS
from regression_core.columns.making.parsing import written

NAN = np.nan
ROWS = pd.DataFrame(
    {
        "a": [2.5, -3.0, 0.0, NAN],
        "b": [4, 2, 0, 1],
        "unit price": [1.0, 2.0, 3.0, 4.0],
        "mass [kg]": [5, 6, 7, 8],
        "2020": [1, 1, 2, 2],
        "sex": ["Male", " male", "F", None],
        "paid": ["TRUE", "false", "true", None],
        "day": pd.to_datetime(
            ["2024-02-29 08:30", "1969-12-31 23:59", "2023-01-01", None], format="ISO8601"
        ),
    }
)
SAMPLES = {
    "= [Unit Price] * [mass [kg]] + [2020]": [6, 13, 23, 34],
    "-b^2": [16, 4, 0, 1],
    "b^3^2": [4096, 64, 0, 1],
    "2^-b + 50%": [0.5625, 0.75, 1.5, 1],
    "a / b": [0.625, -1.5, NAN, NAN],
    "a ^ b": [39.0625, 9, NAN, NAN],
    "max(a ^ 0.5, 1)": [2.5**0.5, NAN, 1, NAN],
    "b ^ a": [32, 0.125, NAN, NAN],
    "1 / (1 / b)": [4, 2, NAN, 1],
    "b * 0.1 + 0.2 = 0.3": [0, 0, 0, 1],
    "a > 0 or b = 2 and a <> 0": [1, 1, 0, NAN],
    "AND(a >= 0, not(b == 0), b != 9)": [1, 0, 0, NAN],
    "if(b = 0, -1, a / b)": [0.625, -1.5, -1, NAN],
    'if(a > 0, a, "")': [2.5, NAN, NAN, NAN],
    'if(a = "", 9, a)': [2.5, -3, 0, 9],
    "isblank(sex) + 2 * isblank(day)": [0, 0, 0, 3],
    'sex = "MALE"': [1, 1, 0, NAN],
    "sex <> “f” and paid": [1, 0, 0, NAN],
    "paid = TRUE": [1, 0, 1, NAN],
    "log2(b) + log(100) + log(9, 3)": [6, 5, NAN, 4],
    "sqrt(a)": [2.5**0.5, NAN, 0, NAN],
    "exp(1000 * b)": [NAN, NAN, 1, NAN],
    "average(a, b, 1)": [2.5, 0, 1 / 3, NAN],
    "year(day) * 100 + month(day)": [202402, 196912, 202301, NAN],
    "quarter(day) * 100 + day(day)": [129, 431, 101, NAN],
    "hour(day) * 100 + minute(day)": [830, 2359, 0, NAN],
    "weekday(day) * 10 + weekday(day, 2)": [54, 43, 17, NAN],
    'days(day, "2024-01-01")': [59, -19724, -365, NAN],
    "int((day + 1 / 3 - day) * 24)": [8, 8, 8, NAN],
    'day >= "2023-01-01"': [1, 0, 1, NAN],
    "day(date(2024, b + 11, 0))": [28, 31, 31, 30],
    "year(day + 1e9)": [NAN] * 4,
}


def made(formula, rows=ROWS):
    return rc.add_column(rows, "new", formula).frame["new"]


@pytest.mark.parametrize(("formula", "values"), SAMPLES.items())
def test_values(formula, values):
    assert list(made(formula)) == pytest.approx(values, nan_ok=True)


def test_text_and_dates_can_be_made():
    labels = made('if(a > 0, "say ""up""", if(a < 0, sex, ""))')
    assert labels.fillna("gap").tolist() == ['say "up"', " male", "gap", "gap"]
    assert made("max(day, date(2000, 1, b))").astype("str").tolist()[:2] == [
        "2024-02-29 08:30:00",
        "2000-01-02 00:00:00",
    ]


@pytest.mark.parametrize(
    ("name", "rule"), [("round", ROUND_HALF_UP), ("roundup", ROUND_UP), ("rounddown", ROUND_DOWN)]
)
@pytest.mark.parametrize("digits", [-1, 0, 1, 2])
def test_rounding_is_of_the_decimal_number(name, rule, digits):
    exact = [Decimal(count) / 1000 for count in range(-30_000, 30_000, 5)]
    found = made(f"{name}(x, {digits})", pd.DataFrame({"x": list(map(float, exact))}))
    assert found.tolist() == [float(x.quantize(Decimal(1).scaleb(-digits), rule)) for x in exact]


def random_formula(choose, depth):
    """With few brackets, so that precedence decides."""
    if not depth:
        return choose(["A1", "B1", "A1", "B1", "2", "0.5", "-A1", "-3", "B1%"])
    x, y, z = (random_formula(choose, choose(range(depth))) for _ in range(3))
    return choose(
        [f"{x}{sign}{y}" for sign in "+-*/^+-*/^"]
        + [f"({x})", f"IF({x}>{y},{z},1)", f"IF(OR({x}<={y},NOT({z}<>2)),1,2)"]
        + [f"{name}({x})" for name in ("LN", "LOG10", "SQRT", "ABS", "INT", "SIN", "COS")]
        + [f"{name}({x},{y})" for name in ("MIN", "MAX", "SUM", "AVERAGE")]
        + [f"ROUND({x},1)", f"MOD({x},3)", f"{x}*PI()"]
    )


def test_random_formulas_give_what_a_spreadsheet_gives():
    choose, compared = random.Random(0).choice, 0
    rows = pd.DataFrame({"A1": [1.7, -2.3, 0.0], "B1": [3.0, 0.61, -4.0]})
    for _ in range(150):
        formula = f"{random_formula(choose, 3)}+0*A1*B1"
        # The oracle merges a sign with the one after it, before it looks at precedence.
        formula = formula.replace("--", "-1*-").replace("+-", "+1*-")
        sheet = formulas.Parser().ast(f"={formula}")[1].compile()
        for (_, row), ours in zip(rows.iterrows(), made(formula, rows), strict=True):
            theirs = np.asarray(sheet(*row[list(sheet.inputs)]), object).item()
            theirs = NAN if isinstance(theirs, str) else theirs
            # It also carries on from 0^0 and (-3)^1.7, which Excel does not: see SAMPLES.
            if "^" in formula and np.isnan(ours):
                continue
            assert ours == pytest.approx(theirs, rel=1e-9, nan_ok=True), (formula, dict(row))
            compared += np.isfinite(ours)
    assert compared > 250


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("[unit prise] * 2", "Did you mean “unit price”"),
        ("unit price * 2", r"in square brackets: \[unit price\]"),
        ("sqr(a)", "Did you mean sqrt"),
        ("sqrt a", "is a function"),
        ("a +", "ends where"),
        ("(a + b", "not closed"),
        ("a + b)", "character 6"),
        ("[a + b", r"not closed with \]"),
        ('sex = "F', "quotation marks"),
        ("a ** 2", r"with \^"),
        ("a * 1,5", "with a point"),
        ("if(a; 1; 0)", "Put commas"),
        ("2 a", "Put a sign"),
        ("0 < a < 5", "x > 1 and x < 5"),
        ("sex * 2", "text \\(“sex”\\)"),
        ("year(b)", "takes one date"),
        ('if(a > 0, "up", 0)', "two results of one kind"),
        ("average(a)", "two or more numbers of one row"),
        ("2020 - 1", r"The column is \[2020\]"),
        ("a * 1e999", "too large"),
        ("__import__('os')", "no function"),
        ("a.real", "no column"),
        ("(" * 900 + "a", "levels deep"),
        ("+".join("a" * 900), "levels deep"),
        ("a" + "%" * 900, "levels deep"),
        ("a + " * 10**6, "2,000 characters"),
        (None, "as a str"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_says_what_to_do(formula, message):
    with pytest.raises(rc.RegressionError, match=message):
        made(formula)


@pytest.mark.parametrize("name", ["", " ", "a", "Unit_Price", "n" * 201, 3])
def test_a_name_must_be_new(name):
    with pytest.raises(rc.RegressionError, match="name"):
        rc.add_column(ROWS, name, "a")


def test_a_mutated_formula_is_worked_out_or_refused():
    chance, outcomes = random.Random(1), set()
    pieces = [*"()[]\"',%^-=<. 0é\n\0{}", '""', "1e308", "day", "sex", *FUNCTIONS, *SAMPLES]
    for _ in range(2_000):
        text = chance.choice(list(SAMPLES))
        for _ in range(chance.randint(1, 2)):
            start = chance.randrange(len(text) + 1)
            text = text[:start] + chance.choice(["", *pieces]) + text[start + chance.randrange(4) :]
        try:
            outcomes.add(made(text).dtype.kind)
        except rc.RegressionError:
            outcomes.add("refused")
    assert {"f", "refused"} <= outcomes


@pytest.mark.parametrize("name", HOSTILE[1:])
def test_any_name_can_be_used(name):
    rows = hostile_rows()
    assert made(f"2 * {written(name)}", rows).equals(2 * rows[name])


def test_gaps_are_counted_by_cause_and_surprises_are_told():
    table = rc.read_table(b"a,b\n1,2\n,3\n4,0\n5,0\n6,1\n")
    (notice,) = rc.add_column(table, "ratio", "a / b").notices
    assert "1 row with a gap" in notice
    assert "2 rows where it has no answer" in notice
    assert "line 4" in notice
    assert "-(x^2)" in rc.add_column(table, "bell", "exp(-b^2)").notices[0]
    assert rc.add_column(table, "twice", "2 * b").notices == ()


def test_an_open_question_is_asked_first():
    table = rc.read_table(b"day,y\n01/02/2024,1\n03/04/2024,2\n05/07/2024,2\n")
    with pytest.raises(rc.RegressionError, match="Answer with"):
        rc.add_column(table, "month", "month(day)")


def test_a_frame_keeps_its_index_and_is_not_changed():
    rows = ROWS.set_axis(list("wxyz"))
    table = rc.add_column(rows, "new", "1 / b")
    assert table.frame["new"]["x"] == 0.5
    assert "row y" in table.notices[0]
    assert "new" not in rows


def test_a_million_rows_are_quick():
    rows = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (10**6, 2)), columns=["a", "b"])
    start = time.process_time()
    found = made("if(a > b, ln(a) / b^2, sqrt(a))", rows)
    assert time.process_time() - start < 2
    assert np.allclose(found, np.where(rows.a > rows.b, np.log(rows.a) / rows.b**2, rows.a**0.5))
