import numpy as np
import pytest

from lsviz.controls import model
from lsviz.documents.commands.remodelling import Adjust, Remodel
from lsviz.documents.document import Document, changed
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import example
from lsviz.models.peaks import PROPOSED
from lsviz.spec import Constraint, Curve, Options, Polynomial, Spec

CARS = example("Stopping distance")
QUADRATIC = Remodel(Polynomial(2)).apply(CARS)


@pytest.mark.parametrize("degree", range(5))
def test_the_slider_gives_numpys_polynomial(degree):
    fit = study(Adjust("Polynomial", "degree", degree).apply(QUADRATIC)).fit
    assert fit.values == pytest.approx(np.polyfit(*CARS.table.columns.values(), degree)[::-1])


@pytest.mark.parametrize(("kind", "setting"), [("Spline", "degree"), ("Polynomial", "pieces")])
def test_a_slider_for_what_is_not_there_changes_nothing(kind, setting):
    assert Adjust(kind, setting, 1).apply(QUADRATIC) == QUADRATIC


@pytest.mark.parametrize("value", [21, -1, 2.5])
def test_a_value_that_the_model_cannot_take_is_refused(value):
    with pytest.raises(LsvizError, match="whole number from 0 to 20"):
        Adjust("Polynomial", "degree", value).apply(QUADRATIC)


def test_a_number_for_a_setting_that_is_a_word_is_refused():
    with pytest.raises(LsvizError, match="basis cannot be that"):
        Adjust("Polynomial", "basis", 1).apply(QUADRATIC)


def test_fixed_values_and_options_outlast_a_slider_and_another_kind_of_model():
    held = changed(QUADRATIC, "spec.constraints", (Constraint("intercept", fixed=0),))
    held = changed(held, "spec.options", Options(ridge=2, x_min=5))
    assert Adjust("Polynomial", "degree", 3).apply(held) == changed(held, "spec.model", Polynomial(3))
    assert Remodel(Curve("power")).apply(held).spec == changed(held.spec, "model", Curve("power"))


@pytest.mark.parametrize(
    ("name", "x", "curve"),
    [
        ("Raman shift (cm-1)", np.linspace(300, 900, 12), PROPOSED),
        ("2Theta", np.linspace(10, 80, 12), PROPOSED),
        ("conc (nM)", np.geomspace(0.1, 1e4, 12), Curve("dose-response")),
        ("conc (nM)", np.linspace(1, 9, 12), Curve("exponential growth")),
        ("length", np.geomspace(0.1, 1e4, 12), Curve("exponential growth")),
    ],
)
def test_curve_opens_on_the_one_that_the_x_calls_for(name, x, curve):
    document = Document(Table("data", {name: x, "y": np.arange(12.0)}, {}), Spec((name,), "y"))
    assert model.parts(study(document))[0].commands["Curve"].value == curve
