"""Whether one fit is better than another, and whether groups differ."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from lsviz import numerics
from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.residual_tests import Misses
from lsviz.analysis.results.statistics import about_mean
from lsviz.arrays import Progress, Vector
from lsviz.errors import LsvizError
from lsviz.solver.search.roles import Role, plan
from lsviz.solver.search.separation import separate
from lsviz.solver.solution import whiten
from lsviz.spec import Constraint

LEVEL = 0.05
LOCATING = (Role.POSITION, Role.BREAK, Role.FREQUENCY)
REPRODUCED = 1e-14  # A squared miss this small, as a share of the data's spread, is rounding.
MOST_TESTED = 8  # Parameters tested one by one. Nobody reads a spline's singly.


@dataclass(frozen=True)
class FTest:
    """Whether a model's extra parameters reduce the squared misses by more than chance would."""

    f: float
    extra: int
    dof: float  # Fewer than the larger fit's, where the test allows for runs or uneven scatter.
    p: float
    is_bound: bool = False  # Whether p is only an upper limit.

    @property
    def is_clear(self) -> bool:
        return self.p < LEVEL


@dataclass(frozen=True)
class GroupTests:
    overall: FTest | None  # Against one curve for all the groups.
    by_parameter: dict[str, FTest | None]  # Its own value in each group, against one for all.


def obstacle(fit: Fit, other: Fit) -> str | None:
    """Why `other`'s scores cannot stand beside `fit`'s, or None if they can."""
    if fit.spec.y != other.spec.y:
        return "another y"
    if not np.array_equal(fit.rows, other.rows):
        return "other rows"
    if fit.model.left != other.model.left:
        return "another scale of y"
    ours, theirs = fit.problem.sample.inputs, other.problem.sample.inputs
    same_x = all(_same(ours[name], theirs[name]) for name in ours.keys() & theirs.keys())
    if not (same_x and _same(fit.observed, other.observed)):
        return "other values"
    same_trust = fit.outcome.variance_known == other.outcome.variance_known
    same_trust &= fit.spec.options.weighting == other.spec.options.weighting
    if not (_same(fit.sigma, other.sigma) and _same(fit.sigma_x, other.sigma_x) and same_trust):
        return "other weights"
    return None


def f_test(small: Fit, large: Fit) -> FTest | None:
    """The extra-sum-of-squares test, for comparable fits of which the first is a case of the second."""
    extra = small.dof - large.dof
    if extra < 1 or not large.dof or small.outcome.exact or not (is_testable(small) and is_testable(large)):
        return None
    gain = max(small.rss - large.rss, 0.0)
    variance, dof = large.rss / large.dof, float(large.dof)
    reweighted = large.spec.options.weighting != "equal"
    if (large.allowance or reweighted) and not large.outcome.exact:
        # Weights from the curve differ between the fits, so the smaller is seen through the larger's.
        ratio = whiten(np.ones(large.n), large.problem.sigma) / whiten(np.ones(small.n), small.problem.sigma)
        misses, basis = small.working_residuals * ratio, small.orthonormal * ratio[:, None]
        if reweighted:
            misses = Misses.off(misses, basis / np.linalg.norm(basis, axis=0)).values
            gain = max(float(misses @ misses) - large.rss, 0.0)
        variance, dof = large.joint_test(misses @ large.orthonormal, large.orthonormal.T @ basis)
    f = math.inf if large.outcome.exact else gain / extra / variance
    return FTest(f, extra, dof, float(numerics.f_above(extra, dof, f)))


def nested_test(fit: Fit, other: Fit) -> FTest | None:
    """The F test of two fits, in either order. None unless they are comparable and one contains the other."""
    small, large = sorted((fit, other), key=lambda each: each.rank)
    test = None if obstacle(fit, other) else f_test(small, large)
    if test is None:
        return None
    # A peak, break or wave that the smaller model lacks could be anywhere, and the search took the best of
    # many places. F knows of one only, so its p gets Bonferroni's allowance for a place at every point.
    places = _places(large)
    extra = len(places) - len(_places(small))
    if extra > 0 and any(_contains(large, small, place) for place in places):
        return dataclasses.replace(test, p=min(test.p * large.n**extra, 1.0), is_bound=True)
    return test if _contains(large, small) else None


def _places(fit: Fit) -> list[Constraint]:
    """The positions and frequencies that the fit has found, each held at its value."""
    if fit.is_linear:
        return []
    located = {site.name for site in plan(separate(fit.model.working)) if site.role in LOCATING}
    return [
        Constraint(name, fixed=float(value))
        for (name, parameter, _), value in zip(fit.problem.groups.copies, fit.values, strict=True)
        if parameter in located and name in fit.problem.free
    ]


def is_testable(fit: Fit) -> bool:
    return fit.is_plain and fit.outcome.solution.converged


def group_tests(fit: Fit, progress: Progress | None = None) -> GroupTests:
    """Each test is between two fits that differ only in what the groups share."""
    parameters, shared = fit.model.names, frozenset(fit.spec.shared)
    fits: dict[frozenset[str], Fit | None] = {shared: fit}

    def sharing(names: frozenset[str]) -> Fit | None:
        if names not in fits:
            try:
                spec = replace(fit.spec, shared=tuple(name for name in parameters if name in names))
                fits[names] = fit_columns(fit.columns, spec, use=fit.used, units=fit.units, lenient=True)
            except LsvizError:
                fits[names] = None
        return fits[names]

    def test(more: frozenset[str], fewer: frozenset[str]) -> FTest | None:
        small, large = (sharing(more), sharing(fewer)) if is_testable(fit) else (None, None)
        return f_test(small, large) if small and large else None

    everything = frozenset(parameters)
    overall = test(everything, frozenset() if shared == everything else shared)
    by_parameter = {}
    for done, name in enumerate(parameters if len(parameters) <= MOST_TESTED else ()):
        if progress:
            progress((done + 1) / (len(parameters) + 1))
        by_parameter[name] = test(shared | {name}, shared - {name})
    return GroupTests(overall, by_parameter)


@np.errstate(all="ignore")
def _contains(large: Fit, small: Fit, *held: Constraint) -> bool:
    """Whether the larger model can reproduce the smaller one's curve, however each of them is written."""
    kept = (each for each in large.spec.constraints if all(each.parameter != new.parameter for new in held))
    spec = replace(large.spec, constraints=(*kept, *held))
    y = np.full(len(large.columns[spec.y]), np.nan)
    y[small.rows] = small.fitted
    unweighted = replace(spec, options=replace(spec.options, sigma=None, weighting="equal"))
    try:
        copy = fit_columns({**large.columns, spec.y: y}, unweighted, previous=large)
    except LsvizError:
        return False
    spread = about_mean(large.problem.target, None)
    # A curve that is only approached, as a saturating one approaches a line, is not one of its cases.
    return not copy.outcome.solution.runaway and (
        copy.outcome.exact or copy.rss <= REPRODUCED * float(spread @ spread)
    )


def _same(first: Vector | None, second: Vector | None) -> bool:
    return first is second or (first is not None and second is not None and np.array_equal(first, second))
