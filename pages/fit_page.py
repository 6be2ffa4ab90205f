import streamlit as st
from plotly.graph_objects import Figure

from pages.parts import (
    assumptions,
    colours,
    counts,
    leaving_out,
    model_choice,
    model_options,
    plots,
    reading,
    state,
    suggesting,
    takeaway,
    widgets,
)
from pages.parts.text import MARKS, alert, aside, guarded, lead, plain
from regression_core.figures import importance
from regression_core.figures.lines import effect
from regression_core.figures.style import SHORT
from regression_core.modelling import effects
from regression_core.modelling.means import Numeric
from regression_core.presenting import describer_of, ranked_x, tables
from regression_core.wording.equation import equations
from regression_core.wording.glossary import HELP
from regression_core.wording.messages import Message

widgets.heading("How does y depend on x?")
widgets.need_data()
file = state.origin(), state.dataset().table, state.read_again
model_choice.controls()
if reading.questions(*file, state.spec().columns):
    st.stop()
if not state.spec().x:  # as when one x is being swapped for another, which is no fault
    alert(Message("info", "Choose at least one x column."))
    st.stop()

with model_choice.ways_out():
    fit = state.fit()
show, is_flexible = describer_of(fit), fit.spec.method == "flexible"
names = ranked_x(fit)
name = state.chosen("shown x", names[0], names)
says, *says_too = show.meaning(fit, name)
caveats = show.caveats(fit)
# Where there is a table of terms, the caveats about them stand under it.
on_terms = [] if is_flexible or fit.terms.empty else caveats[:-1]
lead(says)
with st.container(horizontal=True, vertical_alignment="center"):
    if notices := [*state.set_aside(), *fit.notices]:
        notice = f"{MARKS['info']} :small[{plain(' '.join(notices))}]"
        st.container().markdown(notice)
    model_options.textbook_switch(fit)
    leaving_out.bring_back()
counts.offer(fit)
picture, words = st.columns([3, 2], gap="medium")
with words:
    panel = show.panel(fit)
    widgets.stats(panel, most=3 if len(panel) > 5 else 2)
    # Those of many classes would be a wall, and are in the full summary.
    if lines := equations(fit, 4 // len(fit.mean.sides)) if len(fit.mean.sides) < 3 else []:
        st.container(key="equation").markdown("  \n".join(map(plain, lines)))
    if says_too:
        st.markdown("  \n".join(map(plain, says_too)))
    aside([" ".join(caveats[len(on_terms) :])])
with picture:
    with st.container(horizontal=True, key="chart-choices"):
        widgets.which_x(names, "Show the effect of")
        model_options.predicted_class(fit)
        colour = colours.choice(fit, name)
    chart = effect(fit, name, colour) if colour else show.effect_chart(fit, name)
    leaving_out.selectable_chart(fit, name, chart, buttons=words)
with words:
    with st.container(horizontal=True):
        widgets.way_on("Validate", "Test it")
        suggesting.button()
        takeaway.menu()
    checked = st.empty()
    if is_flexible and len(names) > 1:
        plots.chart(importance.columns_that_matter(fit, 4), "first columns")


def terms() -> None:
    widgets.table(show.terms(fit), "terms", explained=True)
    aside(on_terms)
    model_options.reference_levels(fit)
    if len(whole_columns := tables.column_tests(fit)):
        widgets.table(whole_columns, "column tests")


def seasons() -> None:
    widgets.table(show.terms(fit), "seasons")


def columns() -> None:
    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        plots.chart(importance.columns_that_matter(fit, 20), "columns")
    with figures:
        widgets.table(tables.importance(fit), "importance", explained=True)


def curves() -> None:
    def draw() -> list[Figure]:
        return [
            show.effect_chart(fit, x).update_layout(showlegend=False, height=SHORT)
            for x in names[:6]
        ]

    plots.charts(state.remember("curves", (state.spec(), fit.alpha), draw), "curves")


def pairs() -> None:
    plots.charts([importance.pair(fit, *pair) for pair in effects.pairs(fit)[:6]], "pairs")
    aside(["Lines that are not parallel show how one column's effect depends on the other."])


def residuals() -> None:
    key = state.spec(), name
    if charts := state.remember("residuals", key, lambda: show.residual_charts(fit, name)):
        plots.charts(charts, "residuals")
    aside([HELP["Residual"]])


def summary_figures() -> None:
    widgets.stats(show.summary(fit))
    if lines != (in_full := equations(fit)):
        st.code("\n".join(in_full), language=None, wrap_lines=True)
    aside(["All from the rows that were fitted. A dash marks what this method does not give."])


widgets.tabs(
    "fit",
    {
        "Terms": len(fit.terms) > 0 and terms,
        "Seasons": fit.terms.empty and bool(fit.encoding.seasons) and seasons,
        "Curves": is_flexible and len(names) > 1 and curves,
        "Pairs": is_flexible and bool(effects.pairs(fit)) and pairs,
        "Which columns matter": len(names) > 1 and columns,
        "Residuals": isinstance(fit.mean, Numeric) and residuals,
        "Full summary": summary_figures,
    },
)
# Last, so that nothing waits for the checks.
with checked.container(), guarded():
    assumptions.in_a_line(fit)
