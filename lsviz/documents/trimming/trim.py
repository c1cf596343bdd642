"""A whole document trimmed. Scenes and pins that shared a table share one cut of it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from lsviz.documents.document import Document, Pin
from lsviz.documents.table import Table
from lsviz.documents.trimming.cells import Cut
from lsviz.documents.trimming.usage import Usage, usage
from lsviz.documents.trimming.views import trimmed_outlook, trimmed_pool, trimmed_questions, trimmed_view
from lsviz.errors import LsvizError


class Trimmed(NamedTuple):
    document: Document
    fits: list[Usage]  # What was read of the original.
    tables: dict[Table, Table]  # Each that is fitted, and what is left of it.


def trim(document: Document) -> Trimmed:
    """Every fit and chart is as before. All that they do not read is gone, and so are the unsaved views."""
    fits: dict[tuple[Table, Pin], Usage] = {}
    for place, each in _fitted(document):
        try:
            fits[each.fit_key] = fits.get(each.fit_key) or usage(each)
        except LsvizError as error:
            raise LsvizError(
                f"lsviz cannot tell which data {place} uses. {error} Or send all the data."
            ) from error
    readers = defaultdict(list)
    for (table, _), fit in fits.items():
        readers[table].append(fit)
    cuts = {table: Cut(table, own) for table, own in readers.items()}

    def trimmed(view: Document) -> Document:
        cut, fit = cuts[view.table], fits[view.fit_key]

        def pinned(pin: Pin) -> Pin:
            return cut.pin(fits[view.as_pinned(pin).fit_key], pin.name)

        own = cut.pin(fit)
        return Document(
            *(cut.table, own.spec, own.edits, own.shaping, trimmed_view(view, fit)),
            pins=tuple(map(pinned, view.pins)),
            before=view.before and pinned(view.before),
            scenes=tuple(replace(scene, document=trimmed(scene.document)) for scene in view.scenes),
            scene=view.scene,
            questions=trimmed_questions(view, fit),
            outlook=trimmed_outlook(view.outlook, fit),
            pool=view.pool and trimmed_pool(view.pool, cut.table),
        )

    return Trimmed(trimmed(document), list(fits.values()), {table: cut.table for table, cut in cuts.items()})


def _fitted(document: Document) -> Iterator[tuple[str, Document]]:
    """Every fit, with where the user would find it."""
    for place, view in (*((f"“{s.name}”", s.document) for s in document.scenes), ("this view", document)):
        yield place, view
        yield from ((f"the pinned fit “{pin.name}” in {place}", view.as_pinned(pin)) for pin in view.pins)
        if view.before:
            yield f"What if in {place}", view.as_pinned(view.before)
