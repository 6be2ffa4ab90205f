"""The fit as a script that needs only pandas and statsmodels, with the rows that were fitted."""

import io
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from regression_core.columns.kinds import Labels
from regression_core.export.spreadsheets import to_csv
from regression_core.modelling.covariances.newey_west import lag_count
from regression_core.modelling.fit import Fit
from regression_core.modelling.means import Classes
from regression_core.modelling.terms import Intercept, Levels, Pair, Powers, Season, Term
from regression_core.modelling.variables import Category, Number, Variable
from regression_core.presenting.paper.paragraph import model_name

SCRIPT, DATA = "analysis.py", "data.csv"
# Past this condition number, statsmodels loses digits that matter.
ILL_CONDITIONED = 1e6
_PLACE_IN = {"quarter": ("quarter", 1), "month": ("month", 1), "weekday": ("day_of_week", 0)}


def obstacle(fit: Fit) -> str | None:
    """Why there can be no such script, if so."""
    if fit.spec.curve or fit.spec.method != "least_squares":
        return "A script for statsmodels is offered for linear, logistic and count models."
    if fit.solution.separating:
        return "There is no script for statsmodels, which cannot fit terms that have separation."
    return None


def plain_script(fit: Fit) -> str:
    """Every name and label goes in through `repr`, so none can become code."""
    spec, mean, encoding, columns = fit.spec, fit.mean, fit.encoding, _variables(fit)
    design = [column for term in encoding.terms for column in _columns(term)]
    texts = [name for name, x in columns.items() if isinstance(x, Category)]
    # For a number that is also an x, and enters there as labels.
    extras = {
        role: f"data[{name!r}]" + ".astype(float)" * (role != "cluster" and name in texts)
        for role, name in spec.extras.items()
    }
    classes = []
    if isinstance(mean, Classes):
        labels = _as_written(mean.y)
        classes = [labels[code] for code in (mean.reference, *mean.modelled)]
    content = {
        "about": [
            f"A {model_name(fit)}.",
            f"{DATA} has the rows that were fitted.",
            *fit.row_notices,
        ],
        "file": DATA,
        "names": [*columns, *filter(None, [_period(fit)])],
        "texts": texts,
        "dates": [x.name for x in encoding.numbers if x.kind == "date"],
        "design": {encoding.names[i]: design[i] for i in fit.factor.kept},
        "y": _number(mean.y) if isinstance(mean.y, Number) else f"data[{spec.y!r}]",
        "classes": classes,
        "family": mean.FAMILY,
        "extras": extras,
        "errors": fit.errors,
        "alpha": fit.alpha,
        "lags": lag_count(len(fit.rows)),
        "period": _period(fit),
        "has_df": fit.solution.covariance.df is not None,
        "is_uneven": fit.errors in ("hc4", "serial")
        and fit.uncertainty.departures.unequal_variance,
        "lacks_clusters": fit.errors == "cluster" and _lacks_clusters(fit),
        "is_ill_conditioned": np.linalg.cond(fit.factor.r @ fit.plain_columns) > ILL_CONDITIONED,
    }
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"repr": repr, "comment": lambda text: "# " + repr(text)[1:-1]}
    return templates.get_template("plain_script.py.jinja").render(content)


def with_data(fit: Fit) -> bytes:
    """A zip of the script and its data, which is as it was read, filtered and made."""
    rows, cells = fit.rows, dict[str, object]()
    held = {**{fit.spec.extras[role]: v for role, v in rows.extras.items()}, **rows.x}
    for name, x in _variables(fit).items():
        values = rows.y if name == fit.spec.y else held[name]
        if isinstance(x, Category):
            cells[name] = pd.Categorical.from_codes(values, pd.Index(map(str, x.levels)))
        else:
            cells[name] = x.shown(values) if x else values
    if (period := _period(fit)) and (order := fit.uncertainty.departures.serial):
        cells[period] = order.periods()
    sink = io.BytesIO()
    with ZipFile(sink, "w", ZIP_DEFLATED, compresslevel=1) as folder:
        folder.writestr(SCRIPT, plain_script(fit))
        folder.writestr(DATA, to_csv(pd.DataFrame(cells)))
    return sink.getvalue()


def _variables(fit: Fit) -> dict[str, Variable | None]:
    """The data's columns. None stands for plain amounts, such as weights."""
    found: dict[str, Variable | None] = {x.name: x for x in (*fit.encoding.x, fit.mean.y)}
    for role, name in fit.spec.extras.items():
        if name not in found:
            is_labels = role == "cluster"
            found[name] = (
                Category(name, Labels.of(fit.source.column(name)).names, 0) if is_labels else None
            )
    return found


def _period(fit: Fit) -> str | None:
    """The name of a further column, for errors that carry over in time."""
    names = ("period" + "_" * count for count in range(len(fit.spec.columns) + 1))
    return next(n for n in names if n not in fit.spec.columns) if fit.errors == "serial" else None


def _lacks_clusters(fit: Fit) -> bool:
    """Whether there is a direction in which the clustered covariance is the textbook's."""
    textbook, ours = fit.uncertainty.textbook.covariance.root, fit.solution.covariance.root
    assert textbook is not None
    assert ours is not None
    scales = np.linalg.svdvals(np.linalg.lstsq(textbook, ours)[0])
    return bool(np.isclose(scales, 1, 0, 1e-7).any())


def _as_written(x: Category) -> list[str]:
    """The labels as the CSV has them, which guards those that a spreadsheet would run."""
    written = to_csv(pd.DataFrame({"label": list(map(str, x.levels))}))
    return list(pd.read_csv(io.BytesIO(written), dtype=str, na_filter=False)["label"])


def _number(x: Number) -> str:
    column = f"data[{x.name!r}]"
    return f"days({column})" if x.kind == "date" else f"np.log({column})" if x.log else column


def _columns(term: Term) -> Iterator[str]:
    """Code for each of its design columns, in the user's own units."""
    if isinstance(term, Intercept):
        yield "1.0"
    elif isinstance(term, Powers):
        yield (base := _number(term.column))
        yield from (f"{base} ** {power}.0" for power in range(2, term.degree + 1))
    elif isinstance(term, Levels):
        labels = _as_written(term.column)
        yield from (f"data[{term.column.name!r}].eq({labels[code]!r})" for code in term.codes)
    elif isinstance(term, Pair):
        first, second = list(_columns(term.first)), list(_columns(term.second))
        for j in term.second.crossing:
            yield from (f"1.0 * {first[i]} * {second[j]}" for i in term.first.crossing)
    else:
        assert isinstance(term, Season)
        part, start = _PLACE_IN.get(term.cycle, ("hour", 0))
        yield from (f"data[{term.column.name!r}].dt.{part}.eq({i + start})" for i in term.seen[1:])
