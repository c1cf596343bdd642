"""The rows of one solve, which a group, a reweighting or errors in x make differ from the problem's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lsviz.analysis.fitting.problem import Problem
from lsviz.analysis.fitting.sample import refuse
from lsviz.arrays import Mask, Progress, Rows, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.tree import Expr
from lsviz.solver.nonlinear import Optimum, solve_nonlinear
from lsviz.solver.solution import Variables, whiten
from lsviz.spec import Constraint

UNDEFINED = ("the model is undefined there", "Change the model")

Values = Mapping[str, float]


@dataclass(frozen=True, eq=False)
class SolveRows:
    variables: Variables
    y: Vector
    sigma: Vector | None
    rows: Rows  # In the table.

    @classmethod
    def of(cls, problem: Problem) -> "SolveRows":
        return cls(problem.variables, problem.target, problem.sigma, problem.sample.rows)

    def only(self, rows: Mask | slice) -> "SolveRows":
        variables = {name: values[rows] for name, values in self.variables.items()}
        return SolveRows(
            variables, self.y[rows], None if self.sigma is None else self.sigma[rows], self.rows[rows]
        )

    def unlogged(self) -> "SolveRows":
        """For a fit of log y: misses relative to y are nearly misses in log y."""
        y = np.exp(self.y)
        return SolveRows(self.variables, y, y if self.sigma is None else y * self.sigma, self.rows)

    def solve(
        self,
        expr: Expr,
        constraints: Mapping[str, Constraint],
        previous: Values | None,
        progress: Progress | None = None,
    ) -> Optimum:
        own = [constraints[name] for name in algebra.parameters(expr) if name in constraints]
        try:
            return solve_nonlinear(
                expr,
                self.variables,
                self.y,
                sigma=self.sigma,
                constraints=own,
                previous=previous,
                progress=progress,
            )
        except LsvizError as error:
            refuse(self.rows, np.isin(np.arange(len(self.y)), error.rows), *UNDEFINED)
            raise

    def cost(self, expr: Expr, values: Values) -> float:
        misses = whiten(self.y - evaluate(expr, self.variables, values), self.sigma)
        return float(np.fmin(misses @ misses, np.inf))
