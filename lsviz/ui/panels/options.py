"""Everything that most fits do not need, behind one expander."""

from typing import Literal

import streamlit as st

from lsviz.analysis.fitting.fitted_weights import LABELS
from lsviz.analysis.fitting.losses import LOSSES
from lsviz.documents.commands.filtering import Limit
from lsviz.documents.commands.remodelling import Constrain, Derive, PlainFit
from lsviz.documents.commands.settings import Set
from lsviz.documents.study import Study
from lsviz.documents.table import is_date
from lsviz.models.families import family_of
from lsviz.spec import Constraint, Options
from lsviz.ui.panels.inputs import limit_input, uncertainty_input
from lsviz.ui.run import current
from lsviz.ui.widgets import button, control, field, literal, number_box, say

_TRUST = {"Trust their size": True, "Trust only their proportions": False}
_WEIGHTS = {"Equally": "equal"} | {f"By {label}": name for name, label in LABELS.items()}
_ERRORS = {"Automatic": "auto", "Textbook": "textbook"}
_RESIDUALS = {"Automatic": "auto", "Bars": "bars", "Dots": "dots"}
_PARTS = {"fixed": "Fix at", "start": "Start at", "low": "At least", "high": "At most"}
_PARAMETER = "parameter to fix"


def show(study: Study) -> None:
    spec = study.document.spec
    altered = spec.options != Options(errors=spec.options.errors) or spec.constraints
    section = st.expander("Options", key="options", on_change="rerun")
    if not section.open:
        if altered:
            say("Some options are changing this fit.")
        return
    with section:
        pages = {"Show": _display, "Errors": _uncertainties, "Method": _method, "Parameters": _parameters}
        page = st.pills(
            "Options",
            list(pages),
            default="Show",
            required=True,
            key="option page",
            label_visibility="collapsed",
        )
        pages[page](study)
        if altered:
            button("Back to a plain fit", PlainFit())


def _display(study: Study) -> None:
    field(st.checkbox, "Residual bars", "view.residual_bars")
    with st.container():
        if study.document.view.residual_bars and len(study.axes) in (1, 2):
            field(st.pills, "Residual plot", "view.residual_plot", values=_RESIDUALS, required=True)
    field(st.checkbox, "Where the true curve lies (95% confidence band)", "view.confidence_band")
    field(st.checkbox, "Where new points fall (95% prediction band)", "view.prediction_band")
    field(st.checkbox, "t and p for each term", "view.tests")
    field(st.checkbox, "Log x axis", "view.log_x")
    field(st.checkbox, "Log y axis", "view.log_y", help="Changes the view only. To fit log y, see Method.")


def _uncertainties(study: Study) -> None:
    options = study.document.spec.options
    _uncertainty(study, "y", "sigma")
    if len(study.spec.x) == 1 or options.sigma_x:
        _uncertainty(study, "x", "sigma_x")
    if options.sigma or options.sigma_x:
        captions = ["Errors follow from them alone.", "Errors are scaled to the scatter."]
        field(
            st.radio, "These uncertainties", "spec.options.absolute_sigma", values=_TRUST, captions=captions
        )
    if not options.sigma or options.weighting != "equal":
        help = "For noise that grows with the signal, as in an assay. ŷ is the fitted value."
        field(st.selectbox, "Weight the points", "spec.options.weighting", values=_WEIGHTS, help=help)
    captions = ["Allow for runs or uneven scatter, if the residuals show them.", "As Excel and R give them."]
    field(st.radio, "Errors and intervals", "spec.options.errors", values=_ERRORS, captions=captions)


def _uncertainty(study: Study, axis: str, option: Literal["sigma", "sigma_x"]) -> None:
    taken = (*study.spec.x, study.spec.y)
    spare = [name for name, column in study.columns.items() if column.dtype == float and name not in taken]
    # The likeliest first: in this axis's unit, and not yet the other axis's.
    options, units = study.document.spec.options, study.document.table.units
    other = options.sigma if axis == "x" else options.sigma_x
    unit = units.get(study.spec.x[0] if axis == "x" else study.spec.y)
    spare.sort(key=lambda name: (bool(other and other.column == name), units.get(name) != unit))
    uncertainty_input(option, axis, getattr(options, option), spare)


def _method(study: Study) -> None:
    spec, options = study.spec, study.document.spec.options
    straight = family_of(spec.model).is_straight and len(spec.x) == 1
    offered = [name for name, loss in LOSSES.items() if not loss.moves_x or straight or name == options.loss]
    losses = {LOSSES[name].label: name for name in offered}
    field(st.selectbox, "What to make small", "spec.options.loss", values=losses)
    field(st.checkbox, "Fit log y, as Excel and calculators do", "spec.options.log_y")
    if options.ridge or study.fit is None or study.fit.is_linear:
        number_box("Shrink the coefficients (ridge λ)", Set("spec.options.ridge"), options.ridge)
    if len(study.axes) == 1:
        x, dated = study.axes[0], is_date(study.columns[study.axes[0]])
        limit_input("Fit x from", Limit("fit", x, "low"), options.x_min, dated)
        limit_input("Fit x up to", Limit("fit", x, "high"), options.x_max, dated)


def _parameters(study: Study) -> None:
    spec = study.document.spec
    constraints = {each.parameter: each for each in spec.constraints}
    names = list(dict.fromkeys([*(study.fit.model.names if study.fit else ()), *constraints]))
    control(
        st.text_area,
        "Work out from the parameters",
        Derive(),
        "\n".join(spec.quantities),
        placeholder="g = 4*pi^2/slope",
        height=68,
        help="One on each line, then Ctrl+Enter. The error is carried along. "
        + literal(f"Names: {', '.join(names)}"),
    )
    if names:
        name = st.selectbox("Fix, bound or start", names, key=_PARAMETER)
        if name != st.session_state.get("last fixed"):  # The boxes stay, but their text was for another.
            current().visitor.refusals.clear()
        st.session_state["last fixed"] = name
        own = constraints.get(name, Constraint(name))
        with st.container(horizontal=True):
            for part, label in _PARTS.items():
                number_box(
                    label, Constrain(part), getattr(own, part), reads={"parameter": _PARAMETER}, width=88
                )
        say(f"Set for {', '.join(constraints)}." if constraints else "None is needed.")
