"""What a view asks of a class. It is part of the document; the answers are not."""

from typing import Annotated, Literal

from msgspec import Meta

from lsviz import limits
from lsviz.spec import Record

LONGEST_WORDS = 500
LONGEST_OPTION = 80
MOST_OPTIONS = 8
LARGEST = 1e100  # Of a number in an answer. Sums of their squares are still doubles.

Kind = Literal["guess", "measure", "sample", "predict", "answer"]
Key = Annotated[str, Meta(max_length=64)]
Words = Annotated[str, Meta(max_length=LONGEST_WORDS)]
Option = Annotated[str, Meta(max_length=LONGEST_OPTION)]
Options = Annotated[tuple[Option, ...], Meta(max_length=MOST_OPTIONS)]
Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]


class Question(Record, frozen=True):
    id: Key  # Answers are filed under it, so they follow it through any change to the scenes.
    kind: Kind
    words: Words = ""
    choices: Options = ()  # With none, an answer is a sentence.
    at: Number | None = None  # The x at which y is to be predicted. With none, the whole curve is.


class Pool(Record, frozen=True):
    """The rows that a class measures join the table, and stay there when the view asks something else."""

    id: Key
    # Where each value of a row goes. "" holds the place of a column that has gone.
    columns: Annotated[tuple[str, ...], Meta(max_length=limits.COLUMNS)]
    teams: Options = ()
    team: str = ""  # The column that holds them.
    screened: bool = True  # A row that is wildly far from the others waits off the chart.
    replaces: bool = False  # The table's own rows only stand in until the class has sent a few.
