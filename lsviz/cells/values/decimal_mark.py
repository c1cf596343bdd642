"""Whether the mark in 1,234 or 1.234 is for decimals or thousands, decided once for the whole table."""

import re
from collections.abc import Iterator
from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from lsviz.arrays import Rows
from lsviz.cells.layout.finding import Layout
from lsviz.typed.kernels import Cells, matches, picked, stripped
from lsviz.typed.kinds import MEASURE, NOTED, NUMBER
from lsviz.typed.numerals import DOLLARS_OR_POUNDS, DOUBTFUL, without_notes
from lsviz.typed.options import AmbiguousFile, DecimalMark, ReadOptions

OTHER = {".": ",", ",": "."}
_WORD = {".": "point", ",": "comma"}
GROUPED = "mark thousands"


class Marks:
    def __init__(self, layout: Layout, names: dict[int, str]) -> None:
        """`names` has the columns of numbers."""
        self._layout, self._grid, self._names = layout, layout.shape.grid, names

    def settle(self, options: ReadOptions) -> tuple[DecimalMark, str]:
        """Corrects the grid's values, and returns the decimal mark with a remark for the summary."""
        present = [mark for mark in OTHER if any(self._holding(mark))]
        if options.separator == "," and not present and options.decimal is None:
            self._refuse_split_decimals(options)
        decimal = options.decimal or self._decide(present, options)
        remarks = {".": [], ",": ["decimal comma"], "both": ["decimal points and commas"]}[decimal]
        if decimal != "both" and OTHER[decimal] in present:
            for column, lines, cells in self._holding(OTHER[decimal]):
                place = column, lines[matches(cells, DOUBTFUL)]
                self._grid.values[place] = np.rint(self._grid.values[place] * 1000)
            remarks.append(f"{_WORD[OTHER[decimal]]}s {GROUPED}")
        return decimal, ", ".join(remarks)

    def _holding(self, mark: str) -> Iterator[tuple[int, Rows, Cells]]:
        """A column's lines and numbers, a stretch at a time, so that a search can stop at its first find."""
        for column, lines, chunk in self._grid.stretches(self._names, mark):
            kinds = self._grid.kinds[column, lines]
            found = self._layout.rows[lines] & (kinds >= NUMBER) & (kinds <= MEASURE)
            found &= matches(chunk, rf".*\d[{mark}].*|\W*[{mark}]\d.*")
            if found.any():
                cells = stripped(picked(chunk, found))
                bare = without_notes(cells) if (kinds == NOTED).any() else cells
                yield column, lines.start + np.flatnonzero(found), bare

    def _first(self, mark: str, pattern: str, doubtful: bool = False) -> tuple[int, str] | None:
        """The column and text of the first such number, among those with two readings or with one."""
        parts = self._holding(mark)
        # The first in doubt may settle the mark, so it must not depend on where the stretches end.
        for column, _, cells in sorted(parts, key=itemgetter(0)) if doubtful else parts:
            if (found := matches(cells, pattern) & (matches(cells, DOUBTFUL) == doubtful)).any():
                return column, str(cells[found.argmax()])
        return None

    def _decide(self, present: list[str], options: ReadOptions) -> DecimalMark:
        if not present or (present == ["."] and options.separator == ","):
            return "."
        proved = {mark for mark in present if self._first(mark, rf"[^{mark}]*[{mark}][^.,]*")}
        proved |= {
            OTHER[mark] for mark in {*present} - proved if self._first(mark, rf".*[{mark}]\d+[{mark}].*")
        }
        point, comma = "." in proved, "," in proved
        if point != comma:
            return "." if point else ","
        doubts = {mark: doubt for mark in present if (doubt := self._first(mark, ".*", doubtful=True))}
        if not doubts:
            return "both"
        if len(present) == 1 and not point:
            column, example = doubts[present[0]]
            # Beside 987, 1,234 is most likely in the thousands.
            cells = self._grid.text(column, self._layout.rows)
            beside_hundreds = matches(cells, r"[^\d.,]*[1-9]\d\d[^\d.,]*").any()
            if present == [","] and (beside_hundreds or re.match(DOLLARS_OR_POUNDS, example)):
                return "."
            if present == ["."] and not beside_hundreds and options.separator != ";":
                return "."
        raise self._question(doubts, options)

    def _question(self, doubts: dict[str, tuple[int, str]], options: ReadOptions) -> AmbiguousFile:
        setting = 'Set decimal (--decimal) to the decimal mark, "." or ",".'
        point, comma = replace(options, decimal="."), replace(options, decimal=",")
        if len(doubts) == 1:
            [(mark, (_, example))] = doubts.items()
            decimals, thousands = (point, comma) if mark == "." else (comma, point)
            return AmbiguousFile(
                f"The {_WORD[mark]} in {example} could mark decimals or thousands. Choose which.",
                setting,
                {
                    f"Decimals ({example.replace(mark, '.')})": decimals,
                    f"Thousands ({example.replace(mark, '')})": thousands,
                },
            )
        (column, with_point), (other, with_comma) = doubts["."], doubts[","]
        place = f"The {self._names[column]} column" if column == other else "The table"
        return AmbiguousFile(
            f"{place} mixes points and commas, such as {with_point} and {with_comma}. "
            "Choose which marks decimals.",
            setting.replace('"." or ","', '".", "," or "both"'),
            {"Both": replace(options, decimal="both"), "The point": point, "The comma": comma},
        )

    def _refuse_split_decimals(self, options: ReadOptions) -> None:
        """Whole numbers only, and more of them than there are names: 1,5,12 under "time,distance"."""
        grid, layout = self._grid, self._layout
        for column in layout.past_names:
            numbers = layout.rows & (grid.kinds[column] == NUMBER)
            if numbers.any():
                if not matches(grid.text(column, numbers), r"\d+(?:[eE][-+]?\d+)?").all():
                    return
                line = int(numbers.argmax())
                raise AmbiguousFile(
                    f"Commas seem to mark both columns and decimals: line {line + 1} has more values than "
                    "there are names. Save with semicolons or paste from the spreadsheet.",
                    'If commas only separate columns, set decimal (--decimal) to ".".',
                    {"Commas only separate columns": replace(options, decimal=".")},
                )
