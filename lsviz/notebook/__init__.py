"""The player in a notebook. Only `widget` needs the extra `notebook`."""

from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from lsviz import library
from lsviz.documents import storage
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.player.player import Player
from lsviz.spec import Model
from lsviz.tables import to_columns

if TYPE_CHECKING:
    from lsviz.notebook.widget import Widget


def show(
    table: library.AnyTable | str | PathLike[str],
    model: str | Model = "line",
    **settings: Unpack[library.Settings],
) -> "Widget":
    """Show a fit in a notebook, where its points can be dragged. Its `fit` and `table` follow the edits.

    It takes what `lsviz.fit` takes, or the path of a .lsviz file alone. The table itself is never changed.
    """
    if not find_spec("anywidget"):
        raise LsvizError(
            "lsviz.show needs the package anywidget. Install that, or lsviz with its extra “notebook”, "
            "and reload the notebook's page."
        )
    from lsviz.notebook.widget import Widget

    if isinstance(table, str | PathLike):
        if model != "line" or settings:
            raise LsvizError("A .lsviz file holds its own model and settings. Give its path alone.")
        return Widget(Player(_saved(Path(table))))
    frame = library.as_frame(table).copy()
    columns = to_columns(frame)
    spec = library.make_spec(columns, model, **settings)
    player = Player(Document(Table("Notebook", columns, frame.attrs.get("units", {})), spec))
    first = player.fits.study(player.document)
    if len(frame) and (first.problem or first.resting):
        library.fit(frame, model, **settings)  # It refuses what the player would only remark on.
    return Widget(player, frame)


def _saved(path: Path) -> Document:
    if path.suffix.lower() != ".lsviz":
        raise LsvizError(f"{path} is not a .lsviz file. Read data with lsviz.read_table, and show that.")
    try:
        return storage.loads(path.read_bytes())
    except OSError as error:
        raise LsvizError(f"{path} could not be opened: {error.strerror}.") from None
