"""Adding, moving and removing peaks, and choosing the range of x that holds them."""

import re
from collections.abc import Sequence
from typing import Self

from msgspec.structs import replace

from lsviz.analysis.results.peak_table import peak_rows
from lsviz.documents.commands.cells import rounded_to_pixel
from lsviz.documents.commands.command import Edit
from lsviz.documents.commands.remodelling import Adjust
from lsviz.documents.document import Document, changed
from lsviz.documents.shaping import MOST_FILTERS, Filter
from lsviz.documents.study import Study, outline
from lsviz.documents.table import is_date
from lsviz.errors import LsvizError
from lsviz.models.peaks import settled
from lsviz.spec import MOST_PEAKS, Peaks, PeakStart, Positive, Record, Spec

_FEWEST_ROWS = 6
_NAMES_A_PEAK = re.compile(r"\b((?:height|centre|width|mix|area) ?)(\d{1,2})\b")


def can_be_placed(study: Study) -> bool:
    """Along dates a peak's place counts from an origin, which the chart does not know."""
    is_peaks = isinstance(study.spec.model, Peaks) and len(study.axes) == 1
    return bool(is_peaks and study.visible_fit and not is_date(study.columns[study.axes[0]]))


class Seen(Record, frozen=True):
    """What the user was looking at. With it a gesture needs no fit, and so need not wait for a search."""

    column: str
    asked: Peaks
    found: Peaks  # Nothing is open, and each peak starts where it is drawn.

    @classmethod
    def of(cls, study: Study) -> Self | None:
        asked, found, fit = study.document.spec.model, study.spec.model, study.visible_fit
        if not (can_be_placed(study) and fit and isinstance(asked, Peaks) and isinstance(found, Peaks)):
            return None
        rows = peak_rows(fit)[: found.count]
        starts = (PeakStart(each.centre.value or 0.0, (each.width.value or 0.0) / 2 or None) for each in rows)
        return cls(study.axes[0], asked, replace(found, starts=tuple(starts)))

    def now(self, document: Document) -> Peaks | None:
        """A gesture that follows another before the chart is drawn again builds on that one."""
        model = document.spec.model
        if not isinstance(model, Peaks) or document.spec.x != (self.column,):
            return None
        is_placed = model != self.asked and len(model.starts) == model.count
        return replace(settled(model, self.found), starts=(model if is_placed else self.found).starts)


class PlacePeak(Edit, frozen=True):
    """From nowhere it adds a peak, and to nowhere it removes one. The fit then starts from these places."""

    aimed = True
    seen: Seen
    was: float | None = None
    to: float | None = None

    def apply(self, document: Document) -> Document:
        if (model := self.seen.now(document)) is None:
            return document
        starts, was = dict(enumerate(model.starts, 1)), self.was
        if was is not None and starts:
            number = min(starts, key=lambda each: abs(starts[each].centre - was))
            old = starts.pop(number)
            starts |= {} if self.to is None else {number: replace(old, centre=self.to)}
        elif self.to is not None:
            starts[MOST_PEAKS + 1] = PeakStart(self.to)
        if not starts:
            raise LsvizError("This is the only peak. Drag it elsewhere, or choose another model.")
        if len(starts) > MOST_PEAKS:
            raise LsvizError(f"lsviz fits at most {MOST_PEAKS} peaks. Remove one, or fit a narrower range.")
        return _placed(document, model, starts)


class RangePeaks(Edit, frozen=True):
    """A filter on x, which the peaks outside it leave with. With no ends, the whole range again."""

    aimed = True
    column: str
    ends: tuple[float, float] | None = None
    pixel: Positive = 1.0
    seen: Seen | None = None

    def apply(self, document: Document) -> Document:
        filters = [rule for rule in document.shaping.filters if rule.column != self.column]
        if self.ends is None:
            return changed(document, "shaping.filters", tuple(filters))
        if len(filters) >= MOST_FILTERS:
            raise LsvizError(f"There can be at most {MOST_FILTERS} filters. Remove one under Shape the data.")
        low, high = sorted(rounded_to_pixel(end, self.pixel) for end in self.ends)
        after = changed(document, "shaping.filters", (*filters, Filter(self.column, low=low, high=high)))
        if outline(after).shown.sum() < _FEWEST_ROWS:
            raise LsvizError("That range holds too few points for a peak. Drag across a wider one.")
        model, asked = self.seen and self.seen.now(document), document.spec.model
        if not (model and isinstance(asked, Peaks) and asked.count):
            return after
        inside = {k: each for k, each in enumerate(model.starts, 1) if low <= each.centre <= high}
        return _placed(after, model, inside)


class CountPeaks(Edit, frozen=True):
    """More keep the peaks that were placed. Fewer, or None for as many as the data show, start afresh."""

    value: int | None = None

    def apply(self, document: Document) -> Document:
        after = Adjust("Peaks", "count", self.value).apply(document)
        if isinstance(model := after.spec.model, Peaks) and len(model.starts) > (model.count or 0):
            return changed(after, "spec.model.starts", ())
        return after


def _placed(document: Document, model: Peaks, starts: dict[int, PeakStart]) -> Document:
    """`starts` are under their old numbers. They are numbered again from the left."""
    order = sorted(starts, key=lambda number: starts[number].centre)
    model = replace(model, count=len(order) or None, starts=tuple(starts[number] for number in order))
    return replace(document, spec=replace(_renumbered(document.spec, order), model=model))


def _renumbered(spec: Spec, order: Sequence[int]) -> Spec:
    """Fixed values and formulas follow their peaks. One that has gone is called 0, so its own rest."""
    numbers = {str(old): new for new, old in enumerate(order, 1)}

    def renamed(text: str) -> str:
        return _NAMES_A_PEAK.sub(lambda found: f"{found[1]}{numbers.get(found[2], 0)}", text)

    def followed(name: str) -> str:
        parameter, *group = name.partition(" [")
        found = _NAMES_A_PEAK.fullmatch(parameter)
        return "" if found and found[2] not in numbers else "".join([renamed(parameter), *group])

    rules = (replace(each, parameter=followed(each.parameter)) for each in spec.constraints)
    return replace(
        spec,
        constraints=tuple(each for each in rules if each.parameter),
        shared=tuple(filter(None, map(followed, spec.shared))),
        quantities=tuple(map(renamed, spec.quantities)),
    )
