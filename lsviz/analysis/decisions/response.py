"""A fit read at made-up rows, in the model's own numbers, with the tangent that gives their errors."""

from collections.abc import Mapping

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Matrix, Rows, Vector
from lsviz.formulas.evaluate import gradient
from lsviz.formulas.tree import Column
from lsviz.models.bound import indicator
from lsviz.models.response import WORKING

Inputs = Mapping[str, Vector]  # As `Fit.inputs` gives them.


class Response:
    def __init__(self, fit: Fit, inputs: Inputs) -> None:
        self.fit, self.variables = fit, fit.model.variables(dict(inputs))
        # In the scale that is fitted, such as log y, and by the solver's coordinates.
        self.working, self.tangent = fit.outcome.solution.linearise(
            self.variables, len(next(iter(inputs.values())))
        )

    def y(self, shift: Vector | float = 0.0) -> tuple[Vector, Vector]:
        """y, and its derivative by the fitted scale, with the curve shifted so far in that scale."""
        working, inverse = self.working + shift, self.fit.model.inverse
        if inverse is None:
            return working, np.ones(working.size)
        y, (slope,) = gradient(inverse, {**self.variables, WORKING.name: working}, {}, [Column(WORKING.name)])
        return y, slope

    def linearised(self) -> tuple[Vector, Matrix]:
        y, slope = self.y()
        return y, self.tangent * slope[:, None]


def at_level(fit: Fit, name: str, level: str) -> dict[str, float]:
    """The inputs that stand for one value of a text x, or for one group."""
    levels = fit.problem.sample.encoding.levels[name]
    return {indicator(name, each): float(each == level) for each in levels}


def is_additive(fit: Fit) -> bool:
    """Whether each x adds a fixed amount for each of its units, whatever the others are."""
    return fit.family.is_straight and fit.model.inverse is None and not fit.spec.group


def typical_rows(fit: Fit, most: int) -> Rows:
    """Places among the fitted rows: all, or an even spread by fitted value, whatever the table's order."""
    if fit.n <= most:
        return np.arange(fit.n)
    return np.argsort(fit.fitted)[((np.arange(most) + 0.5) * fit.n / most).astype(np.intp)]
