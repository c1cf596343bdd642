"""Wrapping, ticks and the layout of a chart. The browser's tests check what is really drawn."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsviz.charts.layout.fonts import Type
from lsviz.charts.layout.labels import labels
from lsviz.charts.layout.panels import lay_out
from lsviz.charts.layout.ticks import ticks
from lsviz.charts.layout.wrapping import fitted, shrunk
from lsviz.charts.parts import Axis, Box, Chart, Mark, Panel
from lsviz.documents.commands.cells import Move, Position
from lsviz.documents.document import changed
from lsviz.session.previews import Preview, Previewer
from lsviz.session.session import Session
from tests.charts import awkward

TYPE = Type(13)
FILES = awkward.from_files()


def marked(low, high, kind="linear", length=600, upright=False, **more):
    found = ticks(Axis("x", "x", (low, high), kind, **more), length, TYPE, upright, (30, 30))
    return ["/".join(label.lines) for label in found.labels]


def moment(text):
    return float(np.datetime64(text, "ms").astype(float))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.9, 25, "1 2 5 10 20"),
        (1.8, 12, "2 3 5 7 10"),
        (0.9, 250, "1 2 5 10 20 50 100 200"),
        (0.0008, 2000, "0.001 0.01 0.1 1 10 100 1000"),
        (1900, 2450, "1900 2000 2100 2200 2300 2400"),
        (1e-13, 2e-9, "10⁻¹³ 10⁻¹² 10⁻¹¹ 10⁻¹⁰ 10⁻⁹"),
        (1e-250, 1e250, "10⁻²⁰⁰ 10⁻¹⁰⁰ 10⁰ 10¹⁰⁰ 10²⁰⁰"),
    ],
)
def test_a_log_axis_is_labelled_with_its_values(low, high, expected):
    assert marked(low, high, "log") == expected.split()


@given(st.floats(-290, 280), st.floats(-9, 1.3), st.sampled_from(["linear", "log"]), st.integers(150, 1500))
def test_each_label_is_the_value_at_its_tick_at_any_span(power, span, kind, length):
    low, high = 10**power, 10 ** (power + 10**span)
    found = ticks(Axis("y", "y", (low, high), kind), length, TYPE, True)
    assert found.count >= 2
    for value, label in zip(found.values, found.labels, strict=True):
        text = re.sub("^10(?=[⁻⁰¹²³⁴-⁹])", "1×10", label.lines[0]).replace("×10", "e")
        assert float(text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ","))) == value
        assert low * (1 - 1e-15) <= value <= high * (1 + 1e-15)


def test_years_have_no_comma_and_no_halves_and_money_is_written_out():
    assert marked(2018.8, 2021.2, whole=True) == ["2019", "2020", "2021"]
    assert marked(0.9e6, 2.6e6) == ["1,000,000", "1,500,000", "2,000,000", "2,500,000"]
    assert marked(-0.31, 0.31, length=300) == ["−0.2", "0", "0.2"]


def test_dates_name_the_year_or_the_day_where_it_changes():
    assert marked(moment("2021-09-20"), moment("2022-08-01"), "date", 240) == [
        "Oct/2021",
        "Jan/2022",
        "Apr",
        "Jul",
    ]
    night = marked(moment("2024-02-28T17:00"), moment("2024-02-29T07:00"), "date", 250)
    assert night == ["18:00/28 Feb 2024", "00:00/29 Feb 2024", "06:00"]


@given(st.text(max_size=80), st.floats(0, 400), st.integers(1, 3))
def test_fitted_text_fits_and_is_whole_unless_it_says_so(text, width, lines):
    block = fitted(text, TYPE, width, lines)
    assert block.width <= width and len(block.lines) <= lines
    assert block.harmed or "".join("".join(block.lines).split()) == "".join(text.split())


def test_shortening_keeps_the_unit_and_never_parts_a_number():
    assert fitted("Revenue from all product lines (EUR)", TYPE, 120).lines[0].endswith("…(EUR)")
    for width in range(20, 260, 3):
        (line,) = fitted("Orders above 1,250,000.75 in the year 2024", TYPE, width).lines
        assert set(re.findall(r"[\d,.]+", line)) <= {"1,250,000.75", "2024"}


def test_a_reading_is_set_smaller_and_never_shortened():
    block = shrunk("1,250,000 (1,100,000 to 1,400,000)", TYPE, 150)
    assert block.lines == ("1,250,000 (1,100,000 to 1,400,000)",) and block.width <= 150


def test_labels_on_marks_keep_inside_the_panel_and_off_one_another():
    places = [(0, 0), (1, 1), (0, 1), (0.5, 0.5), (0.5, 0.5), (0.51, 0.5)]
    marks = [Mark("label", "label", np.array([x]), np.array([y]), text="best fit") for x, y in places]
    chart = Chart("c", [Panel(Axis("x", "x", (0, 1)), Axis("y", "y", (0, 1)), marks)])
    layout = lay_out(chart, Box(0, 0, 400, 300), TYPE)
    boxes = [Box(each.x, each.y - 6, TYPE.width(each.text), 12) for each in labels(chart, layout)]
    assert len(boxes) == len(places) and all(map(layout.panels[0].box.holds, boxes))
    assert not any(a.meets(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("size", [(660, 530), (370, 420), (1216, 480)])
def test_ordinary_long_names_are_not_shortened(name, size):
    session = Session(FILES[name])
    session.sizes = {"main": size}
    assert "…" not in session.view()["plots"][-1]["figure"]


@pytest.mark.parametrize("name", ["regions", "sales"])
def test_the_panels_hold_still_wherever_read_off_goes(name):
    for width in range(300, 900, 40):
        boxes = set()
        for place in (-1e9, 55.5, 2015.25, 1e9):
            session = Session(changed(FILES[name], "view.probe", place))
            session.sizes = {"main": (width, 500)}
            session.view()
            boxes.add(session.stage.layouts["main"].panels[0].box)
        assert len(boxes) == 1


def test_a_new_size_is_answered_with_a_drawing_that_later_frames_and_views_keep_to(monkeypatch):
    session = Session(FILES["regions"])
    session.view()
    previewer = Previewer(session)
    drawing = previewer.answer(Preview(1, sizes={"main": (1200, 400)}))
    assert [plot["size"] for plot in (*drawing["plots"], *session.view()["plots"])] == [(1200, 400)] * 2
    monkeypatch.setattr("lsviz.session.wire.lay_out", None)  # A drag lays nothing out.
    frame = previewer.answer(Preview(2, Move(0, (Position("Units sold", 1500.0, 1.0),))))["frame"]
    before, now = drawing["frame"]["labels"]["main"], frame["labels"]["main"]
    assert [label.x for label in now] == [label.x for label in before] and now != before


@pytest.mark.parametrize("size", [(0, 0), (-5, 10**9), (61, 61)])
def test_any_size_gives_a_drawing(size):
    for document in FILES.values():
        session = Session(document)
        session.sizes = {"main": size}
        assert session.view()["plots"]
