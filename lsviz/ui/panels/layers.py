"""The Teach expander: a switch for each layer, and under it that layer's settings."""

from collections.abc import Callable

import streamlit as st

from lsviz.analysis.fitting.losses import LOSSES
from lsviz.documents.commands.filtering import DrawAgain
from lsviz.documents.commands.settings import ChooseWalk, Set
from lsviz.documents.study import Study
from lsviz.documents.teaching.layers import Layers
from lsviz.documents.teaching.teaching import Teaching
from lsviz.spec import Polynomial
from lsviz.ui.panels import sliders
from lsviz.ui.widgets import button, control, field, number_box, say

_DISTANCES = {loss.short_label: name for name, loss in LOSSES.items() if loss.short_label}
_METHODS = {
    "No walk": None,
    "Gradient descent": "gradient",
    "Gauss–Newton": "gauss-newton",
    "Levenberg–Marquardt": "levenberg-marquardt",
}
_TRUTHS = {"The fit": "fit", "Your guess": "guess"}
_LAYERS = "view.layers"
_SLIDERS = (sliders.coefficients, sliders.steps, sliders.samples)


def show(study: Study) -> None:
    section = st.expander("Teach", key="teach", on_change="rerun")
    if section.open:
        with section:
            switches(study)


def switches(study: Study, with_sliders: bool = True) -> None:
    layers = study.document.view.layers
    teaching = Teaching(study, study.fit) if study.fit else None

    def settings(on: bool, *parts: Callable[[Teaching], None]) -> None:
        with st.container():
            for draw in parts if on else ():
                if teaching and (with_sliders or draw not in _SLIDERS):
                    draw(teaching)

    field(st.toggle, "Hide the best fit", f"{_LAYERS}.hide_fit")
    control(st.toggle, "Your guess", Set(f"{_LAYERS}.guess"), layers.shows_guess, disabled=layers.needs_guess)
    settings(layers.shows_guess, sliders.coefficients)
    field(st.toggle, "Squares", f"{_LAYERS}.squares")
    with st.container():
        if layers.squares:
            _distance()
    field(st.toggle, "The flat line at the mean", f"{_LAYERS}.flat")
    field(st.toggle, "The error landscape", f"{_LAYERS}.landscape.on")
    settings(layers.landscape.on, _plane, _walk, sliders.steps)
    field(st.toggle, "The parts", f"{_LAYERS}.parts")
    field(st.toggle, "Another sample", f"{_LAYERS}.sampling.on")
    settings(layers.sampling.on, _truth, sliders.samples, _sampling)
    if isinstance(study.spec.model, Polynomial):
        field(st.toggle, "Test error by degree", f"{_LAYERS}.degrees")
    field(st.toggle, "Hide the notes", f"{_LAYERS}.hide_notes")
    if layers != Layers():
        button("Clear the layers", Set(_LAYERS, {}), type="tertiary")


def in_use(study: Study) -> None:
    """The controls of the layers that are on, without their switches."""
    layers = study.document.view.layers
    if study.fit:
        teaching = Teaching(study, study.fit)
        if layers.landscape.on and layers.landscape.method:
            _walk(teaching)
            sliders.steps(teaching)
        if layers.sampling.on:
            sliders.samples(teaching)
            _sampling(teaching)
        if layers.shows_guess:
            sliders.coefficients(teaching)
        if layers.landscape.on and not layers.landscape.method:
            _surface_switch()
    if layers.squares and not (layers.shows_guess or layers.flat):
        _distance()


def _distance() -> None:
    """Shown even while there is no fit, since the choice here may be the reason."""
    field(st.pills, "Count each residual by", "spec.options.loss", values=_DISTANCES, required=True)


def _walk(teaching: Teaching) -> None:
    control(
        st.selectbox, "Walk downhill from the guess", ChooseWalk(), teaching.layers.landscape.method, _METHODS
    )


def _sampling(teaching: Teaching) -> None:
    with st.container(horizontal=True):
        noise = "Noise" if teaching.fit.sigma is None else "Noise, in σ"
        number_box(noise, Set(f"{_LAYERS}.sampling.noise"), teaching.noise, width=96)
        number_box("Points, N", Set(f"{_LAYERS}.sampling.size"), teaching.sample_size, width=96)
    button("Start again", DrawAgain("samples"), type="tertiary", disabled=not teaching.layers.sampling.drawn)


def _surface_switch() -> None:
    field(st.checkbox, "As a surface", f"{_LAYERS}.landscape.surface")


def _plane(teaching: Teaching) -> None:
    free, plane = teaching.fit.problem.free, teaching.plane
    if len(plane) == 2:
        _surface_switch()
    if len(free) > 2:
        control(st.selectbox, "Across", Set(f"{_LAYERS}.landscape.across"), plane[0], options=free)
        others = [name for name in free if name != plane[0]]
        control(st.selectbox, "Up", Set(f"{_LAYERS}.landscape.up"), plane[1], options=others)


def _truth(teaching: Teaching) -> None:
    if teaching.hidden:
        say("While the fit is hidden, your guess is the truth.")
    else:
        field(st.pills, "The true model", f"{_LAYERS}.sampling.truth", values=_TRUTHS, required=True)
    if len(free := teaching.fit.problem.free) > 1:
        control(st.selectbox, "Watch", Set(f"{_LAYERS}.sampling.parameter"), teaching.watched, options=free)
