import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsviz
from tests.analysis.samples import noisy

YEARS = noisy(np.sin, n=60, low=2000, high=2010)


@pytest.mark.parametrize("settings", [{}, {"group": "kind"}, {"fixed": {"intercept": 0}}])
def test_a_high_degree_far_from_zero_does_not_cancel(settings):
    fit = lsviz.fit(YEARS, "polynomial 8", **settings)
    best, nothing = fit.curve(fit.columns, np.stack([fit.values, 0 * fit.values]))
    assert_allclose(best, fit.fitted, atol=1e-9)
    assert not nothing.any()
    assert_allclose(sum(fit.parts(fit.columns).values()), fit.fitted, atol=1e-9)


def test_parts_keep_the_coefficients_names_where_they_can():
    fit = lsviz.fit(YEARS, "quadratic")
    assert tuple(fit.parts(fit.columns)) == fit.names
