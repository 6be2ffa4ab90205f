from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

import regression_core as rc
from pages.parts import group_choice, plots, state, text, widgets
from regression_core.columns.source import Source
from regression_core.figures.groups import picture
from regression_core.groups import choosing
from regression_core.groups.cells import Cells
from regression_core.groups.pairs import Pairs, pairs_of
from regression_core.groups.t_tests import TTest
from regression_core.groups.variance import Anova
from regression_core.modelling.counting import plainly_suited
from regression_core.wording import groups as words
from regression_core.wording.counts import better_suited
from regression_core.wording.glossary import HELP


def fit_instead(why: str, label: str, spec: rc.Spec) -> None:
    def go() -> None:
        state.set_spec(spec, "Changed the model")
        state.session().next_page = "Fit"

    widgets.offer(why, label, go)


def better_ways() -> None:
    """Where these tests would mislead, as rows differ in size or are the same subjects'."""
    table, line = state.dataset().table, rc.Spec(question.y, question.factors)
    sized = state.remember("sized", line, partial(plainly_suited, line, Source.of(table)))
    if sized and sized.size:
        fit_instead(*better_suited(sized), sized)
    elif not (question.pair_by or question.average_by):
        work = partial(choosing.subjects, table, state.columns(), question.factors)
        if (name := state.remember("subjects", line.x, work)) in (None, question.y):
            return
        why = f"Each {name} is in several groups, and this test takes those rows to be unrelated."
        if name in group_choice.subjects("pair_by", question):
            groups = replace(state.project().groups, pair_by=name)
            widgets.offer(why, "Pair them", partial(state.update, groups=groups))
        elif name in table.frame:
            fit_instead(why, "Allow for that on Fit", replace(line, cluster=name))


def pairs_by(anova: Anova, factor: str | None) -> Pairs:
    slot, alpha = f"group pairs {factor}", question.alpha
    return state.remember(slot, question, lambda: pairs_of(anova, factor, alpha), "Comparing pairs")


def explained(table: pd.DataFrame, name: str) -> None:
    widgets.table(table, name, explained=True, shown=words.shown(table, question.alpha))


def test_tab(result: TTest | Anova) -> None:
    if corrected := words.corrected(result):
        above, table, below = corrected
        text.say(above)
        explained(table, "corrected test")
        text.say(below)
    explained(words.result_table(result), "test")


def pairs_tab(anova: Anova) -> None:
    factor = choosing.opening_factor(anova, question.alpha)
    if len(question.factors) > 1:
        options = [*question.factors, ""]
        factor = st.radio(
            "Pairs of",
            options,
            format_func=lambda name: text.plain(name or "Their combinations"),
            horizontal=True,
            **state.choice(f"groups pairs {question.factors}", factor or "", options),
        )
    pairs = pairs_by(anova, factor or None)
    text.say(words.pairs_note(pairs))
    explained(words.pairs_table(pairs, question.alpha), "pairs")


def means_tab(cells: Cells) -> None:
    explained(words.means_table(cells, question.alpha), "means")


widgets.heading("Do these groups differ?")
widgets.need_data()
question = group_choice.ask()
result = state.remember(
    "groups", question, lambda: choosing.answer(state.dataset().table, question), "Comparing"
)
if question.factors:
    better_ways()

left, right = st.columns([3, 2], gap="medium")
with left:
    chart = state.remember("groups chart", question, lambda: picture(result, question.alpha))
    plots.chart(chart, "groups")
if isinstance(result, Cells):
    with right:
        text.alert(words.invitation(result, question.alpha))
        text.aside(result.notices)
    means_tab(result)
    st.stop()
tabs: dict[str, Callable[[], None]] = {
    "Test": partial(test_tab, result),
    "Means": partial(means_tab, result.cells),
}
clearest = None
with right:
    if isinstance(result, Anova):
        clearest = pairs_by(result, choosing.opening_factor(result, question.alpha))
        tabs["Pairs"] = partial(pairs_tab, result)
    text.alert(words.verdict(result, clearest, question.alpha))
    widgets.stats(words.panel(result), narrowest=110)
    text.aside(words.reasons(result))
    if len(result.cells.counts) == 2 and result.cells.counts.min() > 1:
        label = "Assume equal spreads"
        st.toggle(
            label,
            help=HELP[label],
            **group_choice.kept("equal_variance", state.project().groups.equal_variance),
        )
widgets.tabs("groups", tabs)
