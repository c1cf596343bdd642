"""What is wrong with a fit, in words.

Rules of thumb fire on clean data, so each note rests on a test and on an effect large enough to matter.
The deeper finding silences its symptoms: a bend also makes runs, and a widening spread makes outliers.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, islice

import numpy as np
from scipy import special

from lsviz.analysis import cures, evidence
from lsviz.analysis.evidence import Finding, Misses
from lsviz.analysis.excess import has_run_away, overfit, run_away, tangled
from lsviz.analysis.note import Note
from lsviz.analysis.result import Fit
from lsviz.arrays import Mask, Rows, Vector
from lsviz.formulas.numbers import significant
from lsviz.solver.solution import whiten
from lsviz.wording import listed

MOST_NOTES = 3
LEVEL = 0.007  # For each of five tests, so that together they fire on about 3% of clean data.
SHAPE_ROWS = 20_000  # Enough to see any bend or fan that matters.
MOST_MARKED = 1_000
MOST_NAMED = 4
MOST_CROSSED = 4  # Columns whose products are each tried as a bend.
HIGHEST_TRIED = 12  # The degree of the polynomials that look for a bend.

# The smallest effects worth a note, however certain a large table makes them.
BEND_SHARE = 0.03
SPREAD_RATIO = 1.6
CORRELATION = 0.25
DECISIVE_LEVERAGE = 0.8


def diagnose(fit: Fit) -> tuple[Note, ...]:
    """The notes that follow the solver's own, up to three in all."""
    if not fit.outcome.solution.converged or fit.spec.options.ridge:
        return ()
    with np.errstate(all="ignore"):
        return tuple(islice(filter(None, _notes(fit)), max(MOST_NOTES - len(fit.solver_notes), 0)))


def misses_of(fit: Fit) -> Misses:
    return Misses.off(fit.working_residuals, fit.orthonormal)


def neighbours_agree(fit: Fit) -> bool:
    """Whether neighbouring misses go together, as any shape that the model lacks makes them."""
    return _is_run(_View(fit, misses_of(fit), np.arange(fit.n)).correlation)


def _notes(fit: Fit) -> Iterator[Note | None]:
    if has_run_away(fit):
        yield None if fit.solver_notes else run_away(fit)
        return
    if too_many := overfit(fit):
        yield too_many
        return
    yield _one_point(fit)
    yield tangled(fit)
    if fit.dof >= 2 and not fit.outcome.exact and np.isfinite(fit.rss):
        yield from _patterns(fit)


def _patterns(fit: Fit) -> Iterator[Note]:
    misses = misses_of(fit)
    everything, wild = np.arange(fit.n), evidence.outliers(misses, LEVEL)
    whole = _View(fit, misses, everything)
    calm = _View(fit, misses, np.delete(everything, wild)) if len(wild) else whole
    if whole.is_curved and calm.is_curved:
        yield whole.curved()
        if whole.bend.size < 0.5 and whole.has_runs_beside_bend:
            yield whole.runs()
        return
    fan, drifting = calm.fan(), _is_run(calm.correlation)
    if fan or drifting:
        # Either makes large misses ordinary, so only one that stands far clear of the rest still counts.
        sizes = np.abs(misses.values)
        wild = wild[sizes[wild] > 2 * np.partition(sizes, -2)[-2]]
    if len(wild) and fit.spec.options.loss not in ("huber", "absolute"):
        yield _outlier(fit, wild)
    if drifting:
        yield calm.curved() if calm.is_curved else calm.runs()
    elif fan:
        yield fan


class _View:
    """Some of a fit's points in the order of x, group after group. With several x, in the table's order."""

    def __init__(self, fit: Fit, misses: Misses, positions: Rows) -> None:
        self.fit, self.predictors = fit, fit.problem.sample.predictors
        self.members: list[Mask] = [np.asarray(fit.problem.members(group)) for group in fit.groups]
        keys = [self.predictors[0].values] if len(self.predictors) == 1 else []
        if len(positions) > SHAPE_ROWS:
            positions = _stretches(positions, keys[0] if keys else None)
        ranked = [key[positions] for key in (*keys, *self.members)]
        self.order = np.lexsort(ranked) if ranked else np.arange(len(positions))
        self.positions, self.misses = positions, misses.only(positions)

    @cached_property
    def straightened(self) -> Misses:
        return self._bent(2 if len(self.predictors) == 1 else 1)

    @cached_property
    def bend(self) -> Finding:
        # Misses that wander together bend by chance, so they count as fewer independent points.
        rho = self._leftover.size if self.has_runs_beside_bend else 0.0
        return evidence.improvement(self.misses, self.straightened, (1 - rho) / (1 + rho))

    @property
    def is_curved(self) -> bool:
        return self.bend.p < LEVEL and self.bend.size > BEND_SHARE

    @cached_property
    def correlation(self) -> Finding:
        return evidence.neighbour_correlation(self.misses, self.order)

    @property
    def has_runs_beside_bend(self) -> bool:
        return _is_run(self._leftover)

    def curved(self) -> Note:
        bend = self.misses.values - self.straightened.values
        first = evidence.improvement(self.misses, self._bent(1)).size
        return Note(
            "curved",
            "The misses bend: the data have a shape that this model lacks.",
            self._rows(np.abs(bend) >= np.quantile(np.abs(bend), 0.7)),
            cures.more_flexible(self.fit, 1 if first > self.bend.size / 2 else 2),
        )

    def runs(self) -> Note:
        signs = self.misses.values[self.order] > 0
        longest = max(np.split(self.order, np.flatnonzero(np.diff(signs)) + 1), key=len)
        return Note(
            "runs",
            "Neighbouring points miss on the same side, so they are not independent. "
            "The errors and intervals are too narrow.",
            self._rows(np.sort(longest)),
            cures.follow_waves(self.fit, self._is_yearly()),
        )

    def fan(self) -> Note | None:
        fitted = self._curve
        ratio, p = evidence.spread_trend(self.misses, fitted)
        if p >= LEVEL or 1 / SPREAD_RATIO < ratio < SPREAD_RATIO:
            return None
        growing = ratio > 1
        wide = fitted >= np.quantile(fitted, 2 / 3) if growing else fitted <= np.quantile(fitted, 1 / 3)
        return Note(
            "fan",
            f"The misses are about {significant(max(ratio, 1 / ratio), 2)} times as large where "
            f"{self.fit.spec.y} is {'high' if growing else 'low'}, so the intervals are too narrow there "
            "and too wide at the other end.",
            self._rows(wide),
            cures.even_spread(self.fit, growing),
        )

    @cached_property
    def _curve(self) -> Vector:
        """Evaluated afresh: y less the miss differs by rounding at equal x, which would break their tie."""
        fit, rows = self.fit, self.fit.rows[self.positions]
        return fit.curve({name: fit.columns[name][rows] for name in fit.spec.inputs})

    @cached_property
    def _leftover(self) -> Finding:
        return evidence.neighbour_correlation(self.straightened, self.order)

    def _bent(self, terms: int) -> Misses:
        """After adding the gentlest bends that the model lacks: in each x and group, and across the x."""
        misses = self.misses
        along = [x.values[self.positions] for x in self.predictors]
        if len(along) > MOST_CROSSED:
            along.append(self._curve)
        else:  # Beside the squares of two columns, the square of their sum stands for their product.
            along += [_scaled(a) + _scaled(b) for a, b in combinations(along, 2) if np.ptp(a) and np.ptp(b)]
        groups = [member[self.positions] for member in self.members]
        for inside in groups or [np.ones(len(self.positions), dtype=bool)]:
            for x in along:
                if misses.dof > terms + 1 and inside.any() and np.ptp(x[inside]):
                    misses = misses.with_terms(map(self._weighted, _polynomials(x, inside)), terms)
        return misses

    def _is_yearly(self) -> bool:
        if len(self.predictors) != 1 or not (year := self.predictors[0].year):
            return False
        angle = self.predictors[0].values[self.positions] * (2 * np.pi / year)
        waves = self.misses.with_terms(map(self._weighted, (np.sin(angle), np.cos(angle))), 2)
        return bool(np.ptp(angle) > 2 * np.pi and evidence.improvement(self.misses, waves).size > 0.2)

    def _weighted(self, term: Vector) -> Vector:
        sigma = self.fit.outcome.sigma
        return whiten(term, None if sigma is None else sigma[self.positions] / sigma.max())

    def _rows(self, chosen: Mask | Rows) -> tuple[int, ...]:
        rows = self.fit.rows[self.positions[chosen]]
        return tuple(rows[:: len(rows) // MOST_MARKED + 1].tolist())


def _stretches(positions: Rows, x: Vector | None, count: int = 200) -> Rows:
    """Short stretches of neighbours from all along x, which show both its shape and its runs."""
    if x is not None:
        positions = positions[np.argsort(x[positions])]
    length = SHAPE_ROWS // count
    starts = np.linspace(0, len(positions) - length, count).astype(np.intp)
    return np.unique(positions[starts[:, None] + np.arange(length)])


def _polynomials(x: Vector, inside: Mask) -> Iterator[Vector]:
    scaled = _scaled(x[inside])
    for degree in range(HIGHEST_TRIED + 1):
        term = np.zeros(len(x))
        term[inside] = special.eval_legendre(degree, scaled)
        yield term


def _scaled(x: Vector) -> Vector:
    scaled: Vector = 2 * (x - x.min()) / np.ptp(x) - 1
    return scaled


def _is_run(correlation: Finding) -> bool:
    return correlation.p < LEVEL and correlation.size > CORRELATION


def _outlier(fit: Fit, positions: Rows) -> Note:
    rows = fit.rows[positions]
    if len(rows) == 1:
        side = "above" if fit.residuals[positions[0]] > 0 else "below"
        text = (
            f"Row {rows[0] + 1} lies much further {side} the curve than chance explains. Check it for a slip."
        )
    else:
        few = len(rows) <= MOST_NAMED
        which = f"Rows {listed([str(row + 1) for row in rows])}" if few else f"{len(rows):,} rows"
        text = f"{which} lie much further from the curve than chance explains. Check them for slips."
    return Note("outlier", text, tuple(rows.tolist()), cures.leave_out(rows))


def _one_point(fit: Fit) -> Note | None:
    """High leverage alone is ordinary at the end of a flexible curve, so the point must also stand apart."""
    position, predictors = int(fit.leverage.argmax()), fit.problem.sample.predictors
    leverage = fit.leverage[position]
    if fit.dof < 2 or leverage < DECISIVE_LEVERAGE or not predictors:
        return None
    alone = fit.is_linear and leverage > 1 - evidence.ROUNDING
    if not alone and evidence.remoteness(np.column_stack([x.values for x in predictors]), position) > LEVEL:
        return None
    row = int(fit.rows[position])
    return Note(
        "one-point",
        f"The fit rests on row {row + 1}: it stands so far from the others that the curve follows it "
        "wherever it is. Check it, and add points near it if you can.",
        (row,),
        cures.without_point(fit, position),
    )
