"""The file as it stands, and the controls that read it another way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts import state
from regression_core.errors import RegressionError
from regression_core.presenting.file_lines import LEFT_OUT, NAMES, FileLines, words_by_encoding
from regression_core.reading.options import SEPARATORS, TYPES, Options
from regression_core.reading.origin import Origin

_MARKS = {"The names": "header_row", "The first row": "first_row", "The last row": "last_row"}
# Translucent, so that they suit the light and the dark theme.
_STYLES = {NAMES: "background-color: #2b8ccb40", LEFT_OUT: "background-color: #e69f0038"}


@dataclass(frozen=True)
class Rereading:
    """`reread` takes the new origin. `key` keeps the widgets of two files on one page apart."""

    origin: Origin
    reread: Callable[[Origin], None]
    sheet: str | None
    key: str = ""

    def choose_sheet(self, sheets: tuple[str, ...]) -> None:
        def store(new: str) -> None:
            self.reread(self.origin.on_sheet(new, str(self.sheet)))

        value = state.bound(f"{self.key}sheet", self.sheet, store)
        st.selectbox(f"Sheet, of {len(sheets)} in this workbook", sheets, width=320, **value)

    def choose_encoding(self, label: str, assumed: str | None = None) -> None:
        origin, value = self.origin, self._option("encoding", assumed)
        work = partial(words_by_encoding, state.content(origin), Options.checked(**origin.options))
        words = state.remember(f"{self.key}encodings", origin, work)
        st.selectbox(
            label,
            list(dict.fromkeys(filter(None, [*words, origin.options.get("encoding", assumed)]))),
            format_func=lambda encoding: words.get(encoding, encoding),
            index=None,
            placeholder="As detected",
            accept_new_options=True,
            width=480,
            **value,
        )

    def show(self, lines: FileLines) -> None:
        """Each line has a menu that makes it the header, the first row or the last."""

        def mark() -> None:
            click = st.session_state[f"{self.key}mark"]
            self._set(**{_MARKS[click["label"]]: int(lines.cells.index[click["row"]])})

        roles = pd.DataFrame({"Mark": [list(_MARKS)] * len(lines.cells)}, lines.cells.index)
        if lines.roles.any():
            roles["Read as"] = lines.roles
        shown = roles.join(lines.cells).rename_axis("Line")
        styles = [_STYLES.get(role, "") for role in lines.roles]
        menu = st.column_config.ButtonColumn(
            width=55, pinned=True, on_click=state.attempt(mark), key=f"{self.key}mark"
        )
        st.dataframe(
            shown.style.apply(lambda _: styles),
            height=min(330, 38 + 28 * len(shown)),
            row_height=28,
            column_config={"Mark": menu, "Read as": st.column_config.TextColumn(width=75)},
            key=f"{self.key}lines",
        )
        is_cut = len(shown) and len(shown) < 0.9 * (shown.index[-1] - shown.index[0])
        st.caption(
            "Click ⋮ to mark a line as the names, the first row of data or the last."
            + " Long stretches of lines are not shown." * bool(is_cut)
        )

    def choose_layout(self, is_text: bool) -> None:
        grid = st.grid(3, min_column_width=110)
        for label, name, least, hint in (
            ("Header line", "header_row", 0, "Type 0 if the file has no header."),
            ("First row", "first_row", 1, "The line on which the data begins."),
            ("Last row", "last_row", 1, "The line on which the data ends."),
        ):
            value = self._option(name)
            grid.number_input(
                label, least, None, None, placeholder="As detected", help=hint, **value
            )
        detected: dict[str, Any] = {"index": None, "placeholder": "As detected"}
        if is_text:
            grid.selectbox("Separator", list(SEPARATORS), **detected, **self._option("separator"))
        marks = {".": "point", ",": "comma"}
        value = self._option("decimal")
        grid.selectbox(
            "Decimal mark", list(marks), format_func=marks.__getitem__, **detected, **value
        )
        grid.multiselect(
            "Also missing",
            self.origin.options.get("missing", []),
            placeholder="Type a marker",
            accept_new_options=True,
            **self._option("missing", []),
        )

    def choose_names_and_types(self, names: tuple[str, ...]) -> None:
        options, grid = self.origin.options, st.grid(3, min_column_width=110)
        given, types = options.get("names", {}), options.get("types", {})
        # By place, which a new name does not change.
        places = range(len(names))
        value = state.choice("changed column", 0, places)
        name = names[grid.selectbox("Column", places, format_func=names.__getitem__, **value)]
        own = next((old for old, new in given.items() if new == name), name)

        def rename(typed: str) -> None:
            new = " ".join(typed.split()) or own
            if new != name and new in names:
                raise RegressionError(f"There is a column “{new}” already. Give another name.")
            answers = options.get("answers", {}).items()
            self._set(
                names={old: now for old, now in (given | {own: new}).items() if old != now},
                types={new if column == name else column: kind for column, kind in types.items()},
                answers={
                    new + key.removeprefix(name) if key.startswith(f"{name}:") else key: choice
                    for key, choice in answers
                },
            )

        def retype(kind: str | None) -> None:
            self._set(types={column: k for column, k in (types | {name: kind}).items() if k})

        grid.text_input("Its name", **state.bound("column name", name, rename))
        value = state.bound("type", types.get(name), retype)
        grid.selectbox("Its type", TYPES, index=None, placeholder="As detected", **value)

    def _option(self, name: str, default: Any = None) -> dict[str, Any]:
        value = self.origin.options.get(name, default)
        return state.bound(self.key + name, value, lambda new: self._set(**{name: new}))

    def _set(self, **options: Any) -> None:
        # Another header line could otherwise have another sheet detected.
        self.reread(self.origin.with_options(sheet=self.sheet, **options))
