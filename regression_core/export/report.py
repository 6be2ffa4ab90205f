"""One self-contained HTML page, made of the dashboard's own figures and sentences."""

from datetime import date
from importlib.metadata import version
from itertools import count
from typing import Any

import pandas as pd
import plotly.io as pio
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from regression_core.export.script import script
from regression_core.figures import residuals
from regression_core.figures.style import CONFIG
from regression_core.judging.diagnosis import diagnose
from regression_core.judging.validation import Validation
from regression_core.modelling.fit import Fit
from regression_core.presenting import presenter_of, tables
from regression_core.reading.origin import Origin
from regression_core.version import VERSION
from regression_core.wording import checks
from regression_core.wording.equation import describe, equations
from regression_core.wording.numbers import formatted
from regression_core.wording.validation import how_split

MOST_EFFECTS = 6
LIBRARIES = ["numpy", "pandas", "scipy", "statsmodels"]


def report(
    origin: Origin, fit: Fit, validation: Validation | None, threshold: float = 0.5
) -> bytes:
    """`validation` is None where the rows are too few to split."""
    show, diagnosis, numbers = presenter_of(fit.encoding), diagnose(fit), count()

    def chart(figure: Figure, width: int = 700) -> Markup:
        # A fixed width fits A4 and Letter, as a browser does not lay charts out again to print.
        sized = Figure(figure).update_layout(template="plotly_white", width=width)
        config = CONFIG | {"responsive": False, "displayModeBar": False}
        html = pio.to_html(
            sized, config, include_plotlyjs=False, full_html=False, div_id=f"chart{next(numbers)}"
        )
        return Markup(html)

    def rows(frame: pd.DataFrame) -> list[list[str]]:
        shown = formatted(frame.reset_index())
        return [list(shown.columns), *shown.to_numpy().tolist()]

    strongest = (
        fit.column_tests["p_value"].fillna(0).sort_values(kind="stable").index[:MOST_EFFECTS]
    )
    content: dict[str, Any] = {
        "title": describe(fit.spec),
        "effects": {
            name: (show.meaning(fit, name), show.effect_chart(fit, name)) for name in strongest
        },
        "equations": equations(fit),
        "column_tests": tables.column_tests(fit),
        "check_summary": checks.summary(diagnosis),
        "checks": [
            (
                checks.TITLES[name],
                checks.outcome(name, check),
                checks.HARMS[name],
                residuals.of_check(fit, name) if check.passed is False else [],
            )
            for name, check in checks.applicable(diagnosis).items()
        ],
        "classic": checks.classic(diagnosis),
        "split": validation and how_split(validation),
        "receipt": fit.source.table and fit.source.table.receipt,
        "script": script(origin, fit, validation, threshold),
        "versions": {"regression-dashboard": VERSION} | {name: version(name) for name in LIBRARIES},
    }
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    helpers = {
        "chart": chart,
        "rows": rows,
        "plotly": Markup(get_plotlyjs()),
        "today": date.today(),
    }
    subjects = {
        "origin": origin,
        "fit": fit,
        "validation": validation,
        "threshold": threshold,
        "show": show,
    }
    return pages.get_template("report.html").render(content | helpers | subjects).encode()
