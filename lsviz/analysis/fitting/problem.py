"""A request, its data and its model, checked against each other and ready to solve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import asdict, replace

from lsviz import limits
from lsviz.analysis.fitting.groups import Grouping, grouping
from lsviz.analysis.fitting.losses import LOSSES, Loss
from lsviz.analysis.fitting.predictors import Encoding
from lsviz.analysis.fitting.quantities import Definition, definitions
from lsviz.analysis.fitting.resting import Sieve
from lsviz.analysis.fitting.sample import LARGEST, Origins, Sample, take_sample
from lsviz.arrays import Columns, Mask, Vector
from lsviz.errors import LsvizError, ShortGroup
from lsviz.formulas.evaluate import evaluate, gradient
from lsviz.formulas.printing import show
from lsviz.formulas.tree import Column, Expr
from lsviz.models.bases import check_size
from lsviz.models.bound import BoundModel, indicator
from lsviz.models.families import bind, family_of
from lsviz.models.peaks import is_open
from lsviz.models.response import WORKING
from lsviz.solver.separable import Separable, as_separable
from lsviz.solver.solution import Solution, Variables
from lsviz.spec import Constraint, Options, Polynomial, Spec
from lsviz.wording import counted


@dataclass(frozen=True, eq=False)
class Problem:
    request: Spec  # With the x and y that the model really uses.
    spec: Spec  # The same, without the settings that rest.
    resting: tuple[str, ...]
    definitions: tuple[Definition, ...]
    sample: Sample
    model: BoundModel
    groups: Grouping
    form: Separable | None  # For every group together. None where only a search will do.
    constraints: dict[str, Constraint]  # By the name of each group's copy.
    variables: Variables
    target: Vector  # The left side: y, or the function of y that is fitted.
    sigma: Vector | None  # The target's.
    # While the data have yet to choose the peaks: how to prepare the request once they have.
    again: Callable[[Spec], "Problem"] | None = None

    @property
    def working(self) -> Expr:
        return self.groups.within(self.model.working, None)

    @property
    def free(self) -> tuple[str, ...]:
        fixed = {name for name, constraint in self.constraints.items() if constraint.fixed is not None}
        return tuple(name for name in self.groups.names if name not in fixed)

    @property
    def loss(self) -> Loss:
        return LOSSES[self.spec.options.loss]

    @property
    def has_errors_in_x(self) -> bool:
        return bool(self.spec.options.sigma_x) or self.loss.moves_x

    def curve(self, solution: Solution, misses: Vector) -> Vector:
        """At the data. Taking a wild reading's miss from it would leave none of the curve's digits."""
        return solution.predict(self.variables, len(misses)) if self.loss.reweight else self.target - misses

    def to_y(self, working: Vector, variables: Variables) -> Vector:
        """From the scale that is fitted, such as log y, back to y's own."""
        inverse = self.model.inverse
        return working if inverse is None else evaluate(inverse, {**variables, WORKING.name: working})

    def left_slope(self, y: Vector, variables: Variables) -> Vector:
        """How much the scale that is fitted stretches a small change in y."""
        name = self.spec.y
        return np.abs(gradient(self.model.left, {**variables, name: y}, {}, [Column(name)])[1][0])

    def members(self, group: str | None) -> Mask | slice:
        return slice(None) if group is None else self.variables[indicator(self.groups.column, group)] == 1


def resolve(columns: Columns, spec: Spec) -> Spec:
    """The request with x and y as the model really uses them: a formula names its own columns."""
    named = family_of(spec.model).with_named_columns
    return named(spec, tuple(columns)) if named else spec


def prepare(
    columns: Columns,
    spec: Spec,
    use: Mask | None,
    origins: Origins,
    lenient: bool,
    units: Mapping[str, str] = {},
) -> Problem:
    request = spec = resolve(columns, spec)
    family = family_of(spec.model)
    _check_roles(spec)
    if not family.with_named_columns and spec.model != Polynomial(0):
        check_size(len(spec.x))  # Each has a term or more, and building those for thousands would be slow.
    sample = take_sample(columns, spec, use, origins)
    levels = sample.encoding.levels
    text = tuple((x, levels[x]) for x in spec.x if x in levels)
    settled = replace(spec, model=sample.settled.get(spec.model, spec.model))
    model = bind(settled, tuple(columns), sample.predictors, text, units)
    shared = tuple(name for name in spec.shared if name in model.names)
    groups = grouping(model.names, *((spec.group, levels[spec.group], shared) if spec.group else ()))
    check_size(len(groups.names))
    check_cells(len(sample.rows), groups, sample.encoding)
    form = as_separable(model.separable, model.names)

    again = partial(prepare, columns, use=use, origins=origins, lenient=lenient, units=units)
    sieve = Sieve(lenient or is_open(spec.model))
    spec = sieve.parameters(spec, groups)
    defined, quantities = definitions(spec, model, groups, sieve)
    can_log = model.plain is not None or not family.is_formula
    can_move_x = bool(sample.lone_x) and not model.seasons  # A date that moved would change its season.
    options = sieve.options(spec.options, bool(form and form.is_linear), can_move_x, can_log)
    problem = Problem(
        request,
        replace(spec, quantities=quantities, options=options),
        tuple(sieve.resting),
        defined,
        sample,
        model,
        groups,
        form and groups.spread(form),
        _constraints(spec, model, groups),
        model.variables(sample.inputs),
        *_target(spec.y, sample, model),
        again if is_open(spec.model) else None,
    )
    _check_options(problem, options)
    _check_enough_points(problem)
    return problem


def check_cells(rows: int, groups: Grouping, encoding: Encoding) -> None:
    """A term for each parameter, or for each text value and group if sharing leaves those the more."""
    terms = max(len(groups.names), sum(map(len, encoding.levels.values())))
    if rows * terms > limits.DESIGN_CELLS:
        raise LsvizError(
            f"{rows:,} rows of {terms:,} terms are more than lsviz can work with. "
            f"Use at most {limits.DESIGN_CELLS // terms:,} rows, or a model with fewer terms."
        )


def _target(y: str, sample: Sample, model: BoundModel) -> tuple[Vector, Vector | None]:
    if model.inverse is None:
        return sample.observed, sample.sigma
    target, (slope,) = gradient(model.left, sample.inputs | {y: sample.observed}, {}, [Column(y)])
    left, cure = show(model.left, "display"), f"Fit {y} itself"
    sample.refuse(~(np.abs(target) < LARGEST), f"{left} is undefined there", cure)
    back = evaluate(model.inverse, sample.inputs | {WORKING.name: target})
    lost = ~(np.abs(back - sample.observed) <= 1e-6 * np.abs(sample.observed).max())
    sample.refuse(lost, f"{y} cannot be got back from {left} there", cure)
    if sample.sigma is None:
        return target, None
    sigma = sample.sigma * np.abs(slope)
    sample.refuse(~((sigma > 0) & (sigma < LARGEST)), f"{left} has no usable uncertainty there", cure)
    return target, sigma


def _constraints(spec: Spec, model: BoundModel, groups: Grouping) -> dict[str, Constraint]:
    """The model's own, overridden by the user's for a parameter, and those by the user's for one group."""
    merged: dict[str, Constraint] = {}
    given = [*model.constraints, *sorted(spec.constraints, key=lambda c: c.parameter not in model.names)]
    for constraint in given:
        settings = {key: value for key, value in asdict(constraint).items() if value is not None}
        for name, parameter, _ in groups.copies:
            if constraint.parameter in (name, parameter):
                merged[name] = replace(merged.get(name, constraint), **settings | {"parameter": name})
    return {name: _checked(constraint) for name, constraint in merged.items()}


def _checked(constraint: Constraint) -> Constraint:
    name, low, high = constraint.parameter, constraint.low, constraint.high
    if not np.isfinite(
        [constraint.fixed or 0, constraint.start or 0, max(low or 0, 0), min(high or 0, 0)]
    ).all():
        raise LsvizError(f"A value given for “{name}” is not a finite number. Correct it.")
    if constraint.fixed is not None:
        return Constraint(name, float(constraint.fixed))
    if low is not None and high is not None and low >= high:
        if low > high:
            raise LsvizError(f"“{name}” cannot be both above {low:g} and below {high:g}. Change a limit.")
        return Constraint(name, float(low))
    return constraint


def _check_roles(spec: Spec) -> None:
    if not spec.y:
        raise LsvizError("Choose the column to fit, y.")
    if not spec.x:
        raise LsvizError("Choose at least one x column.")
    if spec.y in spec.x:
        raise LsvizError(f"“{spec.y}” is chosen as both x and y. Choose another column for one of them.")
    if spec.group in (spec.y, *spec.x):
        raise LsvizError(
            f"“{spec.group}” cannot both make the groups and be in the model. Choose one use for it."
        )


def _check_options(problem: Problem, options: Options) -> None:
    if problem.loss.moves_x and (options.sigma or options.sigma_x):
        raise LsvizError(
            "Perpendicular distance takes x and y as equally uncertain. Remove the uncertainties."
        )
    if options.sigma_x and not options.sigma:
        raise LsvizError("Uncertainties in x need uncertainties in y beside them. Give those too.")
    if options.sigma_x and problem.loss.reweight:
        raise LsvizError("A robust fit cannot use uncertainties in x. Remove them, or use squares.")
    if options.ridge and not problem.loss.is_smooth:
        raise LsvizError("Ridge cannot be combined with absolute distance. Set it to 0.")
    if options.ridge and problem.has_errors_in_x:
        raise LsvizError("Ridge cannot be combined with errors in x. Set it to 0.")


def _check_enough_points(problem: Problem) -> None:
    sample, free = problem.sample, problem.free
    n, needed = len(sample.rows), min(len(free), 2) if problem.spec.options.ridge else len(free)
    for group in () if problem.spec.options.ridge else problem.groups.levels:
        rows = sample.rows[problem.members(group)]
        own = sum(copy.group == group and copy.name in free for copy in problem.groups.copies)
        if len(rows) < own:
            raise ShortGroup(
                f"The group “{group}” has only {counted(len(rows), 'point')}, and its curve needs "
                f"at least {own}. Add points, share a parameter, or leave the group out.",
                rows,
            )
    if n < needed:
        raise LsvizError(
            f"This model needs at least {needed} points, and has only {counted(n, 'point')}. "
            f"Add {needed - n} more, or choose a simpler model."
        )
    x = sample.lone_x
    if x and x.low == x.high and len(problem.model.names) > 1 and len(free) > 1:
        raise LsvizError(
            f"Every point has the same “{x.name}”, so nothing shows how “{problem.spec.y}” "
            f"changes with it. Add a point at another “{x.name}”."
        )
