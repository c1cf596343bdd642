"""Random starting values at the scales that the data suggest.

Each candidate picks an anchor among the rows, where its feature will sit, and a partner row, whose
distance sets the feature's width. Then each parameter gets the value that its role asks for there.
Nothing is measured in the data's units, so a change of units changes the draws in proportion.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.formulas import algebra
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.origins import far_origin
from lsviz.formulas.tree import Expr
from lsviz.solver.search import spectrum
from lsviz.solver.search.projection import Projection
from lsviz.solver.search.roles import OBSERVED, Role, Site, plan

# A candidate's probes are its anchor, its partner, and these shares of the way through the rows.
ANCHOR, PARTNER = 0, 1
LANDMARKS = np.array([0, 0.1, 0.5, 0.9, 1])


@dataclass(frozen=True, eq=False)
class Clues:
    """What is still unexplained, on the rows of the search and on more of them for periodograms."""

    residuals: Vector
    detail: Projection
    detail_residuals: Vector


def draw(problem: Projection, clues: Clues, held: Matrix, rng: np.random.Generator) -> Matrix:
    """`held` with every NaN replaced by a draw."""
    drawing = _Drawing(problem, clues, len(held), rng)
    batch = held.copy()
    for site in plan(problem.model):
        index = problem.model.searched.index(site.name)
        wanted = np.isnan(held[:, index])
        if wanted.any():
            values = _within(drawing.values(site), problem.low[index], problem.high[index], rng)
            batch[wanted, index] = values[wanted]
        drawing.params[site.name] = batch[:, index, None]
    return batch


def degree(part: Expr, name: str, columns: dict[str, Any], params: dict[str, Any]) -> Vector:
    """The power of the parameter to which a part is proportional: 1 in k·x, −1 in x/T."""
    once, twice = (_largest(evaluate(part, columns, params | {name: value})) for value in (1.0, 2.0))
    return np.log2(twice / once)


class _Drawing:
    def __init__(self, problem: Projection, clues: Clues, count: int, rng: np.random.Generator) -> None:
        self.clues, self.count, self.rng = clues, count, rng
        self.params: dict[str, Any] = {}
        waves = {site.name for site in plan(problem.model) if site.role is Role.FREQUENCY}
        self.has_envelope = any(
            sum(problem.model.searched[index] in waves for index in group) > 1
            for group in problem.model.components
        )
        sample = problem.sample
        last = len(sample) - 1

        misfit = np.nan_to_num(clues.residuals**2 / np.max(clues.residuals**2))
        odds = np.cumsum(misfit + misfit.mean() + 1e-9)
        anchors = np.searchsorted(odds, rng.random(count) * odds[-1]) + rng.uniform(-0.5, 0.5, count)
        reach = self.sign() * max(last, 1) ** rng.random(count) ** 0.6
        partners = np.where(abs(anchors + reach - last / 2) > last / 2, anchors - reach, anchors + reach)
        places = np.column_stack([anchors, partners, np.tile(last * LANDMARKS, (count, 1))])
        self.probes = {
            name: np.interp(places, np.arange(len(sample)), values)
            for name, values in (sample.columns | {OBSERVED.name: sample.y}).items()
        }
        self.shape = places.shape
        self.far = next((self.probes[name] for name, x in sample.columns.items() if far_origin(x)), None)

    def values(self, site: Site) -> Vector:
        """The parameter's value for each candidate."""
        unit = self.at_probes(site.part, {site.name: 1.0})
        factor = self.factor(site, unit)
        halved, doubled, mirrored = (
            self.at_probes(site.part, {site.name: value}) / unit for value in (0.5, 2.0, -1.0)
        )
        below, above = -np.log2(_largest(halved)), np.log2(_largest(doubled))
        size = np.abs(factor) ** (1 / above)
        # The sign that the role asks for, if the parameter's sign carries through to the part.
        values = np.where((np.nansum(mirrored, axis=1) < 0) & (factor < 0), -size, size)
        # A parameter may be a logarithm, as in exp(−exp(k)·x) and 10^pK. Then it adds, not multiplies.
        values = np.where(np.isclose(above, 2 * below), 1 + np.log2(np.abs(factor)) / above, values)
        fallback = self.sign(0.75) * self.about_one(1)
        if self.far is not None:  # A steep (x/c)^h overflows at c = 1, and needs c among the data.
            fallback = self.either(0.7, self.far[:, ANCHOR], fallback)
        return np.where(np.isfinite(values) & (values != 0), values, fallback)

    def factor(self, site: Site, unit: Matrix) -> Vector:
        """What to multiply the part by, from its value when the parameter is 1."""
        rest = self.at_probes(site.rest)
        match site.role:
            case Role.EXPONENT:
                return self.sign(0.7) * self.about_one(0.4) * self.steepness() / _largest(unit)
            case Role.GROWTH:
                base = np.exp(self.rate(self.at_probes(site.needs)))
                return np.asarray((base - rest[:, ANCHOR]) / unit[:, ANCHOR])
            case Role.CHIRP:
                most = spectrum.most_cycles(self.clues.detail.sample.columns[algebra.columns(site.part)[0]])
                cycles = self.either(
                    0.5, most * self.rng.random(self.count) ** 2, most ** self.uniform(-0.3, 1)
                )
                return self.sign() * 2 * np.pi * cycles / _spread(unit)
            case Role.FREQUENCY:
                return self.frequency(site, unit)
            case Role.LEVEL:
                return np.asarray(-rest[:, ANCHOR] / unit[:, ANCHOR])
            case Role.POSITION | Role.BREAK:
                return self.either(0.85, -rest[:, ANCHOR] / unit[:, ANCHOR], self.balance(unit, rest))
            case Role.RATE:
                return self.rate(unit)
            case Role.BALANCE:
                return self.balance(unit, rest)
            case Role.PHASE:
                return self.uniform(-np.pi, np.pi) / _largest(unit)
            case Role.SIZE:
                return self.sign(0.75) * self.about_one(0.7) * np.abs(rest / unit)[:, ANCHOR]
            case Role.UNKNOWN:
                sizes = np.array([np.ones(self.count), *(x[:, PARTNER] for x in self.probes.values())])
                size = sizes[self.rng.integers(len(sizes), size=self.count), np.arange(self.count)]
                return self.sign(0.8) * self.about_one(0.5) * np.abs(size) ** self.sign(0.7)

    def steepness(self) -> Vector | float:
        """Far from 0, a power of x bends among the data only if its exponent is large."""
        if self.far is None:
            return 1.0
        spans = np.abs(self.far[:, ANCHOR]) / _spread(self.far)
        return self.either(0.6, spans * 10 ** self.uniform(0, 1.3), 1.0)

    def rate(self, unit: Matrix) -> Vector:
        local = self.about_one(0.3) / np.abs(unit[:, PARTNER] - unit[:, ANCHOR])
        overall = 10 ** self.uniform(-1, 1.5) / _spread(unit)
        return self.sign(0.7) * self.either(0.65, local, overall)

    def balance(self, unit: Matrix, rest: Matrix) -> Vector:
        """Comparable with the rest of the sum, or cancelling it just beyond the data, as a pole does."""
        cancelling = -rest / unit
        comparable = -self.sign(0.7) * self.about_one(0.7) * cancelling[:, PARTNER]
        low, high = _extremes(cancelling)
        margin = (high - low) * 10 ** self.uniform(-2.5, 1)
        beyond = self.either(0.5, low - margin, high + margin)
        return np.where(margin > 0, self.either(0.7, comparable, beyond), comparable)

    def frequency(self, site: Site, unit: Matrix) -> Vector:
        fallback = self.rate(unit)
        x = self.along_rows(site.part, {site.name: 1.0}, 0)
        if not (np.isfinite(x).all() and np.ptp(x) > 0):
            return fallback
        cycles = spectrum.most_cycles(x)
        signal = np.nan_to_num(self.clues.detail_residuals * self.clues.detail.sample.weight)
        if algebra.columns(site.rest) and algebra.parameters(site.rest):
            found = self.frequency_beneath(site.rest, x, signal, cycles)
        else:
            found = self.peaks(x, signal, cycles)
            if self.has_envelope:
                # A wave that multiplies another shows in the square of the signal.
                found = self.either(0.5, found, self.peaks(x, signal**2 - np.mean(signal**2), cycles))
            # The strongest peak may be a harmonic, as it is in sin² and in a sum of overtones.
            found = found / self.rng.choice([1, 2, 3], self.count, p=[0.8, 0.15, 0.05])
        # Other parameters in the part make each candidate's x a multiple of the first one's.
        found = found * _spread(unit)[0] / _spread(unit) if len(algebra.parameters(site.part)) > 1 else found
        return self.either(0.85, found, np.abs(fallback))

    def peaks(self, x: Vector, signal: Vector, cycles: float) -> Vector:
        """Frequencies near the periodogram's peaks, the higher peaks more often."""
        peaks, power = (row[0] for row in spectrum.strongest(x, signal[None], cycles))
        odds = np.cumsum(power)
        chosen = np.searchsorted(odds, self.rng.random(self.count) * odds[-1])
        return np.asarray(peaks[chosen] + self.rng.normal(0, 1, self.count) / np.ptp(x))

    def frequency_beneath(self, angle: Expr, x: Vector, signal: Vector, cycles: float) -> Vector:
        """The best frequency for each candidate, once the rest of its angle is unwound from the signal."""
        affordable = max(1, min(self.count, spectrum.GRID_CELLS // spectrum.grid_size(cycles)))
        angles = np.nan_to_num(self.along_rows(angle, {}, slice(affordable)))
        centred = x - x.mean()
        trend = angles @ centred / (centred @ centred)
        unwound = signal * np.exp(-1j * (angles - trend[:, None] * centred))
        return np.resize(spectrum.strongest(x, unwound, cycles, 1)[0][:, 0] - trend, self.count)

    def at_probes(self, expr: Expr, params: Mapping[str, float] = {}) -> Matrix:
        return np.broadcast_to(evaluate(expr, self.probes, {**self.params, **params}), self.shape)

    def along_rows(self, expr: Expr, params: dict[str, float], candidates: int | slice) -> Matrix:
        chosen = {name: values[candidates] for name, values in self.params.items()}
        return evaluate(expr, self.clues.detail.sample.columns, chosen | params)

    def uniform(self, low: float, high: float) -> Vector:
        return self.rng.uniform(low, high, self.count)

    def about_one(self, decades: float) -> Vector:
        return 10 ** self.rng.normal(0, decades, self.count)

    def either(self, chance: float, first: Vector | float, second: Vector | float) -> Vector:
        return np.where(self.rng.random(self.count) < chance, first, second)

    def sign(self, chance_of_plus: float = 0.5) -> Vector:
        return self.either(chance_of_plus, 1.0, -1.0)


def _within(values: Vector, low: float, high: float, rng: np.random.Generator) -> Vector:
    """Draws that break a bound are spread evenly between two bounds, or reflected in a single one."""
    if np.isfinite(high - low):
        return np.where((values < low) | (values > high), rng.uniform(low, high, len(values)), values)
    return np.where(values < low, 2 * low - values, np.where(values > high, 2 * high - values, values))


def _extremes(values: Matrix) -> tuple[Vector, Vector]:
    finite = np.where(np.isfinite(values), values, np.nan)
    return np.fmin.reduce(finite, axis=-1), np.fmax.reduce(finite, axis=-1)


def _spread(values: Matrix) -> Vector:
    low, high = _extremes(values)
    return high - low


def _largest(values: Matrix) -> Vector:
    return _extremes(np.abs(np.atleast_1d(values)))[1]
