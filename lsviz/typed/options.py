"""The choices that reading makes, and the question that is asked when the file cannot settle one."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from lsviz.errors import LsvizError

DecimalMark = Literal[".", ",", "both"]
Clock = Literal["h:m", "m:s"]
ColumnKind = Literal["number", "date", "text"]


class ReadOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """None means "work it out". Lines are counted from 1, as an editor or a spreadsheet shows them."""

    sheet: str | None = None
    separator: str | None = None  # One character or its name, such as "tab". A space means aligned columns.
    encoding: str | None = None  # Of a text file, by any name that Python knows.
    decimal: DecimalMark | None = None  # Settles 1,234 and 1.234; other numbers have only one reading.
    day_first: bool | None = None
    clock: Clock | None = None  # What 12:30 means.
    cells: str | None = None  # Such as "B3:E40", to be taken as they are.
    header_row: Annotated[int, Meta(ge=0)] | None = None  # The line of names; 0 if there is none.
    last_row: Annotated[int, Meta(ge=1)] | None = None  # The last line of data.
    keep_codes: bool = False  # Keep -999 and the like as numbers.
    keep_totals: bool | None = None  # Keep a row that is called Total, but does not add up.
    transpose: bool | None = None
    plate: bool | None = None  # Whether a grid of 8 × 12 is a plate's wells.
    kinds: dict[str, ColumnKind] = {}  # By a column's name in the table. A cell of another kind is blank.


UNSETTLED = ReadOptions()


class AmbiguousFile(LsvizError):
    """The file has more than one reading. `answers` maps a button's label to the options that give it."""

    def __init__(
        self, question: str, setting: str = "", answers: dict[str, ReadOptions] | None = None
    ) -> None:
        super().__init__(f"{question} {setting}".strip())
        self.question = question
        self.answers = answers or {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.question,), {"args": self.args, "answers": self.answers}
