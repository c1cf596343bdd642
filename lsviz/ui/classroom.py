"""A class, as its teacher sees it: the way in for students, and the Class menu."""

from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import segno
import streamlit as st

from lsviz.charts.html.markup import tag
from lsviz.classroom.room import Room
from lsviz.ui.links import is_local, own_addresses, shared_address
from lsviz.ui.run import current
from lsviz.ui.visits.classes import CLASSES
from lsviz.ui.visits.teacher import (
    ClearResults,
    EndClass,
    RemoveStudent,
    ReopenClass,
    Rule,
    SetRule,
    ShowToClass,
)
from lsviz.ui.widgets import button, control, say
from lsviz.wording import counted

_LISTED = 40  # Students. The page is drawn every second while they answer.
_IN_LIST = "students listed"
_SWITCHES: dict[str, Rule] = {"Pause": "paused", "Close the door": "door_closed", "Show names": "names_shown"}


def start(place: str = "Teach", **settings: Any) -> None:
    label = "Show the address" if current().visitor.room else "Start a class"
    button(label, {"type": "start class"}, key=place, icon=":material/qr_code_2:", **settings)


def menu() -> None:
    """While a class runs, and afterwards for as long as there are results."""
    visitor = current().visitor
    room = visitor.room
    if not (room or visitor.results.sheets):
        return
    with st.container(key="class-menu", horizontal=True, vertical_alignment="center", width="content"):
        with st.container(width="content"):  # The menu keeps its place, or Streamlit would mount it afresh.
            if room and visitor.is_private:
                button("Show this to the class", ShowToClass(), type="primary")
            elif room and not room.register.rules.address_shown:
                st.html(_joined(room), width="content")
        popover = st.popover("Class", key="class", type="tertiary", on_change="rerun")
    if not popover.open:
        st.session_state.pop(_IN_LIST, None)
        return
    with popover, st.container(key="class-controls", width=320, gap="xsmall"):
        if room:
            _controls(room)
        _results()
        if room:
            button("End the class", EndClass())
        elif visitor.ended_room:
            button("Reopen the class", ReopenClass())


def invitation() -> None:
    room = current().visitor.room
    if not (room and room.register.rules.address_shown):
        return
    with st.container(key="invitation", gap="xsmall", horizontal_alignment="center"):
        addresses = _addresses(room)
        chosen = st.session_state.get("class address")
        url = chosen if chosen in addresses else next(iter(addresses), None)
        if url:
            st.html(_way_in(url, room.code))
            if is_local(urlsplit(url).hostname or ""):
                say("This address works on this computer only. Open lsviz at the one that students use.")
        else:
            say("This computer is on no network. Join the students' Wi-Fi, or a phone's hotspot.", "problem")
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.html(_joined(room), width="content")
            button("Put away", SetRule("address_shown", False))
        if earlier := current().visitor.earlier_students:
            whose = counted(len(earlier), "earlier student")
            say(f"The answers of {whose} are still here. To start without them, clear them under Class.")
        if len(addresses) > 1:
            st.selectbox(
                "If it does not open, try another network",
                list(addresses),
                format_func=lambda each: addresses[each],
                key="class address",
            )


def _addresses(room: Room) -> dict[str, str]:
    """With the names of their networks. They are found afresh, since a laptop may change networks."""
    if port := CLASSES.port(room):
        return {
            f"http://{host}:{port}/{room.code}": f"{name}, {host}" for host, name in own_addresses().items()
        }
    page = st.context.url or ""
    address = shared_address(page, st.get_option("server.address") or "0.0.0.0") or page
    return {f"{address.rstrip('/')}/class/{room.code}": ""}


@lru_cache(maxsize=32)
def _way_in(url: str, code: str) -> str:
    picture = segno.make(url, error="m").png_data_uri(scale=12, border=3)
    place = url.removeprefix("http://").removesuffix(code)
    return tag(
        "div",
        tag("img", src=picture, alt="A QR code of the class's address"),
        tag("a", tag("span", place), tag("b", code), href=url, target="_blank", data_lsviz="join"),
        class_="lsviz-way-in",
    )


def _joined(room: Room) -> str:
    rules, count = room.register.rules, tag("b", len(room.register.heard), data_lsviz="joined")
    states = (" · paused" * rules.paused, " · door closed" * rules.door_closed)
    return tag("span", count, " joined", *states, class_="lsviz-joined" + " lsviz-paused" * rules.paused)


def _controls(room: Room) -> None:
    rules, paces = room.register.rules, {"Follow me": False, "Own pace": True}
    start("Class")
    control(
        st.segmented_control,
        "Pace",
        SetRule("own_pace"),
        rules.own_pace,
        paces,
        required=True,
        label_visibility="collapsed",
    )
    for label, rule in _SWITCHES.items():
        control(st.toggle, label, SetRule(rule), getattr(rules, rule))
    listing = st.expander("Students", type="compact", key="students", on_change="rerun")
    if listing.open:
        with listing:
            _students(room)
    else:
        st.session_state.pop(_IN_LIST, None)


def _students(room: Room) -> None:
    """In the order in which they joined, and with a gap for one who is removed, so that no button moves."""
    results, register = current().visitor.results, room.register
    names = results.names()
    if not register.rules.names_shown:
        names = {who: f"Student {number}" for number, who in enumerate(names, 1)}
    present = (who for who in names if who in register.heard)
    joined = st.session_state[_IN_LIST] = list(dict.fromkeys([*st.session_state.get(_IN_LIST, ()), *present]))
    if not joined:
        say("Nobody has joined yet.")
    if len(joined) > _LISTED:
        words = {n: f"{n + 1}–{n + _LISTED}" for n in range(0, len(joined), _LISTED)}
        first = st.pills(
            "Page", words, format_func=words.__getitem__, key="students from", label_visibility="collapsed"
        )
        joined = joined[first or 0 :][:_LISTED]
    with st.container(gap=None, height=200 if len(joined) > 5 else "content", border=False):
        for who in joined:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                say(names.get(who, "Removed"), "plain")
                button("Remove", RemoveStudent(who), type="tertiary", disabled=who not in names)


def _results() -> None:
    visitor = current().visitor
    order = {"type": "download", "kind": "results", "name": "class results.csv"}
    button(
        "Export the results", order, icon=":material/download:", type="tertiary", disabled=not visitor.results
    )
    if earlier := visitor.earlier_students:
        with st.expander("Clear earlier answers" if visitor.room else "Clear the answers", type="compact"):
            whose = counted(len(earlier), "student")
            say(f"Those of {whose} go, with any rows that they measured. Undo cannot bring them back.")
            button("Clear them", ClearResults())
