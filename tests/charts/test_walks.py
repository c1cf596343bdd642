"""Walks downhill: that they go on, what centring does for them, and that their words are true."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import lsq_linear

from lsviz.controls import sliders
from lsviz.documents.commands.grips import Grip
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.documents.teaching.layers import Landscape
from lsviz.documents.teaching.teaching import Teaching
from lsviz.examples import EXAMPLES, example
from lsviz.spec import Constraint, Options
from tests.charts.test_layers import CARS, DISTANCE, SPEED, cars, drawn, gripped, marks, points, words

METHODS = ["gradient", "gauss-newton", "levenberg-marquardt"]


def walked(document, method="gradient", step=1_000, **more):
    return changed(document, "view.layers.landscape", Landscape(on=True, method=method, step=step, **more))


def teaching(document):
    now = study(document)
    return Teaching(now, now.fit)


@pytest.mark.parametrize("name", EXAMPLES)
def test_gradient_descent_reaches_every_examples_fit_and_with_x_centred_a_linear_one_soon(name):
    long = teaching(walked(example(name), step=10_000))
    assert long.objective.total(long.path[-1]) == pytest.approx(long.fit.rss, rel=1e-3)
    if long.fit.is_linear:
        short = teaching(walked(example(name), step=25, centred=True))
        assert short.walk_has_ended
        assert short.objective.total(short.path[-1]) == pytest.approx(long.fit.rss, rel=1e-5)


def test_at_the_end_of_a_stretch_the_slider_goes_on_and_the_board_says_why_it_crawls():
    trees = example("Cherry trees")
    first, rested = (sliders.steps(teaching(walked(trees, step=step)))[0].sliders[0] for step in (0, 60))
    assert (first.high, first.playing.all, rested.high, rested.playing.all) == (60, "Play", 1_000, "Go on")
    said = words(drawn(walked(trees, step=60)))
    assert "Not at the best fit after 60 steps" in said and "It crawls" in said and "Centre x" in said
    assert "Centre x" not in words(drawn(walked(example("Planets"), step=60)))


def test_a_crawl_along_years_is_not_called_stuck():
    assert "Stuck" not in words(drawn(walked(points(SPEED + 2000, DISTANCE))))


def test_the_centred_map_is_over_the_height_at_the_mean():
    document = gripped(walked(CARS, step=0, centred=True), Grip("landscape", 30, 2))
    assert_allclose(teaching(document).guess, [30 - 2 * SPEED.mean(), 2])
    (lowest,) = marks(drawn(document), "lowest", "landscape")
    assert_allclose([*lowest.x, *lowest.y], np.polyfit(SPEED - SPEED.mean(), DISTANCE, 1)[::-1])
    assert teaching(cars(constraints=(Constraint("intercept", low=0.0),))).centred is None


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [Options(ridge=0.1), Options(loss="huber")], ids=["ridge", "Huber"])
def test_a_walk_down_s_does_not_claim_a_fit_that_makes_something_else_least(method, options):
    document = walked(cars(options=options), method)
    assert_allclose(teaching(document).path[-1], np.polyfit(SPEED, DISTANCE, 1)[::-1], rtol=0.01)
    said = words(drawn(document))
    assert "At the lowest S" in said and "The fit lies elsewhere" in said


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("low", "high"), [(-9.0, 3.0), (5.0, 9.0)], ids=["from inside", "from outside"])
def test_a_walk_slides_along_a_limit_to_the_best_fit(method, low, high):
    document = walked(cars(constraints=(Constraint("slope", low=low, high=high),)), method)
    wanted = lsq_linear(np.vander(SPEED, 2, increasing=True), DISTANCE, ([-np.inf, low], [np.inf, high])).x
    assert_allclose(teaching(document).path[-1], wanted, rtol=0.01)
    assert "against the limit on slope" in (said := words(drawn(document))) and "At the best fit" in said
