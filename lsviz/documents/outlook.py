"""Where the charts are seen from: their zoom, and the angle of each 3D view."""

from typing import Annotated, Literal

from msgspec import Meta

from lsviz.spec import Record

SpaceName = Literal["surface", "landscape in 3D"]

OF_A_COLUMN = "column/"  # How the name of an axis starts if it shows data, and not a result of the model.
STEEPEST = 89.0  # From straight above, a height would have no length on the screen at all.
MOST_AXES = 200
End = Annotated[float, Meta(ge=-1e308, le=1e308)]


class Angle(Record, frozen=True):
    """In degrees. At 0 and 0 the first x runs to the right, and the second straight away from the eye."""

    around: Annotated[float, Meta(ge=-180, le=180)] = -30.0
    above: Annotated[float, Meta(ge=-STEEPEST, le=STEEPEST)] = 20.0


class Zoomed(Record, frozen=True):
    axis: str
    low: End
    high: End


class Outlook(Record, frozen=True):
    zoom: Annotated[tuple[Zoomed, ...], Meta(max_length=MOST_AXES)] = ()
    angles: Annotated[tuple[tuple[SpaceName, Angle], ...], Meta(max_length=2)] = ()

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {each.axis: (each.low, each.high) for each in self.zoom}

    def angle_of(self, space: SpaceName) -> Angle:
        return dict(self.angles).get(space, Angle())
