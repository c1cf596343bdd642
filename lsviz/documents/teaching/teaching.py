"""The layers' settings worked out against a fit: the guess, the walk from it, and the samples."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import remembered
from lsviz.analysis.teaching.centring import centred
from lsviz.analysis.teaching.descents import MOST_STEPS, STRETCHES, descend, narrowness
from lsviz.analysis.teaching.objective import Objective, pseudo_inverse
from lsviz.analysis.teaching.simulation import MOST_POINTS, Samples, simulate
from lsviz.analysis.teaching.spans import Span, is_usable, spans
from lsviz.arrays import Matrix, Vector
from lsviz.documents.document import Document, changed
from lsviz.documents.levels import levels
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import Guess, Landscape, Layers, Sampling
from lsviz.formulas.numbers import to_figures

_MOST_CANCELLATION = 1e11  # Leaves five of a double's sixteen digits.
_MOST_NUDGES = 3
_WORTH_CENTRING = 1.5  # It makes the valley at least this many times rounder.
_APART = 1.6  # From the lowest group's first guess to the highest, in standard deviations of y.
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

    @property
    @np.errstate(all="ignore")
    def lost_to_rounding(self) -> bool:
        """Whether the curve cannot be rebuilt from its coefficients, as with high powers of years."""
        return self.fit.is_linear and remembered(
            self.fit,
            "rounding",
            None,
            lambda: self.objective.thinned.cancellation(self.fit.values) > _MOST_CANCELLATION,
        )

    @cached_property
    def hidden(self) -> bool:
        return self.layers.hide_fit

    @cached_property
    def objective(self) -> Objective:
        return remembered(self.fit, "objective", None, lambda: Objective.of(self.fit))

    @cached_property
    @np.errstate(all="ignore")
    def spans(self) -> dict[str, Span]:
        found = dict(remembered(self.fit, "spans", None, lambda: spans(self.objective, self.fit.values)))
        for name, low, high in self._guessed.ranges:
            if name in found and is_usable(low, high):
                found[name] = found[name]._replace(low=low, high=high)
        return found

    @cached_property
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
        return guess if chosen else self._parted(guess if self.fit.is_linear else self._in_view(guess))

    @np.errstate(all="ignore")
    def _parted(self, start: Vector) -> Vector:
        """Each group at a height of its own, in the legend's order, which tells nothing of the fit."""
        name, objective = self.study.colour_by, self.objective
        if not (name and objective.free):
            return start
        series = np.unique(levels(self.study.columns[name]).index[self.fit.rows], return_inverse=True)[1]
        shifts = _APART * np.std(objective.target) * (series - series.max() / 2) / (series.max() or 1)
        tangent = objective.tangent(start)
        if not self.fit.is_linear:  # Moving every parameter could bend a curve out of shape.
            copies = self.fit.problem.groups.copies
            own = [
                copies[position].parameter if copies[position].group else "" for position in objective.free
            ]
            tangent[:, np.array(own) != next(filter(None, own), None)] = 0.0
        moves, parted = pseudo_inverse(tangent) @ (shifts / objective.sigma), start.copy()
        for position, span, move in zip(objective.free, self.spans.values(), moves.tolist(), strict=True):
            move = np.nan_to_num(np.round(move / span.step) * span.step)
            parted[position] = to_figures(float(np.clip(start[position] + move, span.low, span.high)), 12)
        return parted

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

    @cached_property
    def guess_total(self) -> float:
        return float(self.objective.total(self.guess))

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
        """The fit by plain squares, when something else is being made least."""
        fit = self.fit
        if fit.loss.is_plain and not fit.spec.options.ridge:
            return None
        plain = changed(changed(fit.spec, "options.loss", "squares"), "options.ridge", 0.0)
        return fit_columns(fit.columns, plain, use=self.study.use, previous=fit)

    @cached_property
    @np.errstate(all="ignore")
    def centred(self) -> Objective | None:
        few = self.objective.thinned
        return centred(few, self.fit.values) if few.distance.is_plain else None

    @cached_property
    def ground(self) -> Objective:
        """What the landscape shows and the walk follows, in the landscape's own coordinates."""
        return (self.layers.landscape.centred and self.centred) or self.objective.thinned

    @np.errstate(all="ignore")
    def spans_on(self, ground: Objective) -> dict[str, Span]:
        return self.spans if ground.mix is None else spans(ground, ground.inward(self.fit.values))

    def narrowness(self, ground: Objective) -> float:
        """Of the valley where the walk is now."""
        return narrowness(ground, ground.inward(self.path[-1]), self._scale(ground))

    @property
    def centring_helps(self) -> bool:
        better = self.centred
        return bool(better and _WORTH_CENTRING * self.narrowness(better) < self.narrowness(self.ground))

    def _scale(self, ground: Objective) -> Vector:
        return np.array([span.high - span.low for span in self.spans_on(ground).values()])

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
    def walk(self, steps: int) -> Matrix:
        """To the end of the stretch that holds this step, and one step more if it does not end there."""
        landscape, stretch = self.layers.landscape, stretch_of(steps)
        if not landscape.on or not (method := landscape.method) or self.no_walk:
            return self.guess[None]

        def walked() -> Matrix:
            ground = self.ground
            start = ground.inward(self.guess)
            return ground.outward(descend(ground, method, start, self._scale(ground), stretch + 1))

        settings = method, landscape.centred, self.guess.tobytes(), self._guessed.ranges
        return remembered(self.fit, ("walk", stretch), settings, walked)

    @cached_property
    def route(self) -> Matrix:
        """The stretch that is being played, and those before it."""
        return self.walk(self.layers.landscape.step)

    @property
    def path(self) -> Matrix:
        """The walk as far as it has been played."""
        return self.route[: self.layers.landscape.step + 1]

    @property
    def walk_has_ended(self) -> bool:
        return len(self.route) == len(self.path)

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
        seed, counted = self.layers.sampling.seed, self.layers.sampling.counted
        return simulate(
            self.objective, self.truth, self.noise, self.sample_size, len(counted), seed, counted.start
        )


def stretch_of(step: int) -> int:
    return next((end for end in STRETCHES if step <= end), MOST_STEPS)
