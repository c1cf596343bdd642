"""The anywidget. Drags travel as messages, so that only a command changes its traits."""

import logging
from typing import Any

import anywidget
import pandas as pd
import traitlets
from IPython.display import DisplayHandle, display

from lsviz.charts.html.markup import tag
from lsviz.charts.plotly.picture import picture
from lsviz.charts.summary import summary
from lsviz.documents import storage
from lsviz.documents.document import Document
from lsviz.errors import LsvizError
from lsviz.library import PandasFit
from lsviz.notebook import bundle
from lsviz.notebook.results import edited_table, library_fit
from lsviz.notebook.screens import Screens
from lsviz.player.assets import web_file
from lsviz.player.player import Player
from lsviz.session import wire
from lsviz.session.conversation import APOLOGY

# Under the still, JupyterLab would report the widget of an earlier kernel as an error.
_NO_ERROR = ".jp-OutputArea-child:has(.{}) + * .jupyter-widgets:not(:has(*)) {{ display: none; }}"


class Widget(anywidget.AnyWidget):
    """`fit` is None while there is no fit. Both it and `table` can be observed."""

    fit = traitlets.Instance(PandasFit, allow_none=True, read_only=True)
    table = traitlets.Instance(pd.DataFrame, read_only=True)

    _esm = web_file("notebook/widget.js")
    _bundle = traitlets.Unicode().tag(sync=True)
    _name = traitlets.Unicode().tag(sync=True)
    _still = traitlets.Unicode().tag(sync=True)
    # The page sets this after each new fit, since marimo runs cells again only for a change from there.
    _fits_seen = traitlets.Int().tag(sync=True)

    def __init__(self, player: Player, given: pd.DataFrame | None = None) -> None:
        super().__init__(_bundle=bundle.name())
        self._name = f"lsviz-still-{self.model_id}"
        self._player, self._screens = player, Screens(player)
        self._given = {player.document.table: given}
        self._followed: Document | None = None
        self._fits = -1
        self._output = DisplayHandle()
        self._is_displayed = False
        self._follow()
        self._redraw()
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<lsviz.show: {self._player.document.describe()}>"

    def _ipython_display_(self) -> None:
        """The still is an output of its own: for a widget that has gone, JupyterLab shows only an error."""
        self._is_displayed = True
        self._output.display(self._saved_output(), raw=True)
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data | {"text/plain": ""}, metadata=metadata, raw=True)

    def _saved_output(self) -> dict[str, str]:
        hint = tag("p", tag("small", "This is a still picture. Run the cell to move its points."))
        style = f"<style>{_NO_ERROR.format(self._name)}</style>"
        return {
            "text/html": f'<div class="{self._name}">{self._still}{hint}</div>{style}',
            "text/plain": repr(self),
        }

    def _receive(self, _: object, request: dict[str, Any], buffers: object) -> None:
        """Every request gets a reply, by which the page knows that the kernel is there."""
        player, before = self._player, self._player.document
        reply: dict[str, Any] = {"screen": request["screen"], "number": request["number"], "texts": []}
        attached = []
        with player.lock, self.hold_trait_notifications():  # The reply does not wait for the observers.
            try:
                match request["want"]:
                    case "answer":
                        reply["texts"] = self._screens.answer(request["screen"], request["message"])
                        self._follow()
                    case "bundle":
                        attached = [bundle.packed()]
                    case "file":
                        attached = [storage.to_file(player.own_document)]
                    case "picture" if player.stage:
                        attached = [wire.encode(picture(player.stage)).encode()]
            except LsvizError as error:
                reply["refusal"] = str(error)
            except Exception:
                logging.getLogger(__name__).exception("A request failed")
                reply["refusal"] = APOLOGY
            self.send(reply | {"version": player.acknowledged, "fits": self._fits}, attached)
            if player.document is not before:
                self._redraw()

    def _follow(self) -> None:
        document = self._player.document
        if self._followed is None or not self._followed.fits_like(document):
            study = self._player.fits.study(document)
            self.set_trait("table", edited_table(study, self._given.get(document.table)))
            self.set_trait("fit", library_fit(study))
            self._followed, self._fits = document, self._fits + 1

    def _redraw(self) -> None:
        self._still = str(summary(self._player.fits.stage(self._player.document)))
        if self._is_displayed:
            self._output.update(self._saved_output(), raw=True)
