"""The row above the board."""

import streamlit as st

from lsviz.charts.html.markup import tag
from lsviz.charts.stage import Stage
from lsviz.examples import FIRST
from lsviz.ui import classroom, learn, present, share
from lsviz.ui.run import current


def is_welcoming(stage: Stage) -> bool:
    """While the first example is on show, and nobody has made a talk of it."""
    document, visitor = stage.study.document, current().visitor
    in_use = document.scenes or document.before or document.view.probe is not None
    is_first = document.table.name == FIRST and bool(document.table.credit)
    return is_first and not (in_use or visitor.learning or visitor.scale or visitor.room)


def show(stage: Stage) -> None:
    with st.container(key="header", horizontal=True, vertical_alignment="center"):
        learn.switch()
        if is_welcoming(stage):
            _welcome()
        else:
            st.space("stretch")
        classroom.menu()
        present.undo_and_redo(with_icons=True)
        share.show(stage)
        present.way_in(stage.study)


def _welcome() -> None:
    way: tuple[str, ...] = ("choose ", tag("b", "File"), " or ", tag("b", "Paste"), ", or drop a file here.")
    if current().narrow:
        way = ("open ", tag("b", "Data and model"), ".")
    purpose = tag("strong", "Find the line or curve that fits your data.")
    st.html(tag("p", purpose, " This is an example. For your own, ", *way, class_="lsviz-welcome"))
