"""Text as labels: trimmed, with one spelling for each."""

from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_core.reading.cells import (
    LABEL_MARKERS,
    SIGN_MARKERS,
    TOTAL,
    Cells,
    blanked,
    flags,
    matching,
)
from regression_core.reading.column import Column
from regression_core.reading.log import quoted
from regression_core.reading.names import form_of

_SUBTOTAL = rf"{TOTAL}|.+ (?i:(?:sub-?)?total)"
DITTO = r"""["“”„〃]|''|-"-|(?i:ditto|dito)"""
_WORDS = {"YES", "TRUE", "FALSE", "MALE", "HIGH", "LOW"}
_SHORT_WORDS = {"no", "ok", "ja", "si", "on", "up"}


def read_labels(column: Column) -> Cells:
    coded = column.cells.dictionary_encode().combine_chunks()
    labels = _tidy(coded.dictionary)
    rows = _carried_down(column, labels, coded.indices)
    if not labels.equals(coded.dictionary):
        column.note("padding was trimmed")
    absent = flags(pc.is_in(labels, pa.array([*_markers_among(labels), *column.options.missing])))
    if markers := [marker for marker in labels.filter(absent).to_pylist() if marker]:
        column.note(f"read as missing: {quoted(markers, 8)}")
    labels = blanked(labels, absent)
    if totals := labels.filter(matching(labels, _SUBTOTAL)).to_pylist():
        column.log.notices.append(
            f"Rows with {quoted(totals)} in “{column.name}” are kept. "
            "Leave them out if they are sums of other rows."
        )
    return _in_one_case(column, labels, rows).take(rows)


def _carried_down(column: Column, labels: Cells, rows: Cells) -> Cells:
    """Ditto marks repeat the label above. So may blanks, where each label heads a run of them."""
    repeats = matching(labels, DITTO)
    if repeats.any():
        column.note("ditto marks repeat the label above")
    elif (blank := flags(pc.equal(labels, ""))).any() and not blank[0]:
        runs = np.diff(np.flatnonzero(~blank[np.asarray(rows)]), append=len(rows))
        is_once = 1 < len(runs) == (~blank).sum() <= len(rows) - 4
        if is_once and runs.min() > max(1, runs.max() / 6):
            text = f"In “{column.name}”, blanks follow each label. What do they stand for?"
            outcomes = {"above": "the label above them", "missing": "no label"}
            repeats = blank & (column.ask("blanks", text, outcomes) == "above")
    if not repeats.any():
        return rows
    return pc.coalesce(pc.fill_null_forward(blanked(rows, repeats[np.asarray(rows)])), rows)


def _tidy(labels: Cells) -> Cells:
    if not pc.all(pc.string_is_ascii(labels)).as_py():
        labels = pc.replace_substring(pc.utf8_normalize(labels, "NFC"), "\u00a0", " ")
    return pc.utf8_trim_whitespace(labels)


def _markers_among(labels: Cells) -> list[str]:
    """NA is a label among codes such as EU, and a dash among signs such as +."""
    markers = {*LABEL_MARKERS, *SIGN_MARKERS}
    others = [label for label in labels[:1000].to_pylist() if label not in markers]
    if others and matching(others, "[A-Z]{2,5}").mean() > 0.8 and _WORDS.isdisjoint(others):
        markers.remove("NA")
    if matching(others, "[-+*/=<>]+").any():
        markers -= set(SIGN_MARKERS)
    return list(markers)


def _in_one_case(column: Column, labels: Cells, rows: Cells) -> Cells:
    """Spellings that differ only in case, width or a last point become the most frequent."""
    # Unicode's folding of every label would also make 102 of 10².
    wide = matching(labels, ".*[！-～].*")
    folded = pc.replace_with_mask(labels, wide, pc.utf8_normalize(labels.filter(wide), "NFKC"))
    folded = pc.utf8_rtrim(pc.utf8_lower(folded), ".").dictionary_encode(null_encoding="encode")
    group = np.asarray(folded.indices)
    shared = (np.bincount(group)[group] > 1) & flags(labels.is_valid())
    if not shared.any():
        return labels
    counts = np.bincount(np.asarray(rows), minlength=len(labels))
    groups: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for place, label in zip(np.flatnonzero(shared), labels.filter(shared).to_pylist(), strict=True):
        groups[group[place]][label] = groups[group[place]].get(label, 0) + counts[place]
    clashes = [list(spellings) for spellings in groups.values() if len(spellings) > 1]
    if not clashes:
        return labels
    if doubtful := next(filter(_case_may_matter, clashes), None):
        shown = quoted(doubtful)
        text = f"In “{column.name}”, {shown} differ only in case or form. Are they the same label?"
        outcomes = {"same": f"{shown} are one label", "different": f"{shown} stay apart"}
        if column.ask("case", text, outcomes) != "same":
            return labels
    merged = "; ".join(quoted(spellings) for spellings in clashes[:5])
    column.note(f"spellings that differ only in case or form are one label: {merged}")
    # Of two that are as frequent, the one that is written like the other labels: North, not NORTH.
    forms = Counter(map(form_of, labels.drop_null()[:1000].to_pylist()))
    usual = {
        key: max(found, key=lambda label: (groups[key][label], forms[form_of(label)]))
        for key, found in groups.items()
    }
    return pc.replace_with_mask(labels, shared, pa.array([usual[key] for key in group[shared]]))


def _case_may_matter(spellings: list[str]) -> bool:
    """It may in symbols such as Aa and mPa; it does not in words."""
    word = spellings[0].lower()
    letters = [letter for letter in word if letter.isalpha()]
    if len(letters) <= 2 or len(set(letters)) == 1:
        return word not in _SHORT_WORDS
    return len(letters) <= 4 and not all(
        s.islower() or s.isupper() or s.istitle() for s in spellings
    )
