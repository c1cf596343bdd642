"""Dragging a handle or a slider: anything that moves under the hand and is not a data point."""

import zlib
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from lsviz.analysis.teaching.descents import MOST_STEPS
from lsviz.documents.commands.cells import rounded_like
from lsviz.documents.commands.command import Command
from lsviz.documents.commands.settings import typed_number
from lsviz.documents.document import Document, changed
from lsviz.documents.mix import HOLD, SLIDE, moved
from lsviz.documents.study import Study
from lsviz.documents.table import is_date
from lsviz.documents.teaching.handles import handles, pulled
from lsviz.documents.teaching.layers import MOST_DRAWN
from lsviz.documents.teaching.teaching import Teaching, stretch_of
from lsviz.spec import Positive

_ROWS_LOOKED_AT = 1_000
_PULL = 5  # Pixels: fewer than a key moves a handle, or it could not get away.


def occasion(document: Document) -> str:
    """Names what a slider is moving. Another scene, model, walk or set of samples has another name."""
    layers = document.view.layers
    played = layers.landscape.method, layers.sampling.seed, layers.sampling.kind
    return str(zlib.crc32(repr((document.table.name, document.scene, document.spec, played)).encode()))


class Grip(Command, frozen=True):
    """It needs the fit as well as the document. A grip on what is no longer there changes nothing."""

    handle: str
    x: float = 0.0
    y: float = 0.0
    pixel: Positive = 1.0  # The units of x in one pixel.
    # The click that stops a playing slider can reach the server before the slider's last grip does.
    occasion: str = ""
    value: float | str | None = None  # A slider's, in place of x.

    def apply(self, study: Study) -> Document:
        document = study.document
        if self.occasion and self.occasion != occasion(document):
            return document
        if self.handle.startswith((SLIDE, HOLD)):
            return moved(study, self.handle, self.value)
        if self.value is not None:
            x = typed_number(self.value, document.table.style)
            return document if x is None else replace(self, x=x, value=None).apply(study)
        match self.handle:
            case "probe" if len(study.axes) == 1:
                return changed(document, "view.probe", self._place(study.columns[study.axes[0]]))
            case "samples":
                return changed(document, "view.layers.sampling.drawn", self._count(MOST_DRAWN))
        return self._teach(Teaching(study, study.fit)) if study.fit else document

    @np.errstate(all="ignore")
    def _teach(self, teaching: Teaching) -> Document:
        document, names = teaching.study.document, teaching.fit.names
        kind, _, which = self.handle.partition("/")
        if kind == "step":
            # A walk played to its end stays so when its start is dragged, however long it then becomes.
            step = self._count(MOST_STEPS)
            ended = step and len(teaching.walk(step)) <= step + 1
            return changed(document, "view.layers.landscape.step", stretch_of(step) if ended else step)
        if kind == "curve" and (found := handles(teaching)) and which in map(str, range(found.x.size)):
            return teaching.guessing(pulled(teaching, found, int(which), self.y))
        values = teaching.guess.copy()
        if kind == "parameter" and which in names:
            values[names.index(which)] = self.x
        elif kind == "landscape":
            values = teaching.ground.inward(values)
            for name, value in zip(teaching.plane, (self.x, self.y), strict=False):
                values[names.index(name)] = value
            values = teaching.ground.outward(values)
        else:
            return document
        return teaching.guessing(values)

    def _place(self, column: NDArray[Any]) -> float:
        """With monthly data, the first of a month draws the handle to it from a few pixels away."""
        place, known = rounded_like(column, self.x, 4 * self.pixel), column[:_ROWS_LOOKED_AT]
        if is_date(column) and not np.any(known > known.astype("datetime64[M]")):
            month = (np.array([round(self.x)], "datetime64[ms]") + np.timedelta64(15, "D")).astype(
                "datetime64[M]"
            )
            first = float(month.astype("datetime64[ms]").astype(np.int64)[0])
            return first if abs(first - self.x) <= _PULL * self.pixel else place
        return place

    def _count(self, most: int) -> int:
        return round(min(max(self.x, 0), most))
