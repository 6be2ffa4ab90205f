"""Reading values back from what a user sees."""

import re

import numpy as np
import pandas as pd
import pytest


def drawn(figure, name, place=0):
    """A named trace as a frame of `x`, and `y` or `lower` and `upper` or all three.

    Points that stand for rows are indexed by their place in the data. Guides are named "".
    """
    trace = [trace for trace in figure.data if trace.name == name][place]
    frame = pd.DataFrame({"x": list(trace.x), "y": np.array(trace.y, dtype=float)})
    if trace.type == "bar":
        return frame
    if trace.fill:  # an outline, out along the top and back along the bottom
        top, bottom = frame[: len(frame) // 2], frame[::-1][: len(frame) // 2]
        assert list(top["x"]) == list(bottom["x"])
        return top[["x"]].assign(lower=bottom["y"].to_numpy(), upper=top["y"])
    if (bars := trace.error_y).array is not None:
        return frame.assign(lower=frame["y"] - bars.arrayminus, upper=frame["y"] + bars.array)
    if np.ndim(trace.customdata) == 2:
        return frame.set_axis([place for _, place in trace.customdata])
    return frame


def tiled(figure):
    """A heat map's shades and texts, each as a matrix that is laid out as it is drawn."""
    (bars,) = figure.data
    order = np.lexsort((bars.x, bars.base))
    return [
        np.array(own)[order].reshape(-1, max(bars.x) + 1) for own in (bars.marker.color, bars.text)
    ]


def titles(figure):
    return tuple(figure.layout[axis].title.text.replace("<br>", "") for axis in ("xaxis", "yaxis"))


def numbers_in(text):
    found = re.findall(r"(?<![\w.])-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?", str(text))
    return [float(number.replace(",", "")) for number in found]


def stated(stats):
    """The first number of each figure on a panel, by its label."""
    return {stat.label: numbers_in(stat.value)[0] for stat in stats}


def rounded(wanted, digits=4):
    """Equal to `wanted` as it is shown."""
    return pytest.approx(wanted, rel=5.01 * 10**-digits)
