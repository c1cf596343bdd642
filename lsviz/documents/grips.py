"""Dragging a handle: anything on a chart that moves under the hand and is not a data point."""

from lsviz.documents.actions import rounded_to_pixel
from lsviz.documents.document import Document, changed
from lsviz.documents.study import Study
from lsviz.spec import Positive, Record


class Grip(Record, frozen=True, tag="grip"):
    handle: str
    x: float
    y: float
    pixel: Positive  # The units of x in one pixel.

    def apply(self, study: Study) -> Document:
        if self.handle == "probe":
            return changed(study.document, "view.probe", rounded_to_pixel(self.x, 4 * self.pixel))
        return study.document
