from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import regression_core as rc
from pages.parts import making, plots, state, text, widgets
from regression_core.columns.choices import Column
from regression_core.figures.groups import picture
from regression_core.groups import choosing
from regression_core.groups.cells import Cells
from regression_core.groups.nesting import clustered
from regression_core.groups.pairs import Pairs, pairs_of
from regression_core.groups.t_tests import TTest
from regression_core.groups.variance import Anova
from regression_core.phrases import listed
from regression_core.wording import groups as words
from regression_core.wording.messages import Message

GROUPS, PAIRED, VALUE = "groups", "paired", "value"
WAYS = {GROUPS: "Between groups", PAIRED: "With another column", VALUE: "With a value"}


def kept(field: str, value: Any, stored: Callable[[Any], Any] = lambda new: new) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and changes this field of the question."""

    def store(new: Any) -> None:
        state.update(groups=replace(state.project().groups, **{field: stored(new)}))

    return state.bound(f"groups {field}", value, store)


def pick(label: str, field: str, options: list[str], default: str = "", **more: Any) -> str:
    own = getattr(state.project().groups, field)
    value = own if own in options else default or options[0]
    return str(st.selectbox(label, options, **kept(field, value), **more))


def offer(label: str, field: str, options: list[str], default: str | None = None) -> str | None:
    """A choice that can be empty."""
    own = getattr(state.project().groups, field)
    held = kept(field, (own or None) if own in ("", *options) else default, lambda new: new or "")
    return st.selectbox(
        label, options, None, placeholder="Nothing", help=words.HELP.get(label), **held
    )


def ask() -> choosing.Question:
    columns, rows = state.columns(), len(state.dataset().table.frame)
    # A file of one column has no model, yet its mean can be tested.
    spec = rc.Spec("", ())
    with suppress(rc.RegressionError):
        spec = state.spec()
    if not (numbers := choosing.measures(columns, rows, preferred=spec.y)):
        state.dataset().table.require_settled(column.name for column in columns)
        raise rc.RegressionError("Comparing takes a number column that varies; this file has none.")
    grid, table = st.grid(5, min_column_width=150), state.dataset().table
    with grid:
        y = pick("Number", "y", numbers)
    question = choosing.Question(y, alpha=state.project().alpha)

    groupings = [column for column in choosing.groupings(columns, rows) if column.name != y]
    measured = state.remember("measurements", None, lambda: choosing.measurements(table, columns))
    others = [name for name in measured if name != y]
    ways = [
        way for way, possible in [(GROUPS, groupings), (PAIRED, others), (VALUE, True)] if possible
    ]
    opening = GROUPS if any(choosing.looks_like_groups(c, rows) for c in groupings) else VALUE
    wide = making.side_by_side()
    if wide[2:] or (wide and opening == VALUE):
        making.offer_stacking(f"To compare {listed(wide, 4)} as groups, stack them.")
    elif opening == VALUE:
        reason = "No column looks like groups, but you can compare with a value or a column."
        if others:
            making.offer_stacking(f"{reason} If each group is a column, stack them.")
        else:
            text.aside([reason])
    with grid:
        way = pick("Compare", "way", ways, opening, format_func=WAYS.__getitem__)
        if way == VALUE:
            values = state.project().groups.values
            held = kept("values", values.get(y), lambda new: values | {y: new})
            value = st.number_input(
                "Value", value=None, step=1.0, format="%g", placeholder="Type one", **held
            )
            return replace(question, mean=value)
        if way == PAIRED:
            return replace(question, paired=offer("Second measurement", "paired", others))
        return ask_for_groups(question, groupings)


def ask_for_groups(question: choosing.Question, groupings: list[Column]) -> choosing.Question:
    names = [column.name for column in groupings]
    first = pick("Group by", "first", names)
    rest = [name for name in names if name != first]
    if rest and (second := offer("And by", "second", rest)):
        return replace(question, factors=(first, second))
    question = replace(question, factors=(first,))
    table, columns = state.dataset().table, state.columns()
    found = state.remember(
        "identifiers", first, lambda: choosing.identifiers(table, columns, first)
    )
    if identifiers := [name for name in found if name != question.y]:
        # Pairing unrelated rows costs a little power; not pairing related ones gives a wrong test.
        opening = identifiers[0] if found[identifiers[0]] else None
        question = replace(question, pair_by=offer("Pair rows by", "pair_by", identifiers, opening))
    return replace(question, equal_variance=state.project().groups.equal_variance)


def unpaired() -> list[str]:
    """A word where the test takes rows to be independent that may be the same subjects'."""
    if question.pair_by or not question.factors:
        return []
    work = partial(choosing.subjects, state.dataset().table, state.columns(), question.factors)
    name = state.remember("subjects", question.factors, lambda: work() or "")
    if name in ("", question.y):
        return []
    return [
        f"The same {name} is in several groups, and this test takes those rows to be unrelated. "
        "If they are one subject's, it can mislead: with one row in each group of one column, "
        "use “Pair rows by”."
    ]


def offer_clustering() -> None:
    work = partial(clustered, state.dataset().table, state.columns(), question)
    # The cache takes None for no result.
    (spec,) = state.remember("nested subjects", question, lambda: (work(),))
    if spec is None:
        return

    def go_to_fit() -> None:
        state.set_spec(spec, f"The model now counts each {spec.cluster} once")
        state.session().next_page = "Fit"

    why = f"Each {spec.cluster} has several rows, which this test takes to be unrelated."
    text.alert(Message("warn", why, "It may be too sure."))
    st.button(text.plain(f"Count each {spec.cluster} once, on Fit"), on_click=go_to_fit, wrap=True)


def pairs_by(anova: Anova, factor: str | None) -> Pairs:
    slot, alpha = f"group pairs {factor}", question.alpha
    return state.remember(slot, question, lambda: pairs_of(anova, factor, alpha), "Comparing pairs")


def explained(table: pd.DataFrame, name: str) -> None:
    widgets.table(table, name, shown=words.shown(table, question.alpha))
    text.aside(words.key_to(table))


def test_tab(result: TTest | Anova) -> None:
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


def means_tab(cells: Cells) -> None:
    explained(words.means_table(cells, question.alpha), "means")


widgets.heading("Do these groups differ?")
widgets.need_data()
question = ask()
result = state.remember(
    "groups", question, lambda: choosing.answer(state.dataset().table, question), "Comparing"
)

left, right = st.columns([3, 2], gap="medium")
with left:
    chart = state.remember("groups chart", question, lambda: picture(result, question.alpha))
    plots.chart(chart, "groups")
if isinstance(result, Cells):
    with right:
        text.alert(words.invitation(result, question.alpha))
        text.aside(result.notices)
    means_tab(result)
    st.stop()
tabs: dict[str, Callable[[], None]] = {
    "Test": partial(test_tab, result),
    "Means": partial(means_tab, result.cells),
}
clearest = None
with right:
    if isinstance(result, Anova):
        clearest = pairs_by(result, choosing.opening_factor(result, question.alpha))
        tabs["Pairs"] = partial(pairs_tab, result)
    text.alert(words.verdict(result, clearest, question.alpha))
    offer_clustering()
    widgets.stats(words.panel(result), narrowest=110)
    text.aside([*words.reasons(result), *unpaired()])
    if len(result.cells.counts) == 2 and result.cells.counts.min() > 1:
        label = "Assume equal spreads"
        st.toggle(
            label,
            help=words.HELP[label],
            **kept("equal_variance", state.project().groups.equal_variance),
        )
widgets.tabs("groups", tabs)
