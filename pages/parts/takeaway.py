"""The Export menu: everything that can be taken away."""

from collections.abc import Iterator
from functools import partial

import streamlit as st

import regression_core as rc
from pages.parts import buttons, pictures, saving, state, widgets
from pages.parts.text import aside, guarded, say
from regression_core.export import documents, latex, plain_script
from regression_core.export.formula import cells_of, formulas
from regression_core.export.report import report
from regression_core.export.script import script
from regression_core.export.workbook import workbook
from regression_core.judging.validation import Validation
from regression_core.presenting.paper import tables
from regression_core.presenting.paper.paragraph import on_a_chart, paragraph
from regression_core.project.applying import fit_on
from regression_core.wording.equation import describe

# In one place on every page. Under its button, it would often have no room.
PANEL = """<style>body:has(.st-key-export [aria-expanded=true]) [data-testid=stPopoverBody] {
    position: fixed !important; inset: 4rem 1rem auto auto !important; transform: none !important;
    width: 44rem; max-width: calc(100vw - 2rem) !important;
    max-height: calc(100dvh - 9rem) !important;  /* clear of the progress bar and its Stop */
}</style>"""
PINNED, PLAIN = "Beside the pinned models", "With only pandas and statsmodels"


def menu(model: rc.Model | None = None) -> None:
    """For the present fit, or on Predict for its `model`, which may be a saved one."""
    has_rows = not (model and state.project().saved_model)
    st.html(PANEL)
    opener = st.popover("Export", icon=":material/ios_share:", key="export", on_change="rerun")
    if has_rows:
        pictures.note(*state.remember("note", state.spec(), partial(on_a_chart, state.fit())))
    if not opener.open:
        return
    with opener, guarded():
        model = model or _fitted_model()
        _files(model, has_rows)
        widgets.tabs(
            "export",
            {
                "Table and text": has_rows and _paper,
                "Excel": partial(_excel, model),
                "Python": has_rows and _python,
            },
        )


def _fitted_model() -> rc.Model:
    """On Fit it is the fit's own, even where Predict uses a saved one."""
    return state.fit().model if state.project().saved_model else state.model()


def _validation() -> Validation | None:
    try:
        return state.validation()
    except rc.RegressionError:  # nothing is then said of a test
        return None


def _files(model: rc.Model, has_rows: bool) -> None:
    top = st.container(horizontal=True, wrap=False)
    row = top.container(horizontal=True, gap="xsmall")
    close = partial(st.session_state.update, export=False)
    top.button("Close", "close export", type="tertiary", on_click=close)
    with row:
        buttons.picture("Chart")
        widgets.download("Model file", "model.json", model.to_json)
        saving.save_button()
        if has_rows:  # last, as the test may take a while
            analysis = state.dataset().origin, state.fit(), _validation()
            widgets.download("Report", "report.html", partial(report, *analysis))
    aside(["A model file holds no rows, and predicts. A project holds your data and every choice."])


def _paper() -> None:
    fit, pins = state.fit(), state.project().pins
    state.diagnosis()  # which the paragraph needs, and is here worked out with its progress
    text, table = paragraph(fit, _validation(), state.project().unrelated), tables.of_terms(fit)
    downloads = st.container(horizontal=True, gap="xsmall")
    others = [pin for pin in pins if pin != state.spec()]
    if others and st.toggle(PINNED, **state.choice("beside pins", False)):
        table = tables.side_by_side([fit, *_fits_of(others)])
    with downloads:
        widgets.download("Word", "results.docx", partial(documents.as_docx, table, text))
        widgets.download("LaTeX", "results.tex", partial(latex.as_document, table, text))
        if table.rows:
            buttons.copy("Copy table", documents.as_text(table), documents.as_html(table))
            buttons.copy("Copy LaTeX", latex.as_table(table))
        buttons.copy("Copy text", text, documents.marked_up(text))
    say(text)
    if table.rows:
        st.html(
            f'<div style="overflow-x: auto; font-size: 0.9rem">{documents.as_html(table)}</div>'
        )
    if not others:
        aside(["For several models side by side, pin them on Validate."])


def _fits_of(pins: list[rc.Spec]) -> Iterator[rc.Fit]:
    for place, pin in enumerate(pins):
        try:
            work = partial(fit_on, state.dataset().table, pin)
            yield state.remember(f"pinned fit {place}", pin, work, "Fitting")
        except rc.RegressionError as refusal:
            aside([f"Not in the table: {describe(pin)}. {refusal}"])


def _excel(model: rc.Model) -> None:
    try:
        found = formulas(model)
    except rc.RegressionError as refusal:  # nobody asked for one, so this is no error
        aside([str(refusal)])
        return
    with st.container(horizontal=True, gap="xsmall"):
        widgets.download("Workbook", "model.xlsx", partial(workbook, model))
        buttons.copy("Copy formula" + "s" * (len(found) > 1), "\t".join(found.values()))
    places = ", ".join(f"{name} in {cell}" for name, cell in cells_of(model).items())
    say(
        "The workbook has cells to type in, and works in an Excel of any language.",
        f"The copied formula is for an English one, with {places}.",
    )
    for name, formula in found.items():
        aside([name])
        st.code(formula, language=None, wrap_lines=True)
    aside(model.notices)


def _python() -> None:
    origin, fit = state.dataset().origin, state.fit()
    obstacle = plain_script.obstacle(fit)
    downloads = st.container(horizontal=True, gap="xsmall")
    if not obstacle and st.toggle(PLAIN, **state.choice("plain script", False)):
        code = plain_script.plain_script(fit)
        files = {"Script and data": ("analysis.zip", partial(plain_script.with_data, fit))}
        aside(["It reads the fitted rows from a plain CSV, which the download holds too."])
    else:
        code = script(origin, fit, _validation())
        files = {"Script": ("analysis.py", partial(str.encode, code))}
        if not origin.is_users_file:
            files["The data"] = origin.name, partial(bytes, state.content(origin))
        aside(["It reads your file as it was read here, and repeats the fit and the test."])
    with downloads:
        for label, file in files.items():
            widgets.download(label, *file)
        buttons.copy("Copy script", code)
    st.code(code)
    aside(filter(None, [obstacle]))
