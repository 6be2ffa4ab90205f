from functools import partial
from typing import Any

import streamlit as st

from pages.parts import (
    batches,
    fields,
    forecasting,
    models,
    plots,
    solving,
    state,
    takeaway,
    widgets,
)
from pages.parts.text import alert, say
from regression_core.figures.forecast import next_periods
from regression_core.modelling.inputs import PREDICTED
from regression_core.modelling.inverse import can_solve
from regression_core.presenting import presenter_of, ranked_x
from regression_core.presenting.forecast import outlook
from regression_core.presenting.why import why
from regression_core.wording import prediction as words

title, top = st.columns([5, 1], vertical_alignment="center")
with (heading := title.empty()):
    widgets.heading("What is y for this x?")
model = models.need_model()
show = presenter_of(model.mean)
fit = None if state.project().saved_model else state.fit()
names = ranked_x(fit) if fit else list(model.spec.x)
periods = forecasting.periods(model)


def predict() -> None:
    inputs, outputs = st.columns([1, 1.5] if len(model.spec.x) > 5 else [1, 3], gap="medium")
    with inputs:
        forecasting.ask(model)
        given = fields.for_each_x(model, names)
        models.about(model)
        if model.spec.curve and can_solve(model):
            solving.way_in(model)
    with outputs:
        answer(given)
    if periods and fit:
        with inputs:
            forecasting.offer_remedy()


def answer(given: dict[str, Any]) -> None:
    found = model.predict(given).iloc[0]
    caution = words.caution(model, given, found["status"])
    if found["status"] not in PREDICTED:
        if caution:
            alert(caution)
        return
    stats, sentence = show.prediction(model, found)
    widgets.answer(stats)
    if caution:
        alert(caution)
    else:
        say(outlook(model, periods, fit) if periods > 1 and not model.size else sentence)
    if reasons := why(model, given):
        plots.chart(reasons, "why")
    picture = st.container()
    name = widgets.which_x(names, "Chart along") if show.CHARTS_ALONG_X else names[0]
    with picture:
        if periods:
            chart = next_periods(model, periods, given, fit)
        else:
            chart = show.prediction_chart(model, name, given, fit)
        plots.chart(chart, "prediction")


if solving.is_open() and can_solve(model):
    with heading:
        widgets.heading("What is x for this y?")
    weight = solving.one_reading(model, fit)
else:
    predict()
with top.container(horizontal_alignment="right"):
    takeaway.menu(model)
widgets.tabs(
    "predict",
    {
        "Next periods": periods > 0 and partial(forecasting.table, model, periods),
        batches.TAB: partial(batches.score_a_file, model),
        solving.TAB: can_solve(model) and (lambda: solving.many_readings(model, fit, weight)),
        "Load a saved model": models.loader,
    },
)
