import inspect
from dataclasses import replace

import pytest
from repacking import edited, repacked
from test_project import FULL, ORIGIN

import regression_core as rc
from regression_core.project import archive
from regression_core.reading.steps import Added, Stacked
from regression_core.saving import project_1

CONTENTS = {file.sha256: c for file, c in zip(FULL.files, [b"x,y", b"{}", b"x"], strict=True)}
PACKED = archive.packed(FULL, CONTENTS)


def test_every_choice_and_file_comes_back():
    steps = Added("r", "x / 2"), Stacked(("a", "b"), "year", "value")
    project = replace(FULL, origin=replace(ORIGIN, steps=steps))
    back, contents = archive.unpacked(archive.packed(project, CONTENTS))
    assert (back, contents) == (project, CONTENTS)
    assert repr([back.spec, back.origin.keeps]) == repr([project.spec, project.origin.keeps])


def test_a_model_that_cannot_be_fitted_as_it_stands_is_saved_too():
    project = replace(FULL, spec=rc.Spec("y", ()))
    assert archive.unpacked(archive.packed(project, CONTENTS))[0] == project


def test_the_schema_has_every_option_of_the_reader():
    options = set(inspect.signature(rc.read_table).parameters) - {"source"}
    assert set(project_1.Options.__annotations__) == options


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (PACKED[:-30], "damaged or cut short"),
        (repacked(PACKED, lambda members: members.popitem()), "damaged or cut short"),
        (repacked(PACKED, lambda m: m.update({f"files/{ORIGIN.sha256}": b"x,z"})), "altered"),
        (edited(PACKED, lambda c: c.update(version=2)), "Upgrade"),
        (edited(PACKED, lambda c: c["project"].update(test_percent=99)), "project.test_percent"),
        (edited(PACKED, lambda c: c["project"]["origin"]["options"].update(source="a")), "source"),
        (edited(PACKED, lambda c: c["project"]["spec"].update(degree={"x": 10**6})), "degree"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_project_is_refused_with_the_cause(content, reason):
    with pytest.raises(rc.RegressionError, match=reason):
        archive.unpacked(content)


def test_one_that_unpacks_past_the_readers_limit_is_refused():
    content = repacked(PACKED, lambda members: members.update(more=bytes(300_000_000)))
    with pytest.raises(rc.RegressionError, match="bytes when unpacked"):
        archive.unpacked(content)
