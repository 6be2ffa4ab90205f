import streamlit as st

from pages.parts import filters, making, plots, reading, sources, state, widgets
from pages.parts.text import aside, say
from regression_core.columns.summary import MOST_CORRELATED, correlations, summarise
from regression_core.export.spreadsheets import to_csv
from regression_core.figures.overview import correlation_map
from regression_core.figures.style import BLUE
from regression_core.wording.overview import (
    number_lengths,
    preview_table,
    summary_figures,
    summary_table,
)


def preview() -> None:
    shown = preview_table(state.dataset().table)
    # The fewest digits that give the number back. "plain" shows 54.5 as 54.49999999999999.
    # Left to itself, the table cuts the first digits off a number that is longer than the rest.
    digits = {
        name: st.column_config.NumberColumn(format="%s", width=24 + 8 * length)
        for name, length in number_lengths(shown).items()
    }
    st.dataframe(shown, height=min(330, 40 + 33 * len(shown)), column_config=digits, placeholder="")
    aside(["The first rows as they were read, by their line in the file."])


def columns() -> None:
    summaries = state.remember("summary", None, lambda: summarise(state.dataset().table))
    bars = st.column_config.BarChartColumn(y_min=0, width=150, color=BLUE)
    st.dataframe(summary_table(summaries), column_config={"Distribution": bars})
    widgets.download("CSV", "columns.csv", lambda: to_csv(summary_figures(summaries)), quiet=True)
    aside(["Outliers lie more than 1.5 interquartile ranges beyond the quartiles."])


def correlation() -> None:
    y = state.spec().y
    found = state.remember("correlations", y, lambda: correlations(state.dataset().table, y))
    if len(found) < 2:
        say("Correlations need two number columns that vary.")
        return
    plots.chart(correlation_map(found), "correlations")
    shown = f"“{y}” and the columns closest to it" if y in found else "the first"
    limit = f" At most {MOST_CORRELATED} are shown: {shown}." * (len(found) == MOST_CORRELATED)
    aside([f"Pearson's r: near 1 or -1, a pair lies close to a straight line.{limit}"])


if not state.has_data():
    widgets.heading("Upload a file, and see the line through it")
    sources.in_full()
    reading.refused()
    plots.preload()
else:
    widgets.heading("What is in my file?")
    sources.in_brief()
    reading.refused()
    file = state.origin(), state.dataset().table, state.read_again
    reading.receipt(*file, filters.choose_rows)
    aside([*state.dataset().table.notices, *state.dataset().set_aside(state.project())])
    reading.questions(*file)
    widgets.way_on("Fit", "Fit a line")
    making.controls()
    widgets.tabs("upload", {"Preview": preview, "Columns": columns, "Correlations": correlation})
