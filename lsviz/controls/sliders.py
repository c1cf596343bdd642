"""Live sliders, for a model's size and for the teaching layers."""

import math

import numpy as np

from lsviz.analysis.teaching.descents import STRETCHES
from lsviz.controls.parts import Part, Playing, Slider, Sliders
from lsviz.documents.commands.grips import Grip, occasion
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import MOST_DRAWN
from lsviz.documents.teaching.teaching import Teaching, stretch_of
from lsviz.formulas.numbers import to_figures
from lsviz.models.families import family_of
from lsviz.spec import Polynomial

_WALK_MILLISECONDS = 6_000  # For a whole walk, unless its steps would then drag.
_LONGEST_PAUSE = 600
_MOST_MOVES = 100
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
    return model_size(study) + of_layers(study)


def of_layers(study: Study) -> list[Part]:
    if not study.fit:
        return []
    teaching = Teaching(study, study.fit)
    return steps(teaching) + samples(teaching) + coefficients(teaching)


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
    """At the end of one stretch, the slider grows to take in the next."""
    step = len(teaching.path) - 1
    reach = stretch_of(step + 1 - teaching.walk_has_ended)
    if not (count := min(len(teaching.walk(reach)) - 1, reach)):
        return []
    stride = math.ceil(count / _MOST_MOVES)
    pause = min(_WALK_MILLISECONDS * stride // count, _LONGEST_PAUSE)
    playing = Playing(
        "One step", "Go on" if step in STRETCHES and step < count else "Play", pause, stride, count
    )
    return [Sliders("steps", [Slider(_grip(teaching, "step"), "steps downhill", 0, count, 1, step, playing)])]


def samples(teaching: Teaching) -> list[Part]:
    sampling = teaching.layers.sampling
    whole = "Draw a hundred" if sampling.kind == "noise" else "Draw a thousand"
    playing = Playing("Draw one", whole, _SAMPLE_MILLISECONDS, sampling.full // _MOST_MOVES, MOST_DRAWN)
    high = max(sampling.full, sampling.drawn)
    slider = Slider(_grip(teaching, "samples"), "samples", 0, high, 1, sampling.drawn, playing)
    return [Sliders("samples", [slider])] if sampling.on else []


def _grip(teaching: Teaching, handle: str) -> Grip:
    return Grip(handle, occasion=occasion(teaching.study.document))
