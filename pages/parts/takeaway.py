"""The model file, the report, the formula and the script."""

from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import state, widgets
from pages.parts.text import aside, say
from regression_core.export.formula import cells_of, formulas
from regression_core.export.report import report
from regression_core.export.script import script


def menu() -> None:
    """On Fit and on Predict."""


def everything(model: rc.Model) -> None:
    row = st.container(horizontal=True)
    with row:
        widgets.download("Model file", "model.json", model.to_json)
    aside(["The model file holds no rows. Load it here next month to predict or monitor."])
    if state.project().saved_model is None:
        try:
            validation = state.validation()
        except rc.RegressionError:  # the report and the script then say nothing of a test
            validation = None
        origin = state.dataset().origin
        analysis = origin, state.fit(), validation
        with row:
            widgets.download("Report", "report.html", partial(report, *analysis))
            if not origin.is_users_file:
                widgets.download("The data", origin.name, partial(bytes, state.content(origin)))
        st.subheader("In Python", anchor=False)
        st.code(script(*analysis))
    st.subheader("In Excel", anchor=False)
    try:
        found = formulas(model)
    except rc.RegressionError as refusal:  # nobody asked for one, so this is no error
        aside([str(refusal)])
    else:
        say(
            "With " + ", ".join(f"{name} in {cell}" for name, cell in cells_of(model).items()) + ":"
        )
        for name, formula in found.items():
            aside([name])
            st.code(formula, language=None, wrap_lines=True)
        aside(model.notices)
