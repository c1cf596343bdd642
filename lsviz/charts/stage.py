"""All that one drawing of the board depends on, and the pieces that every kind of chart takes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsviz import limits
from lsviz.analysis.fit_columns import DiagnosedFit
from lsviz.analysis.results.fit import Fit
from lsviz.arrays import Columns, Rows, Vector
from lsviz.charts.audience import Audience
from lsviz.charts.axes import Framing
from lsviz.charts.layout.fonts import SCREEN, Font
from lsviz.charts.layout.panels import Layout
from lsviz.charts.layout.space import SpaceLayout
from lsviz.charts.parts import Axis, Chart, Points, Size
from lsviz.charts.styles import GROUP_COLOURS, group_colour
from lsviz.documents.document import View
from lsviz.documents.levels import levels
from lsviz.documents.study import Study
from lsviz.documents.table import column_of, is_text, positions, row_count


@dataclass(frozen=True)
class Series:
    """One curve: the whole data's, or one group's."""

    colour: str | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""  # As in the legend.


@dataclass(eq=False)
class Stage:
    study: Study
    framing: Framing = field(default_factory=Framing)
    pinned: Mapping[str, Fit] = field(default_factory=dict)
    before: Fit | None = None  # "What if": the fit as it was.
    rivals: tuple[Fit, ...] = ()  # Models as good as this one, which fan out past the data.
    without: Fit | None = None  # The fit without the point under the pointer.
    hovered: int | None = None  # The row under the pointer.
    held: int | None = None  # The row in the user's hand.
    scale: float = 1.0  # Enlarges type, points and lines for a room.
    presenting: bool = False
    font: Font = SCREEN
    locked: bool = False  # The points cannot be changed.
    audience: Audience | None = None
    sizes: Mapping[str, Size] = field(default_factory=dict)  # Of the charts on the screen, by name.
    layouts: dict[str, Layout | SpaceLayout] = field(
        default_factory=dict
    )  # As last sent. A drag keeps to them.
    backdrop: Chart | None = None  # The main axes as last sent, for the sliders of x to draw over.
    version: int = 0  # The number of the last command that this reflects.
    live: bool = False  # A frame of a gesture, which leaves out whatever can wait for its end.

    @property
    def view(self) -> View:
        return self.study.document.view

    @property
    def fit(self) -> DiagnosedFit | None:
        return self.study.visible_fit

    @property
    def is_students(self) -> bool:
        return bool(self.audience and self.audience.student is not None)

    def y_axis(self, reach: Sequence[Vector] = ()) -> Axis:
        return self.framing.column_axis(
            self.study, self.study.spec.y, self.view.y_label, self.view.log_y, reach
        )

    def points(self, x: Vector, y: Vector | None = None) -> Points:
        study, document = self.study, self.study.document
        taken = study.spec.inputs
        labels = (column for name, column in study.columns.items() if is_text(column) and name not in taken)
        return Points(
            x,
            positions(study.columns[study.spec.y]) if y is None else y,
            study.shown,
            study.fit.rows if study.fit else np.flatnonzero(study.use),
            document.edits.altered_rows(document.table),
            study.columns[study.colour_by] if study.colour_by else None,
            None if self.is_students else next(labels, None),  # They get only what is drawn.
        )

    def by_colour(self, fit: Fit) -> list[tuple[str | None, Rows | slice]]:
        """The places among the fitted rows of the points of each colour."""
        if (name := self.study.colour_by) is None:
            return [(None, slice(None))]
        shades = levels(self.study.columns[name]).index[fit.rows] % len(GROUP_COLOURS)
        return [(group_colour(i), np.flatnonzero(shades == i)) for i in np.unique(shades).tolist()]

    def series(self) -> list[Series]:
        name, fit = self.study.colour_by, self.study.fit
        if name is None or fit is None:
            return [Series()]
        found = levels(self.study.columns[name])
        fitted = np.flatnonzero(np.bincount(found.index[fit.rows]))[: limits.GROUPS]
        return [Series(group_colour(i), {name: found.values[i]}, found.names[i]) for i in fitted.tolist()]


def columns_at(fit: Fit, along: Mapping[str, Vector], series: Series) -> Columns:
    """Rows at which to read a fit: these places on the axes, and a typical value of every other x."""
    size = len(next(iter(along.values())))
    result = {}
    for name in fit.spec.inputs:
        column = fit.columns[name]
        if name in along:
            result[name] = column_of(along[name], column)
        else:
            value = series.fixed[name] if name in series.fixed else _typical(column[fit.rows], name, fit)
            result[name] = np.full(size, value, dtype=column.dtype)
    return result


def over_all_rows(fit: Fit, values: Vector) -> Vector:
    """Values for the fitted rows, with NaN for the table's other rows."""
    result = np.full(row_count(fit.columns), np.nan)
    result[fit.rows] = values
    return result


def _typical(column: NDArray[Any], name: str, fit: Fit) -> Any:
    if is_text(column) or name == fit.spec.group:
        return column[0]
    return column_of([positions(column).mean()], column)[0]
