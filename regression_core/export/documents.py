"""A paper's table and paragraph for a word processor: as a .docx, and for the clipboard."""

import io
import re
from html import escape
from itertools import accumulate
from typing import Any

from regression_core.presenting.paper.tables import PaperTable

FONT, POINTS = "Times New Roman", 10
# The statistics' own letters are set in italics.
_SYMBOL = re.compile(r"((?<![^ (])(?:[nbpz](?=\s[=<>]\s)|[Ft](?=\(\d)|R(?=²))|^[nptzF](?=$| \(df))")
# XML cannot hold most of these, and a tab or a new line would part a cell.
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
# In twentieths of a point: the width of the text on A4 or Letter, and of a digit.
_PAGE, _DIGIT = 9_300, 105


def as_text(table: PaperTable) -> str:
    """Pasted into a spreadsheet, no cell of it is a formula."""

    def cell(text: str) -> str:
        return re.sub(r'^\s*[-+=@"]', r"'\g<0>", _CONTROL.sub(" ", text))

    rows = [[table.caption], *table.rows, [table.note]]
    return "\n".join("\t".join(map(cell, row)) for row in rows)


def runs(text: str) -> list[tuple[str, bool]]:
    """Its pieces, and whether each is in italics. No line ends inside “p < 0.001”."""
    unbroken = re.sub(r" ([=<>]) (?=−?\d)", "\xa0\\1\xa0", _CONTROL.sub(" ", text))
    return [(piece, bool(i % 2)) for i, piece in enumerate(_SYMBOL.split(unbroken)) if piece]


def marked_up(text: str) -> str:
    return "".join(f"<i>{own}</i>" if is_italic else escape(own) for own, is_italic in runs(text))


def as_html(table: PaperTable) -> str:
    """With its styles on each cell, where word processors look for them."""
    rules, lines = _rules(table), []
    for line, row in enumerate(table.rows):
        borders = "".join(f"border-{side}:1px solid;" for side in rules[line])
        # The last style makes Excel take the cell as text.
        style = f"border:none;{borders}padding:2px 8px;white-space:nowrap;mso-number-format:'\\@'"
        cells = (
            f'<td align="{"right" if place else "left"}" style="{style}">{marked_up(text)}</td>'
            for place, text in enumerate(row)
        )
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return (
        f"<p><b>{escape(table.caption)}</b></p>"
        f'<table style="border-collapse:collapse">{"".join(lines)}</table>'
        f"<p><small>{marked_up(table.note)}</small></p>"
    )


def _rules(table: PaperTable) -> list[list[str]]:
    """For each row, the sides on which it has a line."""
    ends = set(accumulate(map(len, table.sections)))
    return [["top"] * (not i) + ["bottom"] * (i + 1 in ends) for i in range(len(table.rows))]


def as_docx(table: PaperTable, paragraph: str) -> bytes:
    from docx import Document
    from docx.shared import Inches, Pt

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    (page,), normal = document.sections, document.styles["Normal"]
    page.left_margin = page.right_margin = Inches(1)
    normal.font.name, normal.font.size = FONT, Pt(POINTS)
    normal.paragraph_format.line_spacing = 1
    _write(document.add_paragraph(), paragraph, POINTS + 1, 10)
    if table.rows:
        caption = document.add_paragraph()
        caption.add_run(_CONTROL.sub(" ", table.caption)).bold = True
        caption.paragraph_format.keep_with_next = True
        _fill(document.add_table(0, len(table.rows[0])), table)
        _write(document.add_paragraph(), table.note, POINTS - 1, 5)
    document.save(sink := io.BytesIO())
    return sink.getvalue()


def _write(paragraph: Any, text: str, points: int, spacing: int) -> None:
    from docx.shared import Pt

    paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(spacing)
    for piece, is_italic in runs(text):
        run = paragraph.add_run(piece)
        run.italic, run.font.size = is_italic, Pt(points)


def _fill(grid: Any, table: PaperTable) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Twips

    widths = [(max(map(len, cells)) + 2) * _DIGIT for cells in zip(*table.rows, strict=True)]
    # Long names wrap before any number does.
    widths[0] = min(widths[0] + 2 * _DIGIT, max(_PAGE - sum(widths[1:]), _PAGE // 5))
    widths = [Twips(int(width * min(_PAGE / sum(widths), 1.25))) for width in widths]
    grid.autofit = False
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for line, (texts, sides) in enumerate(zip(table.rows, _rules(table), strict=True)):
        row = grid.add_row()
        if line < len(table.sections[0]):  # repeated on each page
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            _write(cell.paragraphs[0], text, POINTS, 1)
            cell.paragraphs[0].alignment = ALIGN.RIGHT if place else ALIGN.LEFT
            cell._tc.get_or_add_tcPr().append(borders := OxmlElement("w:tcBorders"))
            for side in sides:
                borders.append(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}))
