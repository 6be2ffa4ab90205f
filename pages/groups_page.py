from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

import regression_core as rc
from pages.parts import state, text, widgets
from regression_core.figures.groups import picture
from regression_core.groups import choosing
from regression_core.groups.pairs import Pairs, pairs_of
from regression_core.groups.variance import Anova
from regression_core.wording import groups as words

GROUPS, PAIRED, VALUE = "Between groups", "With another column", "With a value"


def pick(label: str, options: list[str], optional: bool = False) -> str | None:
    held = state.choice(f"groups {label}", None if optional else options[0], options)
    index = None if optional else 0
    return st.selectbox(label, options, index, placeholder="Nothing", **held)


def ask() -> choosing.Question:
    columns, rows = state.columns(), len(state.dataset().table.frame)
    # A file of one column has no model, yet its mean can be tested.
    spec = rc.Spec("", ())
    with suppress(rc.RegressionError):
        spec = state.spec()
    if not (numbers := choosing.measures(columns, rows, preferred=spec.y)):
        state.dataset().table.require_settled(column.name for column in columns)
        raise rc.RegressionError("Comparing takes a number column that varies; this file has none.")
    grid = st.grid(4, min_column_width=160)
    with grid:
        y = str(pick("Number", numbers))
    question = choosing.Question(y, alpha=spec.alpha)

    groupings = [column for column in choosing.groupings(columns, rows) if column.name != y]
    factors, others = [column.name for column in groupings], [name for name in numbers if name != y]
    ways = [
        way for way, possible in [(GROUPS, factors), (PAIRED, others), (VALUE, True)] if possible
    ]
    opening = GROUPS if any(choosing.looks_like_groups(c, rows) for c in groupings) else VALUE
    if opening == VALUE:
        text.aside(["No column looks like groups, but you can compare with a value or a column."])
    with grid:
        way = st.selectbox("Compare", ways, **state.choice("groups way", opening, ways))
        if way == VALUE:
            value = st.number_input(
                "Value", step=1.0, format="%g", **state.choice(f"groups value {y}", 0.0)
            )
            return replace(question, mean=value or 0)
        if way == PAIRED:
            return replace(question, paired=pick("Paired column", others))
        first = pick("Group by", factors)
        rest = [name for name in factors if name != first]
        second = pick("And by", rest, optional=True) if rest else None
    pooled = state.chosen("groups pooled", False)
    return replace(question, factors=tuple(filter(None, [first, second])), equal_variance=pooled)


def pairs_by(anova: Anova, factor: str | None) -> Pairs:
    slot, alpha = f"group pairs {factor}", question.alpha
    return state.remember(slot, question, lambda: pairs_of(anova, factor, alpha), "Comparing pairs")


def explained(table: pd.DataFrame, name: str) -> None:
    widgets.table(table, name)
    text.aside(words.key_to(table))


def test_tab() -> None:
    if notes := words.result_notes(result):
        text.say(*notes)
    explained(words.result_table(result), "test")


def pairs_tab(anova: Anova) -> None:
    factor = choosing.opening_factor(anova, question.alpha)
    if len(question.factors) > 1:
        options = [*question.factors, ""]
        factor = st.radio(
            "Pairs of",
            options,
            format_func=lambda name: text.plain(name or "Their combinations"),
            horizontal=True,
            **state.choice(f"groups pairs {question.factors}", factor or "", options),
        )
    pairs = pairs_by(anova, factor or None)
    text.say(words.pairs_note(pairs))
    explained(words.pairs_table(pairs, question.alpha), "pairs")


def means_tab() -> None:
    explained(words.means_table(result.cells, question.alpha), "means")


widgets.heading("Do these groups differ?")
widgets.need_data()
question = ask()
result = state.remember(
    "groups", question, lambda: choosing.answer(state.dataset().table, question), "Comparing"
)

left, right = st.columns([3, 2], gap="medium")
with left:
    chart = state.remember("groups chart", question, lambda: picture(result, question.alpha))
    widgets.chart(chart, "groups")
tabs, clearest = {"Test": test_tab, "Means": means_tab}, None
with right:
    if isinstance(result, Anova):
        clearest = pairs_by(result, choosing.opening_factor(result, question.alpha))
        tabs["Pairs"] = partial(pairs_tab, result)
    text.alert(words.verdict(result, clearest, question.alpha))
    widgets.stats(words.panel(result), narrowest=110)
    text.aside(words.reasons(result))
    if len(result.cells.counts) == 2 and result.cells.counts.min() > 1:
        label = "Assume equal spreads"
        st.toggle(label, help=words.HELP[label], **state.choice("groups pooled", False))
widgets.tabs("groups", tabs)
