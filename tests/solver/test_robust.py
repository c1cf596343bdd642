import numpy as np

from lsviz.solver.robust import _touched


def test_slopes_at_the_edge_of_overflow_still_find_the_median():
    misses = np.arange(-4.0, 5) + 0.25
    assert np.flatnonzero(_touched(np.full((9, 1), 1.7e308), misses)).tolist() == [4]
