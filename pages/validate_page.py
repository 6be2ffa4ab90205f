import streamlit as st

from pages.parts import assumptions, comparing, splitting, state, widgets
from pages.parts.text import alert, aside, guarded, say
from regression_core.presenting import presenter_of
from regression_core.wording.equation import describe
from regression_core.wording.validation import how_split

widgets.heading("Can I trust it?")
widgets.need_data()
with widgets.needing_a_fit():
    fit = state.fit()
splitting.controls()
show, threshold = presenter_of(fit.encoding), state.threshold()


def headline() -> None:
    validation = state.validation()
    verdict, notes = show.verdict(validation, threshold)
    alert(verdict)
    picture, figures = st.columns([3, 2], gap="medium")
    with figures:
        if fit.encoding.has_threshold:
            splitting.threshold(fit)
        widgets.table(show.scoreboard(validation, threshold), "scores", explained=True)
        say(*notes)
        aside(
            [
                f"{describe(fit.spec)}. {how_split(validation)}",
                *validation.notices,
                *fit.row_notices,
            ]
        )
        widgets.way_on("Predict", "Make a prediction")
    with picture:
        widgets.chart(show.split_chart(validation, threshold), "split")


def test_rows() -> None:
    validation = state.validation()
    widgets.charts(show.test_charts(validation, threshold), "test")
    for table in show.test_tables(validation, threshold):
        widgets.table(table, "classes", explained=True)


with guarded():
    headline()
contents = {
    "Assumptions": assumptions.checks,
    "Test errors": test_rows,
    "Cross-validation": comparing.folds,
    "Compare models": comparing.pinned,
    "Suggest a model": comparing.suggested,
}
widgets.tabs("validate", contents)
