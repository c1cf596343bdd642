"""The parts of the page that lsviz draws itself. Each is a function of `web/app/parts.js`."""

import secrets
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from lsviz.charts.layout.fonts import Type
from lsviz.charts.parts import Chart, Space
from lsviz.charts.plotly.still import at_any_width
from lsviz.charts.styles import TYPE_SIZE
from lsviz.session import wire
from lsviz.ui.run import Run, begin, current
from lsviz.ui.server import assets
from lsviz.ui.visits.requests import Purpose
from lsviz.ui.visits.visitors import VISITORS

_LOADER = """
const page = location.origin + location.pathname.replace(/\\/?$/, "/");
const folder = "%s";
if ((window.lsvizFolder ??= folder) !== folder) location.reload(); // The server has been upgraded.
const parts = import(`${page}lsviz/${folder}/app/parts.js`);
export default async given => (await parts)[given.data.part](given, JSON.parse(given.data.json));
"""


@cache
def _component(_runtime: int) -> Callable[..., Any]:
    # Plotly's layers fall apart inside a shadow DOM.
    return st.components.v2.component("lsviz", js=_LOADER % assets.folder(), isolate_styles=False)


def mount(part: str, key: str, data: Any, **settings: Any) -> Any:
    """Calls the function `part` now, and again whenever the data change."""
    return _component(id(st.runtime.get_instance()))(
        key=key, data={"part": part, "json": wire.encode(data)}, **settings
    )


def show_board() -> Run:
    """Its pictures come over its own socket. It is mounted first, since its state says whose page this is."""
    token = st.session_state.setdefault("token", secrets.token_urlsafe())
    board = mount(
        "board", "board", {"token": token, "resume": VISITORS.opening is None}, on_ask_change=lambda: None
    )
    return begin(board.ask or {}, token)


def end_page() -> None:
    """Tells the browser which of the runs that it asked for has been drawn."""
    mount("drawn", "drawn", {"run": current().number, "aim": current().aim})


def show_chart(chart: Chart | Space, key: str, description: str, height: int = 320) -> None:
    """A chart that is only looked at. `description` is what a screen reader says."""
    figure = at_any_width(chart, height, Type(TYPE_SIZE))
    mount("still", key, {"figure": figure, "look": wire.look(), "height": height, "label": description})


def file_button(purpose: Purpose, label: str) -> None:
    """Streamlit's own uploader is several times slower."""
    mount("opener", f"opener/{purpose}", {"purpose": purpose, "label": label})


def copy_button(label: str, text: str, key: str = "") -> None:
    mount("copy", f"copy/{key}/{label}", {"label": label, "text": text}, width="content")
