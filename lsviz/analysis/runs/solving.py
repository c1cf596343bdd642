"""Each run's own fit, or the reason that it has none. Like runs help each other to start."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lsviz import limits
from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.fitting.date_scales import date_scale
from lsviz.analysis.fitting.fitted_weights import solve_with_weights
from lsviz.analysis.fitting.outcome import concluded
from lsviz.analysis.fitting.problem import Problem, prepare
from lsviz.analysis.fitting.sample import Origins
from lsviz.analysis.fitting.solve_rows import SolveRows
from lsviz.analysis.fitting.weighted_solve import at_optimum
from lsviz.arrays import Columns, Mask, Matrix, Progress, Vector
from lsviz.errors import LsvizError
from lsviz.formulas import algebra
from lsviz.formulas.tree import Expr, Number, Parameter
from lsviz.solver.bounds import allowed
from lsviz.solver.lockstep import Lockstep, has_one_valley
from lsviz.solver.nonlinear import Optimum
from lsviz.spec import Constraint, Spec

LONGEST = 2_000  # In rows. A longer run gains nothing from company.
FEWEST_TO_SPARE = 3  # Rows beyond the parameters. With fewer, any minimum looks good.
MOST_STARTS = 12
FRUITLESS = 2  # After so many rounds that settle no run, the rest are searched.

Solved = DiagnosedFit | LsvizError


class Run(NamedTuple):
    columns: Columns
    use: Mask | None = None


def check_count(count: int) -> None:
    if count > limits.RUNS:
        raise LsvizError(
            f"lsviz fits at most {limits.RUNS} runs at once, and these are {count:,}. Choose fewer."
        )


def check_sharing(count: int) -> None:
    if count > limits.GROUPS:
        raise LsvizError(
            f"At most {limits.GROUPS} runs can share a parameter, and these are {count:,}. "
            "Choose fewer, or fix the parameter at one value."
        )


def fit_runs(
    runs: Sequence[Run],
    spec: Spec,
    units: Mapping[str, str] = {},
    lenient: bool = False,
    progress: Progress | None = None,
    origins: Origins | None = None,
) -> Iterator[tuple[int, Solved]]:
    """With each one's place, and in any order, so that nobody need hold every fit."""
    check_count(len(runs))
    solved = _solved(runs, spec, dict(units), lenient, origins or common_origins(runs))
    for done, result in enumerate(solved, 1):
        yield result
        if progress:
            progress(done / len(runs))


def _solved(
    runs: Sequence[Run], spec: Spec, units: dict[str, str], lenient: bool, origins: Origins
) -> Iterator[tuple[int, Solved]]:
    problems: dict[int, Problem] = {}
    alike: dict[tuple[Expr, tuple[Constraint, ...]], list[int]] = defaultdict(list)

    @np.errstate(all="ignore")
    def finish(place: int, known: Mapping[str, float] | None = None) -> Solved:
        problem = problems.pop(place)
        try:
            if known is None:
                problem, outcome = solve_with_weights(problem, None, None)
            else:
                solution = at_optimum(problem, SolveRows.of(problem), Optimum(dict(known), converged=True))
                outcome = concluded(problem, solution, is_first=True)
        except LsvizError as error:
            return error.with_traceback(None)
        return DiagnosedFit(runs[place].columns, units, problem, outcome)

    for place, run in enumerate(runs):
        try:
            with np.errstate(all="ignore"):
                problem = problems[place] = prepare(run.columns, spec, run.use, origins, lenient, units)
        except LsvizError as error:
            yield place, error.with_traceback(None)
            continue
        if _can_follow(problem):
            alike[problem.working, tuple(problem.constraints.values())].append(place)
        else:
            yield place, finish(place)

    for places in alike.values():
        team = _Team([problems[place] for place in places])
        while (leader := team.next_leader()) is not None:
            yield places[leader], (fit := finish(places[leader]))
            for follower, values in team.following(fit):
                yield places[follower], finish(places[follower], values)


def common_origins(runs: Sequence[Run]) -> Origins:
    """Every run counts time in one unit and from one date, as groups do, or rates could not be compared."""
    dates = defaultdict(list)
    for run in runs:
        for name, cells in run.columns.items():
            if cells.dtype.kind == "M" and not np.isnat(cells).all():
                dates[name].append(cells)
    return Origins({name: date_scale(np.concatenate(parts)) for name, parts in dates.items()})


def _can_follow(problem: Problem) -> bool:
    """Whether it is one plain nonlinear solve. A start from the user is a choice among minima."""
    options = problem.spec.options
    return (
        problem.form is None
        and problem.loss.is_plain
        and options.weighting == "equal"
        and not (problem.has_errors_in_x or problem.groups.levels or problem.model.plain)
        and not problem.model.peaks  # Their own search decides how many there are, and which way they point.
        and 0 < len(problem.free) <= len(problem.target) - FEWEST_TO_SPARE
        and len(problem.target) <= LONGEST
        and all(each.start is None for each in problem.constraints.values())
    )


class _Team:
    """Runs of one formula. A leader is searched, and the others try from its values and from each other's."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        rules = problems[0].constraints
        self.fixed = {name: rule.fixed for name, rule in rules.items() if rule.fixed is not None}
        held = {Parameter(name): Number(value) for name, value in self.fixed.items()}
        expr = algebra.substitute(problems[0].working, held)
        self.names = algebra.parameters(expr)
        bounds = tuple((name, *allowed(rule)) for name, rule in rules.items() if name in self.names)
        bounds = tuple(bound for bound in bounds if bound[1:] != (-np.inf, np.inf))
        self.waiting = np.arange(len(problems))
        is_whole = {*self.names, *self.fixed} == set(problems[0].model.names) and algebra.columns(expr)
        self.patience = FRUITLESS if is_whole and has_one_valley(expr, bounds) else 0
        sizes = np.array([len(each.target) for each in problems])
        steps = np.arange(sizes.max())
        cells = (np.cumsum(sizes) - sizes)[:, None] + np.minimum(steps, sizes[:, None] - 1)

        def padded(parts: Sequence[Vector]) -> Matrix:
            return np.asarray(np.concatenate(parts)[cells])

        columns = {
            name: padded([each.variables[name] for each in problems]) for name in algebra.columns(expr)
        }
        sigma = 1.0 if problems[0].sigma is None else padded([np.asarray(each.sigma) for each in problems])
        y = padded([each.target for each in problems])
        self.lockstep = Lockstep(expr, bounds, columns, y, (steps < sizes[:, None]) / sigma)

    def next_leader(self) -> int | None:
        leader, self.waiting = self.waiting[:1], self.waiting[1:]
        return int(leader[0]) if leader.size else None

    def following(self, leader: Solved) -> Iterator[tuple[int, dict[str, float]]]:
        if isinstance(leader, LsvizError) or not self.patience or leader.solver_notes:
            return
        starts = leader.values[[leader.names.index(name) for name in self.names]][None]
        before = len(self.waiting)
        while len(starts) and len(self.waiting):
            values, trusted = self.lockstep.minima(self.waiting, starts)
            for place, own in zip(self.waiting[trusted].tolist(), values[trusted].tolist(), strict=True):
                yield place, dict(zip(self.names, own, strict=True)) | self.fixed
            self.waiting = self.waiting[~trusted]
            starts = values[trusted][:: 1 + np.count_nonzero(trusted) // MOST_STARTS]
        self.patience -= len(self.waiting) == before
