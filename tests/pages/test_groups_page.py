from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import claims
from scipy import stats
from streamlit.testing.v1 import AppTest
from visitor import Visitor, on_fit, session_on

import regression_core as rc
from regression_core.figures.groups import picture

APP = Path(__file__).parents[2] / "app.py"


def harvest(rows=60):
    random, row = np.random.default_rng(0), np.arange(rows)
    frame = pd.DataFrame({"soil": np.take(["clay", "loam", "sand"], row % 3)})
    frame["water"] = np.take(["dry", "wet"], row % 2)
    return frame.assign(before=random.normal(size=rows), crop=random.normal(3 * (row % 3)))


def opened(frame, spec=None, **chosen):
    app = AppTest.from_file(APP, default_timeout=60)
    if frame is not None:
        app.session_state["session"] = session_on(frame, spec, **chosen)
    return app.run().switch_page("pages/groups_page.py").run()


def choose(app, label, option):
    next(box for box in app.selectbox if box.label == label).set_value(option).run()
    assert not app.exception


def small_print(app):
    return " ".join(caption.value for caption in app.caption)


def test_without_data_it_points_to_upload():
    assert "no data yet" in opened(None).info[0].value


def test_the_test_follows_the_choice_of_columns():
    app = opened(frame := harvest())
    assert "Clear evidence that crop differs by soil" in app.success[0].value
    assert "One-way" in small_print(app)

    choose(app, "Group by", "water")
    expected = stats.ttest_ind(*(y for _, y in frame.groupby("water")["crop"]), equal_var=False)
    assert (
        f"No clear evidence that crop differs by water (p = {expected.pvalue:.3g})"
        in app.info[0].value
    )
    assert "Pooled t-test" in small_print(app.toggle[0].set_value(True).run())

    choose(app, "And by", "soil")
    assert "Two-way" in small_print(app)
    choose(app, "Compare", "paired")
    choose(app, "Second measurement", "before")
    assert "Paired t-test" in small_print(app)
    choose(app, "Compare", "value")
    assert "differs from 3" in app.number_input[0].set_value(3).run().info[0].value


@pytest.mark.parametrize(("tab", "column"), [("Means", "90% lower"), ("Pairs", "Higher group")])
def test_tables_are_at_the_users_level(tab, column):
    app = opened(harvest(), rc.Spec("crop", ("before",)), alpha=0.1)
    app.session_state["tabs groups"] = tab
    assert {column, "90% upper"} <= set(app.run().table[0].value.columns)


def test_without_groups_nothing_is_tested_until_it_is_asked_for():
    app = opened(pd.DataFrame({"crop": [2.5, 3.5, 4.5, 9.5]}))
    assert "The mean of crop is 5 (95% interval 0.05269 to 9.947)" in app.info[0].value
    assert not app.success
    assert not app.metric
    assert "differs from 0" in app.number_input[0].set_value(0).run().success[0].value


def test_a_file_without_numbers_says_so():
    assert "number column" in opened(harvest()[["soil", "water"]]).error[0].value


@pytest.mark.parametrize("factors", [["soil"], ["soil", "water"]])
def test_the_picture_does_not_grow_with_the_rows(factors):
    small, large = (
        len(picture(rc.anova(harvest(rows), "crop", factors), 0.05).to_json())
        for rows in (3_000, 300_000)
    )
    assert large < 1.5 * small


@pytest.mark.parametrize("factors", [["soil"], ["soil", "water"]])
def test_labels_stay_text_in_the_picture(factors):
    frame = harvest().replace({"clay": "<b>clay", "dry": "<b>dry"})
    assert "<b>" not in str(picture(rc.anova(frame, "crop", factors), 0.05).to_dict())


def test_rows_with_an_identifier_in_both_groups_are_paired_until_that_is_cleared():
    before, after = [5.5, 7.5, 9.5, 3.5], [6.0, 9.0, 12.0, 4.25]
    drugs = {"drug": list("aaaabbbb"), "ID": [1, 2, 3, 4] * 2}
    app = opened(pd.DataFrame({"hours": before + after, **drugs}))
    assert f"(p = {stats.ttest_rel(before, after).pvalue:.3g})" in app.info[0].value
    assert "With another column" not in app.selectbox[1].options
    choose(app, "Pair rows by", None)
    expected = stats.ttest_ind(before, after, equal_var=False)
    assert f"(p = {expected.pvalue:.3g})" in app.info[0].value


def test_every_pair_is_listed():
    app = opened(harvest().assign(soil=[f"soil {row % 10}" for row in range(60)])[["soil", "crop"]])
    app.session_state["tabs groups"] = "Pairs"
    assert len(app.run().dataframe[0].value) == 45


def test_a_subjects_rows_are_averaged_until_that_is_cleared():
    frame = harvest().assign(plot=[f"p{row % 15}" for row in range(60)])[["soil", "plot", "crop"]]
    app = opened(frame)
    for rows in frame.groupby(["soil", "plot"], as_index=False).mean(), frame:
        expected = stats.f_oneway(*(own["crop"] for _, own in rows.groupby("soil")))
        assert f"{expected.pvalue:.2e}" in [metric.value.replace("\\", "") for metric in app.metric]
        choose(app, "Average rows by", None)


def test_counts_that_grow_with_a_size_are_sent_to_fit_as_rates():
    visitor = on_fit(claims(150)).go("groups").set("Number", "claims")
    assert "grows with holders" in visitor.text
    visitor.click("Model it as a rate")
    assert (visitor.page, visitor.project.spec.x) == ("fit", ("zone",))
    assert visitor.project.spec.exposure == "holders"


def test_subjects_that_run_through_one_of_two_columns_are_paired():
    frame = harvest().assign(plot=[f"p{i // 6 * 3 + i % 3}" for i in range(60)])
    app = opened(frame)
    choose(app, "And by", "water")
    assert "Mixed analysis of variance, as the same plot" in small_print(app)
    choose(app, "Pair rows by", None)
    next(button for button in app.button if button.label == "Pair them").click().run()
    assert "Mixed analysis of variance" in small_print(app)


def test_subjects_that_run_through_both_columns_are_sent_to_fit():
    frame = harvest(120).assign(**{"plot id": np.arange(120) // 6})
    visitor = Visitor(session_on(frame, rc.Spec("crop", ("soil",)))).go("groups")
    visitor.set("And by", "water").click("Allow for that on Fit")
    assert (visitor.page, visitor.project.spec.cluster) == ("fit", "plot id")
