"""The numerical methods of an exported script, which holds the source of those that its fit needs.

They use only NumPy, SciPy and Huber's two constants, and their comments are for the script's reader.
`x` stands for the model's inputs: `model(params, *x)`, `jacobian(params, *x)` and `solve(target, sigma, *x)`.
"""

from collections.abc import Callable, Sequence

import numpy as np
import scipy.interpolate
import scipy.optimize

from lsviz.arrays import Matrix, Rows, Vector
from lsviz.solver.robust import HUBER_CORNER, MAD_PER_SIGMA

Function = Callable[..., Vector]


def b_splines(x: Vector, knots: list[float], degree: int) -> Matrix:
    """One row for each B-spline. The first and last knots are the ends of the range."""
    knots = knots[:1] * degree + knots + knots[-1:] * degree
    return np.transpose(scipy.interpolate.BSpline(knots, np.eye(len(knots) - degree - 1), degree)(x))


def orthogonal(u: Vector, recurrence: Sequence[tuple[float, float, float]]) -> list[Vector]:
    """Polynomials of rising degree, each made from the two before it."""
    rows = [np.zeros_like(u), np.ones_like(u)]
    for a, b, c in recurrence:
        rows.append((a * u + b) * rows[-1] - c * rows[-2])
    return rows[1:]


def season_of(days: Vector, part: str) -> Rows:
    """The number of the month, quarter or weekday, for days since 1970. Monday is 1."""
    dates = np.round(days * 864e5).astype("datetime64[ms]")
    if part == "weekday":
        return np.asarray((dates.astype("datetime64[D]").astype(int) + 3) % 7 + 1)
    return np.asarray(dates.astype("datetime64[M]").astype(int) % 12 // (3 if part == "quarter" else 1) + 1)


def solve_linear(design: Matrix, target: Vector, sigma: Vector) -> Vector:
    """Weighted least squares. Columns of one length keep the most digits."""
    A = design / sigma[:, None]
    scale = np.linalg.norm(A, axis=0) + 1e-300
    return np.asarray(np.linalg.lstsq(A / scale, target / sigma, rcond=1e-12)[0] / scale)


def solve_ridge(design: Matrix, target: Vector, sigma: Vector, penalty: Vector) -> Vector:
    """One more row for each term adds the sum of (penalty*coefficient)**2."""
    design, target = np.vstack([design, np.diag(penalty)]), np.append(target, 0 * penalty)
    return solve_linear(design, target, np.append(sigma, np.ones_like(penalty)))


def slopes(model: Function, params: Vector, nudge: Vector, *x: Vector) -> Matrix:
    """The curve's slope against each parameter."""
    columns = [model(params + step, *x) - model(params - step, *x) for step in np.diag(nudge)]
    return np.column_stack(columns) / (2 * nudge)


def solve_curve(
    model: Function, jacobian: Function, start: Vector, target: Vector, sigma: Vector, *x: Vector
) -> Vector:
    """Weighted nonlinear least squares."""
    result = scipy.optimize.least_squares(
        lambda params: (model(params, *x) - target) / sigma,
        start,
        lambda params: jacobian(params, *x) / sigma[:, None],
        method="lm",
        x_scale="jac",
        ftol=1e-15,
        xtol=1e-15,
        gtol=1e-15,
    )
    return np.asarray(result.x)


def fit_with_errors_in_x(
    model: Function, solve: Function, target: Vector, sigma: Vector, sigma_x: Vector, x: Vector, *rest: Vector
) -> tuple[Vector, Vector, Vector, Vector]:
    """Move each point along x to its likeliest place, fit there, and repeat."""
    moved, nudge = x, float(f"{1e-5 * np.ptp(x):.0e}")
    params = solve(target, sigma, x, *rest)
    for _ in range(5000):
        slope = (model(params, moved + nudge, *rest) - model(params, moved - nudge, *rest)) / (2 * nudge)
        aim, spread = target + slope * (moved - x), np.hypot(sigma, slope * sigma_x)
        params = solve(aim, spread, moved, *rest)
        misses = (aim - model(params, moved, *rest)) / spread
        step = x + slope * sigma_x**2 / spread * misses - moved
        if np.abs(step).max() < 1e-3 * nudge:
            break
        moved = moved + step / 2
    return params, misses, moved, spread


def fit_huber(
    model: Function, solve: Function, target: Vector, sigma: Vector, *x: Vector
) -> tuple[Vector, Vector, float]:
    """Huber's loss: a miss past the corner gets less weight. Repeat until the weights settle."""
    misses = (target - model(solve(target, sigma, *x), *x)) / sigma
    for _ in range(500):
        sizes = np.abs(misses)
        corner = max(HUBER_CORNER * np.median(sizes) / MAD_PER_SIGMA, 1e-12 * sizes.max())
        params = solve(target, sigma * np.sqrt(np.maximum(sizes / corner, 1)), *x)
        before, misses = misses, (target - model(params, *x)) / sigma
        if np.abs(misses - before).max() < 1e-8 * corner:
            break
    return params, misses, corner


def fit_absolute(
    model: Function, jacobian: Function, params: Vector, target: Vector, sigma: Vector, *x: Vector
) -> tuple[Vector, Vector]:
    """Least absolute deviations: a linear programme gives the best step, which is halved until it helps."""
    misses = (target - model(params, *x)) / sigma
    for _ in range(50):
        A = jacobian(params, *x) / sigma[:, None]
        scale, spread = np.abs(A).max(axis=0) + 1e-300, np.abs(misses).mean()
        lp = scipy.optimize.linprog(-misses / spread, A_eq=(A / scale).T, b_eq=0 * params, bounds=(-1, 1))
        step, before = -lp.eqlin.marginals * spread / scale, params
        for share in [*0.5 ** np.arange(30), 0]:
            params = before + share * step
            misses = (target - model(params, *x)) / sigma
            if np.abs(misses).mean() < spread:
                break
        if np.abs(misses).mean() > (1 - 1e-13) * spread:
            break
    return params, misses


def huber_variance(misses: Vector, corner: float, count: int) -> float:
    """The variance of the clipped misses, with Huber's correction for `count` parameters."""
    inside, share = np.mean(np.abs(misses) <= corner), count / len(misses)
    variance = np.sum(np.clip(misses, -corner, corner) ** 2) / (len(misses) - count)
    return float(variance * ((1 + share * (1 - inside) / inside) / inside) ** 2)


def orthonormal(jacobian: Matrix, sigma: Vector) -> Matrix:
    """A basis for the ways in which the curve can move."""
    A = jacobian / sigma[:, None]
    return np.asarray(np.linalg.qr(A / np.linalg.norm(A, axis=0))[0])


def numbered(*categories: Vector) -> Rows:
    """A number for each mix of these columns' values."""
    codes = [np.unique(column, return_inverse=True)[1] for column in categories]
    return np.unique(codes, axis=1, return_inverse=True)[1].ravel()


def covariance_root(jacobian: Matrix, sigma: Vector) -> Matrix:
    """R, where R @ R.T = inverse(A.T @ A). A row's length times the noise is a standard error."""
    A = jacobian / sigma[:, None]
    scale = np.linalg.norm(A, axis=0)
    return np.asarray(np.linalg.pinv(A / scale) / scale[:, None])
