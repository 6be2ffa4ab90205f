import streamlit as st

from pages.parts import assumptions, comparing, splitting, state, widgets
from pages.parts.text import alert, aside, guarded, say
from regression_core.presenting import presenter_of, tables
from regression_core.wording.equation import describe
from regression_core.wording.validation import how_split

widgets.heading("Can I trust it?")
widgets.need_data()
with widgets.needing_a_fit():
    fit = state.fit()
splitting.controls()
show = presenter_of(fit.mean)


def headline() -> None:
    validation = state.validation()
    verdict, notes = show.verdict(validation)
    alert(verdict)
    picture, figures = st.columns([3, 2], gap="medium")
    with figures:
        if fit.threshold:
            splitting.threshold(fit)
        widgets.table(tables.scoreboard(validation), "scores", explained=True)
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
        widgets.chart(show.split_chart(validation), "split")


def test_rows() -> None:
    validation = state.validation()
    widgets.charts(show.test_charts(validation), "test")
    for table in show.test_tables(validation):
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
