"""The shared controls, drawn with Streamlit's widgets."""

from collections.abc import Iterable, Sequence

import streamlit as st

from lsviz.controls.parts import (
    Box,
    Button,
    Card,
    Choice,
    Gallery,
    Group,
    Kinds,
    Part,
    Several,
    Sliders,
    Switch,
    Text,
)
from lsviz.ui.components import mount
from lsviz.ui.run import current, drawn
from lsviz.ui.widgets import button, control, literal


def draw(parts: Iterable[Part]) -> None:
    for part in parts:
        _draw(part)


def draw_cards(cards: Sequence[Card], menu: str, width: int) -> None:
    """A click closes the `menu` with that key."""
    for place, card in enumerate(cards):
        title, detail = literal(card.title), f" *{card.detail}*" if card.detail else ""
        label = f"![]({card.picture}) {f'**{title}**' if card.leading else title}{detail}"
        button(label, card.command, closes=menu, key=f"{menu}/{place}", width=width)


def _draw(part: Part) -> None:
    match part:
        case Switch(label, command, on, (no, yes), look, disabled):
            widget = st.toggle if look == "toggle" else st.checkbox
            control(widget, literal(label), command, on, {False: no, True: yes}, disabled=disabled)
        case Choice(label, command, chosen, options, "menu"):
            control(st.selectbox, literal(label), command, chosen, dict(options))
        case Choice(label, command, chosen, options):
            pills = {literal(words): value for words, value in options}
            control(st.pills, literal(label), command, chosen, pills, required=True)
        case Several(label, command, chosen, names):
            pills = {literal(name): name for name in names}
            control(st.pills, literal(label), command, chosen, pills, selection_mode="multi")
        case Box(label, command, text, placeholder, "lines", send):
            control(st.text_area, literal(label), command, text, placeholder=placeholder)
            st.button(send)  # Leaving the box is what sends its text.
        case Box(label, command, text, placeholder, look):
            control(
                st.text_input,
                literal(label),
                command,
                text,
                placeholder=placeholder or None,
                label_visibility="collapsed" if look == "unlabelled" else "visible",
                width=96 if look == "narrow" else "stretch",
            )
        case Button(label, command, disabled, again, look):
            button(literal(label), command, again=again, type=look, disabled=disabled)
        case Kinds(label, chosen, commands):
            data = {"label": label, "chosen": chosen, "commands": commands, "version": drawn().version}
            mount("choices", "choices", data)
        case Sliders(name, sliders, readout):  # Streamlit's own act only on release.
            mount(
                "sliders",
                f"sliders/{name}",
                {"aim": current().aim, "version": drawn().version, "sliders": sliders, "readout": readout},
            )
        case Gallery(label, cards):
            gallery = st.popover(label, key="curves", on_change="rerun", width="stretch")
            if gallery.open:
                with gallery, st.container(key="gallery", horizontal=True, gap="xsmall", width=620):
                    draw_cards(cards, "curves", 114)
        case Text(html):
            st.html(html, width="content" if html.startswith("<span") else "stretch")
        case Group(parts, across):
            with st.container(horizontal=across):
                draw(parts)
