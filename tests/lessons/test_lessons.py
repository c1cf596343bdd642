"""Every lesson is an ordinary document, and the numbers that its captions quote are true."""

import re

import numpy as np
import pytest
from msgspec import json
from msgspec.structs import replace

from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.controls import layers
from lsviz.controls.parts import Sliders
from lsviz.documents import storage
from lsviz.documents.commands.scenes import Step
from lsviz.documents.document import changed
from lsviz.documents.study import study
from lsviz.documents.teaching.teaching import Teaching
from lsviz.errors import LsvizError
from lsviz.lessons import LESSONS
from lsviz.lessons.links import link_to, linked_lesson


def scene(lesson, step):
    found = LESSONS[lesson - 1].scenes()[step - 1]
    return found.caption, found.document, *found.document.table.columns.values()


def teaching(document):
    now = study(document)
    return Teaching(now, now.fit)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_a_lesson_travels_in_a_link_and_every_step_has_a_question_a_task_and_a_fit(lesson):
    scenes = storage.from_fragment(storage.to_fragment(lesson.opening())).scenes
    assert len(scenes) >= 3
    for each in scenes:
        assert each.name.endswith("?")
        assert len(each.caption.split("\n\n")) == 2
        assert study(each.document).fit


def test_the_wrong_lines_misses_cancel():
    caption, document, x, y = scene(2, 1)
    misses = y - np.polyval(teaching(document).guess[::-1], x)
    assert f"{misses[misses > 0].sum():.1f} up and {-misses[misses < 0].sum():.1f} down" in caption


def test_the_far_points_residual_is_not_the_longest():
    caption, _, x, y = scene(3, 3)
    line = np.polyfit(x, y, 1)
    assert np.abs(y - np.polyval(line, x)).argmax() != x.argmax()
    assert f"from {line[0]:.3f} to {np.polyfit(x[:-1], y[:-1], 1)[0]:.3f}" in caption


def test_the_sums_by_hand_are_left_to_the_student_and_the_check_is_true():
    caption, _, x, y = scene(5, 4)
    printed = re.findall(r"\d+(?:\.\d+)?", " ".join(scene(5, step)[0] for step in range(1, 5)))
    assert not {f"{total:g}" for total in (x.sum(), x @ x, y.sum(), x @ y)} & set(printed)
    assert "1/15, −2/15 and 1/15" in caption
    assert y - np.polyval(np.polyfit(x, y, 1), x) == pytest.approx(np.array([1, -2, 1]) / 15)


def test_the_trees():
    caption, _, girth, height, volume = scene(6, 1)
    assert f"{np.ptp(height[girth == 12.9]):g} feet taller" in caption
    assert f"claim {np.polyfit(height, volume, 1)[0]:.2f}" in scene(6, 4)[0]


def test_the_test_set_picks_a_parabola():
    caption, document, x, y = scene(8, 3)
    held = study(document).held_back
    curves = (np.polynomial.Polynomial.fit(x[~held], y[~held], degree) for degree in range(11))
    misses = [np.sqrt(np.mean((y[held] - curve(x[held])) ** 2)) for curve in curves]
    assert f"picks degree {np.argmin(misses)}" in caption
    assert f"by {misses[10]:.0f}." in scene(8, 2)[0]


def test_four_times_the_points_halve_the_scatter():
    document = scene(9, 4)[1]
    few, many = (
        teaching(changed(document, "view.layers.sampling.size", size)).samples().values[:, 1].std()
        for size in (50, 200)
    )
    assert few / many == pytest.approx(2, rel=0.15)


def test_gauss_newton_arrives_in_far_fewer_steps_than_gradient_descent():
    caption, document, *_ = scene(10, 2)
    quick = teaching(changed(document, "view.layers.landscape.method", "gauss-newton")).route
    assert f"{quick[-1, 1]:.3f}" in caption
    assert len(quick) < 10 < len(teaching(document).route)


# What a task may name, and how the controls or the board then spell it.
NAMED = {
    r"[Pp]ress (?!Leave out)([A-Z][a-z]+(?: a| one| again| the best fit)?)": None,
    r"(?:try|choose|Change|halve the) ([A-Z][\w–]*)": None,
    r"\bPlay\b": "Play",
    r"the (degree|harmonics)\b": None,
    r"number of (bumps)": None,
    r"as the (intercept|slope)": None,
    r"Slide (\w+)": None,
    r"slider": "parameter/",
    r"handles": "curve/0",
    r"map\b": "landscape",
    r"3D view": "surface",
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_a_task_names_only_controls_that_are_there_and_never_says_where(lesson):
    for each in lesson.scenes():
        now, task = study(each.document), each.caption.split("\n\n")[0]
        shown = board(Stage(now))
        marks = (mark for chart in shown.charts for p in getattr(chart, "panels", ()) for mark in p.marks)
        there = json.encode(layers.in_use(now), enc_hook=str).decode() + str(shown.regions.get("layers"))
        there += str([chart.name for chart in shown.charts] + [mark.handle for mark in marks])
        for pattern, spelling in NAMED.items():
            for name in re.findall(pattern, task):
                assert re.search(rf'[">\' ]{spelling or name}', there, re.IGNORECASE), (each.name, name)
        assert not re.search(r"Working|Predict|Present|Teach|sidebar|[Ss]croll", task)
        where = r"(at|on) the (far )?(right|left)\b|(above|under|below|beside) the chart|(below|above)[,;]"
        assert not re.search(where, each.caption)


@pytest.mark.parametrize(("lesson", "step", "goal"), [(1, 2, 7), (1, 3, 7), (5, 1, 0.04), (6, 3, 450)])
def test_a_goal_is_reached_one_slider_at_a_time_on_tracks_of_a_hundred_pixels(lesson, step, goal):
    now = study(scene(lesson, step)[1])
    *x, y = (now.columns[name] for name in (*now.spec.x, now.spec.y))
    design = np.column_stack([np.ones(y.size), *x])
    (sliders,) = (part.sliders for part in layers.in_use(now) if isinstance(part, Sliders))
    values = np.array([slider.value for slider in sliders])
    assert np.sum((y - design @ values) ** 2) > goal
    values[2:] = 0.3  # The height, as its lesson says.
    for _ in range(10):
        for k, slider in enumerate(sliders[:2]):
            tries = np.tile(values, (100, 1))
            tries[:, k] = np.round(np.linspace(slider.low, slider.high, 100) / slider.step) * slider.step
            values = tries[np.sum((y - tries @ design.T) ** 2, axis=1).argmin()]
    for slider, value in zip(sliders, values.tolist(), strict=True):
        now = study(replace(slider.command, value=value).apply(now))
    assert np.sum((y - design @ Teaching(now, now.fit).guess) ** 2) < goal
    (after,) = (part.sliders for part in layers.in_use(now) if isinstance(part, Sliders))
    assert [(each.low, each.high) for each in after] == [(each.low, each.high) for each in sliders]


@pytest.mark.parametrize(
    ("lesson", "step", "wanted"), [(7, 1, 5), (7, 3, 10), (7, 4, 9), (8, 1, 10), (8, 3, 2)]
)
def test_a_models_slider_goes_as_far_as_the_task_asks(lesson, step, wanted):
    now = study(scene(lesson, step)[1])
    slider = layers.in_use(now)[0].sliders[0]
    assert slider.low <= wanted <= slider.high
    assert study(replace(slider.command, value=wanted).apply(now.document)).fit


def test_a_link_to_scenes_starts_at_the_first_unless_the_view_is_none_of_them():
    last = Step(2).apply(LESSONS[0].opening())
    assert storage.from_fragment(link_to(last, None)[0]).scene == 0
    fragment, words = link_to(changed(last, "view.title", "Mine"), None)
    assert storage.from_fragment(fragment).view.title == "Mine" and "this view" in words
    assert linked_lesson(link_to(last, 4)[0]) == 4
    with pytest.raises(LsvizError, match="not here"):
        linked_lesson("lsviz=lesson.0")
