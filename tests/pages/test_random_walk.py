"""Seeded walks over the pages, one from each kind of model. WALK_STEPS makes them longer."""

import os
import random
from datetime import date

import numpy as np
import pytest
from samples import as_file, hostile_rows, rows
from test_every_kind import KINDS, world
from visitor import PAGES, Visitor, session_on

import regression_core as rc
from pages.parts import widgets as parts
from pages.parts.state.tab import Session
from regression_core.project import archive
from regression_core.project.workspace import Workspace

STEPS, SEED = int(os.getenv("WALK_STEPS", "14")), os.getenv("WALK_SEED", "")
WIDGETS = (
    *("selectbox", "multiselect", "radio", "pills", "checkbox", "toggle", "button"),
    *("number_input", "date_input", "text_input", "text_area"),
)
TYPED = ["", "x * 2", "ln(x - 5)", "if(x > 4, site, 1)", "site", "1\n2.5", "y", "[", "a\tb\n1\t2"]
PANELS = ["receipt", "export", "each column"]


def awkward_rows():
    frame = rows(14, 3).assign(same=1, blank=None, name=list("abcdefghijklmn"), flag=[0, 1] * 7)
    return frame.assign(z=frame["z"].mask(frame.index < 3), twice=2 * frame["x"])


WORLD = world()[:60]
FILES = [
    *map(as_file, [WORLD, WORLD[5:], WORLD.drop(columns="site"), WORLD.assign(x="soon")]),
    *map(as_file, [hostile_rows(), awkward_rows(), rows(4)[["x", "y"]], rows(9)[["site"]]]),
    b"Survey\n\nx;y;2001;2002\n1,5;99;3;4\n2;3;4;5\n3;2;7;5\n4;5;1;2\nTotal;109;15;16\n",
    b"x,y\n",
]


@pytest.fixture
def downloads(monkeypatch):
    """By file name, what each download button on the last page would give."""
    offered, button = {}, parts.download

    def noted(label, name, content, **more):
        offered[name] = content
        return button(label, name, content, **more)

    monkeypatch.setattr(parts, "download", noted)
    return offered


def use(widget, chance):
    match widget.type:
        case "selectbox":
            widget.select_index(chance.randrange(len(widget.options)))
        case "multiselect":
            chosen = chance.sample(widget.options, min(chance.randrange(3), len(widget.options)))
            is_pairs = widget.label == "Interactions"
            widget.set_value([tuple(c.split(" × ")) if is_pairs else c for c in chosen])
        case "radio" | "button_group":
            widget.set_value(chance.choice(widget.options))
        case "number_input":
            value = np.clip(chance.choice([-1, 0, 2, 3, 1000]), widget.min, widget.max)
            widget.set_value(float(value) if widget.proto.data_type else int(value))
        case "date_input":
            widget.set_value(chance.choice([date(2012, 3, 1), date(2400, 1, 1)]))
        case "text_input" | "text_area":
            widget.set_value(chance.choice(TYPED))
        case "button" | "checkbox" | "toggle":
            widget.set_value(widget.type == "button" or not widget.value)


def take_a_step(visitor, chance, saved):
    app, roll = visitor.app, chance.random()
    widgets = [w for kind in WIDGETS for w in app.get(kind) if not w.disabled]
    widgets = [w for w in widgets if getattr(w, "options", True)]
    undo = [w for w in widgets if w.label == "Undo"]
    if roll < 0.22 or not widgets:
        return visitor.go(chance.choice([*PAGES, "fit", "validate", "predict"]))
    if roll < 0.26:
        return visitor.reloaded()
    if roll < 0.36 and app.file_uploader:
        file = chance.choice([*FILES, *saved])
        return visitor.upload(file, chance.choice(["a.csv", "a.csv", "b.csv"]))
    if roll < 0.42:
        panel = chance.choice(PANELS)
        return visitor.open(panel, not visitor.open_tabs.get(panel))
    if roll < 0.54 and app.tabs:
        tabs = "export" if visitor.open_tabs.get("export") else visitor.page
        return visitor.open(f"tabs {tabs}", chance.choice(app.tabs).label)
    if roll < 0.62 and visitor.sliders:
        label, (_, shown) = chance.choice(list(visitor.sliders.items()))
        return visitor.slide(label, chance.choice([shown["texts"][0], shown["texts"][-1]]))
    use(undo[0] if undo and roll > 0.8 else chance.choice(widgets), chance)
    return visitor.run()


def figures(visitor):
    tables = [table.value.to_numpy().tolist() for table in visitor.app.table]
    return visitor.metrics, tables


def from_nothing(visitor):
    """The same page from the saved project alone, with no result worked out before."""
    saved = archive.packed(visitor.project, visitor.workspace.contents)
    project, contents = archive.unpacked(saved)
    assert project == visitor.project
    held = visitor.app.session_state["session"]
    space = Workspace(project, contents, changes=list(held.workspace.changes))
    return visitor.reloaded(Session(space, dict(held.view)))


@pytest.mark.parametrize("kind", KINDS)
def test_a_random_walk_meets_no_exception_no_dead_end_and_no_stale_figure(kind, downloads):
    chance, (y, x, options) = random.Random(kind + SEED), KINDS[kind]
    visitor = Visitor(session_on(WORLD, rc.Spec.of(y, x, **options))).go("fit")
    saved = [rc.fit(WORLD, y, x, **options).model.to_json()]
    saved.append(archive.packed(visitor.project, visitor.workspace.contents))
    for _ in range(STEPS):
        before = visitor.project
        downloads.clear()
        visitor = take_a_step(visitor, chance, saved)
        if downloads:
            assert downloads[chance.choice(sorted(downloads))]()
        if visitor.app.error:
            assert any(map(visitor.app.get, [*WIDGETS, "page_link", "file_uploader"])), visitor.text
        if visitor.project != before and visitor.project.files:
            assert figures(visitor) == figures(from_nothing(visitor)), visitor.text
