"""Several files or sheets, read as runs."""

import re
from collections import Counter
from collections.abc import Sequence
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
    runs = {}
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
    return runs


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
