"""The whole of a user's work. Undo, files, links, scenes and lessons all hold this one value."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from lsviz import limits
from lsviz.arrays import Columns
from lsviz.documents.asking.question import Pool, Question
from lsviz.documents.derived import Derived, definitions
from lsviz.documents.edits import Edits
from lsviz.documents.figure_settings import FigureSettings
from lsviz.documents.numbering import with_row_numbers
from lsviz.documents.outlook import OF_A_COLUMN, Outlook
from lsviz.documents.plates.plate import MADE, Plate
from lsviz.documents.shaping import Shaping
from lsviz.documents.table import Table
from lsviz.documents.teaching.layers import Layers
from lsviz.errors import LsvizError
from lsviz.models.families import family_of
from lsviz.spec import Model, Record, Spec
from lsviz.wording import counted, listed

MOST_SCENES = 100
MOST_SET_ASIDE = 20
LONGEST_LABEL = 2_000

Label = Annotated[str, Meta(max_length=LONGEST_LABEL)]
S = TypeVar("S", bound=Struct)


class View(Record, frozen=True):
    """How the fit is shown. Nothing here changes it."""

    residual_bars: bool = True
    residual_plot: Literal["auto", "bars", "dots"] = "auto"  # "auto" is dots where an x repeats.
    replicates: Literal["points", "means"] | None = None  # None until the user says that there are any.
    confidence_band: bool = True
    prediction_band: bool = False
    tests: bool = False  # t and p in the coefficient table
    run_order: int = 0  # The column that sorts the table of runs, from 1. Below 0 it sorts downwards.
    log_x: bool = False
    log_y: bool = False
    extend: Annotated[float, Meta(ge=0, le=10)] = 0.0  # Past the data, as a share of their span.
    probe: float | None = None  # The x at which a handle reads off the curve.
    title: Label = ""
    x_label: Label = ""
    y_label: Label = ""
    heading: Literal["auto", "both", "sentence", "equation"] = "auto"  # What a room reads over the chart.
    layers: Layers = Layers()
    figure: FigureSettings = FigureSettings()
    question: Question | None = None  # For a class.
    free: bool = False  # Its students may move their own copy's points and sliders.


class Pin(Record, frozen=True):
    """A fit kept for comparison, as all that it takes to make it again."""

    name: Label
    spec: Spec
    edits: Edits
    shaping: Shaping


class Scene(Record, frozen=True):
    name: Label
    caption: Label
    document: "Document"


class Document(Record, frozen=True):
    table: Table
    spec: Spec
    edits: Edits = Edits()
    shaping: Shaping = Shaping()
    view: View = View()
    pins: Annotated[tuple[Pin, ...], Meta(max_length=limits.PINS)] = ()
    before: Pin | None = None  # The faint curve of "what if".
    scenes: Annotated[tuple[Scene, ...], Meta(max_length=MOST_SCENES)] = ()
    scene: Annotated[int, Meta(ge=0)] | None = None  # The one on show, perhaps changed since.
    set_aside: tuple["Document", ...] = ()  # The unsaved views that steps to scenes left behind.
    shelved: tuple[Model, ...] = ()  # The last model of each other kind.
    questions: tuple[tuple[str, str], ...] = ()  # Predict's boxes: what each is about, and its text.
    outlook: Outlook = Outlook()
    pool: Pool | None = None

    def __post_init__(self) -> None:
        if self.scene is not None and self.scene >= len(self.scenes):
            raise ValueError("it shows a scene that it does not have")

    @property
    def fit_key(self) -> tuple[Table, Pin]:
        """All that the fit depends on."""
        return self.table, self.pinned("")

    def fits_like(self, other: "Document") -> bool:
        return self.fit_key == other.fit_key

    def seen_like(self, other: "Document") -> "Document":
        """From the other's angles, and at as much of its zoom as is still of the same things."""

        def subject(each: Document) -> tuple[Any, ...]:
            return each.table, each.shaping, each.spec.x, each.spec.y, each.spec.numbering, each.view.extend

        zoom = other.outlook.zoom if subject(self) == subject(other) else ()
        if self.spec.model != other.spec.model:
            zoom = tuple(each for each in zoom if each.axis.startswith(OF_A_COLUMN))
        outlook = replace(other.outlook, zoom=zoom)
        return self if outlook == self.outlook else replace(self, outlook=outlook)

    def pinned(self, name: str) -> Pin:
        return Pin(name, self.spec, self.edits, self.shaping)

    def as_pinned(self, pin: Pin) -> "Document":
        return replace(self, spec=pin.spec, edits=pin.edits, shaping=pin.shaping)

    @property
    def plate(self) -> Plate | None:
        plate = self.shaping.plate
        return plate if plate and plate.suits(self.table) else None

    @property
    def own_names(self) -> tuple[str, ...]:
        """The columns that new ones start from."""
        numbering, names = self.spec.numbering, (*self.table.columns, *(MADE if self.plate else ()))
        return (numbering.name, *names) if numbering else names

    def own_columns(self) -> Columns:
        columns = with_row_numbers(self.edits.applied_to(self.table), self.spec.numbering)
        return (
            self.plate.widened(columns, self.edits.left_out | self.edits.deleted) if self.plate else columns
        )

    def new_columns(self) -> tuple[Derived, ...]:
        """Empty while any formula is at fault, which the study reports."""
        try:
            return definitions(self.shaping.formulas, self.own_names)
        except LsvizError:
            return ()

    def describe(self, title: str = "") -> str:
        """Enough to tell apart several pieces of work on one file."""
        table, spec = self.table, self.spec
        parts = (title or table.name, counted(table.size or self.edits.added, "row"))
        fitted = f"{spec.y} against {listed(spec.x) or 'nothing'}"
        return " · ".join(
            filter(None, [*parts, fitted, family_of(spec.model).label, self.edits.summary(table)])
        )

    def inner(self) -> list["Document"]:
        """The documents that this one holds."""
        return [*(scene.document for scene in self.scenes), *self.set_aside]

    def cell_count(self) -> int:
        return sum(table.cell_count for table in self.tables())

    def tables(self) -> set[Table]:
        pins = (*self.pins, *filter(None, [self.before]))
        tests = (each.test_table for each in (self.shaping, *(pin.shaping for pin in pins)))
        return {self.table, *filter(None, tests)}.union(*(document.tables() for document in self.inner()))


def changed(record: S, path: str, value: Any) -> S:
    """A copy with one field replaced, named by a dotted path such as "spec.options.loss"."""
    field, _, rest = path.partition(".")
    return replace(record, **{field: changed(getattr(record, field), rest, value) if rest else value})
