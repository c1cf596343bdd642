"""What a fit can make small. Each loss is one record, which the solver, the words and the menus read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lsviz.arrays import Vector
from lsviz.solver import robust
from lsviz.solver.solution import Solution


@dataclass(frozen=True, eq=False)
class Loss:
    label: str  # In the Options menu.
    short_label: str = ""  # Beside the squares layer, if that can draw it.
    total: str = ""  # The heading of that layer's tally.
    caveat: str = ""  # Beneath the tally.
    tag: str = ""  # After a model's title.
    criterion: str = ""  # "… was fitted by …"
    # Goes on from the least-squares solution, for a loss that resists outliers.
    reweight: Callable[..., Solution] | None = None
    corner: Callable[[Vector], float] | None = None  # The miss past which a distance counts, not its square.
    # From the misses and the rank: what multiplies (JᵀJ)⁻¹ in the covariance.
    variance: Callable[[Vector, int], float | None] = lambda r, rank: float(r @ r) / (len(r) - rank)
    moves_x: bool = False
    is_smooth: bool = True  # If not, it sums distances, and has no normal equations.

    @property
    def is_plain(self) -> bool:
        return not (self.reweight or self.moves_x)


def median_variance(misses: Vector, rank: int) -> float | None:
    """For least absolute distance: from how densely the misses lie about 0, in Hall and Sheather's window."""
    others = misses[np.argsort(np.abs(misses))[rank:]]  # The curve passes through one point per parameter.
    if len(others) < 4:
        return None
    half = min(0.97 * len(others) ** (-1 / 3), 0.45)
    low, high = np.quantile(others, [0.5 - half, 0.5 + half])
    # A wide window reaches into a bell's shoulders, where the misses are sparser.
    width = 4 * half * (1 + np.pi * half**2 / 3)
    return (
        float((high - low) / width) ** 2
        if high - low > 1e-9 * np.quantile(np.abs(misses), 0.9, method="lower")
        else None
    )


# By their names in `Options.loss`.
LOSSES = {
    "squares": Loss("Least squares", "Squares", "Sum of squared residuals, S"),
    "huber": Loss(
        "Resist outliers (Huber)",
        caveat="Huber's fit counts large residuals for less, so it does not make S least.",
        tag="robust",
        criterion="robust regression "
        f"(Huber's loss, turning at {robust.HUBER_CORNER} robust standard deviations)",
        reweight=lambda resolve, _, start, sigma: robust.huber(resolve, start, sigma),
        corner=robust.huber_corner,
        variance=robust.huber_variance,
    ),
    "absolute": Loss(
        "Least absolute distance",
        "Absolute",
        "Sum of absolute distances",
        tag="least absolute distances",
        criterion="least absolute deviations",
        reweight=robust.least_absolute,
        variance=median_variance,
        is_smooth=False,
    ),
    "perpendicular": Loss(
        "Perpendicular distance",
        "Perpendicular",
        "Sum of squared perpendicular distances",
        caveat="The angles are right angles in the data's units, "
        "so they look so only on axes of equal scale.",
        tag="perpendicular",
        criterion="least squares on the perpendicular distances",
        moves_x=True,
    ),
}
