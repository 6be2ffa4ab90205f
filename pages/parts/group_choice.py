"""The widgets that put the question on Groups."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import making, state, text
from regression_core.columns.choices import Column
from regression_core.groups import choosing
from regression_core.phrases import listed
from regression_core.wording.glossary import HELP

GROUPS, PAIRED, VALUE = "groups", "paired", "value"
WAYS = {GROUPS: "Between groups", PAIRED: "With another column", VALUE: "With a value"}


def kept(field: str, value: Any, stored: Callable[[Any], Any] = lambda new: new) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and changes this field of the question."""

    def store(new: Any) -> None:
        state.update(groups=replace(state.project().groups, **{field: stored(new)}))

    return state.bound(f"groups {field}", value, store)


def _pick(label: str, field: str, options: list[str], default: str = "", **more: Any) -> str:
    own = getattr(state.project().groups, field)
    value = own if own in options else default or options[0]
    return str(st.selectbox(label, options, **kept(field, value), **more))


def _offer(label: str, field: str, options: list[str], default: str | None = None) -> str | None:
    """A choice that can be empty."""
    own = getattr(state.project().groups, field)
    held = kept(field, (own or None) if own in ("", *options) else default, lambda new: new or "")
    return st.selectbox(label, options, None, placeholder="Nothing", help=HELP.get(label), **held)


def ask() -> choosing.Question:
    columns, rows = state.columns(), len(state.dataset().table.frame)
    # A file of one column has no model, yet its mean can be tested.
    spec = rc.Spec("", ())
    with suppress(rc.RegressionError):
        spec = state.spec()
    if not (numbers := choosing.measures(columns, rows, preferred=spec.y)):
        state.dataset().table.require_settled(column.name for column in columns)
        raise state.UnsuitedFileError(
            "Comparing takes a number column that varies, and this file has none. Check on Upload "
            "that its numbers were read as numbers."
        )
    grid, table = st.grid(5, min_column_width=150), state.dataset().table
    with grid:
        y = _pick("Number", "y", numbers)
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
        way = _pick("Compare", "way", ways, opening, format_func=WAYS.__getitem__)
        if way == VALUE:
            values = state.project().groups.values
            held = kept("values", values.get(y), lambda new: values | {y: new})
            value = st.number_input(
                "Value", value=None, step=1.0, format="%g", placeholder="Type one", **held
            )
            return replace(question, mean=value)
        if way == PAIRED:
            return replace(question, paired=_offer("Second measurement", "paired", others))
        return _ask_for_groups(question, groupings, spec.x)


def _ask_for_groups(
    question: choosing.Question, groupings: list[Column], x: Sequence[str]
) -> choosing.Question:
    names = [column.name for column in groupings]
    fitted = (c.name for c in groupings if c.name in x and c.kind == "text")
    first = _pick("Group by", "first", names, next(fitted, ""))
    rest = [name for name in names if name != first]
    second = _offer("And by", "second", rest) if rest else None
    question = replace(question, factors=(first, second) if second else (first,))
    question = replace(question, equal_variance=state.project().groups.equal_variance)
    # Pairing unrelated rows costs a little power; not pairing related ones gives a wrong test.
    for label, field in (("Pair rows by", "pair_by"), ("Average rows by", "average_by")):
        if found := subjects(field, question):
            name, is_plain = next(iter(found.items()))
            # The project keeps one identifier of subjects, whether it pairs or averages.
            chosen: Any = _offer(label, "pair_by", list(found), name if is_plain else None)
            return replace(question, **{field: chosen})
    return question


def subjects(field: str, question: choosing.Question) -> dict[str, bool]:
    """The columns to pair or to average by, and whether each plainly names subjects."""
    table, columns = state.dataset().table, state.columns()
    work = partial(choosing.replicated, table, columns, question.factors)
    if field == "pair_by":
        work = partial(choosing.repeated, table, columns, question)
    found = state.remember(field, (question.y, question.factors), work)
    return {name: is_plain for name, is_plain in found.items() if name != question.y}
