"""A fit on one screen, for a terminal or a notebook."""

from dataclasses import dataclass
from html import escape

import pandas as pd

from regression_core.modelling.fit import Fit
from regression_core.presenting import describer_of, ranked_x, tables
from regression_core.wording.equation import describe, equations
from regression_core.wording.messages import Stat
from regression_core.wording.numbers import formatted


@dataclass(frozen=True, repr=False)
class FitSummary:
    """Each part is some sentences, or a table."""

    parts: list[list[str] | pd.DataFrame]

    def __repr__(self) -> str:
        return "\n\n".join(
            "\n".join(part) if isinstance(part, list) else part.to_string(index_names=False)
            for part in self.parts
        )

    def _repr_html_(self) -> str:
        html = (
            f"<p>{'<br>'.join(map(escape, part))}</p>"
            if isinstance(part, list)
            else part.to_html(index_names=False, border=0)
            for part in self.parts
        )
        # The class keeps a notebook from reading users' dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(html)}</div>'


def aligned(stats: list[Stat]) -> list[str]:
    width = max(len(stat.label) for stat in stats)
    return [f"{stat.label:<{width}}  {stat.value}  {stat.note}".rstrip() for stat in stats]


def summary_of(fit: Fit) -> FitSummary:
    show = describer_of(fit)
    frames = [
        formatted(frame) for frame in (show.terms(fit), tables.column_tests(fit)) if len(frame)
    ]
    sentences = [*show.meaning(fit, ranked_x(fit)[0]), *show.caveats(fit), *fit.notices]
    head = [[describe(fit.spec)], equations(fit, 12), aligned(show.panel(fit))]
    return FitSummary([*filter(None, head), *frames, sentences])
