"""Peaks on a polynomial, fitted from a start. Slopes are written out, since a search takes thousands."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lsviz.arrays import Matrix, Vector

HEIGHT, CENTRE, WIDTH, MIX = range(4)  # A peak's columns. Its width is half of that at half height.
_LN2 = float(np.log(2))
_FADED = 60.0  # Squared widths from its centre, past which a Gaussian is below rounding.


@dataclass(frozen=True, eq=False)
class Bands:
    """A baseline's coefficients and a row for each peak, with the misses that they leave."""

    base: Vector
    peaks: Matrix
    misses: Vector
    slopes: Matrix  # A row for each parameter.

    @cached_property
    def cost(self) -> float:
        return float(np.fmin(self.misses @ self.misses, np.inf))

    def __len__(self) -> int:
        return len(self.peaks)


@dataclass(frozen=True, eq=False)
class Trace:
    """Rows in order of an x whose span is about 1, and the peaks that are allowed on them."""

    x: Vector
    y: Vector
    weight: Vector
    base_limits: Matrix  # The lowest and highest of each coefficient.
    limits: Matrix  # The same for each of a peak's columns. A mix that cannot vary is a pure shape.
    places: Matrix  # And for the centres of the first few peaks, which a search must keep.

    @cached_property
    def powers(self) -> Matrix:
        return np.asarray(self.weight * self.x ** np.arange(len(self.base_limits))[:, None])

    @cached_property
    def size(self) -> int:
        """The parameters in one peak."""
        return 3 + int(self.limits[MIX, 0] < self.limits[MIX, 1])

    @cached_property
    def exact(self) -> float:
        return 1e-22 * float(np.sum((self.weight * self.y) ** 2))

    def at(self, base: Vector, peaks: Matrix) -> Bands:
        height, centre, width, mix = peaks.T[..., None]
        slopes = np.empty((len(base) + self.size * len(peaks), len(self.x)))
        slopes[: len(base)] = self.powers
        own = slopes[len(base) :].reshape(self.size, len(peaks), len(self.x))
        u = (self.x - centre) / width
        square = u * u
        if self.limits[MIX, 1] == 0:
            shape = np.exp(-_LN2 * np.minimum(square, _FADED))
            fall = _LN2 * shape
        elif self.limits[MIX, 0] == 1:
            shape = 1 / (1 + square)
            fall = shape * shape
        else:
            bell, wings = np.exp(-_LN2 * np.minimum(square, _FADED)), 1 / (1 + square)
            shape, fall = bell + mix * (wings - bell), (1 - mix) * _LN2 * bell + mix * wings * wings
            np.multiply(height * self.weight, wings - bell, out=own[MIX])
        np.multiply(shape, self.weight, out=own[HEIGHT])
        np.multiply(fall * u, 2 * height / width * self.weight, out=own[CENTRE])
        np.multiply(own[CENTRE], u, out=own[WIDTH])
        misses = self.weight * self.y - base @ self.powers - peaks[:, HEIGHT] @ own[HEIGHT]
        return Bands(base, peaks, misses, slopes)

    def flat(self) -> Bands:
        return self.descend(np.zeros(len(self.base_limits)), np.empty((0, 4)), 6, 0.0)

    def with_heights(self, peaks: Matrix) -> tuple[Vector, Matrix]:
        """The baseline and heights that suit these places. None starts at 0, where it could not move."""
        count, peaks = len(self.base_limits), np.clip(peaks, *self.limits.T)
        design = self.at(np.zeros(count), peaks).slopes[: count + len(peaks)]
        found = np.asarray(np.linalg.lstsq(design.T, self.weight * self.y, rcond=1e-6)[0], float)
        (low, high), least = self.limits[HEIGHT], 0.02 * np.ptp(self.y)
        heights = np.clip(found[count:], low, high)
        peaks[:, HEIGHT] = np.where(heights == 0, least if high else -least, heights)
        return found[:count], peaks

    def descend(self, base: Vector, peaks: Matrix, steps: int, tolerance: float = 1e-4) -> Bands:
        """Levenberg–Marquardt within the limits, until a step gains less than this share of the cost."""
        count, size = len(base), self.size
        ends = np.repeat(self.limits[:size, None], len(peaks), axis=1)
        ends[CENTRE, : len(self.places)] = self.places[: len(peaks)]
        low, high = np.concatenate([self.base_limits, ends.reshape(-1, 2)]).T

        def point(values: Vector) -> Bands:
            rows = np.full((4, len(peaks)), self.limits[MIX, 0])
            rows[:size] = values[count:].reshape(size, -1)
            return self.at(values[:count], rows.T)

        values = np.clip(np.concatenate([base, peaks.T[:size].ravel()]), low, high)
        best, damping, identity = point(values), 1e-3, np.eye(len(values))
        widths = slice(count + WIDTH * len(peaks), count + MIX * len(peaks))
        for _ in range(steps):
            pull, normal = best.slopes @ best.misses, best.slopes @ best.slopes.T
            lengths = np.sqrt(normal.diagonal())
            scale = (np.where(pull > 0, values < high, values > low) & (lengths > 0)) / (lengths + 1e-100)
            normal, pull = normal * scale * scale[:, None], pull * scale
            while True:
                moved = values + scale * np.linalg.solve(normal + damping * identity, pull)
                moved[widths] = np.maximum(moved[widths], values[widths] / 3)  # Or it leaps to a spike.
                moved = np.minimum(np.maximum(moved, low), high)
                trial = point(moved)
                if trial.cost < best.cost:
                    break
                if (damping := damping * 6) > 1e4:
                    return best
            is_done = best.cost - trial.cost < tolerance * trial.cost and damping < 0.1
            best, values, damping = trial, moved, max(damping / 5, 1e-12)
            if is_done or best.cost <= self.exact:
                break
        return best
