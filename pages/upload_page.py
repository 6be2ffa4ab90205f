import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

import regression_core as rc
from pages.parts import filters, look, making, plots, reading, saving, sources, state, widgets
from pages.parts.text import aside, lead, say
from regression_core.columns.summary import MOST_CORRELATED, correlations, summarise
from regression_core.export.spreadsheets import to_csv
from regression_core.figures.overview import correlation_map
from regression_core.figures.style import BLUE
from regression_core.presenting import describer_of, ranked_x
from regression_core.wording.overview import (
    number_lengths,
    preview_table,
    summary_figures,
    summary_table,
)

FIRST_HEIGHT = 320


def preview() -> None:
    shown = preview_table(state.dataset().table)
    # The fewest digits that give the number back. "plain" shows 54.5 as 54.49999999999999.
    # Left to itself, the table cuts the first digits off a number that is longer than the rest.
    digits = {
        name: st.column_config.NumberColumn(format="%s", width=24 + 8 * length)
        for name, length in number_lengths(shown).items()
    }
    st.dataframe(shown, height=min(330, 40 + 33 * len(shown)), column_config=digits, placeholder="")
    if len(shown) < len(state.dataset().table.frame):
        aside([f"The first {len(shown)} rows."])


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


def first_line(picture: DeltaGenerator, words: DeltaGenerator) -> None:
    """The fit that Fit opens on. Where there is none, that page says why."""
    try:
        fit = state.fit()
    except rc.RegressionError:
        return
    show, name = describer_of(fit), ranked_x(fit)[0]

    def draw() -> Figure:
        bare = {"showlegend": False, "height": FIRST_HEIGHT, "margin_t": 10}
        return show.effect_chart(fit, name).update_layout(bare)

    with picture:
        plots.chart(state.remember("first line", (state.spec(), fit.alpha), draw), "first line")
    with words:
        lead(f"{fit.spec.y} against {name}")


def each_column() -> None:
    label = "Summary and correlations"
    if (detail := st.expander(label, key="each column", on_change="rerun", type="compact")).open:
        with detail:
            widgets.tabs("upload", {"Columns": columns, "Correlations": correlation})


def what_was_read() -> None:
    title, files = st.columns([2, 3], vertical_alignment="bottom")
    with title:
        widgets.heading("What is in my file?")
    with files.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        sources.in_brief()
        saving.controls()
    reading.refused()
    file = state.origin(), state.dataset().read, state.read_again
    reading.receipt(*file, filters.choose_rows)
    aside([*state.dataset().table.notices, *state.dataset().set_aside(state.project())])
    reading.questions(*file)
    if years := making.periods_side_by_side():
        making.offer_stacking(
            f"{years[0]} to {years[-1]} stand side by side. To follow them over time, stack them."
        )
    picture, beside = st.columns([2, 1], gap="medium", vertical_alignment="center")
    with beside:
        words = st.container()
        widgets.way_on("Fit", "Fit a line")
        making.openers([making.ADD] if years else [making.ADD, making.STACK])
    first_line(picture, words)
    making.form(making.ADD)
    if not years:
        making.form(making.STACK)
    making.made()
    each_column()
    preview()


if state.has_data():
    what_was_read()
else:
    look.name()
    st.container(key="promise").markdown("See the line through your data, test it, and predict.")
    sources.in_full(under_them=reading.refused)
    saving.controls()
    plots.preload()
