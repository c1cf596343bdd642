"""What a sender asks the recipient to leave alone. It is a courtesy, since the data are in the file."""

from lsviz.documents.commands.command import Command
from lsviz.documents.commands.scenes import ReturnToView, ShowScene, Step
from lsviz.documents.document import Document, changed
from lsviz.errors import LsvizError
from lsviz.spec import Record


class Locks(Record, frozen=True):
    data: bool = False  # No point can be moved, added, typed or left out.
    reveal: bool = False  # The fit is hidden or shown as the sender left it in each scene.
    homework: bool = False  # They get the questions, and only what those need.

    def kept_to(self, command: Command, before: Document, after: Document) -> Document:
        if isinstance(command, Step | ShowScene | ReturnToView):
            return after
        if self.data and (after.table, after.edits) != (before.table, before.edits):
            raise LsvizError("The sender has locked these data, so the points stay as they are.")
        hidden = before.view.layers.hide_fit
        if self.reveal and after.view.layers.hide_fit != hidden:
            after = changed(after, "view.layers.hide_fit", hidden)
            return before if after == before else after
        return after
