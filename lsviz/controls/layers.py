"""A switch for each teaching layer, and under it that layer's settings."""

from collections.abc import Callable

from lsviz.analysis.fitting.losses import LOSSES
from lsviz.controls import sliders
from lsviz.controls.parts import Box, Button, Choice, Group, Part, Switch, named, switch, typed, words
from lsviz.documents.commands.filtering import DrawAgain
from lsviz.documents.commands.settings import ChooseSamples, ChooseWalk, ClearLayers, Set
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import Layers
from lsviz.documents.teaching.teaching import Teaching
from lsviz.spec import Polynomial

_DISTANCES = [(loss.short_label, name) for name, loss in LOSSES.items() if loss.short_label]
_METHODS = [
    ("No walk", None),
    ("Gradient descent", "gradient"),
    ("Gauss–Newton", "gauss-newton"),
    ("Levenberg–Marquardt", "levenberg-marquardt"),
]
_KINDS = [("Simulated", "noise"), ("Shuffled", "shuffle"), ("Bootstrap", "bootstrap")]
_TRUTHS = [("The fit", "fit"), ("Your guess", "guess")]
_LAYERS = "view.layers"
_SLIDERS = (sliders.coefficients, sliders.steps, sliders.samples)


def switches(study: Study, with_sliders: bool = True, may_reveal: bool = True) -> list[Part]:
    document, layers = study.document, study.document.view.layers
    teaching = Teaching(study, study.fit) if study.fit else None

    def layer(label: str, name: str) -> Switch:
        return switch(label, f"{_LAYERS}.{name}", document)

    def settings(on: bool, *makers: Callable[[Teaching], list[Part]]) -> Group:
        wanted = [make for make in makers if with_sliders or make not in _SLIDERS]
        return Group([part for make in wanted for part in make(teaching)] if on and teaching else [])

    loss = LOSSES[document.spec.options.loss]
    by_distance = loss.short_label and not loss.is_plain  # The way back stays while it is in force.
    cleared = Layers(hide_fit=layers.hide_fit and not may_reveal)
    return [
        *[layer("Hide the best fit", "hide_fit")] * may_reveal,
        Switch("Your guess", Set(f"{_LAYERS}.guess"), layers.shows_guess, disabled=layers.needs_guess),
        settings(layers.shows_guess, sliders.coefficients),
        layer("Squares", "squares"),
        Group([_distance(study)] if layers.squares or by_distance else []),
        layer("The flat line at the mean", "flat"),
        layer("The error landscape", "landscape.on"),
        settings(layers.landscape.on, _plane, _walk, sliders.steps),
        layer("The parts", "parts"),
        layer("Another sample", "sampling.on"),
        settings(layers.sampling.on, _source, sliders.samples, _sampling),
        *[layer("Test error by degree", "degrees")] * isinstance(study.spec.model, Polynomial),
        layer("Hide the notes", "hide_notes"),
        *[Button("Clear the layers", ClearLayers())] * (layers != cleared),
    ]


def in_use(study: Study) -> list[Part]:
    """For a lesson: the model's size, and the controls of the layers that are on, without their switches."""
    layers, found = study.document.view.layers, sliders.model_size(study)
    if study.fit:
        teaching = Teaching(study, study.fit)
        if layers.landscape.on and layers.landscape.method:
            found += _walk(teaching) + sliders.steps(teaching)
        if layers.sampling.on:
            found += sliders.samples(teaching) + _sampling(teaching)
        found += sliders.coefficients(teaching)
        if layers.landscape.on and not layers.landscape.method:
            found.append(_surface(study))
    question = study.document.view.question
    is_guessed = layers.shows_guess or (question and question.kind == "guess")
    if layers.squares and not (is_guessed or layers.flat):
        found.append(_distance(study))
    return found


def _distance(study: Study) -> Choice:
    """Shown even while there is no fit, since the choice here may be the reason."""
    loss = study.document.spec.options.loss
    return Choice("Count each residual by", Set("spec.options.loss"), loss, list(_DISTANCES), "pills")


def _walk(teaching: Teaching) -> list[Part]:
    landscape = teaching.layers.landscape
    found: list[Part] = [Choice("Walk downhill from the guess", ChooseWalk(), landscape.method, _METHODS)]
    if (landscape.centred or landscape.method == "gradient") and teaching.centred:
        found.append(
            switch("With x centred", f"{_LAYERS}.landscape.centred", teaching.study.document, "tick")
        )
    return found


def _sampling(teaching: Teaching) -> list[Part]:
    noise = "Noise" if teaching.fit.sigma is None else "Noise, in σ"
    boxes: list[Part] = [
        Box(noise, Set(f"{_LAYERS}.sampling.noise"), typed(teaching.noise), look="narrow"),
        Box("Points, N", Set(f"{_LAYERS}.sampling.size"), typed(teaching.sample_size), look="narrow"),
    ]
    again = Button("Start again", DrawAgain("samples"), disabled=not teaching.layers.sampling.drawn)
    return [*[Group(boxes, across=True)] * (teaching.layers.sampling.kind == "noise"), again]


def _surface(study: Study) -> Switch:
    return switch("As a surface", f"{_LAYERS}.landscape.surface", study.document, "tick")


def _plane(teaching: Teaching) -> list[Part]:
    free, plane = teaching.fit.problem.free, teaching.plane
    found: list[Part] = [_surface(teaching.study)] if len(plane) == 2 else []
    if len(free) > 2:
        others = (name for name in free if name != plane[0])
        found.append(Choice("Across", Set(f"{_LAYERS}.landscape.across"), plane[0], named(free)))
        found.append(Choice("Up", Set(f"{_LAYERS}.landscape.up"), plane[1], named(others)))
    return found


def _source(teaching: Teaching) -> list[Part]:
    sampling = teaching.layers.sampling
    truth = (
        words("While the fit is hidden, your guess is the truth.")
        if teaching.hidden
        else Choice("The true model", Set(f"{_LAYERS}.sampling.truth"), sampling.truth, _TRUTHS, "pills")
    )
    found: list[Part] = [
        Choice("Kind of sample", ChooseSamples(), sampling.kind, _KINDS, "pills"),
        *[truth] * (sampling.kind == "noise"),
    ]
    if len(free := teaching.fit.problem.free) > 1:
        found.append(Choice("Watch", Set(f"{_LAYERS}.sampling.parameter"), teaching.watched, named(free)))
    return found
