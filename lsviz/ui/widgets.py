"""Streamlit's widgets as senders of commands.

A widget's key spells out its command, and `web/app/widgets.js` sends that when the user works the widget.
Nothing here changes the work, so a value that is written to a widget cannot come back as a choice.
"""

import re
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import msgspec
import streamlit as st

from lsviz.controls.parts import typed, words
from lsviz.documents.commands.command import Command, ListEdit
from lsviz.documents.commands.settings import Set
from lsviz.ui.run import current, drawn

Widget = Callable[..., Any]
Order = Command | dict[str, Any]  # A dictionary is for the browser itself, as to download a file.


def key_for(command: Order, label: str = "", **how: Any) -> str:
    """`types.d.ts` explains `how`. The label tells apart two widgets that send the same."""
    given = {name: value for name, value in how.items() if value}
    return "do" + msgspec.json.encode({"command": command, "label": label, **given}).decode()


def button(
    label: str,
    command: Order,
    reads: Mapping[str, str] = {},
    again: bool = False,
    closes: str = "",
    key: str = "",
    **settings: Any,
) -> None:
    """A double click counts once, unless it makes sense `again`. It `closes` the menu with that key."""
    if closes:
        settings["on_click"] = lambda: st.session_state.update({closes: False})
    st.button(
        label, key=key_for(command, key or label, reads=reads, again=again, rerun=bool(closes)), **settings
    )


def control(
    widget: Widget,
    label: str,
    command: Command,
    shown: Any,
    values: Mapping[Any, Any] = {},
    reads: Mapping[str, str] = {},
    tolerates: str = "",
    **settings: Any,
) -> Any:
    """A widget that shows `shown`, and sends `command` with the user's choice.

    `values` gives what each of its options stands for. It `tolerates` one that the document cannot show.
    """
    is_box = widget in (st.text_input, st.text_area)
    many = isinstance(command, ListEdit) and not is_box
    sent = {
        str(option).lower() if option in (True, False) else option: each for option, each in values.items()
    }
    key = key_for(command, label, values=sent, reads=reads, many=many, box=is_box)
    if values and widget not in (st.checkbox, st.toggle):
        settings["options"] = list(values)
        chosen = [
            option for each in (shown if many else [shown]) for option in values if values[option] == each
        ]
        shown = chosen if many else next(iter(chosen), None)
    if key not in st.session_state:  # The refused text has gone with its box.
        current().visitor.refusals.pop(key, None)
    refusal = current().visitor.refusals.get(key)
    if not refusal and st.session_state.get(key, ...) not in (shown, tolerates or shown):
        st.session_state[key] = shown
    value = widget(label, key=key, **(_default(widget, shown, list(settings.get("options", ()))) | settings))
    if refusal:
        say(refusal, "problem")
    return value


def _default(widget: Widget, shown: Any, options: list[Any]) -> dict[str, Any]:
    """A widget whose script loads late misses the run that wrote its value, and starts from this."""
    if widget in (st.selectbox, st.radio):
        return {"index": options.index(shown) if shown in options else None}
    if widget in (st.multiselect, st.pills, st.segmented_control):
        return {"default": shown}
    return {"value": shown}


def number_box(label: str, command: Command, shown: float | None, **settings: Any) -> None:
    """Streamlit's own would drop the comma from 90,5."""
    control(st.text_input, label, command, typed(shown), **settings)


def field(widget: Widget, label: str, path: str, **settings: Any) -> None:
    """A widget for one field of the document, such as "view.log_x"."""
    control(widget, label, Set(path), attrgetter(path)(drawn().study.document), **settings)


def form(command: Command, *fields: str, **settings: Any) -> Any:
    """It sends `command` when it is submitted. Its widgets' keys are the `fields` that they fill."""
    return st.form(key_for(command, reads={name: name for name in fields}), border=False, **settings)


def literal(text: str) -> str:
    """Users' text for a label, which Streamlit would read as Markdown, emoji codes and links."""
    # Codes, links and arrows are matched after unescaping, so an invisible word joiner breaks those up.
    unmatched = re.sub(r"[:@]|www|[-<>~](?=[-=>])", "\\g<0>\u2060", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unmatched)


def say(text: str, kind: str = "quiet") -> None:
    st.html(words(text, kind).html)
