"""Each miss as it is counted: a square, a stick, or the shortest way to the curve. Also the flat line."""

import numpy as np

from lsviz.arrays import Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.parts import Mark, Panel
from lsviz.charts.styles import FIT, GUESS, QUIET, WALK
from lsviz.charts.teaching.canvas import Canvas, coarse
from lsviz.charts.views.fit_marks import MOST_STICKS, other_curve
from lsviz.documents.table import column_of, positions


def add(canvas: Canvas) -> None:
    teaching = canvas.teaching
    layers, fit = teaching.layers, teaching.fit
    if layers.flat:
        _flat_line(canvas)
    if layers.squares and not teaching.hidden:
        if not teaching.objective.distance.is_plain:  # These sticks take the place of the usual ones.
            for panel in canvas.views.values():
                panel.marks = [mark for mark in panel.marks if mark.role != "residual"]
        _misses(canvas, None, FIT)
        if squared := teaching.least_squares:
            for name, panel in canvas.views.items():
                panel.marks += other_curve(canvas.stage, squared, name, panel.x, "least squares")
    if layers.shows_guess:
        walking = len(teaching.path) > 1
        _misses(canvas, teaching.path[-1], WALK if walking else GUESS)
    if layers.squares and fit.n > MOST_STICKS:
        canvas.say(f"All {fit.n:,} residuals are counted. That is too many to draw.")


def _flat_line(canvas: Canvas) -> None:
    teaching = canvas.teaching
    heights = teaching.objective.as_y(np.full(teaching.fit.n, teaching.objective.mean))
    if np.ptp(heights) == 0:  # A left side such as y/x has a mean, but no flat line.
        for panel in canvas.views.values():
            panel.marks.append(Mark("flat", "line", np.array(panel.x.range), heights[[0, 0]]))
    _draw(canvas, heights, None, QUIET, teaching.objective.distance.is_plain)


def _misses(canvas: Canvas, values: Vector | None, colour: str) -> None:
    """For the fit itself, or for other parameter values."""
    teaching = canvas.teaching
    fit, objective = teaching.fit, teaching.objective
    if fit.n > MOST_STICKS:
        return
    columns, feet = canvas.at_rows, None
    if objective.distance.moves_x:
        (name,) = fit.spec.x
        if values is None:
            shift = fit.outcome.variables[name] - fit.problem.variables[name]
        else:
            shift = np.nan_to_num(objective.shift(values))
        feet = positions(columns[name]) + shift * (1000 * fit.dates[name].seconds if fit.dates else 1)
        columns = {**columns, name: column_of(feet, columns[name])}
    # A slanting stick has no true square where the axes differ in scale.
    squared = teaching.layers.squares and objective.distance.is_plain
    heights = fit.curve(columns, values) if values is None or feet is not None else canvas.heights(values)
    _draw(canvas, heights, feet, colour, squared)


def _draw(canvas: Canvas, heights: Vector, feet: Vector | None, colour: str, squared: bool) -> None:
    observed = canvas.teaching.fit.observed
    if observed.size > MOST_STICKS:
        return
    places: list[tuple[Panel, Vector]] = [
        (panel, positions(canvas.at_rows[name])) for name, panel in canvas.views.items()
    ]
    panel = canvas.main.panels[0]
    if panel.x.names and panel.points:
        places = [(panel, panel.points.x[canvas.teaching.fit.rows])]
    elif not places:  # Observed against fitted, where every curve is the diagonal.
        places, ends = [(panel, heights)], np.array(panel.y.range)
        panel.marks.append(Mark("rule", "line", ends, ends))
        if colour != FIT:
            panel.marks.append(Mark("dot", "dots", heights, observed, colour=colour))
    if colour != FIT:
        canvas.sticks_in_space(heights, colour)
    for panel, x in places:
        point = np.array([x, panel.drawn(observed)])
        foot = np.array([coarse(x if feet is None else feet, panel.x), coarse(panel.drawn(heights), panel.y)])
        if squared:
            panel.marks.append(_squares(panel, point, foot, colour))
        else:
            width = 3.5 if canvas.teaching.layers.squares else None
            panel.marks.append(Mark("miss", "sticks", point[0], point[1], foot[0], foot[1], colour, width))


def _squares(panel: Panel, point: Matrix, foot: Matrix, colour: str) -> Mark:
    """They stand away from the curve, except at the sides, where the chart's edge would cut them."""
    x, y = point
    above, rising = y > foot[1], (x - x.mean()) @ (y - y.mean()) > 0
    fifths = spread(panel.x, 6)
    leftward = ((above == rising) | (x > fifths[-2])) & (x > fifths[1])
    # A square lies to the left of a stick that is drawn upwards.
    start, end = np.where(above == leftward, [foot, point], [point, foot])
    return Mark("squares", "squares", start[0], start[1], end[0], end[1], colour)
