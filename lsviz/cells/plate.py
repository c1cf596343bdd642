"""A plate reader's grids of 8 × 12 wells, found among whatever else its file holds."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from lsviz.cells.addresses import address, rectangle
from lsviz.cells.chosen import chosen_layout
from lsviz.cells.grid import Grid
from lsviz.cells.reading import Account, Place, Source, read_layout
from lsviz.errors import LsvizError
from lsviz.typed.kinds import BLANK, MISSING, NUMBER, TEXT
from lsviz.typed.options import AmbiguousFile, ColumnKind, ReadOptions
from lsviz.wording import counted, first_few, listed, unused_name

LETTERS, ACROSS = "ABCDEFGH", 12
WELLS = tuple(f"{letter}{number}" for letter in LETTERS for number in range(1, ACROSS + 1))
WELL, SIGNAL = "well", "signal"

_MOST_LINES, _MOST_COLUMNS = 1_000, 100  # A larger file is a table, and is not searched.
_MOST_GRIDS = 20
_MOST_INTERLEAVED = 8
_LONGEST_LABEL = 30
_MOST_NAMED = 4
_PART_READ = "<>"  # In the corner of Tecan's grids, which hold only the wells that were read.
# What else may stand there. Any other word names the rows of a table, such as shops A to H by month.
_OF_A_PLATE = re.compile(
    r"(?i)plate|well|\brow|abs|\bod(?![a-z])|raw|read|signal|temp|r[fl]u|lum|fluo|value|elisa|(?<!\d)\d{3}(?!\d)"
)


class Block(NamedTuple):
    """One grid: the line of each row of wells, and the column of each column of them, counted from 0."""

    heading: int | None
    lines: dict[int, int]
    columns: dict[int, int]
    label: str = ""
    is_sure: bool = True  # Otherwise it could as well be a table.

    def places(self) -> Iterator[tuple[int, int] | None]:
        for row, column in np.ndindex(len(LETTERS), ACROSS):
            is_read = row in self.lines and column in self.columns
            yield (self.lines[row], self.columns[column]) if is_read else None


def note_name(signal: str) -> str:
    """The column for what stood in place of a reading, such as OVRFLW."""
    return f"note on {signal}"


def find_plate(grid: Grid, options: ReadOptions) -> list[Block]:
    """The grids to read as a plate: those that the user says are one, or that can be nothing else."""
    blocks = possible_plate(grid, options)
    is_sure = any(block.is_sure for block in blocks) and not _follows_a_table(grid, blocks[0])
    if not (options.plate or is_sure):
        return []
    if not blocks:
        raise LsvizError("No plate was found. Choose its 8 × 12 readings as the cells, with no headings.")
    if len(blocks) > _MOST_GRIDS:
        raise LsvizError(
            f"This file has {len(blocks)} grids of wells, and lsviz reads up to {_MOST_GRIDS}. "
            "Paste the one that you need."
        )
    return blocks


def possible_plate(grid: Grid, options: ReadOptions) -> list[Block]:
    """None where the user has said how the cells lie, unless they have also said that it is a plate."""
    is_placed = options.cells or options.header_row is not None or options.last_row or options.transpose
    is_large = grid.height > _MOST_LINES or grid.width > _MOST_COLUMNS
    if options.plate is False or (is_placed and not options.plate) or is_large:
        return []
    found = _bare(grid, options.cells) if options.cells else list(_headed(grid)) or _bare(grid, None)
    return [block for block in found if _holds_readings(grid, block)]


def read_plate(blocks: list[Block], source: Source) -> tuple[dict[str, Any], Account]:
    """A row for each well and a column for each grid. The numbers are read by the rules for any table."""
    grid, texts = source.grid, {WELL: list(WELLS)}
    kinds: dict[str, ColumnKind] = {WELL: "text"}
    unread = []
    for number, block in enumerate(blocks, 1):
        name = unused_name(f"{SIGNAL} {block.label or number}" if len(blocks) > 1 else SIGNAL, texts)
        cells = [
            (grid.cell(*at), grid.kinds[at[1], at[0]] in (TEXT, MISSING)) if at else ("", False)
            for at in block.places()
        ]
        texts[name], kinds[name] = ["" if is_word else text for text, is_word in cells], "number"
        notes = [text[:_LONGEST_LABEL] if is_word and text.strip("-–—.") else "" for text, is_word in cells]
        if any(notes):
            texts[note_name(name)], kinds[note_name(name)] = notes, "text"
            unread += [f"{note} in {well}" for well, note in zip(WELLS, notes, strict=True) if note]
    long = grid.of_lines([list(texts), *zip(*texts.values(), strict=True)])
    options = replace(source.choices, kinds=kinds, transpose=False, keep_codes=True)
    layout = chosen_layout(long, address(range(long.height), range(long.width)), 1)
    try:
        columns, account = read_layout(layout, Source(long, options))
    except AmbiguousFile as question:  # Its answers must be about the file, and not this table.
        question.answers = {
            label: replace(source.choices, decimal=answer.decimal)
            for label, answer in question.answers.items()
        }
        raise

    rows = np.zeros(grid.height, bool)
    rows[[line for block in blocks for line in block.lines.values()]] = True
    place = Place(blocks[0].heading, None, rows, {j: "" for block in blocks for j in block.columns.values()})
    signals = [name for name, kind in kinds.items() if kind == "number"]
    phrases = [
        f"a plate with {counted(np.isfinite(columns[signals[0]]).sum(), 'reading')}",
        source.remark,
        f"{len(blocks)} grids, read as {listed(signals)}" * (len(blocks) > 1),
        "decimal comma" * (account.choices.decimal == ","),
        f"no number for {listed(first_few(unread, _MOST_NAMED))}" * bool(unread),
    ]
    choices = replace(source.choices, decimal=account.choices.decimal, plate=True)
    return columns, Account(account.units, "; ".join(filter(None, phrases)), source.sheets, choices, place)


def _headed(grid: Grid) -> Iterator[Block]:
    """The grids under each run of column numbers."""
    values = np.where(grid.kinds == NUMBER, grid.values, np.nan)
    numbered = np.isin(values, np.arange(1, ACROSS + 1))
    follows = np.zeros_like(numbered)
    follows[1:] = values[1:] == values[:-1] + 1
    starts = numbered[:-1] & ~follows[:-1] & follows[1:]
    for line, first in np.argwhere(starts.T).tolist():
        count = 1 + int(np.argmin(np.append(follows[first + 1 :, line], False)))
        columns = {int(values[j, line]) - 1: j for j in range(first, first + count)}
        corner = grid.cell(line, first - 1) if first else ""
        if max(columns) < ACROSS and (count == ACROSS or corner == _PART_READ):
            yield from _under(grid, line, columns, corner)


def _under(grid: Grid, heading: int, columns: dict[int, int], corner: str) -> Iterator[Block]:
    first, last = min(columns.values()), max(columns.values())
    below = range(heading + 1, min(heading + 2 + len(LETTERS) * _MOST_INTERLEAVED, grid.height))
    lettered = {n: text.upper().rstrip(":") for n in below if first and (text := grid.cell(n, first - 1))}
    if corner == _PART_READ:
        lines: dict[int, int] = {}
        for n in (n for n in below if (grid.kinds[:, n] != BLANK).any()):
            if (letter := lettered.get(n)) not in tuple(LETTERS[max(lines, default=-1) + 1 :]):
                break
            lines[LETTERS.index(letter or "")] = n
        if lines and "I" not in lettered.values():
            yield Block(
                heading, lines, columns, _title(grid, heading), len(lines) * len(columns) == len(WELLS)
            )
    elif "".join(letters := list(lettered.values())[: len(LETTERS)]) == LETTERS == "".join(map(max, letters)):
        starts, after = list(lettered)[: len(LETTERS)], list(lettered.values())[len(LETTERS) :]
        is_sure = not re.search(r"[^\W\d]", corner) or bool(_OF_A_PLATE.search(corner))
        # Gen5 gives each row of wells a line for every wavelength, and names it at the line's end.
        for offset in range(min(np.diff(starts)) if after[:1] != ["I"] else 0):
            if starts[-1] + offset < grid.height:
                label = grid.cell(starts[0] + offset, last + 1) if last + 1 < grid.width else ""
                lines = {row: start + offset for row, start in enumerate(starts)}
                yield Block(heading, lines, columns, _short(label) or _title(grid, heading), is_sure)
    elif len(below) >= len(LETTERS) and (re.match("(?i)temp", corner) or not (corner or lettered)):
        # SoftMax Pro writes the temperature where the letters would be.
        after_last = heading + 1 + len(LETTERS)
        if not (grid.kinds[first : last + 1, after_last : after_last + 1] == NUMBER).any() and not any(
            n in lettered for n in below[1 : len(LETTERS)]
        ):
            yield Block(heading, dict(enumerate(below[: len(LETTERS)])), columns, is_sure=bool(corner))


def _bare(grid: Grid, cells: str | None) -> list[Block]:
    """Exactly 8 × 12 cells with no names above them, as when only the readings are copied."""
    lines, columns = rectangle(cells) if cells else (range(grid.height), range(grid.width))
    lines, columns = (
        range(grid.height)[lines.start : lines.stop],
        range(grid.width)[columns.start : columns.stop],
    )
    if (len(lines), len(columns)) != (len(LETTERS), ACROSS):
        return []
    numbers = grid.kinds == NUMBER
    if not cells and (numbers[:, 0].mean() < 0.5 or numbers[0].mean() < 0.5):
        return []
    return [Block(None, dict(enumerate(lines)), dict(enumerate(columns)), is_sure=False)]


def _holds_readings(grid: Grid, block: Block) -> bool:
    """A grid of the wells' names is not one."""
    kinds = grid.kinds[np.ix_(list(block.columns.values()), list(block.lines.values()))]
    return bool((kinds == NUMBER).sum() > (kinds == TEXT).sum())


def _follows_a_table(grid: Grid, block: Block) -> bool:
    """As the rates of a kinetic run follow its readings. A map of the wells is shorter than this."""
    above = ~np.isin(grid.kinds[:, : block.heading], (BLANK, TEXT, MISSING))
    return b"\1" * (len(LETTERS) + 2) in (above.sum(axis=0) > 1).tobytes()


def _title(grid: Grid, heading: int) -> str:
    above = (grid.line(line, range(grid.width)) for line in range(heading - 1, max(heading - 3, -1), -1))
    words = next((cells for line in above if (cells := list(filter(None, line)))), [])
    return _short(words[0]) if len(words) == 1 else ""


def _short(label: str) -> str:
    return " ".join(label.split()) if len(label) <= _LONGEST_LABEL else ""
