"""How a file was read: the receipt, the questions that it leaves open, and the overrides."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.text import plain
from regression_core.phrases import listed
from regression_core.reading import Question
from regression_core.reading.options import SEPARATORS, TYPES
from regression_core.reading.origin import Origin

Reread = Callable[[Origin], None]
ENCODINGS = [
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "gb18030",
    "shift_jis",
]
MOST_QUESTIONS = 4


def receipt(
    origin: Origin, table: rc.Table, reread: Reread, more: Callable[[], None] = lambda: None
) -> None:
    """One line, which opens to the detail and the overrides. `reread` takes the new origin."""
    title = f"**{plain(origin.name)}** · {plain(table.receipt.summary)}"
    title += " :gray[Details, options and filters]"
    # A new title makes a new expander, which must open as the last one was.
    is_open = st.session_state.get("receipt", False)
    detail = st.expander(
        title, is_open, key="receipt", on_change="rerun", icon=":material/receipt_long:"
    )
    if not detail.open:
        return
    found, overrides = detail.columns(2, gap="large")
    with found:
        lines = [*table.receipt.decisions, *table.receipt.left_out]
        st.markdown("\n".join(f"- {plain(line)}" for line in lines))
        for alike in _by_topic(table.answered):
            _answered(alike, origin, reread)
    with overrides:
        _overrides(origin, table, reread)
        more()


def questions(
    origin: Origin, table: rc.Table, reread: Reread, columns: tuple[str, ...] | None = None
) -> bool:
    """Whether there are open questions, about these columns if given. A click answers a topic."""
    topics = _by_topic(
        q for q in table.questions if columns is None or q.column in (None, *columns)
    )
    for first, *rest in topics[:MOST_QUESTIONS]:
        with st.container(border=True):
            also = f" The same goes for {listed((q.column for q in rest), 4)}." if rest else ""
            st.markdown(f":orange[:material/help:] {plain(first.text + also)}")
            row = st.container(horizontal=True)
            for choice, outcome in zip(first.choices, first.outcomes, strict=True):
                answers = {question.key: choice for question in (first, *rest)}
                click = state.attempt(partial(reread, origin.with_answers(answers)))
                row.button(
                    f"**{plain(choice)}**: {plain(outcome)}",
                    f"{first.key}={choice}",
                    on_click=click,
                    wrap=True,
                )
    return bool(topics)


def refused() -> None:
    """Ways to read the file that was last refused."""


def _by_topic(questions: Iterable[Question]) -> list[list[Question]]:
    topics: dict[str, list[Question]] = {}
    for question in questions:
        topics.setdefault(question.topic, []).append(question)
    return list(topics.values())


def _answered(alike: list[Question], origin: Origin, reread: Reread) -> None:
    def store(new: str) -> None:
        reread(origin.with_answers({question.key: new for question in alike}))

    first = alike[0]
    value = state.bound(first.key, origin.options["answers"][first.key], store)
    about = listed([question.column or "the file" for question in alike], 3)
    st.selectbox(plain(f"Your answer on {about}"), first.choices, help=plain(first.text), **value)


def _overrides(origin: Origin, table: rc.Table, reread: Reread) -> None:
    options = origin.options

    def option(name: str, default: Any = None) -> dict[str, Any]:
        def store(new: Any) -> None:
            # Another header line could otherwise have another sheet detected.
            reread(origin.with_options(sheet=table.sheet, **{name: new}))

        return state.bound(name, options.get(name, default), store)

    def pick(label: str, name: str, among: Any, **more: Any) -> None:
        grid.selectbox(label, among, index=None, placeholder="As detected", **option(name), **more)

    st.markdown("**Read it another way**")
    grid = st.grid(3, min_column_width=140)
    pick("Separator", "separator", list(SEPARATORS))
    pick("Decimal mark", "decimal", [".", ","], format_func={".": "point", ",": "comma"}.get)
    pick("Encoding", "encoding", ENCODINGS, accept_new_options=True)
    help_text = "Counted from 1. Type 0 if the file has no header."
    grid.number_input(
        "Header line",
        0,
        value=None,
        placeholder="As detected",
        help=help_text,
        **option("header_row"),
    )
    if len(table.sheets) > 1:
        leaving = str(table.sheet)
        sheet = state.bound("sheet", leaving, lambda new: reread(origin.on_sheet(new, leaving)))
        grid.selectbox("Sheet", table.sheets, **sheet)
    markers = option("missing", [])
    grid.multiselect(
        "Also missing",
        options.get("missing", []),
        placeholder="Type a marker",
        accept_new_options=True,
        **markers,
    )

    row, types = st.grid(3, min_column_width=140), options.get("types", {})
    names = list(table.frame.columns)
    name = row.selectbox(
        "Change the type of", names, **state.choice("typed column", names[0], names)
    )

    def retype(kind: str | None) -> None:
        reread(origin.with_options(types={c: k for c, k in (types | {name: kind}).items() if k}))

    row.selectbox(
        "to",
        TYPES,
        index=None,
        placeholder="As detected",
        **state.bound("type", types.get(name), retype),
    )
