"""Which category colours the points."""

import streamlit as st

import regression_core as rc
from pages.parts import state
from regression_core.figures.colouring import can_colour
from regression_core.figures.lines import groups_along
from regression_core.modelling.means import Numeric


def choice(fit: rc.Fit, name: str) -> str | None:
    """Only where the chart along this x has points that are all alike, and a column to go by."""
    is_plain = not (fit.encoding.follows(name) or groups_along(fit, name))
    others = [column for column in state.columns() if column.name not in (fit.spec.y, name)]
    offered = can_colour(others, len(fit.source.frame))
    if not (isinstance(fit.mean, Numeric) and is_plain and offered):
        return None
    held = state.choice("colour", None, offered)
    return st.selectbox("Colour by", offered, index=None, placeholder="None", width=210, **held)
