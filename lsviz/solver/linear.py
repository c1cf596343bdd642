"""Linear least squares on a design matrix whose rows have already been divided by their σ.

Columns are scaled to unit length. A well-conditioned matrix is then factorised through AᵀA, which takes one
pass over the rows; any other by Householder QR and a singular value decomposition of R, which reveals lost
rank. The same factor serves iterative refinement, and every standard error and band.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz.arrays import Matrix, Vector, blocks
from lsviz.solver import doubled
from lsviz.solver.doubled import Doubled

ROUNDING = 8 * float(np.finfo(np.float64).eps)  # Differences below this share of a size are rounding.
GRAM_CONDITION = 300.0  # Squaring this still leaves 11 digits in the covariance.
RANK_TOLERANCE = 1e-12  # Above rounding, so that °C and K columns count as the same.
NULL_TOLERANCE = 1e-7  # A row with more than this share along an unseen direction is not determined.
REFINEMENTS = 6
# Cells. Double-double makes dozens of intermediate arrays, which must fit the cache.
REFINED_AT_ONCE = 40_000


class UndefinedTerm(ArithmeticError):
    """A term is not a finite number in some row. The caller knows what to call the term and the row."""


@dataclass(frozen=True, eq=False)
class Factor:
    """A·diag(1/scale) = U·diag(singular)·seenᵀ. The data say nothing along the directions in `unseen`."""

    scale: Vector
    singular: Vector
    seen: Matrix
    unseen: Matrix

    @property
    def rank(self) -> int:
        return len(self.singular)

    @property
    def condition(self) -> float:
        return float(self.singular[0] / self.singular[-1]) if self.rank else 1.0

    @cached_property
    def root(self) -> Matrix:
        """root·rootᵀ inverts AᵀA, and A·root has orthonormal columns."""
        return self.seen / self.singular / self.scale[:, None]

    def step(self, gradient: Vector) -> Vector:
        """The change in the coefficients that brings Aᵀr from `gradient` to zero."""
        return self.root @ (gradient @ self.root)

    def spread(self, rows: Matrix) -> Vector:
        """The standard error of each row·coefficients for unit noise, or NaN where it is not determined."""
        spread = _lengths(rows @ self.root)
        if self.unseen.size:
            scaled = rows / self.scale
            spread[_lengths(scaled @ self.unseen) > NULL_TOLERANCE * _lengths(scaled)] = np.nan
        return spread


def least_squares(design: Matrix, y: Vector, tolerance: float = RANK_TOLERANCE) -> tuple[Vector, Factor]:
    """The best coefficients. Where rank is lost they are the smallest, relative to their columns' sizes."""
    factor = _factor_gram(design)
    if factor is not None:
        coefficients = factor.step(y @ design)
        return coefficients + factor.step((y - design @ coefficients) @ design), factor
    peaks = _nonzero(np.abs(design).max(axis=0))  # Squares of the raw entries may overflow.
    if not np.isfinite(peaks).all():
        raise UndefinedTerm
    triangle = compress(design / peaks, y)
    lengths = _nonzero(np.linalg.norm(triangle[:, :-1], axis=0))
    left, singular, right = np.linalg.svd(triangle[:, :-1] / lengths)
    rank = np.count_nonzero(singular > tolerance * singular[0])
    factor = Factor(peaks * lengths, singular[:rank], right[:rank].T, right[rank:].T)
    return factor.root @ (triangle[:, -1] @ left[:, :rank]), factor


def compress(design: Matrix, y: Vector) -> Matrix:
    """[R | Qᵀy]: the same least-squares problem in a few rows."""
    return np.asarray(np.linalg.qr(np.column_stack([design, y]), mode="r"))


def factorise(design: Matrix) -> Factor:
    return _factor_gram(design) or least_squares(design, np.zeros(len(design)))[1]


def refine(
    design: Doubled, y: Vector, sigma: Vector | None, start: Vector, factor: Factor
) -> tuple[Doubled, Vector]:
    """The coefficients past double precision, and their residuals. Here `design` is not divided by σ.

    Both the residual and Aᵀr are formed in double-double: rounding the first costs digits when the fit is
    close, and rounding the second when it is poor.
    """
    coefficients, last = Doubled(start, np.zeros_like(start)), np.inf
    for _ in range(REFINEMENTS):
        residuals, gradient = _exact_gradient(design, y, sigma, coefficients)
        step = factor.step(gradient)
        size = np.abs(step * factor.scale).max()
        if not size < last / 2:
            break
        coefficients, last = doubled.add(coefficients, Doubled(step)), size
        if size * factor.condition <= 1e-13 * np.abs(start * factor.scale).max():
            return coefficients, residuals - design.high @ step
    return coefficients, residuals


def _exact_gradient(design: Doubled, y: Vector, sigma: Vector | None, at: Doubled) -> tuple[Vector, Vector]:
    """The residuals, and Aᵀr."""
    residuals, gradient = np.empty(len(y)), Doubled(0.0)
    for rows in blocks(len(y), 1 + REFINED_AT_ONCE // design.high.shape[1]):
        part = Doubled(design.high[rows], design.low[rows])
        residual = doubled.sub(Doubled(y[rows]), doubled.total(doubled.mul(part, at), axis=1))
        weighted = residual if sigma is None else doubled.mul(residual, Doubled(sigma[rows] ** -2))
        products = doubled.mul(part, Doubled(weighted.high[:, None], weighted.low[:, None]))
        residuals[rows], gradient = residual.high, doubled.add(gradient, doubled.total(products, axis=0))
    return residuals, gradient.high


def _factor_gram(design: Matrix) -> Factor | None:
    gram = design.T @ design
    scale = np.sqrt(gram.diagonal())
    if not len(scale):
        return Factor(scale, scale, gram, gram)
    if not 1e-140 < scale.min() <= scale.max() < 1e140:
        return None
    squares, directions = np.linalg.eigh(gram / scale / scale[:, None])
    if squares[0] * GRAM_CONDITION**2 < squares[-1]:
        return None
    return Factor(scale, np.sqrt(squares[::-1]), directions[:, ::-1], directions[:, :0])


def _lengths(rows: Matrix) -> Vector:
    lengths: Vector = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    if lengths.size and not 1e-140 < lengths.min() <= lengths.max() < 1e140:
        lengths = np.hypot.reduce(rows, axis=1, initial=0.0)  # Slower, but its squares cannot overflow.
    return lengths


def _nonzero(scale: Vector) -> Vector:
    return np.where(scale == 0, 1.0, scale)
