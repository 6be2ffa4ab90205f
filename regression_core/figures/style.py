"""One look for every chart, legible on light and dark and for colour-blind readers."""

import html
import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from regression_core.modelling.variables import Category, Decades, Variable

# Okabe and Ito's colours, with a blue that also stands out on a dark page.
BLUE, ORANGE, GREEN, PINK, AMBER, SKY = (
    "#2B83C4",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
)
GREY, SLATE = "#8A8F98", "#6E7480"
PALETTE = [BLUE, ORANGE, GREEN, PINK, AMBER, SKY, "#8256D0", "#8C6D31"]
Trace = dict[str, Any]
RIM = {"color": "white", "width": 1}
TALL, SHORT = 400, 300
# The letters in a line of an axis's name that fit a narrow window, and a short chart.
WIDEST_NAME, TALLEST_NAME = 60, 40
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtonsToRemove": ["zoomIn2d", "zoomOut2d", "autoScale2d"],
}


def safe(text: object) -> str:
    """Users' text, for wherever Plotly reads tags, templates or mathematics."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def shortened(label: str) -> str:
    return label if len(label) <= 24 else f"{label[:23]}…"


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def colour_of(index: int) -> str:
    return PALETTE[index % len(PALETTE)]


def axis(title: str, variable: Variable | None = None) -> dict[str, Any]:
    """A named axis. A category's levels stand at 0, 1, 2 and so on."""
    found = {"title": {"text": safe(title)}, "zeroline": False, "automargin": True}
    if isinstance(variable, Category):
        return found | labelled(variable.levels) | spanning(None, variable)
    if variable and variable.kind == "date":
        return found | {"type": "date"}
    if isinstance(variable, Decades):
        return found | _decades(variable)
    return found | {"exponentformat": "power", "minexponent": 7, "separatethousands": False}


def _decades(x: Decades) -> dict[str, Any]:
    powers = np.arange(np.ceil(np.log10(3 * x.zero)), np.log10(x.high) + 4)
    ticks = np.outer(10**powers, [1, 3] if len(powers) < 8 else [1]).ravel()
    texts = ["0" if x.low == 0 else "", *(f"{tick:g}" for tick in ticks)]
    return {"type": "log", "tickvals": [x.zero, *ticks], "ticktext": texts}


def labelled(labels: Any) -> dict[str, Any]:
    """Ticks at 0, 1, 2 and so on, of which only some are named where they would overlap."""
    places = np.arange(len(labels))[:: -(-len(labels) // 45)]
    texts = [str(labels[place]) for place in places]
    return {
        "tickvals": places,
        "ticktext": [safe(shortened(text)) for text in texts],
        "showgrid": False,
        "ticklabeloverflow": "allow",
    }


def placed(variable: Variable | None, values: Any) -> Any:
    """Values as an axis takes them: a date axis counts in milliseconds."""
    if isinstance(variable, Decades):
        return np.maximum(values, variable.zero)
    return values * 86_400_000 if variable and variable.kind == "date" else values


def spanning(values: Any, variable: Variable | None = None, margin: float = 0.05) -> dict[str, Any]:
    """An axis's range, fixed around these values so that it stays still while the chart changes."""
    if isinstance(variable, Category):
        return {"range": [-0.6, len(variable.levels) - 0.4]}
    ends = placed(variable, np.array([np.nanmin(values), np.nanmax(values)], float))
    low, high = np.log10(ends) if isinstance(variable, Decades) else ends
    room = margin * (high - low) or 1
    return {"range": [low - room, high + room]}


def figure(
    traces: list[Any],
    x: dict[str, Any],
    y: dict[str, Any],
    about: str,
    height: int = TALL,
    legend_title: str = "",
    **more: Any,
) -> go.Figure:
    """`about` describes the chart for screen readers, and captions it in a report."""
    layout = {
        "xaxis": _wrapped(x, WIDEST_NAME),
        "yaxis": _wrapped(y, TALLEST_NAME),
        "height": height,
        # The chart's tools stand in the right margin, clear of the rows.
        "margin": {"l": 10, "r": 36, "t": 30, "b": 10},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "traceorder": "normal",
            "title": {"text": safe(legend_title), "font": {"size": 12}, "side": "left"},
        },
        "modebar": {"orientation": "v"},
        "hovermode": "closest",
        "meta": about,
    }
    return go.Figure(traces, layout | more)


def _wrapped(axis: dict[str, Any], width: int) -> dict[str, Any]:
    """Plotly would cut off a name that is longer than the chart."""
    name = html.unescape(axis.get("title", {}).get("text", ""))
    lines = textwrap.wrap(name, width, drop_whitespace=False, max_lines=4, placeholder="…")
    return axis | {"title": {"text": "<br>".join(map(safe, lines))}}


def line(
    x: Any, y: Any, name: str, colour: str = ORANGE, dash: str = "solid", **more: Any
) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": safe(name),
        "line": {
            "color": colour,
            "dash": dash,
            "width": 2.5 if dash == "solid" else 1.5,
            "simplify": False,
        },
        "hovertemplate": "%{x}, %{y:.4~r}",
        **more,
    }


def guide(x: Any, y: Any) -> Trace:
    """A faint line to compare with, such as zero or the diagonal."""
    return line(x, y, "", GREY, "dash", showlegend=False, hoverinfo="skip", hovertemplate=None)


def strokes(x: Any, y: Any, colour: str, opacity: float = 0.5, name: str = "") -> Trace:
    """Thin separate lines as one trace: one for each row of `y`, and a gap after it."""
    x, y = (np.c_[part, np.full(len(y), np.nan)].ravel() for part in np.broadcast_arrays(x, y))
    thin = {"color": tint(colour, opacity), "width": 1}
    return guide(x, y) | {"line": thin, "name": safe(name), "showlegend": bool(name)}


def band(
    x: Any, lower: Any, upper: Any, name: str, colour: str, opacity: float, **more: Any
) -> Trace:
    return {
        "type": "scatter",
        "mode": "none",
        "x": np.concatenate([x, x[::-1]]),
        "y": np.concatenate([upper, lower[::-1]]),
        "fill": "toself",
        "fillcolor": tint(colour, opacity),
        "name": safe(name),
        "hoverinfo": "skip",
        **more,
    }


def whiskers(
    x: Any, y: Any, lower: Any, upper: Any, name: str, colour: str = ORANGE, **more: Any
) -> Trace:
    """Estimates as diamonds, each with its interval."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": safe(name),
        "marker": {"color": colour, "size": 12, "symbol": "diamond", "line": RIM},
        "error_y": {"array": upper - y, "arrayminus": y - lower, "color": colour, "width": 6},
        "hovertemplate": "%{y:.4~r}",
        **more,
    }


def bars(x: Any, y: Any, name: str = "", colour: str = BLUE, **more: Any) -> Trace:
    return {
        "type": "bar",
        "x": x,
        "y": y,
        "name": safe(name),
        "showlegend": bool(name),
        "marker": {"color": colour},
        "hovertemplate": "%{y:.4~r}<extra></extra>",
        **more,
    }


def tiles(shades: Any, texts: Any, hover: Any, **colouring: Any) -> Trace:
    """A heat map of bars, as Plotly's own is a bitmap even in an SVG. It takes light colours."""
    row, column = np.indices(shades.shape).reshape(2, -1)
    return bars(column, np.full(len(row), 0.97), base=row - 0.485, width=0.98) | {
        "marker": {"color": shades.ravel(), "line": {"width": 0}, **colouring},
        "text": np.ravel(texts),
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textfont": {"size": 16 if len(shades) < 6 else 11, "color": "#111"},
        "textangle": 0,
        "hovertext": np.ravel(hover),
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
