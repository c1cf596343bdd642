"""A plate, above the board: its wells, the controls that mark them, and the concentrations."""

from typing import Any

import numpy as np
import streamlit as st

from lsviz.cells.plate import ACROSS, LETTERS, WELLS
from lsviz.charts.stage import Stage
from lsviz.documents.commands import marking
from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.plates.plate import Plate, Well, signals
from lsviz.documents.plates.selection import AUTOMATIC, TILES
from lsviz.documents.sharing import exported
from lsviz.documents.study import Study
from lsviz.export.files import FORMATS
from lsviz.export.spreadsheets import as_cells
from lsviz.spec import Curve, Line, Polynomial
from lsviz.ui.components import copy_button, mount
from lsviz.ui.run import current
from lsviz.ui.share import download
from lsviz.ui.widgets import button, control, key_for, literal, say
from lsviz.uses import assay

_CHOSEN = "wells"  # `web/app/plate.js` keeps the chosen rectangle under this key, as if it were a widget.
_CURVES = {
    "Line": Line(),
    "Quadratic": Polynomial(2),
    "4PL": Curve("dose-response"),
    "5PL": Curve("five-parameter logistic"),
}
_STEPS = (
    "Drag over the standards, from the highest. Type its concentration, and click Standards.",
    "If the last of those wells are blanks, tick Then blank first. Mark any others with Blanks.",
    "Drag over the samples. Type any names and dilution, and click Samples.",
)


def show(stage: Stage) -> None:
    study, plate = stage.study, stage.study.document.plate
    if plate is None:
        return
    with st.container(key="plate"):
        wells, results = st.columns([10, 11], gap="medium")
        with wells:
            mount("plate", "plate wells", _plate_data(study, plate))
            _marking(study)
        with results:
            _results(stage, plate)


def _plate_data(study: Study, plate: Plate) -> dict[str, Any]:
    readings, marks = plate.readings(study.columns)[: len(WELLS)], {well.row: well for well in plate.wells}
    known, edits = readings[np.isfinite(readings)], study.document.edits
    least, span = (known.min(), np.ptp(known) or 1.0) if known.size else (0.0, 1.0)

    def cell(row: int) -> dict[str, Any]:
        value, well, is_out = readings[row], marks.get(row), row in edits.left_out | edits.deleted
        reading = plate.note(study.columns, row) if np.isnan(value) else f"{value:.6g}"
        label, meaning = _described(well, plate.unit)
        return {
            "name": WELLS[row],
            "reading": reading,
            "label": label,
            "kind": well.kind if well else "",
            "out": is_out,
            "shade": 0 if np.isnan(value) else float((value - least) / span),
            "title": ", ".join(filter(None, [WELLS[row], reading or "empty", meaning, "left out" * is_out])),
        }

    cells = [[cell(row * ACROSS + column) for column in range(ACROSS)] for row in range(len(LETTERS))]
    return {"key": _CHOSEN, "aim": current().aim, "letters": list(LETTERS), "wells": cells}


def _described(well: Well | None, unit: str) -> tuple[str, str]:
    """In the well, and in full."""
    if well is None:
        return "", ""
    if well.kind == "standard":
        return f"{well.amount:.4g}", f"standard {well.amount:.6g} {unit}".strip()
    if well.kind == "sample":
        return well.name, f"sample {well.name}" + f" diluted {well.amount:.6g} times" * (well.amount != 1)
    return "blank", "blank"


def _marking(study: Study) -> None:
    """Each plate has boxes of its own, or the last one's dilution would be given to this one's samples."""
    row: dict[str, Any] = {"horizontal": True, "vertical_alignment": "bottom", "gap": "xsmall"}

    def key(field: str) -> str:
        return f"{field}/{current().visitor.names.get(study.document.table, '')}"

    def form(command: Edit, *fields: str) -> Any:
        reads = {"wells": _CHOSEN, **{field: key(field) for field in ("replicates", *fields)}}
        return st.form(key_for(command, reads=reads), border=False)

    with form(marking.MarkStandards(), "concentrations", "step", "ends_in_blank"), st.container(**row):
        st.text_input("Highest, or a list", key=key("concentrations"), placeholder="1000 pg/mL")
        st.text_input("Step", "2", key=key("step"), width=52)
        st.checkbox("Then blank", key=key("ends_in_blank"))
        st.form_submit_button("Standards", width=96)
    with form(marking.MarkSamples(), "sample_names", "dilution"), st.container(**row):
        st.text_area("Names", key=key("sample_names"), placeholder="S1, S2, or paste cells", height="content")
        st.text_input("Dilution", key=key("dilution"), placeholder="1", width=72)
        st.form_submit_button("Samples", width=96)
    with st.container(**row):
        st.selectbox("Replicates", [AUTOMATIC, *TILES], key=key("replicates"))
        reads = {"wells": _CHOSEN}
        button("Leave out", marking.LeaveOutWells(), reads, help="Or bring back wells that are left out.")
        button("Clear", marking.ClearWells(), reads)
        button("Blanks", marking.MarkBlanks(), reads, width=96)


def _results(stage: Stage, plate: Plate) -> None:
    study, fit = stage.study, stage.fit
    with st.container():
        if len(names := signals(study.document.table)) > 1:
            _grids(plate, names)
    if not plate.replicates("standard"):
        say("This is a plate. Say what its wells hold.", "heading")
        for step in _STEPS:
            say(step, "plain")
        say("On a touch screen, tap two corners. On a keyboard, hold Shift and use the arrows.")
        _as_before(study)
        return
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        title = st.segmented_control(
            "Results", ["Samples", "Standards"], default="Samples", required=True, key="plate page", **hidden
        )
        control(
            st.pills,
            "Standard curve",
            Remodel(Line()),
            study.document.spec.model,
            _CURVES,
            required=True,
            **hidden,
        )
    if fit is None:
        say(str(study.problem or "The fit is hidden."), "problem" if study.problem else "quiet")
        return
    answers = assay.USE.answers(stage, fit)
    answer = next((each for each in answers if each.title == title), answers[0])
    st.html(answer.html)
    if answer.full:
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            copy_button("Copy the table", as_cells(answer.full), f"plate/{answer.title}")
            for ending in (".xlsx", ".html"):
                order = download(study.document.table.stem, ending)
                button(
                    FORMATS[ending].label, order, icon=":material/download:", help=literal(exported(study))
                )


def _grids(plate: Plate, names: list[str]) -> None:
    others = {"Nothing": "", **{name: name for name in names if name != plate.signal}}
    with st.container(horizontal=True):
        label = f"Of the {len(names)} grids, use"
        control(st.selectbox, label, marking.ChooseSignal(), plate.signal, options=names)
        control(st.selectbox, "Subtract", marking.ChooseReference(), plate.reference, others)


def _as_before(study: Study) -> None:
    """The next plate is most often laid out as the last was."""
    for earlier in reversed(current().visitor.history.past):
        if earlier.table is not study.document.table and earlier.plate and earlier.plate.wells:
            label = f"Mark it like {literal(earlier.table.name)}"
            button(label, marking.MarkLike(earlier.plate, earlier.spec.model), key="like")
            say("That takes its standards, blanks, dilutions and curve, but not its samples' names.")
            return
