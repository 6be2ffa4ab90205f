"""How a named curve is described: by its parameters, under their customary names too."""

import math
from typing import Any

import numpy as np
import pandas as pd

from regression_core.modelling.curves.fit import CurveFit
from regression_core.modelling.fit import Fit
from regression_core.modelling.means.curve import argument_of
from regression_core.modelling.spec import CurveName
from regression_core.presenting import regression
from regression_core.wording import meaning as words
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import interval, limit_names, number

effect_chart = regression.effect_chart
residual_charts = regression.residual_charts
summary = regression.summary

# What each curve says, and the two figures that come first. `time` is a half-life or doubling time.
TOLD: dict[CurveName, tuple[str, tuple[str, str]]] = {
    "exponential": (
        "The expected {y} is {start} where {x} is {origin}. It {doubles} whenever {x} "
        "rises by {time}.",
        ("time", "rate"),
    ),
    "power": (
        "The expected {y} is {scale} where {x} is 1, and goes with {x} to the power of {power}.",
        ("power", "scale"),
    ),
    "saturation": (
        "The expected {y} levels off at {top}. It is half of that where {x} is {half}.",
        ("top", "half"),
    ),
    "plateau": (
        "The expected {y} starts at {start} where {x} is {origin}, and levels off at {end}. What "
        "is left of the way halves whenever {x} rises by {time}.",
        ("end", "time"),
    ),
    "growth": (
        "The expected {y} runs between 0 and {top}. It is halfway, and changes fastest, where {x} "
        "is {middle}. While it is small, it {doubles} whenever {x} rises by {time}.",
        ("top", "middle"),
    ),
    "dose_response": (
        "The expected {y} is {start} where {x} is 0, and moves towards {end}. It is halfway where "
        "{x} is {half}.",
        ("half", "slope"),
    ),
}
HELP = {
    "top": "The level that y approaches.",
    "end": "The level that y approaches as x grows.",
    "half": "The x at which y is halfway. Where y falls with a dose, it is also called IC50.",
    "middle": "The x at which y is half of its top.",
    "slope": "How steep the curve is at its halfway point, against the logarithm of x.",
    "rate": "The change in the logarithm of y for a rise of 1 in x.",
    "time": "How much more x it takes to double or to halve: ln 2 over the rate.",
    "power": "A 1% higher x goes with about so many percent more y.",
    "scale": "The expected y where x is 1.",
}


def _parameters(fit: Fit) -> pd.DataFrame:
    """The terms, then any `time`, with each one's customary `name` and whether it `is_loose`."""
    assert isinstance(fit, CurveFit)
    table = fit.terms[["estimate", "std_error", "lower", "upper"]].assign(
        name=lambda t: t.index.map(lambda name: fit.curve.shape.customary.get(name, "")),
        is_loose=lambda t: t.index.isin(fit.loose),
    )
    if "rate" in table.index:
        rate, error, lower, upper, _, is_loose = table.loc[["rate"]].to_numpy()[0]
        name = "doubling time" if rate > 0 and "end" not in table.index else "half-life"
        fastest, slowest = (upper, lower) if rate > 0 else (-lower, -upper)
        with np.errstate(all="ignore"):
            time, *limits = math.log(2) / np.maximum([abs(rate), fastest, slowest], 0)
            row: Any = [time, time * error / abs(rate), *limits, name, is_loose]
        table.loc["time"] = row
    return table


def _interval(fit: Fit, row: pd.Series) -> str:
    if row["is_loose"] or fit.is_exact:
        return "not pinned down" * bool(row["is_loose"])
    return interval(row["lower"], row["upper"], fit.alpha)


def _value(row: pd.Series) -> str:
    return number(row["estimate"], within=np.fmax(row["std_error"], 1e-6 * abs(row["estimate"])))


def panel(fit: Fit) -> list[Stat]:
    assert fit.spec.curve
    first = []
    for key, row in _parameters(fit).loc[list(TOLD[fit.spec.curve][1])].iterrows():
        name = row["name"] or str(key)
        note = _interval(fit, row).replace(" interval", ":")
        first.append(Stat(name[0].upper() + name[1:], _value(row), HELP[str(key)], note))
    return [*first, *regression.panel(fit)]


def meaning(fit: Fit, name: str) -> list[str]:
    assert fit.spec.curve
    table, told = _parameters(fit), {"start": "0"}
    for key, row in table.iterrows():
        # The table has the other intervals.
        is_told = key in TOLD[fit.spec.curve][1] or row["is_loose"]
        notes = "; ".join(filter(None, [row["name"], _interval(fit, row) * bool(is_told)]))
        told[str(key)] = _value(row) + (notes and f" ({notes})")
    origin = number(argument_of(fit.encoding).origin, 12)
    doubles = "doubles" if table["estimate"].get("rate", 0) > 0 else "halves"
    sentence = TOLD[fit.spec.curve][0].format(
        y=fit.spec.y, x=name, origin=origin, doubles=doubles, **told
    )
    return [sentence, *words.evidence(fit, name)]


def caveats(fit: Fit) -> list[str]:
    return ["Beyond the data, all rests on this being the right shape.", words.NOT_CAUSE]


def terms(fit: Fit) -> pd.DataFrame:
    table = _parameters(fit)
    labels = [
        name if key == "time" or str(key) in name else f"{key} ({name})" if name else key
        for key, name in table["name"].items()
    ]
    columns = ["Value", "Std. error", *limit_names(fit.alpha).values()]
    return pd.DataFrame(table.iloc[:, :4].to_numpy(float), pd.Index(labels, name="Term"), columns)
