"""The shuffles or the bootstrap samples that have been drawn so far."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from lsviz.analysis.results.memory import remembered
from lsviz.analysis.teaching.resampling import BATCH, Resampler
from lsviz.arrays import Matrix, Vector
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError


@dataclass(frozen=True, eq=False)
class Draws:
    teaching: Teaching

    @cached_property
    def resampler(self) -> Resampler:
        teaching, fit = self.teaching, self.teaching.fit
        if teaching.hidden:
            raise LsvizError(
                "These samples are made from the data, and would give the fit away. Reveal it first."
            )
        if not fit.is_plain or fit.at_limit:
            raise LsvizError(
                "These samples are fitted by plain least squares, and this fit is not, so they would not "
                "compare. Use squares, with no ridge, errors in x or parameter at a limit."
            )
        return Resampler(teaching.objective, fit.values, teaching.layers.sampling.seed)

    @property
    def tested(self) -> int:
        return self.teaching.fit.problem.free.index(self.teaching.watched)

    @cached_property
    def values(self) -> Matrix:
        """The fit of each sample that counts."""
        resampler, fit, sampling = self.resampler, self.teaching.fit, self.teaching.layers.sampling
        first, end = sampling.counted.start, sampling.drawn
        make = (
            partial(resampler.shuffled_fits, tested=self.tested)
            if sampling.kind == "shuffle"
            else resampler.bootstrap_fits
        )
        settings = sampling.kind, sampling.seed, self.tested
        batches = (
            remembered(fit, ("samples", batch), settings, partial(make, batch))
            for batch in range(first // BATCH, -(-end // BATCH))
        )
        return np.vstack([np.empty((0, fit.values.size)), *batches])[first % BATCH :][: end - first]

    def latest(self) -> Vector:
        """A shuffle's values of the left side, or how many times the bootstrap drew each row."""
        sampling = self.teaching.layers.sampling
        batch, place = divmod(sampling.drawn - 1, BATCH)
        made = (
            self.resampler.shuffled(batch, self.tested)
            if sampling.kind == "shuffle"
            else self.resampler.counts(batch)
        )
        row: Vector = made[place]
        return row
