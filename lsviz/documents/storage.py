"""Documents as `.lsviz` files and as links. docs/file-format.md describes both; neither is trusted."""

import base64
import zlib
from typing import Annotated, Any, Literal
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from lsviz import limits
from lsviz.documents.document import Document
from lsviz.documents.edits import Edits
from lsviz.documents.table import LAST_DATE, Table, Value, column_of, is_date, is_text, positions
from lsviz.errors import LsvizError
from lsviz.spec import Record

VERSION = 1
_DAMAGED = "This lsviz {what} is damaged ({cause}). Ask for it again; your open work is unchanged."
_KINDS = {"number": np.empty(0), "date": np.empty(0, "datetime64[us]"), "text": np.empty(0, object)}


class _Stamp(Struct):
    format: Literal["lsviz"]
    version: Annotated[int, Meta(ge=1)]


class _File(_Stamp):
    document: Raw  # Wherever it holds a table, it gives that table's place in `tables`.
    tables: list[Raw]


class _Column(Record, frozen=True):
    name: str
    kind: Literal["number", "date", "text"]
    values: Annotated[list[Value], Meta(max_length=limits.ROWS)]
    unit: str = ""


class _Table(Record, frozen=True):
    name: str
    columns: Annotated[list[_Column], Meta(min_length=1, max_length=limits.COLUMNS)]
    about: str = ""
    credit: str = ""


# The browser keeps a copy after every edit, and an edit leaves the table as it was.
_encoded: WeakKeyDictionary[Table, Raw] = WeakKeyDictionary()


def dumps(document: Document) -> bytes:
    places: dict[Table, int] = {}
    body = msgspec.json.encode(
        document, enc_hook=lambda table: places.setdefault(table, len(places)), order="deterministic"
    )
    return msgspec.json.encode(_File("lsviz", VERSION, Raw(body), [_encode(table) for table in places]))


def loads(data: bytes | str, what: str = "file") -> Document:
    try:
        if msgspec.json.decode(data, type=_Stamp).version > VERSION:
            raise LsvizError(f"This {what} was made by a newer lsviz. Upgrade lsviz to open it.")
        file = msgspec.json.decode(data, type=_File)
        tables = dict(enumerate(_decode(raw) for raw in file.tables))
        document = msgspec.json.decode(file.document, type=Document, dec_hook=lambda _, place: tables[place])
        _check(document)
    except (ValueError, KeyError, RecursionError, msgspec.MsgspecError) as error:
        raise LsvizError(_DAMAGED.format(what=what, cause=str(error)[:120])) from error
    return document


def to_fragment(document: Document) -> str:
    """The part of a link after its #, which browsers send to no server's log."""
    if document.cell_count() <= limits.LINK_CELLS:
        data = dumps(document)
        fragment = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
        if len(fragment) <= limits.LINK_CHARACTERS and len(data) <= limits.KEPT_BYTES:
            return f"lsviz={fragment}"
    raise LsvizError("These data are too large for a link. Save the .lsviz file and send that instead.")


def from_fragment(fragment: str) -> Document:
    unpacker = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(fragment.removeprefix("lsviz=") + "==")
        data = unpacker.decompress(packed, limits.KEPT_BYTES)
    except (ValueError, zlib.error) as error:
        raise LsvizError(_DAMAGED.format(what="link", cause="part of it is garbled")) from error
    if not unpacker.eof:
        cause = "it holds too much" if unpacker.unconsumed_tail else "its end is cut off"
        raise LsvizError(_DAMAGED.format(what="link", cause=cause))
    document = loads(data, "link")
    if document.cell_count() > limits.LINK_CELLS:
        raise LsvizError(_DAMAGED.format(what="link", cause="it holds too much"))
    return document


def _encode(table: Table) -> Raw:
    if table not in _encoded:
        columns = [
            _Column(
                name,
                "text" if is_text(column) else "date" if is_date(column) else "number",
                positions(column).tolist(),  # NaN is written as null.
                table.units.get(name, ""),
            )
            for name, column in table.columns.items()
        ]
        _encoded[table] = Raw(msgspec.json.encode(_Table(table.name, columns, table.about, table.credit)))
    return _encoded[table]


def _decode(raw: Raw) -> Table:
    stored = msgspec.json.decode(raw, type=_Table)
    columns = {}
    for column in stored.columns:
        _check_values(column.name, column.values, _KINDS[column.kind])
        columns[column.name] = column_of(column.values, _KINDS[column.kind])
    if len(columns) < len(stored.columns) or len({len(column) for column in columns.values()}) > 1:
        raise ValueError("its columns repeat a name or differ in length")
    if all(map(is_text, columns.values())):
        raise ValueError("it has no column of numbers")
    units = {column.name: column.unit for column in stored.columns if column.unit}
    return Table(stored.name, columns, units, stored.about, stored.credit)


def _check(document: Document) -> None:
    for edits in (document.edits, *(pin.edits for pin in (*document.pins, document.before) if pin)):
        _check_edits(edits, document.table)
    for inner in document.inner():
        if inner.inner():
            raise ValueError("a scene holds scenes")
        _check(inner)


def _check_edits(edits: Edits, table: Table) -> None:
    edits.check_size(table)
    rows = {cell.row for cell in edits.cells} | edits.deleted | edits.left_out
    if max(rows, default=-1) >= table.size + edits.added:
        raise ValueError("it edits a row that it does not have")
    for cell in edits.cells:
        _check_values(cell.column, [cell.value], table.columns[cell.column])


def _check_values(name: str, values: list[Any], like: np.ndarray[Any, Any]) -> None:
    if (float if is_text(like) else str) in set(map(type, values)):
        raise ValueError(f"the column {name} mixes text and numbers")
    if is_date(like) and any(abs(value or 0) > LAST_DATE for value in values):
        raise ValueError(f"the column {name} holds an impossible date")
