"""What the pages show, a call away for those who work in Python."""

from os import PathLike

from plotly.graph_objects import Figure

from regression_core.errors import RegressionError, require
from regression_core.export.report import report as report_of
from regression_core.files import replacing
from regression_core.judging.validation import Validation, validate
from regression_core.modelling.fit import Fit
from regression_core.phrases import listed
from regression_core.presenting import describer_of, presenter_of, ranked_x
from regression_core.presenting.summary import FitSummary, summary_of
from regression_core.wording.messages import Message


def summary(fit: Fit) -> FitSummary:
    """The equation, the main figures, the terms and what they mean, as text or as HTML.

    A notebook shows this for a `Fit`.

    Examples
    --------
    >>> fit = rc.fit(plotly.data.tips(), "tip", ["total_bill"])
    >>> str(rc.summary(fit)).splitlines()[2]
    'tip = 0.9203 + 0.105 × total_bill'
    """
    require(fit, Fit, "the first argument")
    return summary_of(fit)


def chart(subject: Fit | Validation, x: str | None = None) -> Figure:
    """The chart of the Fit page for a fit, or that of the Validate page for a validation.

    Parameters
    ----------
    subject : Fit or Validation
    x : str
        For a fit: the x to draw along, with the others held. By default the first, or for a
        flexible model the one that matters most.

    Examples
    --------
    >>> fit = rc.fit(plotly.data.tips(), "tip", ["total_bill", "size"])
    >>> rc.chart(fit, "size").layout.xaxis.title.text
    'size'
    """
    if isinstance(subject, Validation):
        return presenter_of(subject.fit.mean).split_chart(subject)
    require(subject, Fit, "the first argument")
    if x not in (None, *subject.spec.x):
        raise RegressionError(f"“{x}” is not an x. Choose among {listed(subject.spec.x)}.")
    return describer_of(subject).effect_chart(subject, x or ranked_x(subject)[0])


def verdict(subject: Fit | Validation) -> Message:
    """Whether to trust the model, in the words of the Validate page.

    Parameters
    ----------
    subject : Fit or Validation
        A fit is validated on the default split.

    Examples
    --------
    >>> rc.verdict(rc.fit(plotly.data.iris(), "petal_width", ["petal_length"])).title
    'It holds up.'
    """
    validation = _validation(subject)
    return presenter_of(validation.fit.mean).verdict(validation)[0]


def report(subject: Fit | Validation, path: str | PathLike[str]) -> None:
    """Write the self-contained HTML report.

    Parameters
    ----------
    subject : Fit or Validation
        A fit is validated on the default split.
    path : path

    Examples
    --------
    >>> rc.report(rc.fit(plotly.data.tips(), "tip", ["total_bill"]), "tips.html")
    """
    validation = _validation(subject)
    with replacing(path) as file:
        file.write(report_of(None, validation.fit, validation))


def _validation(subject: Fit | Validation) -> Validation:
    return subject if isinstance(subject, Validation) else validate(subject)
