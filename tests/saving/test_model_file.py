import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from samples import HOSTILE, hostile_rows, rows
from taken_away import places

import regression_core as rc
from regression_core.export.formula import formulas
from regression_core.presenting import presenter_of
from regression_core.saving import model_2
from regression_core.saving.model_file import MODEL_FILE
from regression_core.wording.monitoring import verdict

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODELS = [
    (
        "y",
        ["x", "site", "day"],
        {"log": ["y"], "degree": {"x": 2}, "interactions": [("x", "site")]},
    ),
    ("y", ["site", "z"], {"intercept": False, "weights": "w", "errors": "hac", "leave_out": [3]}),
    ("y", ["x"], {"method": "median_median"}),
    ("y", ["x", "z"], {"method": "huber", "alpha": 0.01}),
    ("won", ["x", "site"], {"reference": {"won": "yes"}}),
    ("grade", ["x", "y"], {}),
    ("y", ["x", "site", "day"], {"method": "flexible"}),
    ("won", ["x", "site"], {"method": "flexible"}),
]


@pytest.mark.parametrize(("y", "x", "options"), MODELS)
def test_a_saved_model_predicts_and_monitors_exactly_as_before(y, x, options, tmp_path):
    model, new = rc.fit(rows(), y, x, **options).model.with_threshold(0.3), rows(50, 1)
    model.save(tmp_path / "model.json")
    loaded = rc.load_model(tmp_path / "model.json")
    pd.testing.assert_frame_equal(loaded.predict(new), model.predict(new), check_exact=True)
    assert verdict(rc.monitor(loaded, new)) == verdict(rc.monitor(model, new))
    assert (loaded.spec, loaded.notices) == (model.spec, model.notices)
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_labels_keep_their_types_and_their_text():
    frame = hostile_rows().assign(flag=lambda r: r.index % 2 == 0, code=lambda r: r.index % 3 / 2)
    model = rc.fit(frame, HOSTILE[-1], [HOSTILE[0], "flag", "code"], categories=["code"]).model
    assert repr(rc.load_model(model.to_json()).encoding) == repr(model.encoding)


def test_version_1_files_open_and_predict_what_r_does():
    # From R's predict on lm(y ~ x + g) and glm(k ~ x, binomial), with x = 1:8, g = c("a", "b"),
    # y = c(2.1, 4.9, 6.2, 8.8, 9.7, 13.1, 14.3, 16.8) and k = c(0, 0, 1, 0, 0, 1, 1, 1).
    new = {"x": 4.5, "g": "b"}
    line = rc.load_model(FIXTURES / "version_1_linear.json").predict(new).iloc[0]
    assert list(line[:3]) == pytest.approx([9.89875, 9.23264402926, 10.5648559707])
    chances = rc.load_model(FIXTURES / "version_1_logistic.json").predict({"x": 6}).iloc[0]
    assert chances["p_1"] == pytest.approx(0.775618697468)


@pytest.mark.parametrize("name", ["curved", "weighted", "median", "huber", "two", "three"])
def test_version_1_files_predict_exactly_what_their_release_did(name):
    wanted = json.loads((FIXTURES / "version_1_predictions.json").read_text("utf-8"))
    model = rc.load_model(FIXTURES / f"version_1_{name}.json")
    for upgraded in (model, rc.load_model(model.to_json())):
        found = upgraded.predict(wanted["rows"])
        # Another processor's exp and log may differ in the last bit.
        pd.testing.assert_frame_equal(
            found, pd.DataFrame(wanted[name]).astype(found.dtypes), rtol=1e-14, atol=0
        )


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("version_2/*.json")), ids=lambda p: p.stem)
def test_version_2_files_predict_what_their_release_did(path):
    wanted = json.loads((FIXTURES / "version_2_predictions.json").read_text("utf-8"))
    found = rc.load_model(path).predict(wanted["rows"])
    pd.testing.assert_frame_equal(
        found, pd.DataFrame(wanted[path.stem]).astype(found.dtypes), rtol=1e-10, atol=0
    )


def test_the_version_2_files_have_every_kind_of_every_part():
    saved = "".join(path.read_text("utf-8") for path in FIXTURES.glob("version_2/*.json"))
    parts = [part["properties"] for part in model_2.Model.model_json_schema()["$defs"].values()]
    kinds = [part["kind"] for part in parts if "kind" in part]
    allowed = {name for kind in kinds for name in kind.get("enum") or [kind["const"]]}
    assert set(re.findall(r'"kind": "(\w+)"', saved)) == allowed


def test_a_newer_version_asks_for_an_upgrade():
    content = json.loads((FIXTURES / "version_1_linear.json").read_text("utf-8"))
    content["version"] = len(MODEL_FILE.schemas) + 1
    with pytest.raises(rc.RegressionError, match="Upgrade"):
        rc.load_model(json.dumps(content).encode())


@pytest.mark.parametrize(("y", "x", "options"), MODELS)
def test_a_damaged_file_is_refused_or_still_works(y, x, options):
    frame, chance = rows(30), random.Random(0)
    saved, refused = rc.fit(frame, y, x, **options).model.to_json(), 0
    junk = [None, True, -1, 0, 2, 10**30, 1e308, float("nan"), "", "x", "date", [], [[]], [1], {}]
    for _ in range(120):
        content = json.loads(saved)
        holder, key = chance.choice(list(places(content)))
        holder[key] = chance.choice(junk)
        if chance.random() < 0.2:
            del holder[key]
        try:
            model = rc.load_model(json.dumps(content).encode())
        except rc.RegressionError:
            refused += 1
            continue
        with suppress(rc.RegressionError):
            found = model.predict(frame)
            formulas(model), verdict(rc.monitor(model, frame))
            presenter_of(model.mean).prediction(model, found.iloc[0])
    assert refused > 60
