import random
from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.space import lay_out_space
from lsviz.charts.parts import Axis, Box, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.plotly.flattened import flat_marks
from lsviz.documents.outlook import Angle
from tests.charts.awkward import WORDS

CORNERS = np.array(list(product((0, 1), repeat=3)))
HOUSES = (
    Axis("x", "Floor area (m²)", (30, 240)),
    Axis("y", "Age of building (years)", (-4, 64)),
    Axis("z", "Sale price including all fees (EUR)", (1e5, 8e5)),
)


def ink(caption):
    """Places all over its letters."""
    along, down = np.meshgrid(np.linspace(-0.5, 0.5, 40), np.linspace(-0.5, 0.5, 4))
    places = along * Type(caption.size).width(caption.text) + 1j * down * caption.size
    places = (places * np.exp(1j * np.radians(caption.turn))).ravel()
    return np.column_stack([caption.x + places.real, caption.y + places.imag])


def at_random(seed):
    chance = random.Random(seed)

    def axis(key):
        size, kind = (
            10.0 ** chance.choice([-12, -3, 0, 1, 3, 6, 15]),
            chance.choice(["linear"] * 4 + ["log", "date"]),
        )
        start = chance.uniform(-1, 3)
        ends = {"log": (size, 300 * size), "date": (1.6e12, 1.6e12 + 10 ** chance.uniform(7, 11))}
        title = " ".join(chance.choices(WORDS, k=chance.randint(1, 7)))
        return Axis(key, title, ends.get(kind, (start * size, (start + chance.uniform(0.5, 9)) * size)), kind)

    angle = Angle(
        chance.choice([0, 90, -180, *(chance.uniform(-180, 180) for _ in range(9))]),
        chance.choice([0, 89, -89, *(chance.uniform(-89, 89) for _ in range(9))]),
    )
    box = Box(0, 0, chance.randint(260, 1400), chance.randint(260, 900))
    return lay_out_space(tuple(map(axis, "xyz")), angle, box, Type(chance.choice([14, 14, 20, 30])))


@pytest.mark.parametrize("seed", range(60))
def test_the_view_fills_its_box_and_no_word_is_cut_or_covered(seed):
    layout = at_random(seed)
    size, outline = np.array(layout.box[2:]), layout.pixels(CORNERS)
    words = [ink(caption) for caption in layout.captions]
    everything = np.vstack([outline, *words])
    assert (everything >= 0).all() and (everything <= size).all()
    assert (size - np.ptp(everything, axis=0)).min() < 12 * layout.type.size
    for one, other in combinations([outline, *words], 2):
        if (one.min(0) < other.max(0)).all() and (other.min(0) < one.max(0)).all():
            assert (Delaunay(one).find_simplex(other) < 0).all()


@pytest.mark.parametrize(
    ("size", "em"), [((340, 380), 14), ((460, 530), 14), ((560, 480), 20), ((860, 760), 30)]
)
def test_long_titles_are_whole_and_every_axis_has_a_scale(size, em):
    layout = lay_out_space(HOUSES, Angle(), Box(0, 0, *size), Type(em))
    titles = " ".join(each.text for each in layout.captions if each.role == "title")
    assert titles == " ".join(axis.title for axis in HOUSES)
    written = [each.text for each in layout.captions if each.role == "tick"]
    assert all(sum(label.lines[0] in written for label in each.labels) >= 2 for each in layout.ticks)


def test_the_view_does_not_jump_as_it_turns():
    box, steps = Box(0, 0, 460, 530), np.arange(-100, 10, 0.5)
    places = [lay_out_space(HOUSES, Angle(a, 18), box, Type(14)).pixels(CORNERS) for a in steps]
    assert np.abs(np.diff(places, axis=0)).max() < 8


@pytest.mark.parametrize("bend", [0, 0.01])
def test_a_surface_in_a_drag_is_cut_off_at_the_floor_and_the_top(bend):
    axes, x = tuple(Axis(key, key, (0, 1)) for key in "xyz"), np.linspace(0, 1, 20)
    sheet = traces3d.sheet(x, x, np.tile(2 * x - 0.5 + bend * (x - 0.25) * (x - 0.75), (20, 1)), "red", 1)
    layout = lay_out_space(axes, Angle(), Box(0, 0, 500, 500), Type(14))
    (mark,) = flat_marks(Space("surface", axes, [sheet]), layout)
    expected = layout.pixels(np.array([(0.25, 0, 0), (0.25, 1, 0), (0.75, 0, 1), (0.75, 1, 1)]))
    pieces = np.split(np.column_stack([mark.x, mark.y]), np.flatnonzero(np.isnan(mark.x)) + 1)[:-1]
    area = sum(ConvexHull(piece[:-1], qhull_options="QJ").volume for piece in pieces)
    assert area == pytest.approx(ConvexHull(expected).volume, rel=0.01)


def test_a_plane_that_is_edge_on_stays_so_in_a_frame_of_any_shape():
    plane = np.array([(x, y, 0.8 - np.tan(np.radians(30)) * y) for x in (0, 1) for y in (0, 1)])
    for size in ((300, 700), (900, 300)):
        heights = lay_out_space(HOUSES, Angle(0, 30), Box(0, 0, *size), Type(14)).pixels(plane)[:, 1]
        assert np.ptp(heights) < 1e-6
