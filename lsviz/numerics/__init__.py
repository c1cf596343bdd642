"""All that lsviz asks of SciPy. Each part loads on first use, since they are slow to import."""

from collections.abc import Callable
from typing import Any

from lsviz.arrays import Matrix, Vector


def _scipy() -> Any:
    import scipy

    return scipy


def _special(name: str) -> Callable[..., Any]:
    return lambda *args: getattr(_scipy().special, name)(*args)


erf = _special("erf")
erfc = _special("erfc")
normal_below = _special("ndtr")  # (z)
normal_quantile = _special("ndtri")  # (share)
t_below = _special("stdtr")  # (dof, t)
t_quantile = _special("stdtrit")  # (dof, share)
f_above = _special("fdtrc")  # (dof above the line, dof below it, f)
chi2_above = _special("chdtrc")  # (dof, χ²)
chi2_limit = _special("chdtri")  # (dof, share above)
beta_below = _special("betainc")  # (a, b, x)
beta_above = _special("betaincc")


def b_spline(knots: Vector, coefficients: Matrix, degree: int) -> Any:
    """A function of x, and of `nu` for a derivative, whose end pieces continue beyond the knots."""
    return _scipy().interpolate.BSpline.construct_fast(knots, coefficients, degree)


def bounded_least_squares(matrix: Matrix, y: Vector, bounds: Any, tolerance: float) -> tuple[Vector, Vector]:
    """The solution, and for each unknown −1 or 1 if it is at its lower or upper bound."""
    found = _scipy().optimize.lsq_linear(matrix, y, bounds, method="bvls", tol=tolerance)
    return found.x, found.active_mask


def shadow_prices(costs: Vector, matrix: Matrix, totals: Vector) -> Vector | None:
    """How the least costs·d, for matrix·d = totals and |d| ≤ 1, moves with each total, if there is one."""
    found = _scipy().optimize.linprog(costs, A_eq=matrix, b_eq=totals, bounds=(-1, 1), method="highs-ds")
    return found.eqlin.marginals if found.success else None


def roots(function: Callable[..., Vector], ends: tuple[Vector, Vector], *args: Any) -> Any:
    """One between each pair of ends, or NaN. `args` run alongside the ends."""
    from scipy.optimize.elementwise import find_root

    return find_root(function, ends, args=args, maxiter=60).x


def minima(function: Callable[..., Vector], brackets: tuple[Vector, ...], *args: Any) -> Any:
    """The same for threes of x, of which the middle one is lowest."""
    from scipy.optimize.elementwise import find_minimum

    return find_minimum(function, brackets, args=args, maxiter=30).x
