"""What goes to a word processor, to LaTeX and to Excel is read back by other libraries."""

import io
import shutil
import subprocess

import docx
import openpyxl
import pandas as pd
import pytest
from samples import HOSTILE, as_file, claims, hostile_rows, rows
from taken_away import Page, in_excel

import regression_core as rc
from regression_core.export import documents, latex
from regression_core.export.script import script
from regression_core.export.workbook import workbook
from regression_core.presenting.paper import tables
from regression_core.presenting.paper.paragraph import paragraph
from regression_core.reading.origin import Origin

ODD = r"[a]_b & 50% #1 ~^ \input{x} β -- é"


def hostile_fit():
    frame = hostile_rows().rename(columns={HOSTILE[1]: ODD})
    return rc.fit(frame, HOSTILE[-1], [HOSTILE[0], ODD, HOSTILE[5]])


def test_the_word_document_holds_the_paragraph_and_a_real_table():
    table, text = tables.of_terms(fit := hostile_fit()), paragraph(fit)
    document = docx.Document(io.BytesIO(documents.as_docx(table, text + "\x01")))
    assert [" ".join(p.text.split()) for p in document.paragraphs] == [
        text,
        table.caption,
        table.note,
    ]
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == table.rows


def test_a_copied_table_holds_no_markup_and_no_formula_of_the_users():
    table = tables.of_terms(hostile_fit())
    page = Page(documents.as_html(table))
    assert {tag for tag, _ in page.tags} == {"p", "b", "i", "small", "table", "tr", "td"}
    assert all(row[0] in page.text for row in table.rows)
    assert "\n'=1+1\t" in documents.as_text(table)


def test_latex_gets_every_special_character_as_text():
    assert latex.escaped(ODD) == (
        r"{[}a{]}\_b \& 50\% \#1 \textasciitilde{}\textasciicircum{} \textbackslash{}input\{x\} "
        r"$\beta$ -{}- é"
    )
    assert latex.escaped("p < 1 × 10⁻⁸") == r"\textit{p}~$<$~1 $\times$ 10$^{-8}$"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="No pdflatex is on PATH.")
def test_the_latex_compiles_whether_it_is_short_long_or_side_by_side(tmp_path):
    long = rc.fit(rows(300).assign(k=lambda r: r.index % 60), "y", ["k"], categories=["k"])
    both = tables.side_by_side([fit := hostile_fit(), rc.fit(rows(), "won", ["day"])])
    for table in (tables.of_terms(fit), tables.of_terms(long), both):
        (tmp_path / "a.tex").write_bytes(latex.as_document(table, paragraph(fit)))
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "a.tex"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
        assert ran.returncode == 0, ran.stdout[-600:]


def made():
    return rc.add_column(rc.read_table(as_file(rows())), "ratio", "x / w")


@pytest.mark.parametrize(
    ("data", "y", "x", "options"),
    [
        (rows, "y", ["x", "site", "day"], {"log": "y"}),
        (rows, "grade", ["x"], {}),
        (made, "y", ["ratio", "site"], {}),
        (lambda: claims(60), "claims", ["age"], {"family": "poisson", "exposure": "holders"}),
        (hostile_rows, HOSTILE[-1], [HOSTILE[0], HOSTILE[5]], {}),
    ],
)
def test_the_workbook_predicts_from_its_input_cells(data, y, x, options):
    model = rc.fit(data := data(), y, x, **options).model
    content, frame = workbook(model), getattr(data, "frame", data)
    book = openpyxl.load_workbook(io.BytesIO(content))
    names, first = list(book["Predict"].values)[:2]
    note = names.index("note")
    places = [i for i, name in enumerate(names[:note]) if name not in frame and "95%" not in name]
    inputs = list(names[: places[0]])

    def ours(table):
        found = model.predict(table)
        return found.filter(regex="^p_" if y == "grade" else "^predicted").to_numpy()

    for (_, row), wanted in zip(frame[:7].iterrows(), ours(frame[inputs][:7]), strict=True):
        assert [in_excel(first[place], model, row) for place in places] == pytest.approx(wanted)
    saved = pd.read_excel(io.BytesIO(content), nrows=1, engine="openpyxl")
    assert saved.iloc[0, places].tolist() == pytest.approx(ours(saved[inputs])[0])
    formulas = [c for sheet in book for line in sheet.rows for c in line if c.data_type == "f"]
    assert {cell.column - 1 for cell in formulas} == set(range(len(inputs), len(names)))
    assert len(formulas) == 20 * (len(names) - len(inputs))


def test_labels_that_look_like_excels_own_syntax_come_through_unchanged():
    labels = ["A1:.B2", "SORT(a)", "{=c}"]
    model = rc.fit(rows().assign(k=labels * 40), "y", ["k"]).model
    book = openpyxl.load_workbook(io.BytesIO(workbook(model)))
    formula = book["Predict"]["B2"].value.replace('"&"', "")
    assert all(f'"{label}"' in formula for label in labels)
    assert [(c.value, c.data_type) for c in book["About"]["A"][-3:]] == [(s, "s") for s in labels]


def test_the_script_makes_and_stacks_columns_before_it_filters(tmp_path, monkeypatch):
    content = as_file(rows()[["x", "z", "w"]])
    table = rc.stack(rc.read_table(content), ["z", "w"], names="kind", values="v")
    table = rc.add_column(table, "it's", "x * 2")
    keep = rc.Keep("it's", low=6)
    origin = Origin("a.csv", "", keeps=(keep,), steps=table.steps)
    fit = rc.fit(rc.keep_rows(table, keep), "v", ["it's", "kind"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_bytes(content)
    exec(script(origin, fit, None), ran := {})
    pd.testing.assert_frame_equal(ran["fit"].terms, fit.terms)
    assert f"excluding {2 * sum(rows()['x'] < 3)} rows by a filter" in paragraph(fit)
