"""Several files or sheets, read as runs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from lsviz.analysis.runs.solving import check_count
from lsviz.arrays import Progress
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.tables.opening import table_from
from lsviz.tables.reader import read
from lsviz.typed.options import AmbiguousFile, ReadOptions
from lsviz.wording import unused_name

_STYLE = ("decimal", "day_first", "clock")
_NEARLY_ALL = 0.75


class Source(NamedTuple):
    name: str  # The run's.
    data: bytes | str | LsvizError
    sheet: str | None = None


def run_names(paths: Sequence[str]) -> list[str]:
    """The shortest that tell the files apart: without the ending, with it, or with the folder."""
    files = [PurePath(path.encode(errors="replace").decode()) for path in paths]
    stems = [re.sub(r"\.[A-Za-z]{2,5}$", "", file.name) or file.name for file in files]
    in_folders = [f"{file.parent.name}/{stem}" for file, stem in zip(files, stems, strict=True)]
    ways = (stems, [file.name for file in files], in_folders, [file.as_posix() for file in files])
    names: list[str] = []
    for name in next((way for way in ways if len(set(way)) == len(way)), stems):
        names.append(unused_name(name, names))
    return names


def read_runs(
    sources: Sequence[Source], options: ReadOptions, progress: Progress | None = None
) -> dict[str, Table | LsvizError]:
    """A file that could be read in two ways is taken to be written as the others are, if they agree."""
    check_count(len(sources))
    runs: dict[str, Table | LsvizError] = {}
    for source in sources:
        runs[source.name] = _read(source, options)
        if progress:
            progress(len(runs) / len(sources))
    shown = {
        part: Counter(getattr(each.style, part) for each in runs.values() if isinstance(each, Table)).keys()
        - {None}
        for part in _STYLE
    }
    agreed = {
        part: ways.pop() for part, ways in shown.items() if len(ways) == 1 and getattr(options, part) is None
    }
    for source in sources if agreed else ():
        if isinstance(runs[source.name], AmbiguousFile):
            runs[source.name] = _read(source, replace(options, **agreed))
    tables = {run: each for run, each in runs.items() if isinstance(each, Table)}
    return runs | _with_one_title(tables)


def _with_one_title(tables: Mapping[str, Table]) -> dict[str, Table]:
    """Instruments head the readings with the sample's name, so one column may differ in every file."""
    counts = Counter(name for table in tables.values() for name in table.columns)
    own = {run: [name for name in table.columns if counts[name] == 1] for run, table in tables.items()}
    named = {run: names[0] for run, names in own.items() if len(names) == 1}
    if len(named) < max(2, _NEARLY_ALL * len(tables)):
        return {}
    title = unused_name("value", {name for name, count in counts.items() if count > 1})

    def renamed(table: Table, old: str) -> Table:
        columns = {title if name == old else name: cells for name, cells in table.columns.items()}
        units = {title if name == old else name: unit for name, unit in table.units.items()}
        about = f"{table.about}; the column that is named differently in each is now “{title}”"
        return Table(table.name, columns, units, about, style=table.style)

    return {run: renamed(tables[run], old) for run, old in named.items()}


def _read(source: Source, options: ReadOptions) -> Table | LsvizError:
    if isinstance(source.data, LsvizError):
        return source.data
    try:
        own = options if source.sheet is None else replace(options, sheet=source.sheet)
        reading = read(source.data, own, lenient=True)
        if reading.choices.plate:
            return LsvizError("It is a plate. Open it by itself in the app, and mark its wells.")
        return table_from(source.name, reading)
    except LsvizError as error:
        return error.with_traceback(None)
