"""A paper's table and paragraph in LaTeX, in which users' text stays text."""

import re
import unicodedata

from regression_core.export.documents import runs
from regression_core.presenting.paper.statistics import RAISED
from regression_core.presenting.paper.tables import PaperTable

# Past these, a table runs over pages and its names wrap.
MOST_ROWS, LONGEST_NAME = 40, 48
PREAMBLE = r"""% For letters other than Latin and Greek, use LuaLaTeX with a font that has them.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern, booktabs, longtable, graphicx}
\usepackage[margin=1in]{geometry}
\sloppy
"""
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SIGNS = {"−": "-", "×": r"\times", "∞": r"\infty", "′": "'", "≤": r"\le", "≥": r"\ge"}
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    # After the end of a row, these would be read as its options.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {sign: f"${name}$" for sign, name in (_SIGNS | {sign: sign for sign in "<>|"}).items()}
    | {
        unicodedata.lookup(
            f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.upper()}".replace(
                "LAMBDA", "LAMDA"
            )
        ): f"$\\{name}$"
        for name in _GREEK.split()
    }
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {'"': r"\textquotedbl{}", "'": r"\textquotesingle{}", "`": r"\textasciigrave{}"}
    | {"“": "``", "”": "''", "’": "'"}
    | {"\xa0": "~", "\x7f": " "}
)
_LOWERED = str.maketrans(RAISED, "-0123456789")


def escaped(text: str) -> str:
    text = "".join(
        rf"\textit{{{piece}}}" if is_italic else piece.translate(_ESCAPES)
        for piece, is_italic in runs(text)
    )
    text = re.sub(r"([-,])(?=\1)", r"\1{}", text)  # which would join into one sign
    return re.sub(f"[{RAISED}]+", lambda m: f"$^{{{m[0].translate(_LOWERED)}}}$", text)


def as_table(table: PaperTable) -> str:
    """It needs booktabs and graphicx, or if it is long, booktabs and longtable."""
    if not table.rows:
        return ""
    is_wordy = max(len(row[0]) for row in table.rows) > LONGEST_NAME
    columns = (r"p{0.35\linewidth}" if is_wordy else "l") + "r" * (len(table.rows[0]) - 1)
    heading, *others = (
        "\n".join(" & ".join(map(escaped, row)) + r" \\" for row in section)
        for section in table.sections
    )
    heading, body = f"\\toprule\n{heading}\n\\midrule", "\n\\midrule\n".join(others)
    caption = rf"\caption{{{escaped(table.caption)}}}"
    note = rf"\par\smallskip\noindent\parbox{{\linewidth}}{{\footnotesize {escaped(table.note)}}}"
    if len(table.rows) > MOST_ROWS:
        lines = [
            *("% Needs booktabs and longtable.", rf"{{\small\begin{{longtable}}{{{columns}}}"),
            *(caption + r" \\", heading, r"\endfirsthead", heading, r"\endhead", body),
            *(r"\bottomrule", r"\end{longtable}}", note),
        ]
    else:
        lines = [
            *("% Needs booktabs and graphicx.", r"\begin{table}[htbp]", r"\centering", caption),
            r"\smallskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *(rf"\begin{{tabular}}{{{columns}}}", heading, body),
            *(r"\bottomrule", r"\end{tabular}}", note, r"\end{table}"),
        ]
    return "\n".join(lines) + "\n"


def as_document(table: PaperTable, paragraph: str) -> bytes:
    body = f"{escaped(paragraph)}\n\n{as_table(table)}"
    return f"{PREAMBLE}\\begin{{document}}\n\n{body}\n\\end{{document}}\n".encode()
