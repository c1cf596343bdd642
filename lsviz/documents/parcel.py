"""What goes into a live page, and the list that tells the sender so."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.arrays import Mask
from lsviz.documents.asking.pooling import without_class
from lsviz.documents.commands.scenes import at_scene, bare
from lsviz.documents.document import Document, Pin
from lsviz.documents.plates.plate import signals
from lsviz.documents.study import outline
from lsviz.documents.table import Table, is_blank, is_date, is_text
from lsviz.documents.topics import in_sight
from lsviz.documents.trimming.trim import Trimmed, trim
from lsviz.errors import LsvizError
from lsviz.wording import counted, listed

COURTESY = "A lock is a courtesy: the data are in the file, and a determined reader can get at them."


class Entry(NamedTuple):
    """One table."""

    title: str
    going: tuple[str, ...]
    staying: tuple[str, ...]  # Its other rows, and then its other columns.


class Parcel(NamedTuple):
    document: Document
    entries: tuple[Entry, ...]
    remarks: tuple[str, ...]

    @property
    def asks(self) -> bool:
        return any(view.view.question for view in _views(self.document))

    @property
    def hides_a_fit(self) -> bool:
        return any(view.view.layers.hide_fit for view in _views(self.document))


def parcel(work: Document, everything: bool = False) -> Parcel:
    """A page has no way back to a view that is not a scene, so none ever goes."""
    work = without_class(work)
    scenes = tuple(replace(each, document=_asking(each.document)) for each in work.scenes)
    whole = replace(_asking(bare(work)), scenes=scenes)
    whole = at_scene(whole, 0) if scenes else whole
    _check_size(max(table.size for table in whole.tables()), everything)  # Before any is worked through.
    if everything:
        _check_size(whole.cell_count(), everything)
        tables = sorted(whole.tables(), key=lambda table: (table is not whole.table, table.name))
        entries = (_entry(table, set(table.columns), np.ones(table.size, bool)) for table in tables)
        filtered = any(rule.is_set for _, fit in _fits(whole) for rule in fit.shaping.filters)
        more = ["Rows that you filtered out go in too."] * filtered
        return Parcel(whole, tuple(entries), (*_opening(work), *more, *_besides(whole)))
    trimmed = trim(whole)
    _check_size(trimmed.document.cell_count(), everything)
    remarks = (*_opening(work), *_besides(trimmed.document), *_other_dates(trimmed), *_lost_names(trimmed))
    return Parcel(trimmed.document, tuple(_entries(trimmed)), remarks)


def _asking(view: Document) -> Document:
    return replace(view, questions=in_sight(view, outline(view).spec)) if view.questions else view


def _check_size(cells: int, everything: bool) -> None:
    if cells > limits.PAGE_CELLS:
        cure = "Send only what the charts use" if everything else "Open a file with fewer rows"
        raise LsvizError(
            f"A live page holds up to {limits.PAGE_CELLS:,} cells, counting rows that are filtered out, "
            f"and this work has more. {cure}, or send the report."
        )


def _entries(trimmed: Trimmed) -> Iterator[Entry]:
    names: dict[Table, set[str]] = defaultdict(set)
    rows: dict[Table, list[Mask]] = defaultdict(list)
    for fit in trimmed.fits:
        document = fit.study.document
        parts = {document.table: fit.rows, document.shaping.test_table: fit.passing_in_test_file}
        for table, read in parts.items():
            if table and read is not None:
                names[table] |= fit.names & document.table.columns.keys()
                rows[table].append(read)
    return (_entry(table, names[table], np.logical_or.reduce(rows[table])) for table in names)


def _entry(table: Table, names: set[str], rows: Mask) -> Entry:
    going = int(rows.sum())
    staying = [name for name in table.columns if name not in names]
    if going < table.size:
        why = "are not marked on the plate, or filtered out" if signals(table) else "you filtered out"
        staying.insert(0, f"{counted(table.size - going, 'row')} that {why}")
    title = f"{table.name}, {counted(going, 'row')}" if table.size else "Your points"
    return Entry(title, tuple(name for name in table.columns if name in names), tuple(staying))


def _opening(work: Document) -> Iterator[str]:
    if not work.scenes:
        return
    held = f"{counted(len(work.scenes), 'scene')}, and opens on “{work.scenes[0].name}”"
    yield f"The page holds {held}."
    view = bare(work)
    if all(replace(view, outlook=scene.document.outlook) != scene.document for scene in work.scenes):
        yield "Your present view is not a scene, so it stays here. Keep it as a scene to send it."


def _lost_names(trimmed: Trimmed) -> Iterator[str]:
    left = (
        table.columns[name]
        for table, cut in trimmed.tables.items()
        for name in table.columns.keys() - cut.columns
    )
    if any(map(is_text, left)):
        yield "In the page, no note or hover label can mention a column that stays."


def _other_dates(trimmed: Trimmed) -> Iterator[str]:
    for table, cut in trimmed.tables.items():
        read = np.logical_or.reduce([fit.rows for fit in trimmed.fits if fit.study.document.table is table])
        for name, cells in cut.columns.items():
            if is_date(cells) and (others := int((~read & ~is_blank(cells)).sum())):
                yield (
                    f"{name} keeps {counted(others, 'date')} from filtered rows, and nothing else of them, "
                    "because the equation counts time by the whole column."
                )


def _besides(document: Document) -> Iterator[str]:
    fits, views = list(_fits(document)), _views(document)
    edited = {(table, cell.row) for table, fit in fits for cell in fit.edits.cells if cell.row < table.size}
    deleted = {(table, row) for table, fit in fits for row in fit.edits.deleted if row < table.size}
    altered = {
        f"the old values of {counted(len(edited), 'edited row')}": edited,
        counted(len(deleted), "deleted row"): deleted,
    }
    if words := listed([words for words, present in altered.items() if present]):
        yield f"Also in the file: {words}, so that altered points can be restored."
    pins = {pin.name for view in views for pin in view.pins}
    parts = {
        counted(len(pins), "pinned fit"): pins,
        "the fit from before What if": any(view.before for view in views),
        "what you typed under Predict": any(view.questions for view in views),
        "the labels and names for the picture": any(view.view.figure.has_own_words for view in views),
    }
    if words := listed([words for words, present in parts.items() if present]):
        yield f"The charts take along {words}."
    if any(fit.shaping.runs for _, fit in fits):
        yield "The page holds every run, with its name, and not only the one on the board."
    plates = [fit.shaping.plate for _, fit in fits if fit.shaping.plate]
    if samples := {name for plate in plates for name, _ in plate.replicates("sample")}:
        whose = counted(len(samples), "sample")
        yield f"The page gives the names, readings, dilutions and concentrations of {whose}."
    if any(view.pool for view in views):
        yield "Rows that a class has measured stay here. To send them, keep them as a table, under Teach."


def _views(document: Document) -> list[Document]:
    return [document, *document.inner()]


def _fits(document: Document) -> Iterator[tuple[Table, Pin]]:
    for view in _views(document):
        yield from ((view.table, pin) for pin in (view.pinned(""), *view.pins, view.before) if pin)
