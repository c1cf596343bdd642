"""The engine runs where SciPy, pandas, Arrow, Plotly and the reader cannot be had."""

import ast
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


SHOW_EVERYTHING = r"""
from lsviz.analysis.inverse import read_backwards
from lsviz.charts.html import findings
from lsviz.charts.stage import Stage
from lsviz.documents.document import changed
from lsviz.documents.pasted import from_cells
from lsviz.documents.study import study
from lsviz.examples import EXAMPLES, example
from lsviz.lessons import LESSONS
from lsviz.spec import Formula, Spline

cars = example("Stopping distance")
documents = [
    *map(example, EXAMPLES),
    *(lesson.opening() for lesson in LESSONS),
    from_cells("day\tcost\n13/01/2024\t1,5 €\n14/01/2024\t2 €\n16/01/2024\t7 €", "Pasted"),
    changed(cars, "spec.model", Formula("distance = a*erf(speed/20) + b*erfc(speed/5)")),
    changed(cars, "spec.options.loss", "absolute"),
    changed(cars, "spec.model", Spline()),
]
shown = []
for each in map(study, documents):
    figures = [f"{e.value:.8g} {e.low or 0:.8g} {e.p or 0:.8g}" for e in each.fit.coefficients]
    shown.append([str(findings.notes(Stage(each))), figures])
shown.append([f"{end:.8g}" for end in read_backwards(each.fit, "speed", [[40, 42]])[0][0][:3]])
"""


def test_without_scipy_pandas_or_the_reader_the_engine_shows_the_same():
    hide = "import sys; sys.modules.update(dict.fromkeys(['scipy', 'pandas', 'pyarrow', 'lsviz.tables']))"
    script = f"{hide}\n{SHOW_EVERYTHING}\nprint(ascii(shown))"
    printed = subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE, text=True)
    exec(SHOW_EVERYTHING, here := {})
    assert ast.literal_eval(printed.stdout) == here["shown"]
