"""A file's cells, for choosing the table by eye. Of a long file, those where something begins or ends."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from lsviz.arrays import Mask
from lsviz.cells.grid import Grid
from lsviz.errors import LsvizError
from lsviz.tables.reader import open_source
from lsviz.tables.workbooks.sheets import Workbook, is_workbook
from lsviz.typed.kinds import MISSING, NUMBER
from lsviz.typed.options import AmbiguousFile, ReadOptions

FIRST_LINES, LAST_LINES, MOST_LINES = 40, 5, 300
FIRST_COLUMNS, LAST_COLUMNS = 40, 3
EDGES = 30
CHARACTERS = 100


@dataclass(frozen=True)
class Preview:
    choices: ReadOptions  # With the sheet, encoding and separator that gave these cells.
    sheets: tuple[str, ...] = ()
    columns: list[int] = field(default_factory=list)
    lines: dict[int, list[str]] = field(default_factory=dict)


def preview(data: bytes | str, options: ReadOptions, rows: Mask | None) -> Preview:
    """`rows` are the lines in use. A file that cannot be split into cells gives none."""
    try:
        source = open_source(data, options)
    except AmbiguousFile as question:  # Until it is answered, the cells of one answer.
        return preview(data, [*question.answers.values()][-1], rows)
    except LsvizError:
        if isinstance(data, bytes) and is_workbook(data):
            with suppress(LsvizError):  # Another sheet may do.
                return Preview(options, Workbook(data).sheets)
        return Preview(options)
    grid, every = source.grid, range(source.grid.width)
    columns = sorted({*every[:FIRST_COLUMNS], *every[-LAST_COLUMNS:]})
    lines = range(grid.height) if grid.height <= MOST_LINES else _telling_lines(grid, columns, rows)
    cells = {line: [cell[:CHARACTERS] for cell in grid.line(line, columns)] for line in lines}
    return Preview(source.choices, source.sheets, columns, cells)


def _telling_lines(grid: Grid, columns: list[int], rows: Mask | None) -> list[int]:
    kinds = np.minimum(grid.kinds[columns], NUMBER)
    kinds[kinds == MISSING] = NUMBER
    whole = kinds.max(axis=0)
    edges = []
    for signal, most in [(rows, EDGES), (whole, EDGES), *((column, 3) for column in kinds)]:
        if signal is not None:
            changes = np.flatnonzero(signal[1:] != signal[:-1]) + 1
            edges += [*changes[-1:].tolist(), *changes[:most].tolist()]
    every = range(grid.height)
    wanted = chain(every[:FIRST_LINES], every[-LAST_LINES:], *(every[max(n - 2, 0) : n + 2] for n in edges))
    return sorted(islice(dict.fromkeys(wanted), MOST_LINES))
