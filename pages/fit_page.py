import streamlit as st

import regression_core as rc
from pages.parts import leaving_out, model_choice, reading, state, widgets
from pages.parts.text import alert, aside, plain, say
from regression_core.presenting import presenter_of, tables
from regression_core.wording import checks
from regression_core.wording.equation import equations
from regression_core.wording.messages import Message

widgets.heading("How does y depend on x?")
widgets.need_data()
file = state.dataset().origin, state.dataset().table, state.read_again
if not state.has_spec() and reading.questions(*file):
    st.stop()
model_choice.controls()
if reading.questions(*file, state.spec().columns):
    st.stop()

fit = state.fit()
show = presenter_of(fit.encoding)
widgets.stats(show.panel(fit))
picture, words = st.columns([3, 2], gap="large")
with words:
    with st.container(horizontal=True):
        name = widgets.which_x(fit.spec, "Show the effect of")
        model_choice.predicted_class(fit)
    st.code("\n".join(equations(fit, most_terms=8)), language=None, wrap_lines=True)
    say(*show.meaning(fit, name))
    aside([" ".join(show.caveats(fit))])
with picture:
    leaving_out.selectable_chart(fit, show.effect_chart(fit, name))
with words:
    if fit.notices:
        alert(Message("info", " ".join(fit.notices)))
    leaving_out.bring_back()
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.way_on("Validate", "Test it")
        summary = state.remember(
            "checks", state.fit_key(), lambda: checks.summary(rc.diagnose(fit)), "Checking"
        )
        st.markdown(f"{widgets.MARKS[summary.tone]} {plain(summary)}", width="stretch")


def terms() -> None:
    model_choice.reference_levels(fit)
    widgets.table(show.terms(fit), "terms")
    if len(whole_columns := tables.column_tests(fit)):
        widgets.table(whole_columns, "column tests")


def residuals() -> None:
    key = state.fit_key(), name
    if charts := state.remember("residuals", key, lambda: show.residual_charts(fit, name)):
        widgets.charts(charts, "residuals")
    aside([show.ABOUT_RESIDUALS])


def summary_figures() -> None:
    widgets.stats(show.summary(fit))
    aside(["All from the rows that were fitted. A dash marks what this method does not give."])


widgets.tabs(
    "fit",
    {
        "Terms": terms,
        **({"Residuals": residuals} if show.ABOUT_RESIDUALS else {}),
        "Full summary": summary_figures,
    },
)
