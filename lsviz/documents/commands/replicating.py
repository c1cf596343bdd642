"""Several columns of a wide sheet as replicates of one y, and telling when they are likely to be."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from lsviz import limits
from lsviz.arrays import Vector
from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.stacking import stackable, stacked
from lsviz.documents.document import Document, changed
from lsviz.documents.edits import Cell
from lsviz.documents.study import Study, outline
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.wording import unused_name

_ROWS_LOOKED_AT = 1_000
_MOST_OFFERED = 12
_WORD = r"(?<![^\W_])(?:rep(?:l|licate|eat)?|(?<=:)y|trial|run|try|reading|measurement|well)s?\.?"
# A number or a letter that tells one replicate from the next. A unit may follow it.
_TAG = rf"(?i)[\s_.#:(-]*(?P<word>{_WORD})?[\s_.#-]*(?:(?<!\d)\d\d?|(?<![^\W_])[a-l])\)?(?=\s*(?:[(\[].*)?$)"
# The scatter between columns, as a share of that along them, up to which they are taken to agree.
_LOOSELY, _CLOSELY = 0.35, 0.15


class Replicate(Edit, frozen=True):
    aimed = True
    names: tuple[str, ...] = ()

    def apply(self, document: Document) -> Document:
        now = outline(document)
        names = [name for name in dict.fromkeys(self.names) if name in stackable(now)]
        if not 2 <= len(names) <= limits.GROUPS or document.plate:
            raise LsvizError(f"Choose from 2 to {limits.GROUPS} columns that measure the same thing.")
        conditions, (stem, *others) = _conditions(names), {_stem(name) for name in names}
        if conditions and now.spec.group:
            raise LsvizError("These columns would make groups of their own. First fit all rows together.")
        is_title = not others and stem.partition("(")[0] and stem not in now.columns.keys() - names
        long = stacked(now, names, group="replicate", y=stem if is_title else "value")
        taken, source = {*long.own_names, *(each.name for each in long.new_columns())}, long.spec.group or ""
        condition = unused_name("condition", taken)

        def widened(table: Table, name: str) -> Table:
            columns = dict(table.columns)
            if conditions:
                columns[condition] = np.array([conditions[each] for each in columns[source]], object)
            return Table(name, columns, table.units, table.about, table.credit, table.style)

        second, cells = long.shaping.test_table, long.edits.cells
        group = now.spec.group if now.spec.group in taken else None
        if conditions:
            group, added = condition, (cell for cell in long.edits.cells if cell.column == source)
            cells += tuple(Cell(cell.row, condition, conditions[str(cell.value)]) for cell in added)
        long = replace(
            long,
            table=widened(long.table, f"{document.table.name}, as replicates"),
            spec=replace(long.spec, group=group, shared=document.spec.shared if group else ()),
            edits=replace(long.edits, cells=cells),
            shaping=replace(long.shaping, test_table=second and widened(second, second.name)),
        )
        return changed(long, "view.replicates", document.view.replicates or "points")


def likely_replicates(study: Study) -> list[str]:
    """y and the columns like it: by such words as "rep 2", or by agreeing, the more so if named otherwise."""
    y, document = study.spec.y, study.document
    names = stackable(study)
    if y not in names or document.plate or document.view.replicates or document.edits.measured:
        return []
    alike = [name for name in names if _stem(name).lower() == _stem(y).lower()]
    if _are_replicates(study, alike):
        sets = ([name for name in names if _stem(name) == stem] for stem in dict.fromkeys(map(_stem, names)))
        units = {study.units.get(y)}
        every = [
            name
            for own in sets
            if len(own) == len(alike) and set(map(study.units.get, own)) == units
            for name in own
        ]
        return every if y in every and len(every) <= limits.GROUPS and not study.spec.group else alike
    neighbours = [y]
    for name in names[names.index(y) + 1 :][: _MOST_OFFERED - 1]:
        if study.units.get(name) != study.units.get(y) or not _agree(study, [y, name], _CLOSELY, True):
            break
        neighbours.append(name)
    # Two columns that agree may well be a measurement and a prediction.
    return (
        neighbours
        if len(neighbours) > 2 or (re.fullmatch(r"Column \d+", neighbours[-1]) and neighbours[1:])
        else []
    )


def _are_replicates(study: Study, alike: Sequence[str]) -> bool:
    are_called_so = all((tag := re.search(_TAG, name)) and tag["word"] for name in alike)
    return 1 < len(alike) <= _MOST_OFFERED and (are_called_so or _agree(study, alike, _LOOSELY))


def _conditions(names: Sequence[str]) -> dict[str, str]:
    """That of each column, where they are such as Control 1, Control 2, Treated 1 and Treated 2."""
    stems = {name: _stem(name) for name in names}
    counts = Counter(stems.values())
    return stems if len(counts) > 1 and min(counts.values()) > 1 and all(counts) else {}


def _stem(name: str) -> str:
    return re.sub(_TAG, "", name, count=1).strip()


def _agree(study: Study, names: Sequence[str], share: float, must_cross: bool = False) -> bool:
    """Replicates cross one another, where a low, a middle and a high keep their order."""
    cells: Vector = np.column_stack([study.columns[name][:_ROWS_LOOKED_AT] for name in names])
    cells = cells[np.isfinite(cells).all(axis=1)]
    if len(cells) < 4 or (must_cross and not np.diff(cells).min() < 0 < np.diff(cells).max()):
        return False
    return bool(0 < np.sqrt(cells.var(axis=1, ddof=1).mean()) < share * cells.mean(axis=1).std())
