from dataclasses import fields, replace

import pytest
from pydantic import TypeAdapter
from samples import HOSTILE, as_file, rows

import regression_core as rc
from regression_core.columns.choices import columns_of
from regression_core.project.applying import fit_on, passed_over, spec_on
from regression_core.project.options import lost, options_of
from regression_core.project.value import GroupsQuestion, Project, Split
from regression_core.project.workspace import Change, Workspace
from regression_core.reading.origin import Origin

SPEC = rc.Spec(
    "y",
    ("x", "site", "code", "flag"),
    degree={"x": 2},
    log=("y",),
    interactions=(("x", "site"),),
    categories=("code",),
    reference={"site": "1", "code": 1, "flag": True},
    weights="w",
    leave_out=(3, 5),
)
ORIGIN = Origin.of(
    HOSTILE[4],
    b"x,y",
    {"sheet": "B", "header_row": 2, "missing": ["-"], "answers": {"x:code": "missing"}},
    (rc.Keep("day", low="2024-01-31"), rc.Keep("x", high=2.5, without=(1.0, "1"))),
).on_sheet("C", leaving="B")
FULL = Project(
    origin=ORIGIN,
    spec=SPEC,
    alpha=0.01,
    split=Split("group", "site", among=("x",)),
    test_percent=35,
    seed=7,
    folds=4,
    thresholds={"won": {"yes": 0.3}},
    suggested=rc.Spec("y", ("x",)),
    unrelated=("site",),
    pins=(rc.Spec("y", ("z",)), SPEC),
    groups=GroupsQuestion("y", "value", second="", values={"y": 0.1}),
    inputs={"number": {"x": 0.1, "z": None}, "label": {"site": "1"}},
    saved_model=Origin.of("model.json", b"{}"),
    batches={"scoring": Origin.of("new.csv", b"x")},
)


def test_every_field_of_a_project_comes_back_from_json():
    assert all(getattr(FULL, f.name) != getattr(Project(), f.name) for f in fields(Project))
    adapter = TypeAdapter(Project)
    back = adapter.validate_json(adapter.dump_json(FULL))
    assert back == FULL
    assert [type(level) for level in back.spec.reference.values()] == [str, int, bool]


def test_undo_brings_back_what_the_step_changed_and_keeps_later_choices():
    space = Workspace(FULL)
    space.make(Change(FULL, FULL.with_spec(rc.Spec("z", ("x",))), "Tried", is_trial=True))
    space.move_to(replace(space.project, test_percent=50))
    space.undo()
    assert space.project == replace(FULL, test_percent=50)


def test_a_later_change_of_model_ends_the_undo():
    space = Workspace(FULL)
    space.make(Change(FULL, FULL.with_spec(rc.Spec("z", ("x",))), "Tried", is_trial=True))
    space.move_to(later := space.project.with_spec(rc.Spec("z", ("w",))))
    space.undo()
    assert space.project == later


def test_only_the_present_file_and_the_one_before_it_are_held():
    space = Workspace()
    for content in (b"1", b"2", b"3"):
        space.make(Change(space.project, Project(space.receive("a.csv", content)), "Opened"))
        space.drop_unused_files()
    assert list(space.contents.values()) == [b"2", b"3"]
    space.move_to(space.project)
    space.drop_unused_files()
    assert list(space.contents.values()) == [b"3"]


def test_dropping_each_named_option_leaves_the_plain_model():
    spec, steps = replace(SPEC, errors="hc3", intercept=False, family="linear"), 0
    while options := options_of(spec):
        spec, steps = next(iter(options.values())), steps + 1
    assert (spec, steps) == (rc.Spec(SPEC.y, SPEC.x), 12)


def test_what_is_lost_is_named():
    assert lost(FULL, FULL) == ()
    assert lost(FULL, FULL.with_spec(replace(SPEC, degree={}))) == (
        "the saved model “model.json”",
        "the curve in “x”",
    )


def test_a_header_line_belongs_to_its_sheet():
    assert ORIGIN.options == {"sheet": "C", "missing": ["-"]}
    assert ORIGIN.on_sheet("B", leaving="C").options["header_row"] == 2


@pytest.mark.parametrize("stale", [{"site": "south"}, {"x": 1}, {"y": "yes", "x": 1}])
def test_a_reference_level_that_does_not_exist_is_passed_over_with_a_word(stale):
    table = rc.read_table(as_file(rows()))
    spec = rc.Spec("y", ("x", "site"), reference=stale)
    fit = fit_on(table, spec)
    assert list(fit.terms.index)[1:] == ["x", "site[north]", "site[west]"]
    assert len(passed_over(spec, fit)) == len(stale)


def test_a_model_keeps_the_columns_that_are_left():
    own = rc.Spec("y", ("gone", "z"), degree={"gone": 2, "z": 3}, weights="lost")
    assert spec_on(columns_of(rows()), own) == rc.Spec("y", ("z",), degree={"z": 3})
