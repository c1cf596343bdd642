"""The chart that Python draws alone."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from lsviz.charts.stage import Stage
from lsviz.charts.styles import DATA, FIT
from lsviz.charts.svg import picture
from lsviz.documents.document import Document, View
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import EXAMPLES, example
from lsviz.spec import Spec
from tests.charts import awkward


def drawn(document):
    return ElementTree.fromstring(picture(Stage(study(document)), 600, 450))


def of(columns, **more):
    x, y = columns
    return Document(
        Table("t", {k: np.array(v, float) for k, v in columns.items()}, {}), Spec((x,), y), **more
    )


def words(root):
    """The first panel's win."""
    return {"".join(text.itertext()): text for text in reversed(root.findall("{*}text"))}


def places(path):
    return np.array(re.findall(r"[ML](-?[\d.]+) (-?[\d.]+)", path.get("d")), float)


@pytest.mark.parametrize("log", [False, True])
def test_points_and_curve_stand_at_their_labels(log):
    x, y = ([1, 10, 100], [1000, 10_000, 100_000]) if log else ([2, 4, 6], [100, 200, 300])
    root = drawn(of({"x": x, "y": y}, view=View(log_x=log, log_y=log)))
    labels = {
        text.replace(",", ""): re.findall(r"[\d.]+", node.get("transform"))
        for text, node in words(root).items()
    }
    panel = root.find("{*}svg")
    expected = np.array([(labels[str(a)][0], labels[str(b)][1]) for a, b in zip(x, y, strict=True)], float)
    expected -= float(panel.get("x")), float(panel.get("y"))
    assert places(panel.find(f"*[@stroke='{DATA}d9']")) == pytest.approx(expected, abs=0.2)
    curve = places(panel.find(f"*[@stroke='{FIT}'][@fill='none']"))
    assert np.interp(expected[:, 0], *curve.T) == pytest.approx(expected[:, 1], abs=0.3)


def test_edited_and_left_out_points_look_different():
    edits = Edits(cells=(Cell(0, "y", 2.0),), left_out=frozenset({1}))
    panel = drawn(of({"x": range(6), "y": [1, 9, 2, 4, 4, 6]}, edits=edits)).find("{*}svg")
    markers = [path for path in panel if "d9" in (path.get("stroke") or path.get("fill"))[7:]]
    assert [(len(places(each)), each.get("fill") == "none") for each in markers] == [(1, 0), (1, 1), (4, 0)]


@pytest.mark.parametrize("name", [*EXAMPLES, *range(8)])
def test_every_chart_is_sound_svg(name):
    root = drawn(example(name) if name in EXAMPLES else awkward.at_random(name))
    paths = "".join(path.get("d") for path in root.iterfind(".//{*}path"))
    assert re.fullmatch(r"[MLmlhvaz\d .-]{200,}", paths)
    assert len(words(root)) > 4


def test_the_legend_names_the_groups():
    assert {"Adelie", "Gentoo", "Chinstrap", "mass (g)"} <= words(drawn(example("Penguins"))).keys()


def test_text_stays_text():
    root = drawn(of({'<sup>"a" & b\x07c': [1, 2, 3], "</svg><script>": [1, 3, 2]}))
    assert {'<sup>"a" & b c', "</svg><script>"} <= words(root).keys()


@pytest.mark.parametrize("size", [20_000, 300_000])
def test_many_points_make_a_small_file(size):
    x, y = np.random.default_rng(0).random((2, size))
    assert len(ElementTree.tostring(drawn(of({"x": x, "y": y})))) < 250_000
