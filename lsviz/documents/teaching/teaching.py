"""The layers' settings worked out against a fit: the guess, the walk from it, and the samples."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.teaching.descents import MOST_STEPS, descend
from lsviz.analysis.teaching.objective import Objective
from lsviz.analysis.teaching.simulation import MOST_POINTS, Samples, simulate
from lsviz.analysis.teaching.spans import Span, is_usable, spans
from lsviz.arrays import Matrix, Vector
from lsviz.documents.document import Document, changed
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import Guess, Landscape, Layers, Sampling
from lsviz.formulas.numbers import to_figures

_MOST_CANCELLATION = 1e11  # Leaves five of a double's sixteen digits.
_MOST_NUDGES = 3
_PLACES = 59  # Tried along each slider.


@dataclass(frozen=True, eq=False)
class Teaching:
    """`fit` is there even while it is hidden, for its model and its rows. Nothing else of it may show."""

    study: Study
    fit: Fit

    @cached_property
    def layers(self) -> Layers:
        """Those that are asked for and can be drawn."""
        asked = self.study.document.view.layers
        if not self.lost_to_rounding:
            return asked
        return replace(asked, guess=False, landscape=Landscape(), parts=False, sampling=Sampling())

    @cached_property
    @np.errstate(all="ignore")
    def lost_to_rounding(self) -> bool:
        """Whether the curve cannot be rebuilt from its coefficients, as with high powers of years."""
        return (
            self.fit.is_linear and self.objective.thinned.cancellation(self.fit.values) > _MOST_CANCELLATION
        )

    @property
    def hidden(self) -> bool:
        return self.layers.hide_fit

    @cached_property
    def objective(self) -> Objective:
        return Objective.of(self.fit)

    @cached_property
    @np.errstate(all="ignore")
    def spans(self) -> dict[str, Span]:
        found = spans(self.objective, self.fit.values)
        for name, low, high in self._guessed.ranges:
            if name in found and is_usable(low, high):
                found[name] = found[name]._replace(low=low, high=high)
        return found

    @property
    def _guessed(self) -> Guess:
        guessed, spec = self.layers.guessed, self.study.spec
        return guessed if guessed and guessed.suits(spec) else Guess.of(spec, {})

    @cached_property
    def guess(self) -> Vector:
        """Every parameter. One that the user has fixed keeps that value."""
        chosen = dict(self._guessed.values)
        guess = self.fit.values.copy()
        for position, name in zip(self.objective.free, self.fit.problem.free, strict=True):
            guess[position] = chosen[name] if name in chosen else self.spans[name].start
        return guess if chosen or self.fit.is_linear else self._in_view(guess)

    @np.errstate(all="ignore")
    def _in_view(self, start: Vector) -> Vector:
        """Moves one slider at a time until the curve is among the points. It aims only at their mean."""
        few = self.objective.thinned
        for _ in range(_MOST_NUDGES if few.free else 0):
            if few.target.min() <= np.median(few.predict(start)) <= few.target.max():
                break
            tries = np.tile(start, (len(few.free), _PLACES, 1))
            for block, position, span in zip(tries, few.free, self.spans.values(), strict=True):
                places = np.linspace(span.low, span.high, _PLACES + 2)[1:-1]
                block[:, position] = np.round(places / span.step) * span.step
            options = np.vstack([start, *tries])
            gaps = np.abs(np.median(few.predict(options), axis=-1) - few.mean)
            start = options[np.nan_to_num(gaps, nan=np.inf).argmin()]
        return start

    def guessing(self, values: Vector) -> Document:
        if not np.isfinite(values).all():
            return self.study.document
        guess = replace(self._guessed, values=tuple(zip(self.fit.names, values.tolist(), strict=True)))
        return changed(self.study.document, "view.layers.guessed", guess)

    @property
    def best_total(self) -> float:
        return float(self.objective.summed(self.fit.working_residuals))

    @cached_property
    def least_squares(self) -> Fit | None:
        """The fit by plain squares, when misses are being measured some other way."""
        fit = self.fit
        if fit.loss.is_plain:
            return None
        plain = changed(fit.spec, "options.loss", "squares")
        return fit_columns(fit.columns, plain, use=self.study.use, previous=fit)

    @property
    def plane(self) -> list[str]:
        """The two parameters that the landscape lies over, or the only one."""
        free, landscape = self.fit.problem.free, self.layers.landscape
        groups = self.fit.problem.groups
        one_curve = [groups.name(name, next(iter(groups.levels), None)) for name in groups.parameters]
        wanted = dict.fromkeys([landscape.across, landscape.up, *one_curve, *free])
        return [name for name in wanted if name in free][:2]

    @property
    def no_walk(self) -> str:
        """Why no descent can be played, if none can."""
        if self.hidden:
            return "A walk downhill would give the fit away. Reveal it first."
        if not self.objective.distance.is_plain:
            return "These methods walk down a sum of squares. Measure the residuals by their squares."
        return "" if self.objective.free else "Every parameter is fixed, so there is nowhere to walk."

    @np.errstate(all="ignore")
    def walk(self, steps: int = MOST_STEPS) -> Matrix:
        landscape = self.layers.landscape
        if not landscape.on or landscape.method is None or self.no_walk:
            return self.guess[None]
        scale = np.array([span.high - span.low for span in self.spans.values()])
        return descend(self.objective.thinned, landscape.method, self.guess, scale, steps)

    @property
    def path(self) -> Matrix:
        """The walk as far as it has been played."""
        return self._one_step_further[: self.layers.landscape.step + 1]

    @property
    def walk_has_ended(self) -> bool:
        return len(self._one_step_further) == len(self.path)

    @cached_property
    def _one_step_further(self) -> Matrix:
        return self.walk(self.layers.landscape.step + 1)

    @property
    def truth(self) -> Vector:
        return self.guess if self.layers.samples_the_guess else self.fit.values

    @property
    def noise(self) -> float:
        if self.layers.sampling.noise:
            return self.layers.sampling.noise
        fit = self.fit
        if self.hidden or not fit.typical_miss:
            scatter = float(np.std(self.objective.flat_misses)) / 4
        else:
            scatter = math.sqrt(fit.rss / fit.dof)
        return to_figures(scatter, 2) or 1.0

    @property
    def sample_size(self) -> int:
        return self.layers.sampling.size or min(max(self.fit.n, len(self.objective.free) + 1, 2), MOST_POINTS)

    @property
    def watched(self) -> str:
        """The parameter whose estimates are counted: the slope, unless another is chosen."""
        free = self.fit.problem.free
        slopes = [name for name in free if not name.startswith("intercept")]
        return next(name for name in [self.layers.sampling.parameter, *slopes, *free] if name in free)

    def samples(self) -> Samples:
        sampling = self.layers.sampling
        return simulate(
            self.objective, self.truth, self.noise, self.sample_size, sampling.drawn, sampling.seed
        )
