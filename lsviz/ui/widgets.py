"""Widgets that show the document and edit it, so that undo, links and files move them too."""

import re
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import streamlit as st

from lsviz.charts.markup import tag
from lsviz.documents.document import Document, changed
from lsviz.ui.session import current

Widget = Callable[..., Any]


def control(
    widget: Widget,
    label: str,
    name: str,
    shown: Any,
    apply: Callable[[Document, Any], Document],
    **settings: Any,
) -> None:
    """A widget that shows `shown`, and whose changes become `apply(document, new value)`."""
    # A widget that loads late starts from its default and reports that as a change, so the value goes with
    # every run. Not so when the user may be in the middle of it: a text box takes it as its default instead.
    in_use = st.session_state.pop(f"changed/{name}", False)
    if widget in (st.text_input, st.text_area):
        in_use, settings["value"] = True, shown
    if not in_use or st.session_state.get(name) != shown:
        st.session_state[name] = shown

    def on_change() -> None:
        st.session_state[f"changed/{name}"] = True
        value = st.session_state[name]
        current().edit(lambda document: apply(document, value))

    widget(label, key=name, on_change=on_change, **settings)


def field(widget: Widget, label: str, path: str, **settings: Any) -> None:
    """A widget for one field of the document, such as "view.log_x"."""
    shown = attrgetter(path)(current().document)
    control(widget, label, path, shown, lambda document, value: changed(document, path, value), **settings)


def edit_button(label: str, change: Callable[[Document], Document], **settings: Any) -> None:
    st.button(label, on_click=current().edit, args=(change,), **settings)


def literal(text: str) -> str:
    """Users' text for a label, which Streamlit would read as Markdown, emoji codes and links."""
    # Codes, links and arrows are matched after unescaping, so an invisible word joiner breaks those up.
    unmatched = re.sub(r"[:@]|www|[-<>~](?=[-=>])", "\\g<0>\u2060", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unmatched)


def say(text: str, kind: str = "quiet") -> None:
    """A line of plain text: "quiet", "plain", "heading" or "problem"."""
    st.html(tag("p", text, class_=f"lsviz-{kind}", role="alert" if kind == "problem" else None))
