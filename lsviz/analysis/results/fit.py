"""A fit, and everything that follows from it. One covariance serves every error, interval and band."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fitting.date_scales import DateScale
from lsviz.analysis.fitting.fitted_weights import sigma_at, solve_with_weights
from lsviz.analysis.fitting.predictors import column, numbers
from lsviz.analysis.fitting.problem import check_cells, prepare
from lsviz.analysis.fitting.sample import Origins, standard_deviations
from lsviz.analysis.results.equation import Rounding, centred_columns
from lsviz.analysis.results.estimates import Estimates
from lsviz.analysis.results.statistics import multipliers
from lsviz.analysis.results.sums import additive_parts, linear_curve
from lsviz.arrays import Columns, Mask, Matrix, Progress, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Expr
from lsviz.models.bound import Predictor, weighted_sum
from lsviz.models.peaks import settled
from lsviz.models.response import WORKING
from lsviz.solver.solution import Variables, stack
from lsviz.spec import Peaks, Spec


class Band(NamedTuple):
    """95% intervals for the curve and for a new point. NaN at an x where the data do not determine them."""

    fit: Vector
    low: Vector | None = None
    high: Vector | None = None
    predict_low: Vector | None = None
    predict_high: Vector | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Estimates):
    """The result of every kind of fit. `Scores` and `Estimates` hold its statistics and its parameters."""

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls,
        columns: Columns,
        spec: Spec,
        *,
        use: Mask | None = None,
        units: Mapping[str, str] = {},
        previous: "Fit | None" = None,
        progress: Progress | None = None,
        lenient: bool = False,
        profiled: bool = False,
        origins: Origins | None = None,
    ) -> Self:
        """Fit the rows for which `use` is true. With `previous`, continue from it and do not search.

        If `lenient`, a setting that this model cannot take rests, where otherwise it is refused.
        A fit that continues another keeps its pattern of noise, so that a drag does not flicker.
        """
        units = units or (previous.units if previous else {})
        origins = origins or (previous.problem.sample.inherited if previous else Origins())
        if previous and isinstance(spec.model, Peaks) and isinstance(previous.spec.model, Peaks):
            spec = replace(spec, model=settled(spec.model, previous.spec.model))
        problem = prepare(columns, spec, use, origins, lenient, units)
        start = None
        if previous and previous.names == problem.groups.names and not problem.again:
            start = previous._named(previous.values.tolist())
        problem, outcome = solve_with_weights(problem, start, progress)
        origin = previous and (previous.origin or previous)
        fit = cls(columns, dict(units), problem, outcome, profiled, origin)
        if profiled and progress:
            _ = fit.profile  # Whoever reports progress is a worker, which should do all that is slow.
        return fit

    def __repr__(self) -> str:
        return f"<Fit of {self.n} points: {'; '.join(self.equations('text'))}>"

    @property
    def kind(self) -> str:
        variate = "multivariate" if len(self.spec.x) > 1 else "univariate"
        return " ".join(
            filter(None, [variate, "linear" if self.is_linear else "nonlinear", self.model.family, "fit"])
        )

    @property
    def groups(self) -> tuple[str, ...]:
        return self.problem.groups.levels

    @property
    def dates(self) -> dict[str, DateScale]:
        return dict(self.problem.sample.encoding.dates)

    # The curve at any rows.

    def inputs(self, columns: Columns) -> dict[str, Vector]:
        """The numbers that the trees' columns stand for: dates as units since the origin, text as 0 or 1."""
        return self.problem.sample.encoding.inputs(columns)

    @np.errstate(all="ignore")
    def curve(self, columns: Columns, values: Vector | None = None) -> Vector:
        """y at these rows. `values` are other parameter values: one set, or one in each row of a matrix."""
        if values is not None:
            return self.curves_at(columns)(np.asarray(values, dtype=np.float64))
        variables, n = self._variables(columns)
        return self.problem.to_y(self.outcome.solution.predict(variables, n), variables)

    @np.errstate(all="ignore")
    def curves_at(self, columns: Columns) -> Callable[[Vector], Vector]:
        """For trying many parameter values at the same rows. It does not keep this fit alive."""
        (variables, n), problem, names = self._variables(columns), self.problem, self.names
        if self.is_linear and self.model.plain is None:
            working = linear_curve(problem, self.outcome.solution, variables, n)
            return lambda values: problem.to_y(working(values), variables)
        solved = self._solved(None)

        def curve(values: Vector) -> Vector:
            found = evaluate(solved, variables, dict(zip(names, values.T[..., None], strict=True)))
            return np.broadcast_to(found, (*values.shape[:-1], n))

        return curve

    @np.errstate(all="ignore")
    def band(self, columns: Columns) -> Band:
        variables, n = self._variables(columns)
        solution = self.outcome.solution
        working, tangent = solution.linearise(variables, n)
        curve = self.problem.to_y(working, variables)
        if self.variance is None:
            return Band(curve)
        spread, dofs = self._spread(tangent)
        if solution.factor.unseen.size and np.isnan(spread).all():
            return Band(curve)
        reach = (multipliers(dofs) if self.allowance and self.allowance.parts else self.multiplier) * spread
        size, multiplier = self.scatter(columns, variables, working)
        new_point = np.hypot(reach, multiplier * size)
        return Band(
            curve, *self._interval(working, reach, variables), *self._interval(working, new_point, variables)
        )

    def scatter(
        self, columns: Columns, variables: Variables, working: Vector
    ) -> tuple[Vector, Vector | float]:
        """A new point's standard deviation in the left side's scale, and how many its interval reaches."""
        noise = self._noise(columns, variables, self.problem.to_y(working, variables))
        if self.allowance and self.allowance.parts:
            size, dofs = self.allowance.new_point(self, variables, working)
            return size * noise, multipliers(dofs)
        variance = self.allowance.level if self.allowance else self.variance or 0.0
        return np.full(len(working), np.sqrt(variance)) * noise, self.multiplier

    def jacobian(self, columns: Columns, values: Vector | None = None) -> Matrix:
        """dy/d parameter at these rows, which for a linear model is the design matrix."""
        variables, n = self._variables(columns)
        named = self._named(self.values if values is None else values)
        return stack(gradient(self._solved(None), variables, named, self.names)[1], n)

    def parts(self, columns: Columns) -> dict[str, Vector]:
        """The right side's terms, which add up to the curve (or to the left side, if that is not plain y)."""
        return additive_parts(self.problem, self.outcome.solution, *self._variables(columns))

    # The equation.

    def expression(self, group: str | None = None) -> Expr:
        """y in the parameters and the inputs. Without a group, one formula serves them all."""
        spelled = {label: weighted_sum(spelling) for label, spelling in self.model.spellings.items()}
        return algebra.substitute(self._solved(group), spelled) if spelled else self._solved(group)

    def rounded(self, group: str | None = None) -> Expr:
        """y with the numbers in, to as many digits as the curve needs."""
        self._check_group(group)
        sides = self._rounded if group in self._rounded else self._right_sides([None], labelled=False)
        return sides[group]

    def equations(self, dialect: Any) -> list[str]:
        """One for each group."""
        sides = self.right_sides if dialect == "display" else self._rounded
        return [f"{show(Column(self.spec.y), dialect)} = {show(side, dialect)}" for side in sides.values()]

    @property
    def equation(self) -> str:
        return f"{show(Column(self.spec.y), 'text')} = {show(self.rounded(), 'text')}"

    @property
    def right_sides(self) -> dict[str | None, Expr]:
        """For the screen, by group: B-splines and orthogonal polynomials keep their names."""
        return self._labelled if self.model.functions else self._rounded

    @property
    def key(self) -> tuple[str, ...]:
        """What the equation's names stand for, where that is not plain."""
        dates = (f"{name} is in {scale.description}" for name, scale in self.dates.items())
        functions = (each.description for each in self.model.functions)
        return (*dates, *functions, *(season.description for season in self.model.seasons))

    @property
    def where(self) -> tuple[str, ...]:
        """The key, for an equation that is printed over `coefficients` alone."""
        return (*self.key, *(f"the table's coefficients count {x.name} from 0" for x in self.centred_columns))

    @cached_property
    def centred_columns(self) -> tuple[Predictor, ...]:
        """Those that the equation counts from a centre, though the model does not."""
        return centred_columns(self.problem, self.outcome.solution) if self.is_linear else ()

    @cached_property
    def _rounded(self) -> dict[str | None, Expr]:
        return self._right_sides(self.groups or [None], labelled=False)

    @cached_property
    def _labelled(self) -> dict[str | None, Expr]:
        return self._right_sides(self.groups or [None], labelled=True)

    @np.errstate(all="ignore")
    def _right_sides(self, groups: Sequence[str | None], labelled: bool) -> dict[str | None, Expr]:
        return Rounding(self.problem, self.outcome).right_sides(groups, labelled)

    def _variables(self, columns: Columns) -> tuple[Variables, int]:
        n = len(column(columns, self.spec.x[0]))
        check_cells(n, self.problem.groups, self.problem.sample.encoding)
        return self.model.variables(self.inputs(columns)), n

    def _check_group(self, group: str | None) -> None:
        if group is not None and group not in self.groups:
            raise LsvizError(f"This fit has no group called “{group}”.")

    def _solved(self, group: str | None) -> Expr:
        self._check_group(group)
        model = self.model
        right = self.problem.groups.within(model.plain or model.working, group)
        return (
            right if model.plain or not model.inverse else algebra.substitute(model.inverse, {WORKING: right})
        )

    def _interval(self, working: Vector, reach: Vector, variables: Variables) -> tuple[Vector, Vector]:
        if self.model.inverse is None:
            return working - reach, working + reach
        below, middle, above = (self.problem.to_y(working + side * reach, variables) for side in (-1, 0, 1))
        # Where an end has crossed a pole or a fold of the inverse, as 1/y can, there is no interval.
        ordered = (below - middle) * (above - middle) <= 0
        low, high = np.where(ordered, [np.minimum(below, above), np.maximum(below, above)], np.nan)
        return low, high

    def _noise(self, columns: Columns, variables: Variables, curve: Vector) -> Vector | float:
        """The σ that a new point would have, in the left side's scale."""
        sigma, rule = self.outcome.sigma, self.spec.options.sigma
        if sigma is None:
            return 1.0
        if self.spec.options.weighting != "equal":
            return sigma_at(self.problem, curve, variables)
        if rule and self.sigma_x is None and (rule.kind != "column" or rule.column in columns):
            if rule.kind == "column":
                own = numbers(rule.column, columns[rule.column])
            else:
                own = standard_deviations(rule, np.abs(curve))
            return own * self.problem.left_slope(curve, variables)
        predictors = self.problem.sample.predictors
        if len(predictors) != 1:
            return float(np.median(sigma))
        order = np.argsort(predictors[0].values, kind="stable")
        return np.interp(variables[predictors[0].name], predictors[0].values[order], sigma[order])
