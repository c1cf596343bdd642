"""The frames of a gesture: the board as it would be if the hand let go now. Nothing here changes the work."""

from dataclasses import replace
from typing import Any

from lsviz.analysis.fit_columns import needs_search
from lsviz.analysis.results.fit import Fit
from lsviz.charts.axes import Framing
from lsviz.charts.board import board
from lsviz.charts.layout.space import SpaceLayout, lay_out_space
from lsviz.charts.parts import Board, Size
from lsviz.charts.stage import Stage
from lsviz.charts.views.sliding import MIX_ROLES, add_mix, bare, readout
from lsviz.documents.commands.cells import Add, LeaveOut, Move
from lsviz.documents.commands.grips import Grip
from lsviz.documents.commands.looking import Turn
from lsviz.documents.commands.remodelling import Adjust, Remodel
from lsviz.documents.document import Document
from lsviz.documents.edits import Row
from lsviz.documents.mix import SLIDE, has_mix
from lsviz.documents.study import Study, study
from lsviz.documents.table import cell_text
from lsviz.errors import LsvizError
from lsviz.session import wire
from lsviz.session.session import Session
from lsviz.spec import Record

_MOST_ROWS_FOR_HOVER = 20_000


class Preview(Record, frozen=True, tag="preview"):
    number: int
    action: Move | Add | Grip | Adjust | Remodel | None = None
    turn: Turn | None = None
    hover: Row | None = None
    spaces: bool = False
    text: bool = True
    sizes: dict[str, Size] | None = (
        None  # In place of a gesture: the last view again, for charts of these sizes.
    )


class Previewer:
    """Remembers its last fit, so that a nonlinear one continues from there."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._version = -1
        self._last: Fit | None = None

    def answer(self, request: Preview) -> dict[str, Any]:
        stage = self._session.stage
        if stage and request.sizes is not None:
            stage.sizes = self._session.sizes = request.sizes
            return {"type": "drawing", "number": request.number, "version": stage.version} | wire.drawing(
                stage
            )
        try:
            frame = self._frame(request)
        except LsvizError:
            frame = None  # The command will say why.
        return {"type": "frame", "number": request.number, "frame": frame}

    def _frame(self, request: Preview) -> dict[str, Any] | None:
        session, stage = self._session, self._session.stage
        if stage is None:
            return None
        if turn := request.turn:
            seen = stage.layouts.get(turn.space)
            if not isinstance(seen, SpaceLayout):
                return None
            turned = lay_out_space(seen.axes, turn.to, seen.box, seen.asked)
            return wire.frame(Board([], {}), stage) | {"scenes": {turn.space: wire.scene(turned)}}
        if self._version != stage.version:
            self._version, self._last = stage.version, None
        document = session.as_drawn(session.applied(request.action) if request.action else session.document)
        shown = stage.study
        is_sliding = isinstance(request.action, Grip) and request.action.handle.startswith(SLIDE)
        if is_sliding and stage.is_students:  # They are shown no sliders of x, and get only what is drawn.
            return None
        if is_sliding and (stage.backdrop or stage.view.probe is None) and document.fits_like(shown.document):
            return _slid(stage, shown.showing(document))
        if document.spec != shown.document.spec and needs_search(shown.columns, document.spec):
            return None  # That belongs in a worker.
        now = self._study(stage, document)
        if (now.axes, now.spec.y) != (shown.axes, shown.spec.y):  # A formula has named other columns.
            return None
        self._last = now.fit or self._last
        held = _held_row(request, document)
        framing = Framing(stage.framing.chosen, stage.framing.zoomed, "frozen")
        live = replace(
            stage,
            study=now,
            framing=framing,
            held=held,
            hovered=request.hover,
            live=True,
            without=self._without(stage, now, request),
        )
        drawn = board(live, request.spaces, request.text)
        frame = wire.frame(drawn, stage, moving=bool(request.action)) | {"spaces": wire.spaces(drawn)}
        is_reading = document.view.probe is not None and not stage.is_students
        if now.visible_fit and has_mix(now) and request.action and is_reading:
            frame["readout"] = readout(now, now.visible_fit)
        if held is not None:
            moved = (*now.axes, now.spec.y)
            frame["cells"] = [(held, name, cell_text(now.columns[name], held)) for name in moved]
        return frame

    def _study(self, stage: Stage, document: Document) -> Study:
        if document.fits_like(stage.study.document):
            return stage.study.showing(document)
        return study(document, previous=self._last or stage.study.fit)

    def _without(self, stage: Stage, now: Study, request: Preview) -> Fit | None:
        fit, row = now.visible_fit, request.hover
        if row is None or fit is None or fit.n > _MOST_ROWS_FOR_HOVER or row not in fit.rows:
            return None
        return self._study(stage, LeaveOut(frozenset([row])).apply(now.document)).fit


def _slid(stage: Stage, now: Study) -> dict[str, Any] | None:
    """A slider of x leaves the fit as it is, so its frame reads no rows, and holds only its own marks."""
    if (fit := now.visible_fit) is None:
        return None
    charts = [bare(stage.backdrop)] if stage.backdrop else []
    for chart in charts:  # Until the first slider is let go, there is no room for a reading.
        add_mix(replace(stage, study=now), fit, chart, with_reading=stage.view.probe is not None)
    return wire.frame(Board([*charts], {}), stage) | {"replacing": MIX_ROLES, "readout": readout(now, fit)}


def _held_row(request: Preview, document: Document) -> int | None:
    if isinstance(request.action, Add):
        return document.table.size + document.edits.added - 1
    return request.action.row if isinstance(request.action, Move) else None
