"""Time series as the UK's Office for National Statistics writes them.

The names are on the first line, above several about the series. The years come next, then the same series by
quarters and by months, with nothing between them.
"""

import numpy as np

from lsviz.tables.grid import Grid
from lsviz.tables.layout.finding import Layout
from lsviz.tables.layout.header_lines import Header
from lsviz.tables.layout.shape import end_of, find_shape
from lsviz.typed.kernels import matches
from lsviz.wording import counted

_PERIODS = {"Year": r"\d{4}", "Quarter": r"\d{4} Q[1-4]", "Month": r"\d{4} [A-Za-z]{3}"}


def ons_layout(grid: Grid, last_row: int | None) -> Layout | None:
    """The first kind of period, or the kind that `last_row` ends. None for any other file."""
    if grid.width < 2 or grid.height < 3 or (grid.cell(0, 0), grid.cell(1, 0)) != ("Title", "CDID"):
        return None
    labels = grid.text(0, np.ones(grid.height, bool))
    periods = {name: matches(labels, pattern) for name, pattern in _PERIODS.items()}
    dated = np.flatnonzero(np.any(list(periods.values()), axis=0))
    allowed = dated[: end_of(dated < (last_row or grid.height))]
    if not allowed.size:
        return None
    name = next(name for name, lines in periods.items() if lines[allowed[-1 if last_row else 0]])
    rows = periods[name]
    rows[allowed[-1] + 1 :] = False
    start, stop = int(rows.argmax()), end_of(rows)

    about = {label: line for line, label in enumerate(labels[: dated[0]].to_pylist())}
    # Alone, the m of £…m would be taken for metres.
    has_prefix = "PreUnit" in about and grid.kinds[1:, about["PreUnit"]].any()
    has_units = "Unit" in about and grid.kinds[1:, about["Unit"]].any() and not has_prefix
    header = Header(start, names=0, units=about["Unit"] if has_units else None, corner=name)
    shape = find_shape(grid, slice(start, stop), first_block=True)
    notes = np.count_nonzero(shape.filled) - len(dated) - 1 - has_units
    skipped = [f"{counted(notes, 'line')} about the series"]
    if others := len(dated) - np.count_nonzero(rows):
        skipped.append(f"{counted(others, 'row')} for other periods")
    return Layout(shape, header, rows, stop, shape.columns, skipped)
