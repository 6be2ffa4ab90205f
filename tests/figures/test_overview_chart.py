import numpy as np
from numpy.testing import assert_allclose
from samples import rows
from shown import tiled

from regression_core.columns.summary import correlations
from regression_core.figures.overview import correlation_map


def test_the_correlations_stand_by_their_columns():
    frame = rows()[["x", "z", "y"]]
    figure = correlation_map(correlations(frame))
    assert_allclose(tiled(figure)[0], np.corrcoef(frame.T))
    assert figure.layout.xaxis.ticktext == figure.layout.yaxis.ticktext == ("x", "z", "y")
