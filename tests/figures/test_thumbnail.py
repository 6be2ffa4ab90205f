import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import rows
from scipy import stats

from regression_core.figures.thumbnail import thumbnail


def test_the_dots_are_the_rows_and_the_line_is_theirs():
    frame = rows()
    *dots, line = ElementTree.fromstring(thumbnail(frame["x"], frame["y"]))
    across, down = np.array([[dot.get("cx"), dot.get("cy")] for dot in dots], float).T
    assert np.corrcoef(across, frame["x"])[0, 1] == pytest.approx(1, abs=1e-4)
    assert np.corrcoef(down, frame["y"])[0, 1] == pytest.approx(-1, abs=1e-4)
    x, y = np.array(re.findall(r"[-\d.]+", line.get("d")), float).reshape(2, 2).T
    theirs = stats.linregress(across, down)
    assert_allclose(y, theirs.intercept + theirs.slope * x, atol=0.1)


def test_each_class_has_its_own_colour():
    frame = rows()
    colours = [
        dot.get("fill") for dot in ElementTree.fromstring(thumbnail(frame["x"], frame["site"]))
    ]
    assert len(set(zip(colours, frame["site"], strict=True))) == len(set(colours)) == 3
