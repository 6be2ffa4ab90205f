"""How a file was read: the receipt, the questions that it leaves open, and a refusal's way out."""

from collections.abc import Callable
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.rereading import Rereading
from pages.parts.text import plain
from regression_core.phrases import listed
from regression_core.presenting.file_lines import lines_read, lines_refused
from regression_core.reading import Question
from regression_core.reading.options import Options
from regression_core.reading.origin import Origin

Reread = Callable[[Origin], None]
MOST_QUESTIONS = 4
_WHICH_WORDS = "Encoding: choose the one in which the file's words read right"


def receipt(
    origin: Origin, table: rc.Table, reread: Reread, more: Callable[[], None] = lambda: None
) -> None:
    """One line, which opens to the detail and the overrides. `reread` takes the new origin."""
    title = f"**{plain(origin.name)}** · {plain(table.receipt.summary)}"
    title += " :gray[See the file, options and filters]"
    # A new title makes a new expander, which must open as the last one was.
    is_open = st.session_state.get("receipt", False)
    detail = st.expander(
        title, is_open, key="receipt", on_change="rerun", icon=":material/receipt_long:"
    )
    controls = Rereading(origin, reread, table.sheet)
    is_unicode = table.style.encoding.startswith("utf")

    def choose_sheet_or_words() -> None:
        if len(table.sheets) > 1:
            controls.choose_sheet(table.sheets)
        if not is_unicode:
            controls.choose_encoding(_WHICH_WORDS, table.style.encoding)

    if not detail.open:
        choose_sheet_or_words()
        return
    found, overrides = detail.columns([5, 4], gap="large")
    with found:
        work = partial(lines_read, state.content(origin), table)
        lines = state.remember("lines", (origin, table.options), work, "Reading the file")
        controls.show(lines)
        sentences = [*table.receipt.decisions, *table.receipt.left_out]
        st.markdown("\n".join(f"- {plain(sentence)}" for sentence in sentences))
    with overrides:
        st.markdown("**Read it another way**")
        choose_sheet_or_words()
        controls.choose_layout(is_text=not table.sheets)
        controls.choose_names_and_types(lines.names)
        if is_unicode and not table.sheets:
            controls.choose_encoding("Encoding")
        _answered(origin, table, reread)
        more()


def questions(
    origin: Origin, table: rc.Table, reread: Reread, columns: tuple[str, ...] | None = None
) -> bool:
    """Whether there are open questions, about these columns if given. A click answers a topic."""
    alike: dict[object, list[Question]] = {}
    for q in (q for q in table.questions if columns is None or q.column in (None, *columns)):
        is_apart = state.chosen(f"apart {q.topic}", False)
        alike.setdefault(q.key if is_apart else (q.topic, q.choices), []).append(q)
    topics = list(alike.values())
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
            if rest:
                row.button(
                    "Answer for each column",
                    f"{first.key} apart",
                    on_click=partial(state.choose, {f"apart {first.topic}": True}),
                    type="tertiary",
                )
    return bool(topics)


def keeping_refused(take: Reread, purpose: str) -> Reread:
    """`take`, after which `refused` can offer other ways to read a file that it turned down."""

    def attempt(origin: Origin) -> None:
        state.workspace().refused = origin
        state.choose({"refused": (origin, purpose)})
        take(origin)
        state.workspace().refused = None

    return attempt


def refused(take: Reread = state.open_file, purpose: str | None = None) -> None:
    """Ways to read the file that was last refused, if it was dropped here."""
    origin = state.workspace().refused
    tried, tried_for = state.chosen("refused", (None, None))
    if origin is None or purpose != (tried_for if tried is origin else None):
        return
    work = partial(lines_refused, state.content(origin), Options.checked(**origin.options))
    # The cache takes None for no result.
    (lines,) = state.remember("refused lines", origin, lambda: (work(),), "Reading the file")
    if lines is None:
        return

    def retry(new: Origin) -> None:
        state.put_off(partial(take, new))

    controls = Rereading(origin, retry, lines.sheet, "refused ")
    with st.container(border=True):
        head = st.container(horizontal=True, horizontal_alignment="distribute")
        head.markdown(f"**{plain(origin.name)}** was not opened. Try reading it another way.")
        head.button("Close", on_click=setattr, args=(state.workspace(), "refused", None))
        found, overrides = st.columns([5, 4], gap="large")
        with found:
            controls.show(lines)
        with overrides:
            if len(lines.sheets) > 1:
                controls.choose_sheet(lines.sheets)
            if not lines.sheets:
                controls.choose_encoding(_WHICH_WORDS)
            controls.choose_layout(is_text=not lines.sheets)


def _answered(origin: Origin, table: rc.Table, reread: Reread) -> None:
    """A box for each answer, or among many for the one that is picked."""
    asked = {question.key: question for question in table.answered}
    keys = list(asked)
    if len(keys) > MOST_QUESTIONS:
        keys = [st.selectbox("Change an answer", keys, **state.choice("answer", keys[0], keys))]

    def store(key: str, new: str) -> None:
        reread(origin.with_answers({key: new}))

    grid = st.grid(2, min_column_width=160) if keys else st
    for key in keys:
        question, value = (
            asked[key],
            state.bound(key, table.options.answers[key], partial(store, key)),
        )
        label = plain(f"Your answer on {listed([question.column or question.topic])}")
        grid.selectbox(label, question.choices, help=plain(question.text), **value)
