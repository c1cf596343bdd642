"""Where the data come from, and which columns play which part."""

import streamlit as st

from lsviz import limits
from lsviz.charts.html.markup import tag
from lsviz.controls import sources
from lsviz.controls.roles import add_the_rest, roles
from lsviz.controls.runs import run_on_board
from lsviz.documents.commands.column_roles import Renumber, row_numbering
from lsviz.documents.commands.naming import NameColumns, StartAfresh
from lsviz.documents.commands.stacking import Stack, like_runs
from lsviz.documents.study import Study
from lsviz.documents.table import Table
from lsviz.examples import EXAMPLES
from lsviz.player.learning import PASTED, OpenBlank, OpenCells, OpenExample
from lsviz.ui.components import file_button
from lsviz.ui.drawing import draw
from lsviz.ui.panels import reading
from lsviz.ui.run import current
from lsviz.ui.widgets import button, control, key_for, number_box, say


def show(study: Study) -> None:
    table = study.document.table
    with st.container(key="source"):
        source = _source(table)
    with st.container():
        if source == "File":
            file_button("data", "or drop it: CSV, Excel, text or .lsviz. Several become runs")
        elif source == "Paste":
            _paste()
        elif source == "Example":
            _example(table)
        elif not table.size:
            control(st.text_input, "Column names", NameColumns(), ", ".join(table.columns))
            if study.document.edits.added:
                button("Start afresh", StartAfresh(), type="tertiary", icon=":material/refresh:")
        _about(table)
    if not reading.waiting():
        if not table.credit and (names := like_runs(study)):
            button(
                f"Fit {len(names)} columns as runs", Stack(tuple(names), as_runs=True), icon=reading.RUNS_ICON
            )
        if chooser := run_on_board(study):
            draw(chooser)
        _roles(study)


def _source(table: Table) -> str | None:
    """Other data come by undo, a link or a reload too, so each table gets a control of its own."""
    usual = "Example" if table.credit else "Paste" if table.name == PASTED else "File"
    return st.segmented_control(
        "Data",
        ["File", "Paste", "Example", "Blank"],
        default=usual if table.size else "Blank",
        key=key_for(OpenBlank(), current().visitor.names.get(table, ""), only="Blank"),
        required=True,
        width="stretch",
        wrap=False,
    )


def _paste() -> None:
    box, hint = key_for(OpenCells()), "Copy cells in your spreadsheet and paste them here"
    st.text_area("Cells from a spreadsheet", key=box, label_visibility="collapsed", placeholder=hint)
    button("Use these cells", OpenCells(), {"value": box})


def _example(table: Table) -> None:
    control(
        st.selectbox,
        "Example",
        OpenExample(),
        table.name if table.credit and table.name in EXAMPLES else None,
        options=EXAMPLES,
        required=True,
        placeholder="Choose an example",
        label_visibility="collapsed",
    )


def _about(table: Table) -> None:
    upload = current().visitor.upload
    if upload and upload.question:
        say(upload.name, "heading")
        if current().narrow or not reading.waiting():
            reading.ask(upload.question)
    elif table.credit:
        draw(sources.credit(table))
    elif table.about:
        about = f"{table.name}: {table.about}"
        st.html(tag("p", about, class_="lsviz-quiet lsviz-brief", title=about))
    if upload:
        reading.offer(upload)


def _roles(study: Study) -> None:
    """A file may have very many columns, so these are lists to search in."""
    (y, x, group), numbering = roles(study), row_numbering(study.document)
    control(st.selectbox, y.label, y.command, y.chosen, options=list(dict(y.options)))
    control(
        st.multiselect,
        x.label,
        x.command,
        x.chosen,
        options=x.options,
        max_selections=limits.PARAMETERS,
        select_all=False,
        placeholder="Choose one or more columns",
    )
    with st.container():
        draw(add_the_rest(study))
    sources = (source for each in study.document.new_columns() for source in each.sources)
    if numbering.name in (*x.chosen, y.chosen, *sources):
        with st.container(horizontal=True):
            number_box("Rows start at", Renumber("start"), numbering.start, width=108)
            number_box("in steps of", Renumber("step"), numbering.step, width=108)
    if group:
        none, *names = (words for words, _ in group.options)
        control(
            st.selectbox,
            group.label,
            group.command,
            group.chosen,
            options=names,
            index=None,
            placeholder=none,
        )
