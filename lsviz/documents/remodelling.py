"""The changes of model that the browser can ask for. Like a drag, each is previewed before it is made."""

import msgspec
from msgspec.structs import replace

from lsviz.documents.document import Document
from lsviz.documents.roles import switch_model
from lsviz.errors import LsvizError
from lsviz.spec import Model, Record


class Remodel(Record, frozen=True, tag="remodel"):
    model: Model

    def apply(self, document: Document) -> Document:
        return replace(document, spec=switch_model(document.spec, self.model))


class Adjust(Record, frozen=True, tag="adjust"):
    """A slider gives its value as x. One whose model is no longer there changes nothing."""

    kind: str
    setting: str
    x: int | float = 0

    def apply(self, document: Document) -> Document:
        model = document.spec.model
        if type(model).__name__ != self.kind:
            return document
        try:
            adjusted = msgspec.convert(msgspec.to_builtins(model) | {self.setting: self.x}, type(model))
        except msgspec.ValidationError as error:
            raise LsvizError(
                f"This model cannot take {self.x:g} there. Choose a value on the slider."
            ) from error
        return Remodel(adjusted).apply(document)
