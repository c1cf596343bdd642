"""Everything that most fits do not need, behind one expander."""

import streamlit as st
from msgspec.structs import replace

from lsviz.documents.document import Document, changed
from lsviz.documents.study import Study
from lsviz.documents.table import is_date
from lsviz.spec import Constraint, Line, Options, Uncertainty
from lsviz.ui.panels.inputs import limit_input, uncertainty_input
from lsviz.ui.widgets import control, edit_button, field, literal, say

_LOSSES = {
    "squares": "Least squares",
    "huber": "Resist outliers (Huber)",
    "absolute": "Least absolute distance",
    "perpendicular": "Perpendicular distance",
}
_TRUST = {True: "Trust their size", False: "Trust only their proportions"}


def show(study: Study) -> None:
    spec = study.document.spec
    altered = spec.options != Options() or spec.constraints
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
            edit_button(
                "Back to a plain fit",
                lambda document: changed(
                    changed(document, "spec.options", Options()), "spec.constraints", ()
                ),
            )


def _display(study: Study) -> None:
    field(st.checkbox, "Residual bars", "view.residual_bars")
    field(st.checkbox, "Where the true curve lies (95% confidence band)", "view.confidence_band")
    field(st.checkbox, "Where new points fall (95% prediction band)", "view.prediction_band")
    field(st.checkbox, "t and p for each term", "view.tests")
    field(st.checkbox, "Log x axis", "view.log_x")
    field(st.checkbox, "Log y axis", "view.log_y", help="Changes the view only. To fit log y, see Method.")


def _uncertainties(study: Study) -> None:
    options = study.spec.options
    _uncertainty(study, "y", "sigma", options.sigma)
    if len(study.spec.x) == 1 or options.sigma_x:
        _uncertainty(study, "x", "sigma_x", options.sigma_x)
    if options.sigma or options.sigma_x:
        field(
            st.radio,
            "These uncertainties",
            "spec.options.absolute_sigma",
            options=_TRUST,
            format_func=_TRUST.get,
            captions=["Errors follow from them alone.", "Errors are scaled to the scatter."],
        )


def _uncertainty(study: Study, axis: str, option: str, rule: Uncertainty | None) -> None:
    path, taken = f"spec.options.{option}", (*study.spec.x, study.spec.y)
    spare = [name for name, column in study.columns.items() if column.dtype == float and name not in taken]
    # The likeliest first: in this axis's unit, and not yet the other axis's.
    options, units = study.spec.options, study.document.table.units
    other = options.sigma if axis == "x" else options.sigma_x
    unit = units.get(study.spec.x[0] if axis == "x" else study.spec.y)
    spare.sort(key=lambda name: (bool(other and other.column == name), units.get(name) != unit))
    uncertainty_input(axis, path, rule, spare, lambda document, new: changed(document, path, new))


def _method(study: Study) -> None:
    spec = study.spec
    straight = isinstance(spec.model, Line) and len(spec.x) == 1
    losses = [loss for loss in _LOSSES if loss != "perpendicular" or straight or loss == spec.options.loss]
    field(st.selectbox, "What to make small", "spec.options.loss", options=losses, format_func=_LOSSES.get)
    field(st.checkbox, "Fit log y, as Excel and calculators do", "spec.options.log_y")
    if spec.options.ridge or study.fit is None or study.fit.is_linear:
        field(
            st.number_input,
            "Shrink the coefficients (ridge λ)",
            "spec.options.ridge",
            min_value=0.0,
            step=0.1,
            format="%g",
        )
    if len(study.axes) == 1:
        for label, option in (("Fit x from", "x_min"), ("Fit x up to", "x_max")):
            _limit(study, label, option)


def _limit(study: Study, label: str, option: str) -> None:
    path = f"spec.options.{option}"
    limit_input(
        label,
        path,
        getattr(study.spec.options, option),
        lambda document, end: changed(document, path, end),
        dated=is_date(study.columns[study.axes[0]]),
        upper=option == "x_max",
    )


def _parameters(study: Study) -> None:
    spec = study.document.spec
    constraints = {each.parameter: each for each in spec.constraints}
    names = list(dict.fromkeys([*(study.fit.model.names if study.fit else ()), *constraints]))
    control(
        st.text_area,
        "Work out from the parameters",
        "quantities",
        "\n".join(spec.quantities),
        lambda document, text: changed(
            document, "spec.quantities", tuple(filter(str.strip, text.splitlines()))
        ),
        placeholder="g = 4*pi^2/slope",
        height=68,
        help="One on each line, then Ctrl+Enter. The error is carried along. "
        + literal(f"Names: {', '.join(names)}"),
    )
    if names:
        name = st.selectbox("Fix, bound or start", names)
        with st.container(horizontal=True):
            for part, label in {
                "fixed": "Fix at",
                "start": "Start at",
                "low": "At least",
                "high": "At most",
            }.items():
                _constraint(constraints, name, part, label)
        say(f"Set for {', '.join(constraints)}." if constraints else "None is needed.")


def _constraint(constraints: dict[str, Constraint], name: str, part: str, label: str) -> None:
    own = constraints.get(name, Constraint(name))

    def apply(document: Document, value: float | None) -> Document:
        every = constraints | {name: replace(own, **{part: value})}
        return changed(
            document, "spec.constraints", tuple(c for c in every.values() if c != Constraint(c.parameter))
        )

    control(
        st.number_input,
        label,
        f"{part}/{name}",
        getattr(own, part),
        apply,
        value=None,
        step=1.0,
        format="%g",
        width=88,
    )
