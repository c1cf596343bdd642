"""The description of a chart. Points are drawn by Plotly; marks change on every frame of a drag."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz.arrays import Mask, Rows, Vector
from lsviz.documents.outlook import Angle

Range = tuple[float, float]
Size = tuple[int, int]  # Width and height, in pixels.

_FEWEST_SAMPLES = 21  # A line of fewer is made of straight pieces, however steep.


class Box(NamedTuple):
    """In pixels, from the top left."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def holds(self, box: "Box") -> bool:
        return (
            self.left <= box.left <= box.right <= self.right
            and self.top <= box.top <= box.bottom <= self.bottom
        )

    def meets(self, box: "Box") -> bool:
        return (
            self.left < box.right
            and box.left < self.right
            and self.top < box.bottom
            and box.top < self.bottom
        )


@dataclass(frozen=True)
class Axis:
    key: str  # An axis holds still for as long as its key does, and panels with one x key share it.
    title: str
    range: Range
    kind: Literal["linear", "log", "date"] = "linear"
    column: str | None = None  # The column that a drag along this axis edits.
    names: tuple[str, ...] = ()  # For a text column, the values that stand at 0, 1, 2 and so on.
    brief: str = ""  # A title for a panel that has no room for the whole one.
    whole: bool = False  # It counts, as years or rows do, so no tick falls between two whole numbers.
    name: str = ""  # What a zoom is kept under. Unlike the key, it is the same in every session.

    @np.errstate(all="ignore")
    def shares(self, values: Vector) -> Vector:
        """0 at its start and 1 at its end."""
        low, high = self.range
        if self.kind == "log":
            low, high, values = np.log(low), np.log(high), np.log(values)
        return (values - low) / (high - low)


class Mark(Struct, frozen=True, omit_defaults=True):
    """A shape in the axes' own units, where NaN breaks a line or an area.

    Sticks run from (x, y) to (x2, y2), with x2 = x if it is absent. Whiskers are sticks with
    capped ends. Squares stand on sticks, and are square on the screen.
    A mark with a `handle` can be dragged, which sends a Grip of that name.
    """

    role: str  # A key of `styles.STYLES`.
    shape: Literal["line", "area", "sticks", "whiskers", "squares", "dots", "label"]
    x: Vector
    y: Vector
    x2: Vector | None = None
    y2: Vector | None = None
    colour: str | None = None
    width: float | None = None
    text: str = ""  # A label's words, a handle's spoken name, or another mark's entry in the legend.
    handle: str = ""
    dash: str | None = None  # In a picture, in place of its style's.


@dataclass(frozen=True, eq=False)
class Points:
    """Every array runs over all of the table's rows, so that a drag's frame does no work to make one."""

    x: Vector
    y: Vector
    shown: Mask
    used: Rows  # The others are hollow.
    altered: set[int] = field(default_factory=set)
    groups: NDArray[Any] | None = None
    labels: NDArray[Any] | None = None
    size: float | None = None  # In pixels, where the user has chosen one.
    in_greys: bool = False


@dataclass(eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: list[Mark] = field(default_factory=list)
    points: Points | None = None
    # If the points are adjusted for another x: where it draws a height for each of the fitted rows.
    adjust: Callable[[Vector], Vector] | None = None
    along: str = ""  # And then the column that it runs along.

    def drawn(self, heights: Vector) -> Vector:
        return self.adjust(heights) if self.adjust else heights

    def drawn_marks(self) -> list[Mark]:
        """Without the labels, which `layout.labels` places."""
        return [self._broken_at_poles(mark) for mark in self.marks if mark.shape != "label"]

    def _broken_at_poles(self, mark: Mark) -> Mark:
        """A curve that leaps clean across the panel between two of its samples is not joined there."""
        if mark.shape != "line" or mark.x.size < _FEWEST_SAMPLES:
            return mark
        y, (bottom, top) = mark.y, self.y.range
        leaps = np.flatnonzero((np.minimum(y[:-1], y[1:]) < bottom) & (np.maximum(y[:-1], y[1:]) > top)) + 1
        if not leaps.size:
            return mark
        return replace(mark, x=np.insert(mark.x, leaps, np.nan), y=np.insert(y, leaps, np.nan))


class Reading(NamedTuple):
    """What Read off says at one place."""

    heading: str
    by_group: dict[str, str]


@dataclass(eq=False)
class Chart:
    name: str
    panels: list[Panel]  # Row by row.
    rows: tuple[float, ...] = ()  # Their relative heights. With none, the panels are tiled to suit the space.
    # The first is shown. The layout keeps room for the others, which are from elsewhere on the curve.
    readings: list[Reading] = field(default_factory=list)


class Pointed(NamedTuple):
    """The point of a 3D view that is under the pointer, or in the user's hand."""

    at: tuple[float, ...]
    text: str


@dataclass(eq=False)
class Space:
    """A rotatable 3D view, as Plotly traces that hold arrays."""

    name: str
    axes: tuple[Axis, Axis, Axis]
    traces: list[dict[str, Any]]
    angle: Angle = field(default_factory=Angle)
    rows: Rows | None = None  # Of the data's points, if it shows them. They are its first trace.
    pointed: Pointed | None = None


@dataclass(eq=False)
class Board:
    charts: list[Chart | Space]  # The first takes the large place, and the others go beside it.
    # HTML by place: equation, scores, alterations, layers, coefficients, meaning, change, footnote.
    # A live frame leaves out the regions that wait for the end of the gesture.
    regions: dict[str, Markup]
