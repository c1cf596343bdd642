"""The settings of the picture that Share saves. One that does not suit the columns or the model rests."""

from typing import Annotated

from msgspec import Meta

from lsviz import limits
from lsviz.documents.edits import Row
from lsviz.spec import Model, Record, Spec

MOST_LABELS = 40
LONGEST_WORDS = 80
PRESETS = {"Slide": (33.87, 19.05), "Paper": (16.51, 11.43)}  # 13⅓ × 7½ and 6½ × 4½ inches.

Centimetres = Annotated[float, Meta(ge=5, le=60)]
Share = Annotated[float, Meta(ge=0, le=1)]
Words = Annotated[str, Meta(max_length=LONGEST_WORDS)]
Names = Annotated[tuple[str, ...], Meta(max_length=2 * limits.PARAMETERS)]


class AxisLimits(Record, frozen=True):
    """They belong to a column, on whichever axis it lies."""

    column: str
    low: float | None = None
    high: float | None = None


class Renaming(Record, frozen=True):
    """Names with units, such as "k (N/m)" for the slope, which hold only for these columns and this model."""

    x: tuple[str, ...]
    y: str
    model: Model
    names: Annotated[tuple[tuple[str, Words], ...], Meta(max_length=2 * limits.PARAMETERS)]


class FigureSettings(Record, frozen=True):
    width: Centimetres = PRESETS["Slide"][0]
    height: Centimetres = PRESETS["Slide"][1]
    # In points. Where these two are None, they suit the width.
    type_size: Annotated[float, Meta(ge=5, le=48)] | None = None
    marker_size: Annotated[float, Meta(ge=1, le=24)] | None = None
    black_and_white: bool = False
    axes: Annotated[tuple[AxisLimits, ...], Meta(max_length=limits.COLUMNS)] = ()
    equation: bool = True
    scores: bool = True
    residuals: bool | None = None  # None follows the board.
    # The box holds the user's own derived quantities and the `listed` names, less the `unlisted`.
    listed: Names = ()
    unlisted: Names = ()
    renaming: Renaming | None = None
    two_figures: bool = False  # In every error, and not only in one that begins with a 1.
    box: tuple[Share, Share] | None = None  # How far across and up it is, of the way that it can go.
    # Rows, each with its own words or with none, which stands for its cell of the column `label_by`.
    labels: Annotated[tuple[tuple[Row, Words], ...], Meta(max_length=MOST_LABELS)] = ()
    label_by: str | None = None

    @property
    def preset(self) -> str | None:
        return next((name for name, size in PRESETS.items() if size == (self.width, self.height)), None)

    @property
    def has_own_words(self) -> bool:
        """They outlast the row or the model that they were typed for."""
        return self.renaming is not None or any(words for _, words in self.labels)

    def limits_of(self, column: str) -> AxisLimits:
        return next((each for each in self.axes if each.column == column), AxisLimits(column))

    def names_for(self, spec: Spec) -> dict[str, str]:
        given = self.renaming
        suits = given and (given.x, given.y, given.model) == (spec.x, spec.y, spec.model)
        return dict(given.names) if given and suits else {}
