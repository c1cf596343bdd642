"""What every layer draws on, and the drawing that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from markupsafe import Markup

from lsviz.analysis.results.fit import Fit
from lsviz.analysis.results.memory import remembered
from lsviz.arrays import Columns, Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.html.markup import tag
from lsviz.charts.parts import Axis, Board, Chart, Mark, Panel, Space
from lsviz.charts.plotly import traces3d
from lsviz.charts.stage import Stage, columns_at
from lsviz.charts.views.fit_marks import MOST_STICKS, samples
from lsviz.charts.views.two_x import sheet
from lsviz.documents.table import positions
from lsviz.documents.teaching.teaching import Teaching
from lsviz.formulas.printing import show

_THINNING = 3  # Of the places along each curve, when there are many curves.


@dataclass(eq=False)
class Canvas:
    stage: Stage
    board: Board
    teaching: Teaching
    with_spaces: bool
    words: list[Markup] = field(default_factory=list)

    @cached_property
    def main(self) -> Chart:
        return next(chart for chart in self.board.charts if isinstance(chart, Chart))

    @cached_property
    def views(self) -> dict[str, Panel]:
        """The panels that show y against an x, by that x. With more than two x there are none."""
        axes = self.stage.study.axes
        return dict(zip(axes, self.main.panels, strict=False)) if len(axes) <= 2 else {}

    @cached_property
    def at_rows(self) -> Columns:
        fit = self.teaching.fit
        return {name: fit.columns[name][fit.rows] for name in fit.spec.inputs}

    def heights(self, values: Vector) -> Vector:
        """At the fitted rows, for other parameter values."""
        fit = self.teaching.fit
        if fit.n > MOST_STICKS:  # Too large to keep.
            return fit.curve(self.at_rows, values)
        return remembered(fit, "at rows", None, lambda: fit.curves_at(self.at_rows))(values)

    def say(self, text: str, name: str | None = None) -> None:
        self.words.append(tag("p", text, data_layer=name))

    def explain(self, why_not: str) -> None:
        self.words.append(tag("p", why_not, class_="lsviz-note", data_layer="why not"))

    def curves(self, role: str, values: Matrix) -> None:
        """The model at other parameter values: one set, or one in each row."""
        sets = np.atleast_2d(values)
        for name, panel in self.views.items() if sets.size else ():
            many, axes = len(sets) > 1, (panel.x.range, panel.x.kind, panel.y.kind)
            along = partial(self._along, name, panel, many)
            x, curves = remembered(self.teaching.fit, ("along", name, many), axes, along)
            panel.marks.append(lines(role, panel, x, np.vstack([curve(sets) for curve in curves])))

    def _along(self, name: str, panel: Panel, many: bool) -> tuple[Vector, list[Callable[[Vector], Vector]]]:
        fit = self.teaching.fit
        if fit.r is not None and not fit.model.inverse and "log" not in (panel.x.kind, panel.y.kind):
            x = spread(panel.x, 2)
        else:
            x = samples(fit, panel.x)[:: _THINNING if many else 1]
            x[-1] = panel.x.range[1]
        return x, [fit.curves_at(columns_at(fit, {name: x}, series)) for series in self.stage.series()]

    def sheet(self, values: Vector, colour: str) -> None:
        """The same in the 3D view, if there is one."""
        space = self.board.charts[0]
        if isinstance(space, Space):
            space.traces += [
                sheet(self.stage, space.axes, self.teaching.fit, colour, series, values)
                for series in range(len(self.stage.series()))
            ]

    def sticks_in_space(self, heights: Vector, colour: str) -> None:
        space = self.board.charts[0]
        if isinstance(space, Space):
            points = [*(positions(self.at_rows[name]) for name in self.views), self.teaching.fit.observed]
            space.traces.append(traces3d.sticks(space.axes, points, heights, colour, 3))


def lines(role: str, panel: Panel, x: Vector, y: Matrix, colour: str | None = None, text: str = "") -> Mark:
    """One mark for any number of curves, each a row of y."""
    broken = np.full((2, len(y), x.size + 1), np.nan)
    broken[0, :, :-1], broken[1, :, :-1] = x, y
    x, y = broken.reshape(2, -1)
    return Mark(role, "line", coarse(x, panel.x), coarse(y, panel.y), colour=colour, text=text)


def coarse(values: Vector, axis: Axis) -> Vector:
    """Without the digits that are far below a pixel, which would be most of a frame's size."""
    if axis.kind == "log":
        return values
    decimals = 4 - np.floor(np.log10(axis.range[1] - axis.range[0]))
    return values.round(int(decimals)) if abs(decimals) < 20 else values


def left_side(fit: Fit) -> str:
    """What the model's terms add up to: y, or a function of it."""
    model = fit.model
    return fit.spec.y if model.plain or not model.inverse else show(model.left, "display")


def one(value: float) -> Vector:
    return np.array([value], dtype=float)
