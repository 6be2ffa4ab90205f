"""The table of one model's terms, or of several models side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from regression_core.arrays import quietly
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes
from regression_core.modelling.terms import Pair, Powers
from regression_core.phrases import joined
from regression_core.presenting import describer_of
from regression_core.presenting.paper import statistics
from regression_core.presenting.paper.paragraph import caveats, label, model_name
from regression_core.presenting.paper.statistics import fixed, rounded
from regression_core.wording.equation import equations
from regression_core.wording.meaning import ratio_of
from regression_core.wording.numbers import confidence, limit_names

Cells = list[list[str]]
STARS = {0.001: "***", 0.01: "**", 0.05: "*"}


@dataclass(frozen=True)
class PaperTable:
    """Plain text, in sections that have a rule between them. The first is the heading."""

    caption: str
    sections: list[Cells]
    note: str

    @property
    def rows(self) -> Cells:
        return [row for section in self.sections for row in section]


@quietly
def of_terms(fit: Fit) -> PaperTable:
    """A model that has no coefficients gives what Fit shows in their place."""
    shown = describer_of(fit).terms(fit)
    names = _term_names(fit)
    columns = {str(shown.index.name): [names.get(name, str(name)) for name in shown.index]}
    if isinstance(fit, ChosenFit):
        columns |= {str(name): list(map(rounded, cells)) for name, cells in shown.items()}
    else:
        columns |= _estimates(fit, shown)
    figures = [f"{name} = {text}" for name, text in statistics.explained(fit).items()]
    if test := statistics.overall_test(fit):
        figures.append(str(test))
    note = " ".join(["; ".join([f"n = {len(fit.rows):,}", *figures]) + ".", *_notes(fit)])
    body = [list(row) for row in zip(*columns.values(), strict=True)]
    return PaperTable(_capitalised(model_name(fit)), [[list(columns)], body] if body else [], note)


def _term_names(fit: Fit) -> dict[str, str]:
    """As a paper has them: a × b for a:b, and x² for x^2."""
    if isinstance(fit, ChosenFit | CurveFit):
        return {}
    names = []
    for term in fit.encoding.terms:
        own = term.names()
        if isinstance(term, Pair):
            first, second = term.first.names(), term.second.names()
            own = [
                f"{first[i]} × {second[j]}"
                for j in term.second.crossing
                for i in term.first.crossing
            ]
        elif isinstance(term, Powers):
            own[1:] = (own[0] + statistics.raised(power) for power in range(2, term.degree + 1))
        names += own
    # Columns can be named so as to clash with those.
    names = names if len(set(names)) == len(names) else fit.encoding.names
    return dict(zip(*map(fit.mean.term_names, (fit.encoding.names, names)), strict=True))


def _estimates(fit: Fit, shown: pd.DataFrame) -> dict[str, list[str]]:
    level = confidence(fit.alpha)
    estimates, errors = shown.iloc[:, 0], shown["Std. error"] * (math.nan if fit.is_exact else 1)
    limits = [shown[name] for name in limit_names(fit.alpha).values()]
    columns = {str(estimates.name): list(map(rounded, estimates, errors))}
    if errors.isna().all():
        return columns
    columns["SE"] = list(map(rounded, errors, errors))
    if of := ratio_of(fit):
        name = f"{of.capitalize()} ratio"
        ratios, intervals = zip(*map(statistics.ratio, shown[name], *limits), strict=True)
        columns |= {name: list(ratios), f"{level} CI": list(intervals)}
    else:
        columns[f"{level} CI"] = list(map(statistics.interval, *limits, errors))
    if "p-value" in shown:
        columns[shown.columns[2]] = list(map(fixed, shown.iloc[:, 2]))
        columns["p"] = list(map(statistics.p_value, shown["p-value"]))
    return columns


@quietly
def side_by_side(fits: Sequence[Fit]) -> PaperTable:
    """A column for each model, on its own rows, with standard errors under the estimates."""
    numbers = [f"({place + 1})" for place in range(len(fits))]
    heading = [["", *numbers], ["", *(label(fit, fit.spec.y) for fit in fits)]]
    cells, body = list(map(_starred, fits)), []
    for term in dict.fromkeys(term for own in cells for term in own):
        estimates, errors = zip(*(own.get(term, ("", "")) for own in cells), strict=True)
        body += [[term, *estimates], ["", *errors]]
    figures = list(map(_figures, fits))
    names = dict.fromkeys(name for own in figures for name in own)
    order = sorted(names, key=lambda name: (name != "n", "(df)" in name))
    footer = [[_capitalised(name), *(own.get(name, "") for own in figures)] for name in order]
    note = ["Standard errors in parentheses."]
    note += [", ".join(f"{stars} p < {level}" for level, stars in reversed(STARS.items())) + "."]
    for number, fit in zip(numbers, fits, strict=True):
        note += [f"{number} {_capitalised(model_name(fit))}.", *_notes(fit)]
    caption = f"Models of {joined(dict.fromkeys(fit.spec.y for fit in fits))}"
    return PaperTable(caption, list(filter(None, [heading, body, footer])), " ".join(note))


def _starred(fit: Fit) -> dict[str, tuple[str, str]]:
    found, names = {}, _term_names(fit)
    for term, estimate, error, _, p, *_ in fit.terms.iloc[fit.shown_order].itertuples():
        # A curve's parameters are not there to be told from zero.
        p = math.nan if fit.is_exact or fit.spec.curve else p
        stars = next((stars for level, stars in STARS.items() if p < level), "")
        error = math.nan if fit.is_exact else error
        below = rounded(error, error)
        found[names.get(term, term)] = rounded(estimate, error) + stars, below and f"({below})"
    return found


def _figures(fit: Fit) -> dict[str, str]:
    found = {"n": f"{len(fit.rows):,}", **statistics.explained(fit)}
    if test := statistics.overall_test(fit):
        found[f"{test.symbol} (df)"] = f"{fixed(test.value)} ({test.df})"
    return found


def _notes(fit: Fit) -> list[str]:
    """What a reader needs to make sense of the terms."""
    references = [
        f"{term.column.levels[term.reference]} for {name}"
        for name, term in fit.encoding.levels.items()
        if not term.complete
    ]
    references += [f"{own.labels[0]} for the {own.cycle}" for own in fit.encoding.seasons]
    notes = statistics.standard_errors(fit)
    if isinstance(fit, ChosenFit):
        if fit.spec.method == "flexible":
            loss = "log loss" if isinstance(fit.mean, Classes) else "RMSE"
            notes.append(f"Importance is the rise in the {loss} when a column is shuffled.")
    elif fit.spec.curve:
        notes.append(f"The curve is {equations(fit)[0]}.")
    else:
        if references:
            notes.append(f"Reference: {joined(references, 99)}.")
        if ratio_of(fit):
            notes.append(f"The terms add up to {joined(fit.mean.sides, 99)}.")
        if dates := [x.name for x in fit.encoding.numbers if x.kind == "date"]:
            notes.append(f"Time ({joined(dates)}) is in days since 1970-01-01.")
    return [*notes, *caveats(fit)]


def _capitalised(text: str) -> str:
    return text if text == "n" else text[0].upper() + text[1:]
