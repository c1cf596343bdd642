"""The usual statistics of a fit, from arrays. What is undefined is None."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lsviz import numerics
from lsviz.arrays import Vector

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    name: str  # "Vmax [treated]"
    value: float | None  # None if the best value is never reached.
    stderr: float | None
    low: float | None  # An end that the data do not limit is infinite.
    high: float | None
    t: float | None
    p: float | None
    parameter: str  # "Vmax"
    group: str | None

    @property
    def is_lopsided(self) -> bool:
        """Whether its interval reaches over three times as far one way as the other."""
        if self.value is None or self.low is None or self.high is None:
            return False
        near, far = sorted((self.value - self.low, self.high - self.value))
        return far > 3 * near > 0


@dataclass(frozen=True)
class Anova:
    """The fit against a flat line at the mean, or against zero if the model cannot be flat."""

    against: str  # "the mean" or "zero"
    regression_ss: float
    regression_dof: int
    residual_ss: float
    residual_dof: int
    f: float | None
    p: float | None
    error_dof: float  # F's second. Fewer than `residual_dof` where F allows for runs or uneven scatter.

    @property
    def total_ss(self) -> float:
        return self.regression_ss + self.residual_ss

    @property
    def total_dof(self) -> int:
        return self.regression_dof + self.residual_dof


@lru_cache(maxsize=1024)
def multiplier(dof: float) -> float:
    """How many standard errors an interval reaches to each side. Infinite `dof` gives the normal's."""
    return float(numerics.t_quantile(dof, (1 + CONFIDENCE) / 2))


def multipliers(dofs: Vector) -> Vector:
    """The same for a band's many degrees of freedom, to six digits: a quantile for each would be slow."""
    return np.exp(np.interp(1 / dofs, *_multiplier_table()))


@lru_cache(maxsize=1)
def _multiplier_table() -> tuple[Vector, Vector]:
    """From a series that is good to 12 digits, since 500 quantiles take half a second in a live page."""
    series = np.polynomial.Chebyshev.interpolate(
        lambda inverses: np.log(numerics.t_quantile(1 / inverses, (1 + CONFIDENCE) / 2)), 20, [0, 1]
    )
    inverses = np.linspace(0, 1, 500)
    return inverses, series(inverses)


def estimate(
    name: str, parameter: str, group: str | None, value: float, error: float, dof: float
) -> Estimate:
    if not (math.isfinite(value) and 0 < error < math.inf):
        return Estimate(name, finite(value), None, None, None, None, None, parameter, group)
    reach, t = multiplier(dof) * error, value / error
    p = 2 * float(numerics.t_below(dof, -abs(t)))
    return Estimate(name, value, error, value - reach, value + reach, t, p, parameter, group)


def anova(total: float, rss: float, n: int, rank: int, centred: bool, exact: bool) -> Anova | None:
    explained, dof = rank - centred, n - rank
    if explained <= 0 or dof <= 0:
        return None
    gain = max(total - rss, 0.0)
    f = None if exact else gain / explained / (rss / dof)
    p = None if f is None else float(numerics.f_above(explained, dof, f))
    return Anova("the mean" if centred else "zero", gain, explained, rss, dof, f, p, dof)


def aicc(rss: float, n: int, parameters: int, log_scale: float, variance_known: bool) -> float | None:
    """`log_scale` is Σ log σ in y's own scale, which makes other weights and left sides comparable."""
    k = parameters + (not variance_known)
    if n <= k + 1 or not (rss > 0 or variance_known):
        return None
    deviance = n * math.log(2 * math.pi) + (rss if variance_known else n * (math.log(rss / n) + 1))
    return finite(deviance + 2 * log_scale + 2 * k + 2 * k * (k + 1) / (n - k - 1))


def about_mean(values: Vector, sigma: Vector | None) -> Vector:
    """Weighted deviations from the weighted mean. Those of equal values are exactly zero."""
    shifted: Vector = values - values[0]
    if sigma is None:
        shifted -= shifted.sum() / len(shifted)
        return shifted
    return (shifted - np.average(shifted, weights=(sigma.min() / sigma) ** 2)) / sigma


def correlation(x: Vector, y: Vector, sigma: Vector | None) -> float | None:
    across, up = about_mean(x, sigma), about_mean(y, sigma)
    size = math.sqrt(across @ across) * math.sqrt(up @ up)
    return max(-1.0, min(1.0, float(across @ up) / size)) if size else None


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
