import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from msgspec.structs import replace
from numpy.testing import assert_allclose

from lsviz.charts.board import board
from lsviz.charts.html import comparisons
from lsviz.charts.html.suggestions import caption
from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.panels import lay_out
from lsviz.charts.parts import Box
from lsviz.charts.plotly.point_traces import base_figure
from lsviz.charts.stage import Stage
from lsviz.documents.document import Document, changed
from lsviz.documents.shaping import Filter
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.examples import example
from lsviz.session import wire
from lsviz.session.session import Session
from lsviz.spec import Spec

PENGUINS = changed(example("Penguins"), "spec", Spec(("species",), "mass"))
TABLE = pd.DataFrame(PENGUINS.table.columns)


def chart(document):
    return board(Stage(study(document))).charts[0]


def marks(panel, role):
    return [mark for mark in panel.marks if mark.role == role]


def labelled(names, **roles):
    size = len(names)
    columns = {"name": np.array(names, dtype=object), "x": np.arange(size) / 2, "y": np.arange(size) % 3.0}
    return Document(Table("t", columns, {}), Spec(y="y", **roles))


def test_each_value_has_its_points_its_mean_and_the_interval_for_it():
    (panel,) = chart(changed(PENGUINS, "spec.options.errors", "textbook")).panels
    names = list(panel.x.names)
    assert [names[round(x)] for x in panel.points.x] == TABLE.species.tolist()
    assert (panel.x.column, panel.y.column) == (None, "mass")

    means = {names[round(mark.x.mean())]: mark.y[0] for mark in marks(panel, "curve")}
    assert means == pytest.approx(TABLE.groupby("species").mass.mean().to_dict())
    ols = smf.ols("mass ~ species", TABLE).fit()
    intervals = ols.get_prediction(pd.DataFrame({"species": names})).conf_int()
    assert_allclose([(band.y.min(), band.y.max()) for band in marks(panel, "confidence")], intervals)


def test_the_means_are_not_called_a_line():
    fit = study(PENGUINS).fit
    assert caption(fit) == "A mean for each"
    assert "A mean for each" in comparisons.fit_table(fit, {})


def test_squares_stand_on_the_points():
    (panel,) = chart(changed(PENGUINS, "view.layers.squares", True)).panels
    (squares,) = marks(panel, "squares")
    assert_allclose(squares.x, panel.points.x[TABLE.mass.notna()], atol=1e-3)


def test_a_hidden_fit_leaves_the_points_alone():
    (panel,) = chart(changed(PENGUINS, "view.layers.hide_fit", True)).panels
    assert panel.points and not panel.marks


def figure_of(chart):
    return base_figure(chart, lay_out(chart, Box(0, 0, 600, 400), Type(13)))


def test_names_on_the_axis_stay_text():
    figure = figure_of(chart(labelled(["<b>a", "$b$", None] * 3, x=("name",))))
    assert figure["layout"]["xaxis"]["ticktext"] == ["&lt;b&gt;a", "&#36;b&#36;"]


def test_a_thousand_names_are_neither_on_the_axis_nor_in_the_legend():
    names = [f"id {row}" for row in range(1000)]
    assert not chart(labelled(names, x=("name",))).panels[0].x.names
    assert not figure_of(chart(labelled(names, x=("x",), group="name")))["layout"]["showlegend"]


@pytest.mark.parametrize("roles", [{"x": ("species",), "group": None}, {}])
def test_a_group_that_is_filtered_out_is_not_named(roles):
    penguins = changed(example("Penguins"), "shaping.filters", (Filter("species", ("Adelie", "Chinstrap")),))
    drawn = wire.encode(Session(replace(penguins, spec=replace(penguins.spec, **roles))).view())
    assert "Chinstrap" in drawn and "Gentoo" not in drawn
