from dataclasses import replace

import streamlit as st

import regression_core as rc
from pages.parts import batches, models, plots, state, widgets
from pages.parts.text import alert, aside
from regression_core.figures.monitoring import over_time, then_and_now
from regression_core.wording import monitoring as words

MOST_CHARTS = 6

widgets.heading("Does it still work on new rows?")
model = models.need_model()
models.about(model, with_notices=False)
label = "Newer rows with the same columns, with or without y"
if not (found := batches.batch("monitoring", label, model, with_y=True)):
    st.stop()

origin, table = found
seen = state.remember(
    "monitored", (origin, state.model_key()), lambda: rc.monitor(model, table), "Comparing"
)
alert(words.verdict(seen))
widgets.stats(words.figures(seen))
aside(seen.notices)
if seen.performance and st.button(
    "Refit on these rows", type="primary" if seen.needs_refit else "secondary"
):
    options, steps = model.reading(origin.options, with_y=True), seen.source.steps
    state.refit(replace(origin, options=options, steps=steps), model)
    st.rerun()

furthest = sorted(
    seen.drifts, key=lambda name: (name not in seen.drifted, -seen.drifts[name].distance)
)
inputs = [then_and_now(seen.drifts[name], name in seen.drifted) for name in furthest[:MOST_CHARTS]]
plots.charts([*over_time(seen), *inputs], "monitor")
if len(furthest) > MOST_CHARTS:
    aside([f"These are the {MOST_CHARTS} inputs that moved most, of {len(furthest)}."])
