"""Live sliders, for a model's size and for the teaching layers."""

import numpy as np

from lsviz.analysis.teaching.simulation import SAMPLES
from lsviz.controls.parts import Part, Playing, Slider, Sliders
from lsviz.documents.commands.grips import Grip, occasion
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.study import Study
from lsviz.documents.teaching.teaching import Teaching
from lsviz.formulas.numbers import to_figures
from lsviz.models.families import family_of
from lsviz.spec import Polynomial

_WALK_MILLISECONDS = 6_000  # For a whole walk, unless its steps would then drag.
_LONGEST_PAUSE = 600
_SAMPLE_MILLISECONDS = 50


def model_size(study: Study) -> list[Part]:
    """A range grows to take in a value that was typed, or came with a file."""
    model = study.document.spec.model
    sliders = []
    for name, label, low, high, step in family_of(model).sliders:
        if isinstance(model, Polynomial):  # Past this there are too few points.
            high = min(high, max(int(np.count_nonzero(study.use)) - 1, 2))
        value, command = getattr(model, name), Adjust(type(model).__name__, name)
        sliders.append(Slider(command, label, min(low, value), max(high, value), step, value))
    return [Sliders("model", sliders)] if sliders else []


def in_use(study: Study) -> list[Part]:
    """The model's, and those of every layer that is on."""
    found = model_size(study)
    if study.fit:
        teaching = Teaching(study, study.fit)
        found += steps(teaching) + samples(teaching) + coefficients(teaching)
    return found


def coefficients(teaching: Teaching) -> list[Part]:
    if not teaching.layers.shows_guess:
        return []
    guess = dict(zip(teaching.fit.names, teaching.guess.tolist(), strict=True))
    sliders = [
        Slider(_grip(teaching, f"parameter/{name}"), name, s.low, s.high, s.step, to_figures(guess[name], 6))
        for name, s in teaching.spans.items()
    ]
    return [Sliders("coefficients", sliders)]


def steps(teaching: Teaching) -> list[Part]:
    if not (teaching.layers.landscape.on and (count := len(teaching.walk()) - 1)):
        return []
    playing = Playing("One step", "Play", min(_WALK_MILLISECONDS // count, _LONGEST_PAUSE))
    step = min(teaching.layers.landscape.step, count)
    return [Sliders("steps", [Slider(_grip(teaching, "step"), "steps downhill", 0, count, 1, step, playing)])]


def samples(teaching: Teaching) -> list[Part]:
    sampling = teaching.layers.sampling
    playing = Playing("Draw one", "Draw a hundred", _SAMPLE_MILLISECONDS)
    slider = Slider(_grip(teaching, "samples"), "samples", 0, SAMPLES, 1, sampling.drawn, playing)
    return [Sliders("samples", [slider])] if sampling.on else []


def _grip(teaching: Teaching, handle: str) -> Grip:
    return Grip(handle, occasion=occasion(teaching.study.document))
