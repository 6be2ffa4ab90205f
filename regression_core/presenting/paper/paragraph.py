"""One paragraph: what was fitted to which rows, what it found, and how it did on unseen rows."""

import math
import re
from collections.abc import Container
from functools import partial

import numpy as np

from regression_core.arrays import quietly
from regression_core.checks.diagnosis import diagnose
from regression_core.checks.independence import Independence
from regression_core.defaults import ALPHA
from regression_core.judging.suggestion.search import FLATTERED
from regression_core.judging.validation import Validation
from regression_core.modelling import effects, inference
from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes, Count, Logit, Multinomial, Share
from regression_core.modelling.terms import Pair, Season
from regression_core.modelling.uncertainty import Uncertainty
from regression_core.modelling.variables import Category
from regression_core.phrases import counted, joined
from regression_core.presenting import describer_of, ranked_x
from regression_core.presenting.forecast import next_period
from regression_core.presenting.judgement import without_unrelated
from regression_core.presenting.paper import statistics
from regression_core.presenting.paper.statistics import fixed, p_equals, rounded
from regression_core.wording.equation import equations
from regression_core.wording.forecast import cycle, multiplies
from regression_core.wording.meaning import is_indicator, natural_step, ratio_of
from regression_core.wording.numbers import ABSENT, being, confidence, number, value_of
from regression_core.wording.validation import score_name

MOST_TOLD = 5
# What each check finds, as a paper names it.
FAULTS = {
    "linearity": "non-linearity",
    "lack_of_fit": "lack of fit",
    "seasonality": "seasonality",
    "normality": "non-normal residuals",
    "independence": "correlated residuals",
    "equal_variance": "heteroscedasticity",
    "dispersion": "overdispersion",
    "influence": "an influential observation",
    "collinearity": "multicollinearity",
}


@quietly
def paragraph(
    fit: Fit, validation: Validation | None = None, unrelated: Container[str] = ()
) -> str:
    name = model_name(fit)
    article = "an" if name[0] in "aeiou" else "a"
    told = [f"We fitted {article} {name}{_method(fit)} ({_rows(fit)})."]
    told += [*statistics.standard_errors(fit), _as_a_whole(fit), *_findings(fit), *caveats(fit)]
    told += [_failed_checks(fit, unrelated)]
    return " ".join(filter(None, [*told, _held_out(validation) if validation else ""]))


def on_a_chart(fit: Fit) -> tuple[str, list[str]]:
    """What a chart can carry under its title: a name for it, and its lines of text."""
    written = _short_equations(fit)
    scores = [f"{name} = {text}" for name, text in statistics.explained(fit).items()][:1]
    name = "Equation and R²" if written else "R² and n" if scores else "Number of rows"
    return name, [*written, ", ".join([*scores, f"n = {len(fit.rows):,}"])]


def on_a_test_chart(validation: Validation) -> tuple[str, list[str]]:
    key = "r_squared" if "r_squared" in validation.test else "accuracy"
    scores = (
        f"{rows} {score_name(key)} = {statistics.share(own[key]) or ABSENT}, n = {own['n']:,}"
        for rows, own in (("Training", validation.train), ("test", validation.test))
    )
    written = [f"Training fit: {own}" for own in _short_equations(_training_fit(validation))]
    name = "Equation and scores" if written else f"Training and test {score_name(key)}"
    return name, [*written, "; ".join(scores)]


def _training_fit(validation: Validation) -> Fit:
    fit, rows = validation.fit, validation.trained.rows
    sample, solution = validation.sample, validation.solution
    uncertainty = Uncertainty(fit.spec, fit.source, solution, sample, rows)
    return type(fit)(fit.spec, fit.source, rows, rows, sample, solution, uncertainty, ())


def _short_equations(fit: Fit) -> list[str]:
    """With unbreakable spaces inside each term, so that a long one wraps between terms."""
    return [
        re.sub(" (?![+−] )", "\xa0", own.replace("= -", "= −")) for own in equations(fit, 6)[:3]
    ]


def label(fit: Fit, name: str) -> str:
    return f"log({name})" if name in fit.spec.log else name


def model_name(fit: Fit) -> str:
    """Such as “linear regression of y on x”."""
    spec, mean, y = fit.spec, fit.mean, label(fit, fit.spec.y)
    x = [
        label(fit, name) + (f" (degree {spec.degree[name]})" if name in spec.degree else "")
        for name in spec.x
    ]
    x += [f"the {first} × {second} interaction" for first, second in spec.interactions]
    x += [f"seasonal effects by {own}" for own in spec.season]
    if spec.curve:
        kind = f"{spec.curve} curve".replace("_", "-").replace("growth", "logistic growth")
    elif spec.method == "flexible":
        kind = "generalised additive model"
    elif spec.method == "forecast":
        kind = "exponential smoothing model"
    elif isinstance(mean, Logit):
        kind, y = "logistic regression", being(mean.y, mean.positive)
    elif isinstance(mean, Multinomial):
        kind = "multinomial logistic regression"
        y += f" (against {mean.y.levels[mean.reference]})"
    elif isinstance(mean, Count):
        kind = "Poisson regression"
    elif isinstance(mean, Share):
        kind = "binomial logistic regression" if spec.trials else "fractional logistic regression"
        y += f" out of {spec.trials}" if spec.trials else ""
    else:
        kinds = {"huber": "robust linear regression", "median_median": "median-median line"}
        kind = kinds.get(spec.method, "linear regression")
    options = {
        f"with log({spec.exposure}) as an offset": spec.exposure,
        "with pairwise interactions": spec.method == "flexible" and effects.pairs(fit),
        f"weighted by {spec.weights}": spec.weights,
        "through the origin" if spec.curve else "without an intercept": not spec.intercept,
    }
    return ", ".join([f"{kind} of {y} on {joined(x, 10)}", *filter(options.get, options)])


def _method(fit: Fit) -> str:
    if fit.spec.method == "huber":
        return ", by Huber’s M-estimator"
    if fit.spec.method != "least_squares" or fit.mean.FAMILY != "linear":
        return ""
    kind = "nonlinear " if fit.spec.curve else "" if fit.spec.weights else "ordinary "
    return f", by {kind}least squares"


def _rows(fit: Fit) -> str:
    table, read = fit.source.table, len(fit.source.frame)
    lost = {
        "by a filter": len(table.lines) - read if table else 0,
        "as incomplete or unusable": read - len(fit.usable),
        "by choice": len(fit.usable) - len(fit.rows),
    }
    reasons = joined(f"{counted(count)} {reason}" for reason, count in lost.items() if count > 0)
    return f"n = {len(fit.rows):,}" + (reasons and f", after excluding {reasons}")


def _as_a_whole(fit: Fit) -> str:
    figures = joined(f"{name} = {text}" for name, text in statistics.explained(fit).items())
    if not (test := statistics.overall_test(fit)):
        return figures and f"On the fitted rows, {figures}."
    return f"The model was {_significant(fit, test.p)} overall, {test}, with {figures}."


def _significant(fit: Fit, p: float) -> str:
    level = "" if fit.alpha == ALPHA else f" at the {fit.alpha:g} level"
    return f"{'' if p < fit.alpha else 'not '}statistically significant{level}"


def _findings(fit: Fit) -> list[str]:
    if isinstance(fit, CurveFit):
        return _of_a_curve(fit)
    if fit.spec.method == "forecast":
        return _of_a_forecast(fit)
    if isinstance(fit, ChosenFit):
        useful = [name for name in ranked_x(fit) if fit.importance[name] > 0][:3]
        verb = "predictors were" if useful[1:] else "predictor was"
        ranking = f"By permutation importance, the leading {verb} {joined(useful)}."
        return [ranking] * bool(useful and fit.spec.x[1:])
    if fit.is_exact or fit.solution.covariance.root is None:
        return [f"The fitted equation was {equations(fit)[0]}."]
    names, rest = fit.spec.x[:MOST_TOLD], fit.spec.x[MOST_TOLD:]
    told = [sentence for name in names for sentence in _of_a_column(fit, name)]
    if told and fit.spec.x[1:]:
        told[0] = f"With the other predictors held constant, {told[0][0].lower()}{told[0][1:]}"
    if rest:
        count = int((fit.column_tests["p_value"][list(rest)] < fit.alpha).sum())
        told.append(
            f"Of {counted(len(rest), 'further predictor')}, {count or 'none'} "
            f"{'were' if count > 1 else 'was'} statistically significant."
        )
    for term, span in fit.encoding.spans.items():
        if isinstance(term, Pair | Season) and (test := statistics.of_columns(fit, span)):
            what = (
                f"seasonal effect by {term.cycle}"
                if isinstance(term, Season)
                else " × ".join(x.name for x in term.variables) + " interaction"
            )
            told.append(f"The {what} was {_significant(fit, test.p)}, {test}.")
    return told


def _of_a_column(fit: Fit, name: str) -> list[str]:
    """By its coefficient where it has one alone, and otherwise by the test of all its terms."""
    encoding, kept = fit.encoding, fit.factor.kept.tolist()
    terms = [term for term in encoding.terms_of(name) if not isinstance(term, Season)]
    columns = [column for term in terms for column in encoding.spans[term]]
    if not (present := set(columns) & set(kept)):
        return [f"We dropped {name}, as it was collinear with earlier terms."]
    if present & set(fit.solution.separating):
        return []
    if len(columns) == len(fit.mean.sides) == 1:
        return [_of_a_coefficient(fit, name, *fit.terms.iloc[kept.index(columns[0])])]
    if terms == encoding.terms_of(name):
        if len(fit.spec.x) == 1 and fit.spec.intercept:  # the overall test has said it
            return []
        whole = partial(inference.column_test, factor=fit.factor, name=name)
        test = statistics.wald_test(fit, whole)
    else:
        test = statistics.of_columns(fit, columns)
    paired = ", its interactions included," * any(isinstance(term, Pair) for term in terms)
    told = f"The association with {name}{paired} was {_significant(fit, test.p)}, {test}."
    return [told] * bool(test)


def _of_a_coefficient(
    fit: Fit, name: str, b: float, error: float, t: float, p: float, lower: float, upper: float
) -> str:
    of, step, per = ratio_of(fit), 1.0, ""
    if isinstance(x := fit.encoding[name], Category):
        term = fit.encoding.levels[name]
        subject = f"{being(x, term.codes[0])} rather than {x.levels[term.reference]}"
    elif is_indicator(fit, x):
        subject = f"{name} being {value_of(x, x.high)} rather than {value_of(x, x.low)}"
    else:
        subject, unit = x.label, ""
        if x.kind == "date" or (of and not x.log):
            step, unit = natural_step(x, is_ratio=bool(of))
        if of or unit:
            per = " per " + (unit or ("unit" if step == 1 else f"{number(step)} units"))
    b, error, lower, upper = step * np.array([b, error, lower, upper])
    size, limits = f"b = {rounded(b, error)}", statistics.interval(lower, upper, error)
    if of:
        ratio, limits = statistics.ratio(*np.exp([b, lower, upper]))
        size = f"{of} ratio = {ratio}"
    df = fit.solution.covariance.df
    test = f"{f't({statistics.degrees(df)})' if df else 'z'} = {fixed(t)}, {p_equals(p)}"
    kind = "no significant" if p >= fit.alpha else "a positive" if b > 0 else "a negative"
    figures = f"{size}{per}, {confidence(fit.alpha)} CI {limits}, {test}"
    return f"There was {kind} association with {subject} ({figures})."


def _of_a_curve(fit: CurveFit) -> list[str]:
    told = []
    for name, value, error, lower, upper in describer_of(fit).terms(fit).itertuples():
        limits = "" if fit.is_exact else statistics.interval(lower, upper, error)
        limits = limits and f" ({confidence(fit.alpha)} CI {limits})"
        told.append(f"{name} = {rounded(value, math.nan if fit.is_exact else error)}{limits}")
    return [f"The fitted curve was {equations(fit)[0]}, with {joined(told)}."]


def _of_a_forecast(fit: Fit) -> list[str]:
    unit, value, lower, upper = next_period(fit)
    error, level = (upper - lower) / 4, confidence(fit.alpha)
    held = ", at typical values of the other predictors," * (len(fit.spec.x) > 1)
    told = (
        f"The forecast for the next {unit}{held} was {rounded(value, error)} ({level} prediction "
        f"interval {statistics.interval(lower, upper, error)})."
    )
    if not (cycles := joined(map(cycle, fit.encoding.seasons))):
        return [told]
    kind = "multiplicative" if multiplies(fit) else "additive"
    return [f"It had {kind} seasonal effects by {cycles}.", told]


def caveats(fit: Fit) -> list[str]:
    """What a reader must be told before trusting the figures."""
    names = fit.encoding.names
    separating = [names[i] for i in fit.solution.separating if i >= fit.encoding.intercept]
    loose = fit.loose if isinstance(fit, CurveFit) else []
    is_exact = not isinstance(fit, ChosenFit) and fit.is_exact
    told = {
        f"Because of separation, a weak penalty keeps the estimates for {joined(separating, 4)} "
        "finite; they have no standard errors.": separating,
        f"The data did not determine {joined(loose)} well.": loose,
        "The fit was exact, so no tests are given.": is_exact,
        "The model was selected on the same data, so its p-values are optimistic.": (
            FLATTERED in fit.row_notices
        ),
    }
    return list(filter(told.get, told))


def _failed_checks(fit: Fit, unrelated: Container[str]) -> str:
    faults = joined(
        FAULTS[check.name]
        + (f" within {check.cluster}" if isinstance(check, Independence) and check.cluster else "")
        for check in without_unrelated(diagnose(fit), unrelated).alarms
    )
    return faults and f"Diagnostic checks indicated {faults}, which the model does not allow for."


def _held_out(validation: Validation) -> str:
    fit, split, count = validation.fit, validation.split, counted(int(validation.test["n"]))
    rows = f"{count} drawn at random"
    if split.order:
        rows = f"the last {count} by {split.order}"
    elif split.group:
        rows = f"{count} in whole groups of {split.group}"
    loss, unit = fit.mean.LOSS, f" of {fit.spec.y} itself" * (fit.spec.y in fit.spec.log)
    baseline = "the class frequencies" if isinstance(fit.mean, Classes) else fit.mean.BASELINE
    rivals = validation.naive or {baseline: validation.baseline}
    against = joined(f"{rounded(own[loss])} for predicting {name}" for name, own in rivals.items())
    return (
        f"In a hold-out test on {rows}, the {score_name(loss)}{unit} was "
        f"{rounded(validation.test[loss])}, against {against}."
    )
