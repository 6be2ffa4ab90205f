import streamlit as st

from pages.parts import leaving_out, model_choice, reading, state, widgets
from pages.parts.text import aside, plain, say
from regression_core.presenting import presenter_of, tables
from regression_core.wording.equation import equations

widgets.heading("How does y depend on x?")
widgets.need_data()
file = state.origin(), state.dataset().table, state.read_again
model_choice.controls()
if reading.questions(*file, state.spec().columns):
    st.stop()

with model_choice.ways_out():
    fit = state.fit()
show = presenter_of(fit.mean)
widgets.stats(show.panel(fit))
with st.container(horizontal=True, vertical_alignment="center"):
    if notices := [*state.set_aside(), *fit.notices]:
        st.markdown(f"{widgets.MARKS['info']} :small[{plain(' '.join(notices))}]")
    model_choice.textbook_switch(fit)
    leaving_out.bring_back()
picture, words = st.columns([3, 2], gap="medium")
with words:
    most_terms = max(2, 7 // len(fit.solution.coefficients))
    lines = equations(fit, most_terms)[:3]
    st.container(border=True).markdown("  \n".join(f"**{plain(line)}**" for line in lines))
    name = fit.spec.x[0]
    if len(fit.spec.x) > 1 or fit.threshold:
        with st.container(horizontal=True):
            name = widgets.which_x(fit.spec, "Show the effect of")
            model_choice.predicted_class(fit)
    say(*show.meaning(fit, name))
    aside([" ".join(show.caveats(fit))])
with picture:
    leaving_out.selectable_chart(fit, name, show.effect_chart(fit, name), buttons=words)
with words:
    way_on, verdict = st.columns([1, 3], vertical_alignment="center")
    with way_on:
        widgets.way_on("Validate", "Test it")
    summary = state.diagnosis().summary()
    verdict.markdown(f"{widgets.MARKS[summary.tone]} {plain(summary)}", wrap=True)


def terms() -> None:
    model_choice.reference_levels(fit)
    widgets.table(show.terms(fit), "terms", explained=True)
    if len(whole_columns := tables.column_tests(fit)):
        widgets.table(whole_columns, "column tests")


def residuals() -> None:
    key = state.spec(), name
    if charts := state.remember("residuals", key, lambda: show.residual_charts(fit, name)):
        widgets.charts(charts, "residuals")
    aside([show.ABOUT_RESIDUALS])


def summary_figures() -> None:
    widgets.stats(show.summary(fit))
    if lines != (in_full := equations(fit)):
        st.code("\n".join(in_full), language=None, wrap_lines=True)
    aside(["All from the rows that were fitted. A dash marks what this method does not give."])


widgets.tabs(
    "fit",
    {
        "Terms": terms,
        **({"Residuals": residuals} if show.ABOUT_RESIDUALS else {}),
        "Full summary": summary_figures,
    },
)
