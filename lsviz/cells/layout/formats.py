"""The known formats: published layouts that the general rules would misread."""

import re

import numpy as np

from lsviz.cells.grid import Grid
from lsviz.cells.layout.header_lines import SEARCHED_LINES, Header
from lsviz.errors import LsvizError
from lsviz.typed.kernels import matches
from lsviz.typed.kinds import NUMBER

Known = tuple[Header, int | None] | None  # The header and the last row, or nothing out of the ordinary.

_PERIODS = {"Year": r"\d{4}", "Quarter": r"\d{4} Q[1-4]", "Month": r"\d{4} [A-Za-z]{3}"}


def _ons(grid: Grid, top: list[str], last_row: int | None) -> Known:
    """Years, then the same series by quarters and by months: the first kind, or the one `last_row` ends."""
    labels = grid.text(0, np.arange(grid.height) < (last_row or grid.height))
    periods = [(np.flatnonzero(matches(labels, pattern)), name) for name, pattern in _PERIODS.items()]
    if not (found := [(int(lines[0]), int(lines[-1]), name) for lines, name in periods if lines.size]):
        return None
    first, last, name = max(found) if last_row else min(found)
    given = {label: line for line, label in enumerate(top) if grid.kinds[1:, line].any()}
    units = None if "PreUnit" in given else given.get("Unit")  # Alone, the m of £…m would be metres.
    return Header(first, names=0, units=units, corner=name), last + 1


def _rdb(grid: Grid, top: list[str], last_row: int | None) -> Known:
    """The USGS puts a line such as 5s 15s 20d 14n under the names."""
    names = next(line for line, label in enumerate(top) if not label.startswith("#"))
    is_formats = re.fullmatch(
        r"(?:\d+[sdn])+\d+[dn](?:\d+[sdn])*", "".join(grid.line(names + 1, range(grid.width)))
    )
    return (Header(names + 2, names), last_row) if is_formats else None


def _jcamp(grid: Grid, top: list[str], last_row: int | None) -> Known:
    """Only plain pairs of x and y mean what they seem to."""
    settings = " ".join(cell for line in range(len(top)) for cell in grid.line(line, range(grid.width)))
    if not re.search("JCAMP|XUNITS", settings):
        return None
    stop = len(top) + int(np.append(grid.kinds[0, len(top) :] == NUMBER, False).argmin())
    scaled = re.search(r"[XY]FACTOR= *+(?!1(?:\.0*)?(?:[eE][-+]?0+)?(?![\d.eE]))", settings)
    if "(XY..XY)" not in settings or scaled or stop == len(top) or grid.kinds[2:, len(top) : stop].any():
        raise LsvizError(
            "This JCAMP-DX file holds packed or scaled values, which lsviz does not read. "
            "Export the spectrum as CSV or text, with one x and one y on each line."
        )
    return Header(len(top)), last_row or stop


# Each is known by how its first column begins.
FORMATS = (
    (r"Title\nCDID\n", _ons),
    (r"(?:#.*\n)*[^#\n].*\n\d+s\n", _rdb),
    (r"#+ ?(?:TITLE|\n)", _jcamp),
)


def known_format(grid: Grid, last_row: int | None) -> Known:
    above_numbers = np.append(grid.kinds[:1, :SEARCHED_LINES] == NUMBER, True).argmax()
    top = [grid.cell(line, 0) for line in range(above_numbers)]
    found = (read(grid, top, last_row) for start, read in FORMATS if re.match(start, "\n".join([*top, ""])))
    return next(found, None)
