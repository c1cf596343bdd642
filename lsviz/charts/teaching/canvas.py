"""What every layer draws on, and the drawing that they share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from markupsafe import Markup

from lsviz.arrays import Columns, Matrix, Vector
from lsviz.charts.axes import spread
from lsviz.charts.markup import tag
from lsviz.charts.parts import Axis, Board, Chart, Mark, Panel, Space
from lsviz.charts.several_x import sheet
from lsviz.charts.stage import Stage, columns_at
from lsviz.documents.teaching import Teaching

_ALONG_A_CURVE = 200
_ALONG_MANY_CURVES = 60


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
        return {name: fit.columns[name][fit.rows] for name in (*fit.spec.x, fit.spec.group) if name}

    def say(self, text: str, name: str | None = None) -> None:
        self.words.append(tag("p", text, data_layer=name))

    def curves(self, role: str, values: Matrix) -> None:
        """The model at other parameter values: one set, or one in each row."""
        fit, sets = self.teaching.fit, np.atleast_2d(values)
        for name, panel in self.views.items() if sets.size else ():
            straight = (
                fit.r is not None and not fit.model.inverse and "log" not in (panel.x.kind, panel.y.kind)
            )
            x = spread(panel.x, 2 if straight else _ALONG_A_CURVE if len(sets) == 1 else _ALONG_MANY_CURVES)
            y = [fit.curve(columns_at(fit, {name: x}, series), sets) for series in self.stage.series()]
            panel.marks.append(lines(role, panel, x, np.vstack(y)))

    def sheet(self, values: Vector, colour: str) -> None:
        """The same in the 3D view, if there is one."""
        space = self.board.charts[0]
        if isinstance(space, Space):
            space.traces += [
                sheet(self.stage, space.axes, self.teaching.fit, colour, series, values)
                for series in range(len(self.stage.series()))
            ]


def lines(role: str, panel: Panel, x: Vector, y: Matrix, colour: str | None = None, text: str = "") -> Mark:
    """One mark for any number of curves, each a row of y."""
    x, y = np.tile(np.append(x, np.nan), len(y)), np.column_stack([y, np.full(len(y), np.nan)]).ravel()
    return Mark(role, "line", coarse(x, panel.x), coarse(y, panel.y), colour=colour, text=text)


def coarse(values: Vector, axis: Axis) -> Vector:
    """Without the digits that are far below a pixel, which would be most of a frame's size."""
    if axis.kind == "log":
        return values
    decimals = 4 - np.floor(np.log10(axis.range[1] - axis.range[0]))
    return np.round(values, int(decimals)) if abs(decimals) < 20 else values


def one(value: float) -> Vector:
    return np.array([value], dtype=float)
