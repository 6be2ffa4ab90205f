"""A further file that a model is used on: to score, or to monitor."""

from dataclasses import replace
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import reading, state, widgets
from pages.parts.text import aside, plain, say
from regression_core.export.scoring import ScoredFile, score
from regression_core.presenting.scored import error_on
from regression_core.project.value import Purpose
from regression_core.reading.origin import Origin
from regression_core.wording.numbers import formatted

TAB = "Score a file"


def batch(
    purpose: Purpose, label: str, model: rc.Model, with_y: bool
) -> tuple[Origin, rc.Table] | None:
    """The drop zone, then the file as read, once no question holds up the model's columns."""

    def read(origin: Origin) -> rc.Table:
        options = model.reading(origin.options, with_y=with_y)
        return state.table_of(replace(origin, options=options), purpose)

    def take(origin: Origin) -> None:
        read(origin)
        state.update(batches=state.project().batches | {purpose: origin})

    def reread(origin: Origin) -> None:
        state.put_off(partial(take, origin))

    first_try = reading.keeping_refused(take, purpose)
    widgets.drop_zone(label, first_try)
    reading.refused(first_try, purpose)
    if (origin := state.project().batches.get(purpose)) is None:
        return None
    table = read(origin)
    # A wide file may bring later years, whose names the model cannot know.
    needed = None if model.recipe.stacks else model.columns_read(with_y=with_y)
    reading.receipt(origin, table, reread)
    return None if reading.questions(origin, table, reread, needed) else (origin, table)


def score_a_file(model: rc.Model) -> None:
    if not (found := batch("scoring", "A file with the same x columns", model, with_y=False)):
        return
    origin, table = found
    key = origin, state.model_key()
    scored = state.remember("scored", key, partial(score, model, table), "Predicting")
    if error := state.remember("error", key, lambda: error_on(model, table), "Scoring"):
        say(error)
    hand_back(origin, scored)


def hand_back(origin: Origin, scored: ScoredFile) -> None:
    aside(scored.table.notices)
    stem = f"{origin.name.rpartition('.')[0] or origin.name} scored"
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.download("Download as CSV", f"{stem}.csv", scored.csv)
        if not scored.xlsx_obstacle:
            widgets.download("Download as .xlsx", f"{stem}.xlsx", scored.xlsx)
        counts = ", ".join(
            f"{count:,} {status.replace('_', ' ')}" for status, count in scored.counts.items()
        )
        st.markdown(plain(f"Rows: {counts}."))
    st.dataframe(
        formatted(scored.head(50)).rename_axis("Line"),
        height=280 if len(scored.cells) > 7 else "content",
        column_config={"status": {"width": 140}},
    )
    aside(["The first rows. The download has every row, with your own cells as they were."])
    aside(filter(None, [scored.xlsx_obstacle]))
