"""The fitted equation, with as many digits as it needs to reproduce the predictions."""

import numpy as np

from regression_core.modelling.chosen import ChosenFit
from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.methods import method_named
from regression_core.modelling.spec import SIZE_OF, Errors, Spec
from regression_core.phrases import counted
from regression_core.wording.numbers import number


def errors_label(name: Errors) -> str:
    return {"auto": "Automatic", "classical": "Textbook", "hc3": "HC3", "hac": "Newey-West"}[name]


def equations(fit: Fit, most_terms: int | None = None) -> list[str]:
    """One for y, or one for each class against the reference."""
    if isinstance(fit, ChosenFit):
        return []
    if isinstance(fit, CurveFit):
        return [f"{fit.spec.y} = {_curve(fit)}"]
    written = [name for term in fit.encoding.terms for name in term.factors()]
    order = fit.shown_order[: len(fit.factor.kept)]
    terms = [written[i] for i in fit.factor.kept[order]]
    estimates = fit.terms["estimate"].to_numpy().reshape(-1, len(terms))
    digits = _digits(fit, estimates, fit.factor.r @ fit.plain_columns)
    # To say that there is one more term would take as long as to give it.
    most = most_terms if most_terms and len(terms) > most_terms + 1 else len(terms)
    return [
        f"{side} = {_sum(terms, own, digits, most)}"
        for side, own in zip(fit.mean.sides, estimates[:, order], strict=True)
    ]


def _curve(fit: CurveFit) -> str:
    estimates = fit.solution.coefficients
    digits = _digits(fit, estimates, fit.tangent.factor.whole[:, :-1])
    values = {name: number(value, digits) for name, value in fit.terms["estimate"].items()}
    text = fit.curve.template.format_map(values | {"x": "{}"})
    for signs, sign in (("− -", "+ "), ("−-", "")):
        text = text.replace(signs, sign)
    return text.replace("{}", fit.encoding.terms[-1].factors()[0])


def _sum(terms: list[str], estimates: np.ndarray, digits: int, most: int) -> str:
    text = ""
    for term, estimate in zip(terms[:most], estimates, strict=False):
        size = number(abs(estimate) if text else estimate, digits)
        sign = "" if not text else " − " if estimate < 0 else " + "
        text += sign + size + (term and f" × {term}")
    return text + (f" + {counted(len(terms) - most, 'more term')}" if terms[most:] else "")


def _digits(fit: Fit, estimates: np.ndarray, r: np.ndarray) -> int:
    """The fewest from four at which rounding moves predictions by under 1% of their error.

    `r` is the R factor of how the predictions move with the estimates.
    """
    effect = r / np.sqrt(len(fit.rows))
    size_of_y = np.linalg.norm(fit.factor.whole[:, -1]) / np.sqrt(len(fit.rows))
    # Log odds and log rates have no error of their own.
    is_linear = fit.mean.FAMILY == "linear"
    error = np.sqrt(fit.tangent.factor.rss / len(fit.rows)) if is_linear else 0.5
    allowed = max(0.01 * error, 1e-7 * size_of_y)
    for digits in range(4, 17):
        rounded = np.char.mod(f"%.{digits}g", estimates).astype(float)
        if np.linalg.norm(effect @ (rounded - estimates).T, axis=0).max() <= allowed:
            return digits
    return 17


def describe(spec: Spec, most_columns: int = 6) -> str:
    """A model in a few words, to tell it from others."""

    def named(name: str) -> str:
        base = f"log({name})" if name in spec.log else name
        kind = " (as categories)" if name in spec.categories else ""
        return base + kind + (f" (degree {spec.degree[name]})" if name in spec.degree else "")

    x = [*map(named, spec.x), *(f"{first} × {second}" for first, second in spec.interactions)]
    x += [f"season by {cycle}" for cycle in spec.season]
    if len(x) > most_columns:
        x[most_columns - 1 :] = [f"and {len(x) - most_columns + 1} more"]
    method = method_named(spec.method)
    extras = {
        f"{spec.curve} curve".replace("_", "-"): spec.curve,
        "counts" + f" per {spec.exposure}" * bool(spec.exposure): spec.family == "poisson",
        f"out of {spec.trials}" if spec.trials else "shares": spec.family == "binomial",
        "no intercept": not spec.intercept,
        f"weighted by {spec.weights}": spec.weights,
        f"{errors_label(spec.errors)} errors": spec.errors != "auto",
        f"grouped by {spec.cluster}": spec.cluster,
        f"{method.label} line": method.resists_outliers,
        "forecast": spec.method == "forecast",
        "flexible model": spec.method == "flexible",
        f"{counted(len(spec.leave_out))} left out": spec.leave_out,
    }
    return "; ".join([f"{named(spec.y)} from {', '.join(x)}", *filter(extras.get, extras)])


def scale_note(spec: Spec) -> str:
    """What a figure of the fit is measured on, where that is not plain y."""
    notes = ["weighted"] * bool(spec.weights) + [f"of log {spec.y}"] * (spec.y in spec.log)
    notes += ["standardised"] * (spec.family in SIZE_OF)
    return f" ({', '.join(notes)})" if notes else ""
