"""lsviz's own routines against SciPy's."""

import mpmath
import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose
from scipy.optimize.elementwise import find_minimum, find_root

from lsviz import numerics
from lsviz.numerics import special

pytestmark = pytest.mark.filterwarnings("error")

NAN, INF = np.nan, np.inf
DOFS = [0.5, 1, 2, 2.7, 7, 39, 41, 298, 5e3, 5e6]
FEW = DOFS[:-2]  # One side counts parameters, of which there are 200 at most.
SIZES = [0, 1e-9, 0.02, 0.5, 0.99, 1, 1.003, 1.7, 2, 4, 11, 30, 1e4, 1e12, INF, NAN]
SIGNED = SIZES + [-size for size in SIZES]
SHARES = [1e-15, 1e-9, 1e-4, 0.025, 0.3, 0.5, 0.51, 0.95, 0.975, 1 - 1e-9]
ARGUMENTS = {
    "erf": [SIGNED],
    "erfc": [SIGNED],
    "ndtr": [SIGNED],
    "ndtri": [[*SHARES, 0, 1, -1, NAN]],
    "stdtr": [[*DOFS, 1e12, INF, 0, NAN], [t for t in SIGNED if abs(t) != 1e-9]],  # SciPy loses that one.
    "stdtrit": [[*DOFS, 1e12, INF, 0, NAN], [*SHARES, NAN]],
    "fdtrc": [FEW, [*DOFS, 0], [*SIZES, -1]],
    "chdtrc": [DOFS, [*SIZES, 4_900, 5_003_000]],
    "chdtri": [range(1, 20), [0.001, 0.05, 0.5]],
    "betainc": [DOFS, FEW, [*SHARES, 0, 1, 1.1, NAN]],
    "betaincc": [FEW, DOFS, [*SHARES, 0, 1, 1.1, NAN]],
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_special_functions(name):
    grid = np.meshgrid(*ARGUMENTS[name])
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    assert_allclose(ours(*grid), theirs(*grid), rtol=1e-9, atol=1e-250)
    one = [float(values.flat[3]) for values in grid]
    assert isinstance(ours(*one), np.float64) and ours(*one) == ours(*grid).flat[3]


@pytest.mark.parametrize("dof", [1, 3.5, 38, 42, 1000, 200_000])
def test_the_tail_of_t_has_thirteen_digits(dof):
    with mpmath.workdps(40):
        for t in (0.3, 1.7, 1.8, 2.0, 6.0):
            exact = mpmath.betainc(dof / 2, 0.5, 0, dof / (dof + mpmath.mpf(t) ** 2), regularized=True) / 2
            assert special.stdtr(dof, -t) == pytest.approx(float(exact), rel=1e-13, abs=0)


@pytest.mark.parametrize("degree", range(1, 6))
@pytest.mark.parametrize("pieces", [1, 2, 9])
def test_b_splines_and_their_derivatives_within_and_beyond_the_knots(degree, pieces):
    rng = np.random.default_rng(pieces)
    edges = 1e6 + np.cumsum(10 ** rng.uniform(-2, 1, pieces + 1))
    x = np.concatenate([edges, [NAN], rng.uniform(edges[0] - 1, edges[-1] + 1, 9000)])
    theirs = scipy.interpolate.BSpline(np.pad(edges, degree, "edge"), np.eye(pieces + degree), degree)
    for derivative in range(degree + 1):
        expected = theirs(x, nu=derivative).T
        size = np.abs(expected).max(axis=0)
        assert_allclose(numerics.b_splines(edges, degree, x, derivative) / size, expected / size, atol=1e-14)


def bounded_problem(rng):
    """Tall or wide, and at times ill-conditioned, with repeated columns, or with bounds that are open."""
    rows, size = rng.integers(1, 14, 2)
    matrix = rng.normal(size=(rows, size))
    if rng.random() < 0.3:
        matrix = np.vander(rng.random(rows), size)
    if rng.random() < 0.3:
        matrix = matrix[:, rng.integers(size, size=size)]
    low = rng.normal(size=size).round()
    high = low + rng.choice([0.1, 2, INF], size)
    return matrix, rng.normal(size=rows), np.where(rng.random(size) < 0.2, -INF, low), high


def test_bounded_least_squares():
    for seed in range(300):
        matrix, y, low, high = bounded_problem(np.random.default_rng(seed))
        ours = numerics.bounded_least_squares(matrix, y, low, high)
        theirs = scipy.optimize.lsq_linear(matrix, y, (low, high), "bvls", tol=1e-14, max_iter=1000)
        assert ((low <= ours) & (ours <= high)).all()
        misses = [np.linalg.norm(y - matrix @ x) for x in (ours, theirs.x)]
        assert misses[0] <= misses[1] + 1e-13 * (1 + np.abs([ours, theirs.x]).max()), seed
        if len(y) >= len(low) and np.linalg.cond(matrix) < 1e6:
            assert ((ours == high) * 1 - (ours == low) == theirs.active_mask).all(), seed


def distances_problem(rng):
    """Whole numbers give many ties, and a column of zeros leaves the answer open."""
    rows, size = rng.choice([3, 10, 200]), rng.integers(1, 9)
    matrix, y = rng.normal(size=(rows, size)), rng.standard_t(2, rows)
    if rng.random() < 0.5:
        matrix, y = matrix.round(), y.round() * (rng.random() < 0.9)
    matrix[:, -1] *= rng.random() < 0.9
    return matrix, y, rng.uniform(-1, 1, rows) @ matrix * rng.choice([0, 0, 1, 8])


def test_least_distances():
    unbounded = 0
    for seed in range(200):
        matrix, y, pull = distances_problem(np.random.default_rng(seed))
        ours = numerics.least_distances(matrix, y, pull)
        dual = scipy.optimize.linprog(-y, A_eq=matrix.T, b_eq=-pull, bounds=(-1, 1))
        assert (ours is not None) == dual.success, seed
        if dual.success:
            assert np.abs(y - matrix @ ours).sum() - pull @ ours == pytest.approx(-dual.fun, abs=1e-9), seed
        unbounded += not dual.success
    assert 5 < unbounded < 50


@pytest.mark.parametrize("curve", [np.sinh, np.cbrt, np.arctan, lambda x: x**3, lambda x: x + np.sign(x)])
def test_roots_are_as_close_and_as_quick(curve):
    def gap(x, target):
        calls.append(len(x))
        return curve(x) - target

    calls, targets = [], curve(np.array([-2.0, -1e-3, 0.7, 3.0, 9.0, NAN]))
    ends = np.full(6, -2.0), np.full(6, 4.0)
    theirs = find_root(gap, ends, args=(targets,), maxiter=60).x
    most, calls = len(calls), []
    assert_allclose(numerics.roots(gap, *ends, targets), theirs, rtol=2e-15)
    assert len(calls) <= most + 2
    assert_allclose(numerics.roots(gap, *ends[::-1], targets), theirs, rtol=2e-15)


def test_minima():
    def dip(x, place):
        return np.exp(x - place) - x

    places, ends = np.array([0.01, 0.5, 0.93]), (np.zeros(3), np.ones(3))
    theirs = find_minimum(dip, (ends[0], places + 1e-3, ends[1]), args=(places,))
    assert_allclose(dip(numerics.minima(dip, *ends, places), places), theirs.f_x, rtol=0, atol=1e-15)
