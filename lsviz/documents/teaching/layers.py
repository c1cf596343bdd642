"""The teaching layers that are switched on, and their settings."""

from typing import Annotated, Literal

from msgspec import Meta

from lsviz import limits
from lsviz.analysis.teaching.descents import MOST_STEPS, Method
from lsviz.analysis.teaching.resampling import RESAMPLES
from lsviz.analysis.teaching.simulation import MOST_POINTS, SAMPLES
from lsviz.spec import Model, Record, Spec

LEAST_NOISE, MOST_NOISE = 1e-150, 1e150  # Their squares are still doubles.
MOST_DRAWN = 2 * RESAMPLES

SampleKind = Literal["noise", "shuffle", "bootstrap"]


class Guess(Record, frozen=True):
    """Parameter values, which mean something only for the columns and the model they were chosen for."""

    x: tuple[str, ...]
    y: str
    model: Model
    values: Annotated[tuple[tuple[str, float], ...], Meta(max_length=limits.PARAMETERS)]
    # The ends of a parameter's slider, where a lesson needs it finer than usual.
    ranges: Annotated[tuple[tuple[str, float, float], ...], Meta(max_length=limits.PARAMETERS)] = ()

    @classmethod
    def of(cls, spec: Spec, values: dict[str, float]) -> "Guess":
        return cls(spec.x, spec.y, spec.model, tuple(values.items()))

    def suits(self, spec: Spec) -> bool:
        return (self.x, self.y, self.model) == (spec.x, spec.y, spec.model)


class Landscape(Record, frozen=True):
    on: bool = False
    surface: bool = False
    across: str = ""  # A parameter's name. Any that the model does not have stands for its first.
    up: str = ""
    method: Method | None = None
    step: Annotated[int, Meta(ge=0, le=MOST_STEPS)] = 0
    centred: bool = False  # The ground, and so the walk, count x from its mean.


class Sampling(Record, frozen=True):
    on: bool = False
    truth: Literal["fit", "guess"] = "fit"
    # Where these two are None, they are as in the data.
    noise: Annotated[float, Meta(ge=LEAST_NOISE, le=MOST_NOISE)] | None = None
    size: Annotated[int, Meta(ge=2, le=MOST_POINTS)] | None = None
    parameter: str = ""
    drawn: Annotated[int, Meta(ge=0, le=MOST_DRAWN)] = 0
    seed: Annotated[int, Meta(ge=0)] = 0
    kind: SampleKind = "noise"  # Only new noise needs a truth, a noise and a size.

    @property
    def full(self) -> int:
        return SAMPLES if self.kind == "noise" else RESAMPLES

    @property
    def counted(self) -> range:
        """Once the set is full, each new sample takes the place of the oldest."""
        return range(max(self.drawn - self.full, 0), self.drawn)


class Layers(Record, frozen=True):
    hide_fit: bool = False
    hide_notes: bool = False  # And the sentence that says what the fit means.
    guess: bool = False
    guessed: Guess | None = None
    squares: bool = False
    flat: bool = False  # The flat line at the mean.
    landscape: Landscape = Landscape()
    parts: bool = False
    sampling: Sampling = Sampling()
    degrees: bool = False  # A polynomial's misses at every degree, on its own rows and on the test set.

    @property
    def any_on(self) -> bool:
        drawn = (self.guess, self.squares, self.flat, self.landscape.on, self.parts, self.sampling.on)
        return self.hide_fit or self.degrees or any(drawn)

    @property
    def samples_the_guess(self) -> bool:
        return self.sampling.kind == "noise" and (self.hide_fit or self.sampling.truth == "guess")

    @property
    def needs_guess(self) -> bool:
        """Other layers bring the guess along when they have nothing else to stand on."""
        walking = self.landscape.on and (self.hide_fit or self.landscape.method is not None)
        return walking or (self.sampling.on and self.samples_the_guess)

    @property
    def shows_guess(self) -> bool:
        return self.guess or self.needs_guess
