"""Live sliders, for a model's size, for each x, and for the teaching layers."""

import math

import numpy as np

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.prediction import categories
from lsviz.analysis.teaching.descents import STRETCHES
from lsviz.charts.views.sliding import readout
from lsviz.controls.parts import Choice, Part, Playing, Slider, Sliders, named
from lsviz.documents.commands.cells import DATE_STEPS
from lsviz.documents.commands.grips import Grip, occasion
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.mix import SLIDE, Span, mix, needs_sliders, spans
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, column_of
from lsviz.documents.teaching.layers import MOST_DRAWN
from lsviz.documents.teaching.teaching import Teaching, stretch_of
from lsviz.formulas.numbers import FULL_DIGITS, to_figures
from lsviz.models.families import family_of
from lsviz.spec import Polynomial
from lsviz.uses.answer import heading

_WALK_MILLISECONDS = 6_000  # For a whole walk, unless its steps would then drag.
_LONGEST_PAUSE = 600
_MOST_MOVES = 100
_SAMPLE_MILLISECONDS = 50
_FEWEST_STEPS = 50
_DATE_STOPS = 200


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
    """The model's, those of every layer that is on, and while reading off those of each x."""
    is_reading = study.document.view.probe is not None and needs_sliders(study)
    return model_size(study) + of_layers(study) + (of_x(study) if is_reading else [])


def of_x(study: Study, with_readout: bool = False) -> list[Part]:
    """A slider for each x, and a choice for each text x and for the group."""
    if (fit := study.visible_fit) is None:
        return []
    sliders: list[Slider] = []
    choices: list[Part] = []
    for name, value in mix(study, fit).items():
        label, grip = heading(fit, name), Grip(SLIDE + name)
        if isinstance(value, str):
            choices.append(level_choice(fit, name, label, grip, value))
        else:
            sliders.append(
                (_of_dates if name in fit.dates else _of_numbers)(grip, label, spans(fit)[name], value)
            )
    lines = readout(study, fit) if with_readout else None
    return [Sliders("x", sliders, lines), *choices] if sliders or lines else choices


def level_choice(fit: Fit, name: str, label: str, grip: Grip, chosen: str) -> Choice:
    return Choice(label, grip, chosen, named(categories(fit)[name]))


def _of_numbers(grip: Grip, label: str, span: Span, value: float) -> Slider:
    """Over the data in round steps, and as far as a value that was typed."""
    low, high = min(span.low, value), max(span.high, value)
    power = math.floor(math.log10((high / _FEWEST_STEPS - low / _FEWEST_STEPS) or 1))
    step = 10.0 ** (max(power, 0) if span.is_whole else max(power, -300))
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    low, high, step, value = (to_figures(each, FULL_DIGITS) for each in (low, high, step, value))
    return Slider(grip, label, low, high, step, value)


def _of_dates(grip: Grip, label: str, span: Span, value: float) -> Slider:
    step = next((step for step in DATE_STEPS if span.high - span.low >= 10 * step), 1)
    even = np.round(np.linspace(span.low, span.high, _DATE_STOPS) / step) * step
    places = np.union1d(even.clip(span.low, span.high), [value])
    dates = column_of(places, np.empty(0, "datetime64[us]"))
    stops = [cell_text(dates, i) for i in range(dates.size)]
    return Slider(grip, label, 0, len(stops) - 1, 1, int(np.searchsorted(places, value)), stops=stops)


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
