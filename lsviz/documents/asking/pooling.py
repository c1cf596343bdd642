"""A class's measured rows, laid into a document for as long as it takes to fit it or to edit it.

The document that Undo keeps holds none of their values. Once the teacher edits a row, it notes which of its
added rows stand for the class's, in their order of arrival. Later ones follow its last row. So a row's
number is fixed by the time that anything refers to it, in every step of the history.
"""

from collections import Counter
from collections.abc import Callable
from itertools import chain, count
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from lsviz.arrays import Columns, Mask, Vector
from lsviz.documents.asking.results import Measured, Results, Sheet, Topic
from lsviz.documents.document import Document
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.table import LAST_DATE, Table, Value, cell_text, column_of, is_date, is_text, positions
from lsviz.spec import Polynomial

_ENOUGH = 3  # Rows, for a line that can miss.
_WILD = 25  # Times the usual distance from the median. A slip of the decimal point is further still.
_LEAST_SPREAD = 0.05  # Of the median, for a class whose first few values happen to agree.


class Pooled(Edits, frozen=True):
    given: tuple[Cell, ...] = ()  # By the class. The teacher's `cells` lie over them.
    absent: frozenset[int] = frozenset()  # Among `deleted`, though not by the teacher's edit.
    wild: tuple[int, ...] = ()  # Among those.
    lonely: tuple[int, ...] = ()  # And these, whose teams have too few rows for a curve.

    @property
    def layered(self) -> tuple[Cell, ...]:
        return tuple({(cell.row, cell.column): cell for cell in (*self.given, *self.cells)}.values())

    def original(self, table: Table, cell: Cell) -> Value:
        own = (each.value for each in self.given if (each.row, each.column) == (cell.row, cell.column))
        return next(own, super().original(table, cell))

    @property
    def removed(self) -> frozenset[int]:
        return self.deleted - self.absent


def sheet_of(document: Document, results: Results) -> Sheet | None:
    return results.sheet(Topic(document.pool.id, "measure")) if document.pool else None


def pooled(document: Document, results: Results) -> Document:
    sheet = sheet_of(document, results)
    if not (sheet or document.edits.measured):
        return document
    return _each_fit(document, lambda edits: _with_rows(document, edits, sheet))


def unpooled(edited: Document, shown: Document, kept: Document) -> Document:
    """What to keep, when `shown` is the `kept` document pooled, and a command has made `edited` of it."""
    fits = zip(_all_edits(shown), _all_edits(kept), strict=True)
    untouched = {id(pooled_edits): edits for pooled_edits, edits in fits}
    return _each_view(
        edited, lambda view: _each_fit(view, lambda edits: untouched.get(id(edits)) or _own(edits))
    )


def without_class(document: Document) -> Document:
    """With no trace of the class's rows, not even the teacher's corrections of them."""
    return _each_view(document, without_rows)


def without_rows(document: Document) -> Document:
    return _each_fit(document, lambda edits: _forgetting(_own(edits), document.table))


def as_table(shown: Document) -> Document:
    """The class's rows as data like any other, with the teacher's corrections. It names nobody."""
    table, edits = shown.table, shown.edits
    kept = np.delete(np.arange(table.size + edits.added), list(edits.deleted))
    columns = {name: column[kept] for name, column in edits.applied_to(table).items()}
    left_out = frozenset(np.flatnonzero(np.isin(kept, list(edits.left_out))).tolist())
    name = f"{table.name}, with the class's rows" if kept[0] < table.size else "Measured by the class"
    made = Table(name, columns, table.units, style=table.style)
    view = replace(shown.view, figure=replace(shown.view.figure, labels=()))
    return replace(
        shown, table=made, edits=Edits(left_out=left_out), view=view, pins=(), before=None, pool=None
    )


def row_text(document: Document, values: Measured, team: str = "") -> str:
    kinds, names = document.table.columns, document.pool.columns if document.pool else ()
    cells = (
        (name, column_of([value], kinds[name]))
        for name, value in zip(names, values, strict=False)
        if name in kinds
    )
    return ", ".join(filter(None, [*(f"{name} {cell_text(cell, 0, 8)}" for name, cell in cells), team]))


def _each_view(document: Document, change: Callable[[Document], Document]) -> Document:
    scenes = tuple(replace(scene, document=change(scene.document)) for scene in document.scenes)
    return replace(change(document), scenes=scenes, set_aside=tuple(map(change, document.set_aside)))


def _all_edits(document: Document) -> list[Edits]:
    return [each.edits for each in (document, *document.pins, document.before) if each]


def _each_fit(document: Document, change: Callable[[Edits], Edits]) -> Document:
    pins = tuple(replace(pin, edits=change(pin.edits)) for pin in document.pins)
    before = document.before and replace(document.before, edits=change(document.before.edits))
    return replace(document, edits=change(document.edits), pins=pins, before=before)


def _own(edits: Edits) -> Edits:
    if not isinstance(edits, Pooled):
        return edits
    own: dict[str, Any] = {name: getattr(edits, name) for name in Edits.__struct_fields__}
    return replace(Edits(**own), deleted=edits.removed)


def _forgetting(edits: Edits, table: Table) -> Edits:
    if not edits.measured:
        return edits
    gone = edits.measured
    end = max(set(range(table.size, table.size + edits.added)) - gone, default=table.size - 1) + 1
    cells = tuple(cell for cell in edits.cells if cell.row not in gone)
    deleted = frozenset(row for row in edits.deleted | gone if row < end)
    return Edits(cells, end - table.size, deleted, edits.left_out - gone, edits.move_origins)


def _with_rows(document: Document, edits: Edits, sheet: Sheet | None) -> Pooled:
    table, pool = document.table, document.pool
    kinds, end = edits.kinds(table), table.size + edits.added
    names = pool.columns if pool else ()
    reach = {
        n: LAST_DATE if is_date(kinds[n]) else np.inf for n in names if n in kinds and not is_text(kinds[n])
    }
    team = pool.team if pool and _takes_text(pool.team, kinds, edits, table) else ""
    arrived = dict(
        zip(chain(sorted(edits.measured), count(end)), sheet.rows() if sheet else (), strict=False)
    )
    given = []
    for row, (own_team, values) in arrived.items():
        cells = zip(names, values, strict=False)
        given += [Cell(row, name, value) for name, value in cells if abs(value) <= reach.get(name, -1)]
        given += [Cell(row, team, own_team)] * bool(team and own_team and values)
    measured = edits.measured | arrived.keys()
    absent = measured - {cell.row for cell in given}
    if pool and pool.replaces and len(measured - absent) >= _ENOUGH:
        absent |= set(range(table.size))
    added = max(end, max(measured, default=-1) + 1) - table.size
    whole = replace(Pooled(**asdict(edits)), added=added, measured=frozenset(measured), given=tuple(given))
    wild = _wild_rows(document, whole, absent, list(reach)) if pool and pool.screened else ()
    lonely = _lonely_rows(document, whole, absent | set(wild), team)
    absent = frozenset((absent | {*wild, *lonely}) - edits.deleted)
    return replace(whole, deleted=edits.deleted | absent, absent=absent, wild=wild, lonely=lonely)


def _takes_text(name: str, kinds: Columns, edits: Edits, table: Table) -> bool:
    """A blank start's column is of numbers until something is typed in it."""
    is_unused = not table.size and all(cell.column != name for cell in edits.cells)
    return name in kinds and (is_text(kinds[name]) or is_unused)


def _lonely_rows(document: Document, edits: Pooled, absent: frozenset[int], team: str) -> tuple[int, ...]:
    """A team's first point must not take the other teams' curves off the board."""
    spec, gone = document.spec, absent | edits.deleted | edits.left_out
    if not team or spec.group != team or spec.shared:
        return ()
    fewest = spec.model.degree + 1 if isinstance(spec.model, Polynomial) else len(spec.x) + 1
    teams = {cell.row: cell.value for cell in edits.layered if cell.column == team and cell.row not in gone}
    sizes = Counter(teams.values())
    if max(sizes.values(), default=0) < fewest:
        return ()
    return tuple(row for row, name in teams.items() if sizes[name] < fewest and row in edits.measured)


def _wild_rows(
    document: Document, edits: Pooled, absent: frozenset[int], names: list[str]
) -> tuple[int, ...]:
    """One height of 17000 would flatten the chart. A row that the teacher has changed is as they want it."""
    columns, view, spec = edits.applied_to(document.table), document.view, document.spec
    rows = np.delete(np.arange(document.table.size + edits.added), list(edits.deleted | absent))
    far = np.zeros(rows.size, dtype=bool)
    for name in names:
        logged = view.log_y if name == spec.y else view.log_x
        far |= _far_out(positions(columns[name][rows]), logged, is_date(columns[name]))
    unchanged = edits.measured - {cell.row for cell in edits.cells}
    return tuple(row for row in rows[far].tolist() if row in unchanged)


@np.errstate(all="ignore")
def _far_out(values: Vector, logged: bool, dated: bool) -> Mask:
    values = np.log(values) if logged else values
    known = values[np.isfinite(values)]
    if known.size < _ENOUGH:
        return np.zeros(values.size, dtype=bool)
    middle = np.median(known)
    gaps = np.abs(known - middle)
    # Of many, the upper quartile: half of a class may give one value.
    usual = np.quantile(gaps, 0.5 if known.size < 8 else 0.75)
    least = 0.2 if logged else 0 if dated else _LEAST_SPREAD * abs(middle)
    far: Mask = np.abs(values - middle) > (_WILD * max(usual, least) or np.inf)
    return far
