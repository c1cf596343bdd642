"""The controls that adjust the picture."""

from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lsviz.charts.pictures.results import results
from lsviz.charts.plotly.picture import usual_type_size
from lsviz.documents.commands import figure_edits as edits
from lsviz.documents.commands.remodelling import Derive
from lsviz.documents.commands.settings import Set
from lsviz.documents.figure_settings import LONGEST_WORDS
from lsviz.documents.point_names import ROW_NUMBER, label_column, usual_label
from lsviz.documents.study import Study
from lsviz.documents.table import cell_text, column_of
from lsviz.ui.panels import labels
from lsviz.ui.widgets import button, control, field, literal, number_box, say

_MOST_AXES = 11  # As many as the chart shows.
_ENDS: dict[Literal["low", "high"], str] = {"low": "from", "high": "to"}


def show(study: Study) -> None:
    sections = {"Axes": _axes, "Results": _results, "Points": _points, "Size and style": _style}
    for tab, section in zip(st.tabs(list(sections), key="adjust/tab"), sections.values(), strict=True):
        with tab:
            section(study)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, gap="xsmall", wrap=False)


def _axes(study: Study) -> None:
    labels.show(study)
    across = {name: "x" if len(study.axes) == 1 else literal(name) for name in study.axes[:_MOST_AXES]}
    for name, axis in (across | {study.spec.y: "y"}).items():
        typed, cells = study.document.view.figure.limits_of(name), study.columns[name]
        with _row():
            for end, word in _ENDS.items():
                place = getattr(typed, end)
                shown = "" if place is None else cell_text(column_of([place], cells), 0)
                with st.container(gap="xsmall"):
                    command = edits.LimitAxis(name, end)
                    control(st.text_input, f"{axis} {word}", command, shown, placeholder="automatic")


def _results(study: Study) -> None:
    view = study.document.view
    figure = view.figure
    if study.visible_fit is None:
        say("The fit is hidden." if study.fit else "There is no fit yet.")
        return
    with st.container(horizontal=True, gap="small"):
        field(st.checkbox, "Equation", "view.figure.equation")
        field(st.checkbox, "Scores", "view.figure.scores")
        residuals = view.residual_bars if figure.residuals is None else figure.residuals
        control(st.checkbox, "Residuals", Set("view.figure.residuals"), residuals)
        control(st.checkbox, "Band", Set("view.confidence_band"), view.confidence_band)
    found = results(study)
    listed = [each for each in found if each.is_listed]
    options = [each.name for each in found]
    control(
        st.multiselect,
        "In a box",
        edits.ListResults(),
        [each.name for each in listed],
        options=options,
        placeholder="Choose results",
    )
    control(
        st.text_area,
        "Work out more, one on each line",
        Derive(),
        "\n".join(study.document.spec.quantities),
        placeholder="g = 4*pi^2/slope",
        height=68,
    )
    for line in study.resting:
        say(f"Not used: {line}", "problem")
    names = figure.names_for(study.document.spec)
    for each in listed:
        label, usual = f"Name (and unit) of {literal(each.name)}", each.title
        control(
            st.text_input,
            label,
            edits.RenameResult(each.name),
            names.get(each.name, ""),
            placeholder=usual,
            max_chars=LONGEST_WORDS,
        )
    if listed:
        field(st.checkbox, "Errors to two figures", "view.figure.two_figures")
    if listed and figure.box:
        button("Put the box in an empty corner", edits.MoveBox(), type="tertiary")
    elif listed:
        say("Drag the box in the picture to move it.")


def _points(study: Study) -> None:
    chosen = [(row, words) for row, words in study.document.view.figure.labels if row < study.shown.size]
    say("Click a point in the picture to label it, or to take its label away.")
    rows = ", ".join(str(row + 1) for row, _ in chosen)
    control(st.text_input, "Rows with a label", edits.LabelRows(), rows, placeholder="3, 7, 12-15")
    sources = {"the row's number": ROW_NUMBER} | {f"its {name}": name for name in study.columns}
    control(st.selectbox, "Label each with", Set("view.figure.label_by"), label_column(study), sources)
    for row, words in chosen:
        usual = usual_label(study, row)
        control(
            st.text_input,
            f"Label of row {row + 1}",
            edits.LabelPoint(row),
            words,
            placeholder=usual,
            max_chars=LONGEST_WORDS,
        )


def _style(study: Study) -> None:
    figure = study.document.view.figure
    rows = (
        (("Width (cm)", "width", ""), ("Height (cm)", "height", "")),
        (
            ("Type (pt)", "type_size", f"{usual_type_size(figure):g}"),
            ("Markers (pt)", "marker_size", "automatic"),
        ),
    )
    for boxes in rows:
        with _row():
            for label, name, usual in boxes:
                with st.container(gap="xsmall"):
                    number_box(label, Set(f"view.figure.{name}"), getattr(figure, name), placeholder=usual)
    field(st.checkbox, "Black and white", "view.figure.black_and_white")
