"""Which rows test the fit."""

import streamlit as st

from lsviz.documents.commands.filtering import DrawAgain, HoldOut
from lsviz.documents.document import Document
from lsviz.ui.components import file_button
from lsviz.ui.widgets import button, control, field, say

_FILE = "A second file"
_SOURCES = {"Nothing": "none", "The last rows": "last", "Random rows": "random", _FILE: "file"}


def choose(document: Document) -> None:
    held, table = document.shaping.hold_back, document.shaping.test_table
    source = held.part if held else "file" if table else "none"
    chosen = control(st.radio, "Test on", HoldOut(), source, _SOURCES, tolerates=_FILE * (source == "none"))
    if held:
        share = "shaping.hold_back.share"
        field(
            st.slider,
            "Share held back",
            share,
            min_value=min(held.share, 0.01),
            max_value=0.9,
            format="percent",
        )
        if held.part == "random":
            button("Draw again", DrawAgain("test rows"), again=True)
    elif chosen == _FILE:
        file_button("test", "With the same columns")
        if table:
            say(f"{table.name}: {table.about}")
