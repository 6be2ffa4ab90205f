import random

import numpy as np
import pytest
from pydantic import TypeAdapter
from samples import as_file, hostile_rows, rows
from visitor import PAGES, on_fit

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.presenting import describer_of
from regression_core.project.applying import Dataset, fit_on, opening_spec, spec_on
from regression_core.project.value import Project


def awkward_rows():
    frame = rows(14, 3).assign(same=1, blank=None, name=list("abcdefghijklmn"), flag=[0, 1] * 7)
    return frame.assign(z=frame["z"].mask(frame.index < 3), twice=2 * frame["x"])


FILES = [rows(60), hostile_rows(), awkward_rows(), rows(4)[["x", "y"]], rows(9)[["site"]]]


def take_a_step(visitor, chance):
    app, roll = visitor.app, chance.random()
    kinds = ("selectbox", "multiselect", "number_input", "checkbox", "button", "pills")
    widgets = [w for kind in kinds for w in app.get(kind) if not w.disabled]
    if roll < 0.2 or not widgets:
        return visitor.go(chance.choice([*PAGES, "fit", "fit", "validate", "validate", "predict"]))
    if roll < 0.27 and app.file_uploader:
        return visitor.upload(as_file(chance.choice(FILES)), chance.choice(["a.csv", "b.csv"]))
    if roll < 0.42 and app.tabs:
        return visitor.open(f"tabs {visitor.page}", chance.choice(app.tabs).label)
    if roll < 0.5 and visitor.sliders:
        label, (_, shown) = chance.choice(list(visitor.sliders.items()))
        return visitor.slide(label, chance.choice([shown["texts"][0], shown["texts"][-1]]))
    widget = chance.choice(widgets)
    if widget.type == "button" and widget.label in (
        "Fit a line",
        "Test it",
        "Make a prediction",
        "Refit on these rows",
    ):
        return visitor
    if widget.type == "selectbox" and widget.options:
        widget.select_index(chance.randrange(len(widget.options)))
    elif widget.type == "multiselect":
        chosen = chance.sample(widget.options, min(chance.randrange(3), len(widget.options)))
        widget.set_value(
            [tuple(c.split(" × ")) if widget.label == "Interactions" else c for c in chosen]
        )
    elif widget.type == "number_input":
        value = np.clip(chance.choice([-1, 0, 2, 3, 1000]), widget.min, widget.max)
        widget.set_value(float(value) if widget.proto.data_type else int(value))
    elif widget.type in ("button", "checkbox"):
        widget.set_value(widget.type == "button" or not widget.value)
    elif widget.type != "selectbox" and visitor.page == "validate":
        widget.set_value(chance.choice(["normality", "influence", "collinearity", "classic"]))
    return visitor.run()


@pytest.mark.parametrize("seed", range(3))
def test_a_random_walk_meets_no_exception_and_no_stale_figure(seed):
    chance, visitor = (
        random.Random(seed),
        on_fit(FILES[seed % 3]).click("Model options").open("receipt"),
    )
    adapter = TypeAdapter(Project)
    for _ in range(60):
        project = take_a_step(visitor, chance).project
        assert adapter.validate_json(adapter.dump_json(project)) == project
        if visitor.page == "fit" and visitor.metrics and project.spec:
            origin = project.origin
            whole = rc.read_table(visitor.workspace.contents[origin.sha256], **origin.options)
            dataset = Dataset.of(origin, whole)
            columns = columns_of(dataset.table)
            spec = spec_on(columns, project.spec) or opening_spec(dataset, columns)
            fresh = fit_on(dataset.table, spec)
            wanted = [stat.value for stat in describer_of(fresh).panel(fresh)]
            assert [m.value.replace("\\", "") for m in visitor.app.metric][: len(wanted)] == wanted
