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

from regression_core.checks.diagnosis import diagnose
from regression_core.export.script import script
from regression_core.figures import importance, residuals
from regression_core.figures.style import CONFIG
from regression_core.judging.validation import Validation
from regression_core.modelling import effects
from regression_core.modelling.fit import Fit
from regression_core.presenting import describer_of, presenter_of, tables
from regression_core.reading.origin import Origin
from regression_core.version import VERSION
from regression_core.wording.equation import describe, equations
from regression_core.wording.numbers import formatted
from regression_core.wording.validation import how_split

MOST_EFFECTS = 6
LIBRARIES = ["numpy", "pandas", "scipy", "statsmodels"]


def report(origin: Origin | None, fit: Fit, validation: Validation | None) -> bytes:
    """`origin` is None where the file is not known, and `validation` where no split works."""
    show, diagnosis, chart_ids = presenter_of(fit.mean), diagnose(fit), count()

    def chart(figure: Figure, width: int = 700) -> Markup:
        # A fixed width fits A4 and Letter, as a browser does not lay charts out again to print.
        sized = Figure(figure).update_layout(template="plotly_white", width=width)
        config = CONFIG | {"responsive": False, "displayModeBar": False}
        html = pio.to_html(
            sized, config, include_plotlyjs=False, full_html=False, div_id=f"chart{next(chart_ids)}"
        )
        return Markup(html)

    def rows(frame: pd.DataFrame) -> list[list[str]]:
        shown = formatted(frame.reset_index())
        return [list(shown.columns), *shown.to_numpy().tolist()]

    about, strongest = describer_of(fit), fit.importance.index[:MOST_EFFECTS]
    pairs = effects.pairs(fit)[:MOST_EFFECTS] if fit.encoding.fills_gaps else []
    content: dict[str, Any] = {
        "title": describe(fit.spec),
        "effects": {
            name: (about.meaning(fit, name), about.effect_chart(fit, name)) for name in strongest
        },
        "importance": len(fit.spec.x) > 1 and importance.columns_that_matter(fit, 12),
        "pairs": [importance.pair(fit, *pair) for pair in pairs],
        "equations": equations(fit),
        "column_tests": tables.column_tests(fit),
        "check_summary": diagnosis.summary(),
        "checks": [
            (check, residuals.of_check(fit, check) if check.passed is False else [])
            for check in diagnosis.applicable
        ],
        "classic": diagnosis.classic(),
        "scoreboard": validation and tables.scoreboard(validation),
        "split": validation and how_split(validation),
        "receipt": fit.source.table and fit.source.table.receipt,
        "script": script(origin, fit, validation),
        "versions": {"regression-dashboard": VERSION} | {name: version(name) for name in LIBRARIES},
    }
    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    subjects = {"origin": origin, "fit": fit, "validation": validation, "today": date.today()}
    helpers = {"chart": chart, "rows": rows, "show": show, "about": about}
    page = pages.get_template("report.html")
    return page.render(content | subjects | helpers, plotly=Markup(get_plotlyjs())).encode()
