"""The widgets for a model's options. Each shows the spec and changes it; none keeps a value."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, get_args

import streamlit as st

import regression_core as rc
from pages.parts import state
from pages.parts.text import plain
from regression_core.columns.choices import Column
from regression_core.columns.source import Source
from regression_core.modelling.means import Logit, Multinomial
from regression_core.modelling.spec import MAX_DEGREE, SIZE_OF, Errors, SeasonName
from regression_core.modelling.variables import Category
from regression_core.project.kinds import options_for
from regression_core.project.options import FAMILIES
from regression_core.wording.equation import errors_label
from regression_core.wording.glossary import HELP

LEVELS = [0.05, 0.01, 0.005, 0.001]
MOST_INTERACTING = 25
ERRORS = {name: errors_label(name) for name in get_args(Errors)}


def _edits(name: str, value: Any, edit: Callable[[rc.Spec, Any], rc.Spec]) -> dict[str, Any]:
    return state.bound(name, value, lambda new: state.set_spec(edit(state.spec(), new)))


def _field(name: str) -> dict[str, Any]:
    value = getattr(state.spec(), name)
    is_several = isinstance(value, tuple)

    def edit(spec: rc.Spec, new: Any) -> rc.Spec:
        changed: dict[str, Any] = {name: tuple(new) if is_several else new}
        return replace(spec, **changed)

    return _edits(name, list(value) if is_several else value, edit)


def _with_degree(name: str, spec: rc.Spec, degree: int) -> rc.Spec:
    return replace(spec, degree=spec.degree | {name: degree})


def panel(spec: rc.Spec, columns: dict[str, Column]) -> None:
    """Only those that the model takes, or that are in use."""
    taken = options_for(spec, Source(state.dataset().table.frame, None))
    used = [columns[name] for name in (spec.y, *spec.x)]
    numbers = [c.name for c in used if c.kind == "number"]
    curvable = [c.name for c in used[1:] if c.kind != "text" and c.name not in spec.categories]
    pairs = [*spec.interactions, *combinations(spec.x[:MOST_INTERACTING], 2)]
    grid = st.grid(6, min_column_width=170, vertical_alignment="bottom")

    def curves(spec: rc.Spec, names: list[str]) -> rc.Spec:
        return replace(spec, degree={name: spec.degree.get(name, 2) for name in names})

    def several(label: str, among: list[Any], field: str, help: str, **more: Any) -> None:
        offered = list(dict.fromkeys([*among, *getattr(spec, field)]))
        if field not in (*taken, "categories"):
            return
        grid.multiselect(
            label, offered, help=help, placeholder="None", select_all=False, **more or _field(field)
        )

    several(
        "Curves",
        curvable,
        "degree",
        "Lets the line bend along a column.",
        **_edits("curves", list(spec.degree), curves),
    )
    several("Logarithms", numbers, "log", "For columns above zero whose effects go by percent.")
    several(
        "Interactions",
        pairs,
        "interactions",
        "Lets one column's slope depend on another.",
        format_func=" × ".join,
        **_field("interactions"),
    )
    if spec.season or any(c.kind == "date" for c in used):
        help_text = "Gives each month, say, of the first date a level of its own."
        several("Seasons", list(get_args(SeasonName)), "season", help_text)
    several(
        "Codes as categories",
        numbers,
        "categories",
        "Numbers that only name groups, such as region 1, 2, 3.",
    )
    for name, degree in spec.degree.items():
        edit = _edits(f"degree {name}", degree, partial(_with_degree, name))
        grid.number_input(plain(f"Degree of {name}"), 2, MAX_DEGREE, **edit)
    with grid:
        _estimation(spec, columns, taken)


def _estimation(spec: rc.Spec, columns: dict[str, Column], taken: set[str]) -> None:
    def column(label: str, field: str, among: list[str], help: str) -> None:
        if field in taken:
            offered = list(dict.fromkeys([*among, *filter(None, [getattr(spec, field)])]))
            st.selectbox(label, offered, index=None, placeholder="None", help=help, **_field(field))

    others = [c for c in columns.values() if c.name != spec.y]
    column(
        "Weights",
        "weights",
        [c.name for c in others if c.kind == "number"],
        "A row of weight 2 is twice as precise: its variance is half.",
    )
    column(
        "Rows that belong together",
        "cluster",
        [c.name for c in others],
        "Such as the pupils of a school, or a patient's visits: clustered errors.",
    )
    if "errors" in taken:
        help_text = (
            "Automatic gives the textbook's figures on sound data, and otherwise allows for what "
            "it finds. HC3 always allows for unequal scatter; Newey-West also for neighbouring "
            "rows being alike."
        )
        labels = ERRORS.__getitem__
        st.selectbox(
            "Standard errors", ERRORS, format_func=labels, help=help_text, **_field("errors")
        )
    if spec.family not in SIZE_OF:
        st.selectbox(
            "Treat y as",
            [family for family in FAMILIES if family not in SIZE_OF],
            format_func=FAMILIES.__getitem__,
            help="Text, yes/no and 0/1 look like classes.",
            **_field("family"),
        )
    alpha = state.project().alpha
    st.selectbox(
        "Significance level",
        sorted({*LEVELS, alpha}, reverse=True),
        help=HELP["Significance level"],
        **state.bound("alpha", alpha, lambda new: state.update(alpha=new)),
    )
    if "intercept" in taken:
        help_text = "Without it, the line goes through zero."
        st.checkbox("Intercept", help=help_text, **_field("intercept"))


def textbook_switch(fit: rc.Fit) -> None:
    """Only where it would change something, so that sound data has no further control."""
    is_on = fit.spec.errors == "classical"
    if is_on or fit.uncertainty.notice:
        held = _edits(
            "textbook", is_on, lambda s, on: replace(s, errors="classical" if on else "auto")
        )
        st.toggle("Textbook figures", help=HELP["Textbook figures"], **held)


def _reference(
    variable: Category, label: str, shown: int, reference_of: Callable[[int], int]
) -> None:
    def edit(spec: rc.Spec, code: int) -> rc.Spec:
        return replace(
            spec, reference=spec.reference | {variable.name: variable.levels[reference_of(code)]}
        )

    labels = [str(level) for level in variable.levels]
    store = _edits(
        f"reference {variable.name}", labels[shown], lambda spec, new: edit(spec, labels.index(new))
    )
    st.selectbox(plain(label), labels, **store)


def predicted_class(fit: rc.Fit) -> None:
    """With two classes, which one the probabilities are of."""
    if isinstance(fit.mean, Logit):
        _reference(fit.mean.y, "Class predicted", fit.mean.positive, lambda code: 1 - code)


def reference_levels(fit: rc.Fit) -> None:
    variables = [term.column for term in fit.encoding.levels.values() if not term.complete]
    if isinstance(fit.mean, Multinomial):
        variables.insert(0, fit.mean.y)
    if variables:
        with st.grid(5, min_column_width=180):
            for x in variables:
                _reference(x, f"Reference {x.name}", fit.references[x.name], lambda code: code)
