"""The engine runs where pandas, Arrow, Plotly and the reader cannot be had."""

import subprocess
import sys

FIT_AND_DRAW = """
import sys
started = set(sys.modules)
def loaded():
    names = {name.split(".")[0] for name in set(sys.modules) - started}
    return {name for name in names - sys.stdlib_module_names if not name.startswith("_")}

import numpy as np
from lsviz.charts.board import board
from lsviz.charts.html import findings
from lsviz.charts.layout.fonts import Type
from lsviz.charts.plotly.still import at_any_width
from lsviz.charts.stage import Stage
from lsviz.documents.document import Document
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.session.commands import Numbered
from lsviz.session.session import Session
from lsviz.spec import Spec
optional = ("regex", "typing_extensions", "cython_runtime")  # Lark, msgspec and NumPy bring these along.
assert loaded() <= {"lsviz", "numpy", "msgspec", "lark", "markupsafe", *optional}, loaded()

x = np.arange(30.0)
columns = {"x": x, "y": x**2 + np.sin(x), "kind": np.array(["a", "b"] * 15, dtype=object)}
for group in (None, "kind"):
    stage = Stage(study(Document(Table("", columns, {}), Spec(("x",), "y", group=group))))
    assert at_any_width(board(stage).charts[0], 300, Type(13)) and "bend" in findings.notes(stage)
session = Session(stage.study.document)
session.dispatch([Numbered(1, {"type": "type", "cells": [{"row": 0, "column": "y", "text": "0,5"}]})])
assert "1 edited" in session.view()["frame"]["regions"]["alterations"]
assert not loaded() & {"pandas", "pyarrow", "plotly", "streamlit"}, loaded()
assert "lsviz.tables" not in sys.modules
"""


def test_a_fit_its_notes_and_its_board_need_only_the_engine():
    subprocess.run([sys.executable, "-c", FIT_AND_DRAW], check=True)
