"""How a file was read: the one question that it may raise, and a preview in which to change each choice."""

from typing import Any

import streamlit as st

from lsviz.cells.addresses import rectangle
from lsviz.tables import AmbiguousFile, ReadOptions
from lsviz.tables.workbooks.sheets import is_workbook
from lsviz.ui.components import mount
from lsviz.ui.panels.cell_picker import picker_data
from lsviz.ui.run import current
from lsviz.ui.visits.requests import Answer, ChooseSheets, ReadAgain
from lsviz.ui.visits.several import Several
from lsviz.ui.visits.upload import Upload
from lsviz.ui.widgets import button, control, literal, say

RUNS_ICON = ":material/grid_view:"
_ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western European": "cp1252",
    "Western, old Mac": "mac-roman",
    "Western, DOS": "cp850",
    "Central European": "cp1250",
    "Baltic": "cp1257",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Thai": "cp874",
    "Vietnamese": "cp1258",
    "Japanese": "cp932",
    "Korean": "cp949",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
}
_CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "encoding": ("Encoding of the letters", _ENCODINGS),
    "separator": (
        "Columns are split at",
        {"Commas": ",", "Semicolons": ";", "Tabs": "\t", "Bars": "|", "Spaces": " "},
    ),
    "decimal": ("Decimals are marked by", {"A point: 1.5": ".", "A comma: 1,5": ",", "Either": "both"}),
    "day_first": ("03/04 is", {"3 April": True, "March 4": False}),
    "clock": ("12:30 is", {"Hours and minutes": "h:m", "Minutes and seconds": "m:s"}),
}


def waiting() -> Upload | None:
    """A file whose question has the page, so that the fit of other data cannot pass for its own."""
    upload = current().visitor.unread
    return upload if upload and upload.question and st.session_state.get("put off") != id(upload) else None


def ask_first(upload: Upload, open_work: str) -> None:
    assert upload.question
    with st.container(key="asking"):
        say(f"One question before {upload.name} opens", "heading")
        if current().narrow:  # The drawer covers this, and has the answers.
            say("Answer it under Data and model.", "plain")
        else:
            ask(upload.question)
        put_off = {"put off": id(upload)}
        st.button(
            f"Back to {literal(open_work)}",
            type="tertiary",
            icon=":material/arrow_back:",
            on_click=lambda: st.session_state.update(put_off),
        )


def ask(question: AmbiguousFile, wide: bool = False) -> None:
    with st.container(horizontal=wide, vertical_alignment="center"):
        say(question.question, "problem")
        for label, options in question.answers.items():
            button(
                literal(label), Answer(options), key=f"{wide}/{label}", width="content" if wide else "stretch"
            )


def offer(upload: Upload) -> None:
    """A pop-up and no dialog, which Streamlit takes down during every run, with its scroll and focus."""
    with st.container():  # The pop-up keeps its place, with this or without.
        if isinstance(upload, Several):
            if upload.sheets:
                _sheets(upload)
        elif upload.reading and len(upload.reading.sheets) > 1:
            sheet = upload.options.sheet if upload.question else upload.reading.choices.sheet
            control(st.selectbox, "Sheet", ReadAgain("sheet"), sheet, options=upload.reading.sheets)
            button("Fit the sheets as runs", ChooseSheets(upload.reading.sheets), icon=RUNS_ICON)
        if not isinstance(upload, Several) and upload.reading and upload.reading.may_be_plate:
            button("Open as a plate of 96 wells", ReadAgain("plate", True), width="stretch")
    if not st.session_state.get("preview"):  # A new label would close it.
        refused = upload is current().visitor.unread and not upload.question
        st.session_state.preview_label = (
            f"Try reading {literal(upload.name)} another way" if refused else "Change how it was read"
        )
    popover = st.popover(
        st.session_state.preview_label,
        type="tertiary",
        icon=":material/tune:",
        key="preview",
        on_change="rerun",
    )
    if popover.open:
        with popover, st.container(key="previewed"):
            _preview(upload)


def _sheets(upload: Several) -> None:
    sheets = upload.shown.sheets
    with st.expander(f"{len(upload.sheets)} of {len(sheets)} sheets", type="compact"):
        control(
            st.multiselect, "Sheets", ChooseSheets(), list(upload.sheets), options=sheets, select_all=False
        )


def _chosen(upload: Upload, option: str) -> Any:
    chosen = getattr(upload.options, option)
    return getattr(upload.reading.choices, option) if chosen is None and upload.reading else chosen


def _preview(upload: Upload) -> None:
    """The cells come first and keep their place, so that nothing moves under the hand."""
    visitor = current().visitor
    with st.container():
        if upload.shown.lines:
            mount("cells", "cells", picker_data(upload) | {"version": visitor.acknowledged})
    with st.container():
        if upload.question:
            ask(upload.question, wide=True)
        elif visitor.message.stands:
            say(visitor.message.text, "problem")
        elif upload.reading and upload is not visitor.unread:
            say(upload.reading.summary, "plain")
    with st.container(horizontal=True):
        _menus(upload)
    with st.container(horizontal=True, vertical_alignment="center"):
        _switches(upload)


def _menus(upload: Upload) -> None:
    """Only those that the file gives a meaning to."""
    shown, place = upload.shown, upload.place
    if len(shown.sheets) > 1 and not (isinstance(upload, Several) and upload.sheets):
        control(st.selectbox, "Sheet shown", ReadAgain("sheet"), shown.choices.sheet, options=shown.sheets)
    if shown.lines:
        with st.container():
            control(
                st.text_input,
                "Cells",
                ReadAgain("cells"),
                upload.options.cells or "",
                placeholder=place.cells if place else "Such as B3:E40",
            )
    is_text = isinstance(upload.data, str) or not is_workbook(upload.data)
    for option, (label, values) in _CHOICES.items():
        chosen = (
            getattr(shown.choices, option) if option in ("encoding", "separator") else _chosen(upload, option)
        )
        if chosen is not None or (option == "decimal" and shown.lines) or (option == "separator" and is_text):
            other = {} if chosen in (None, *values.values()) else {chosen: chosen}
            control(st.selectbox, label, ReadAgain(option), chosen, {"Automatic": None, **other, **values})


def _switches(upload: Upload) -> None:
    is_plate, cells = bool(_chosen(upload, "plate")), upload.options.cells
    if is_plate or upload.options.plate is False or (cells and tuple(map(len, rectangle(cells))) == (8, 12)):
        control(st.checkbox, "A plate of wells", ReadAgain("plate"), is_plate)
    if (place := upload.place) and not is_plate:
        first = int(place.rows.argmax() if place.names is None else place.names) + 1
        control(
            st.checkbox,
            "Columns have names",
            ReadAgain("header_row"),
            place.names is not None,
            {True: first, False: 0},
        )
    of_tables = {"transpose": "Transpose rows and columns", "keep_codes": "Keep codes like −999"}
    for option, label in () if is_plate else of_tables.items():
        control(st.checkbox, label, ReadAgain(option), bool(_chosen(upload, option)))
    if upload.options.keep_totals is not None:
        control(
            st.checkbox, "Fit totals that do not add up", ReadAgain("keep_totals"), upload.options.keep_totals
        )
    if upload.options != (unchanged := ReadOptions(sheet=upload.options.sheet)):
        button("Back to automatic", Answer(unchanged), type="tertiary", icon=":material/restart_alt:")
    st.space("stretch")
    st.button("Done", on_click=lambda: st.session_state.update(preview=False))
