"""Documents as `.lsviz` files and as links, neither of them trusted. See docs/reference/file-format.md."""

import base64
import zlib
from operator import mul
from typing import Annotated, Any, Literal, TypeVar
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz import limits
from lsviz.documents.asking.pooling import without_class
from lsviz.documents.asking.results import Results
from lsviz.documents.document import Document, Pin, changed
from lsviz.documents.edits import Edits
from lsviz.documents.table import LAST_DATE, Table, column_of, is_date, is_text, positions
from lsviz.errors import LsvizError
from lsviz.models.curves import CURVES
from lsviz.spec import Curve, Record, Terms
from lsviz.typed.options import Clock, DecimalMark, ReadOptions

VERSION = 2
_DAMAGED = "This lsviz {what} is damaged ({cause}). Ask for it again; your open work is unchanged."
_TOO_LARGE = "This lsviz {what} holds too much to open. Ask for one with fewer rows, pins or scenes."
_KINDS = {"number": np.empty(0), "date": np.empty(0, "datetime64[us]"), "text": np.empty(0, object)}
_MOST_VALUES = 2**25  # Outside the tables. An edited cell has three, in every scene and pin that holds it.
_MOST_TABLES = 2_000  # More than if every pin of every scene had a test file of its own.

_Fit = TypeVar("_Fit", Document, Pin)


class _Column(Record, frozen=True):
    name: str
    kind: Literal["number", "date", "text"]
    values: Raw
    unit: str = ""

    def length(self) -> int:
        """Counted before decoding, which takes many times the memory. For text it may fall short."""
        values = bytes(self.values)
        if self.kind == "text":
            return (values.count(b'"') - values.count(b'\\"')) // 2
        return values.count(b",") + 1


class _Table(Record, frozen=True):
    name: str
    columns: Annotated[list[_Column], Meta(min_length=1, max_length=limits.COLUMNS)]
    about: str = ""
    credit: str = ""
    decimal: DecimalMark | None = None
    day_first: bool | None = None
    clock: Clock | None = None


class _Stamp(Struct):
    format: Literal["lsviz"]
    version: Annotated[int, Meta(ge=1)]


class _File(_Stamp, omit_defaults=True):
    document: Raw  # Wherever it holds a table, it gives that table's place in `tables`.
    tables: Annotated[list[_Table], Meta(max_length=_MOST_TABLES)]
    results: Results | None = None


# The browser keeps a copy after every edit, and an edit leaves the table as it was.
_encoded: WeakKeyDictionary[Table, _Table] = WeakKeyDictionary()


def dumps(document: Document, results: Results | None = None) -> bytes:
    document = document if results else without_class(document)
    places: dict[Table, int] = {}
    body = msgspec.json.encode(
        document, enc_hook=lambda table: places.setdefault(table, len(places)), order="deterministic"
    )
    tables = [_encode(table) for table in places]
    return msgspec.json.encode(_File("lsviz", VERSION, Raw(body), tables, results or None))


def to_file(document: Document, results: Results | None = None) -> bytes:
    """Refuses work that would not open again."""
    results = results and results.concerning(document)
    data = dumps(document, results) if document.cell_count() <= limits.CELLS else None
    if (
        not data
        or len(data) > limits.FILE_BYTES
        or _is_too_large(msgspec.json.decode(data, type=_File), limits.CELLS)
    ):
        raise LsvizError(
            "This work is too large for a .lsviz file. Delete some scenes or pins, "
            "or keep the file that it came from, and a report."
        )
    return data


def loads(data: bytes | str, what: str = "file", most_cells: int = limits.CELLS) -> Document:
    return load_work(data, what, most_cells)[0]


def load_work(
    data: bytes | str, what: str = "file", most_cells: int = limits.CELLS
) -> tuple[Document, Results]:
    """The document, and what a class answered."""
    if len(data) > limits.FILE_BYTES:
        raise LsvizError(_TOO_LARGE.format(what=what))
    try:
        if msgspec.json.decode(data, type=_Stamp).version > VERSION:
            raise LsvizError(f"This {what} was made by a newer lsviz. Upgrade lsviz to open it.")
        file = msgspec.json.decode(data, type=_File)
        if _is_too_large(file, most_cells):
            raise LsvizError(_TOO_LARGE.format(what=what))
        tables = dict(enumerate(map(_decode, file.tables)))
        body = file.document if file.version == VERSION else _from_version_1(file.document)
        document = msgspec.json.decode(body, type=Document, dec_hook=lambda _, place: tables[place])
        _check(document)
    except (ValueError, KeyError, RecursionError, msgspec.MsgspecError) as error:
        raise LsvizError(_DAMAGED.format(what=what, cause=str(error)[:120])) from error
    return document if file.version == VERSION else _with_old_curves(document), file.results or Results()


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
    if len(data) == limits.KEPT_BYTES and not unpacker.eof:
        raise LsvizError(_TOO_LARGE.format(what="link"))
    if not unpacker.eof:
        raise LsvizError(_DAMAGED.format(what="link", cause="its end is cut off"))
    return loads(data, "link", limits.LINK_CELLS)


def _encode(table: Table) -> _Table:
    if table not in _encoded:
        columns = [
            _Column(
                name,
                "text" if is_text(column) else "date" if is_date(column) else "number",
                Raw(msgspec.json.encode(positions(column).tolist())),  # NaN is written as null.
                table.units.get(name, ""),
            )
            for name, column in table.columns.items()
        ]
        style = table.style.decimal, table.style.day_first, table.style.clock
        _encoded[table] = _Table(table.name, columns, table.about, table.credit, *style)
    return _encoded[table]


def _is_too_large(file: _File, most_cells: int) -> bool:
    lengths = [[column.length() for column in table.columns] for table in file.tables]
    rows = [max(own) for own in lengths]
    return (
        bytes(file.document).count(b",") > _MOST_VALUES
        or max(rows, default=0) > limits.ROWS
        or sum(map(mul, rows, map(len, lengths))) > most_cells
    )


def _from_version_1(document: Raw) -> bytes:
    """It had one unsaved view, or null, where there is now a list. Each scene's document had null."""
    parts = msgspec.json.decode(document, type=dict[str, Raw])
    if view := msgspec.json.decode(parts.pop("set_aside", Raw(b"null")), type=dict[str, Raw] | None):
        parts["set_aside"] = Raw(b"[%b]" % _from_version_1(Raw(msgspec.json.encode(view))))
    scenes = msgspec.json.decode(parts.get("scenes", Raw(b"[]")), type=list[dict[str, Raw]])
    upgraded = [scene | {"document": Raw(_from_version_1(scene["document"]))} for scene in scenes]
    return msgspec.json.encode(parts | {"scenes": upgraded})


def _with_old_curves(document: Document) -> Document:
    """Version 1 counted x from the rows as edited, and let peaks point either way. Both shape the curve."""

    def marked(fit: _Fit) -> _Fit:
        model = fit.spec.model
        if isinstance(model, Curve) and model.name in CURVES and CURVES[model.name].peaks[0] > 1:
            fit = changed(fit, "spec.model.both_ways", True)
        return fit if fit.edits == Edits() else changed(fit, "edits.move_origins", True)

    return replace(
        marked(document),
        pins=tuple(map(marked, document.pins)),
        before=document.before and marked(document.before),
        scenes=tuple(replace(each, document=_with_old_curves(each.document)) for each in document.scenes),
        set_aside=tuple(map(_with_old_curves, document.set_aside)),
    )


def _decode(stored: _Table) -> Table:
    columns = {}
    for column in stored.columns:
        like = _KINDS[column.kind]
        values = msgspec.json.decode(
            column.values, type=list[str | None] if is_text(like) else list[float | None]
        )
        _check_values(column.name, values, like)
        columns[column.name] = column_of(values, like)
    if len(columns) < len(stored.columns) or len({len(column) for column in columns.values()}) > 1:
        raise ValueError("its columns repeat a name or differ in length")
    if all(map(is_text, columns.values())):
        raise ValueError("it has no column of numbers")
    units = {column.name: column.unit for column in stored.columns if column.unit}
    style = ReadOptions(decimal=stored.decimal, day_first=stored.day_first, clock=stored.clock)
    return Table(stored.name, columns, units, stored.about, stored.credit, style)


def _check(document: Document) -> None:
    for pin in (document.pinned(""), *document.pins, *filter(None, [document.before])):
        _check_pin(pin, document.table)
    for inner in document.inner():
        if inner.inner():
            raise ValueError("a scene holds scenes")
        _check(inner)


def _check_pin(pin: Pin, table: Table) -> None:
    spec, edits = pin.spec, pin.edits
    terms = spec.model.terms if isinstance(spec.model, Terms) else ()
    if max(map(len, (spec.x, terms, spec.constraints, spec.quantities, spec.shared))) > limits.COLUMNS:
        raise ValueError("its model is too long")
    edits.check_size(table)
    rows = {cell.row for cell in edits.cells} | edits.deleted | edits.left_out | edits.measured
    if max(rows, default=-1) >= table.size + edits.added:
        raise ValueError("it edits a row that it does not have")
    if min(edits.measured, default=table.size) < table.size:
        raise ValueError("a class's row takes the place of another")
    kinds = edits.kinds(table)
    for cell in edits.cells:
        _check_values(cell.column, [cell.value], kinds[cell.column])
    if all(map(is_text, kinds.values())):
        raise ValueError("it has no column of numbers")


def _check_values(name: str, values: list[Any], like: NDArray[Any]) -> None:
    if (float if is_text(like) else str) in set(map(type, values)):
        raise ValueError(f"the column {name} mixes text and numbers")
    if is_date(like) and any(abs(value or 0) > LAST_DATE for value in values):
        raise ValueError(f"the column {name} holds an impossible date")
