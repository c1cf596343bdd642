"""Share's view of the live page: what goes in, and the locks.

These choices are no part of the work. The button reads them in the browser, and so has the very last tick.
"""

import streamlit as st

from lsviz.charts.html.markup import tag
from lsviz.documents.parcel import COURTESY, Entry, parcel
from lsviz.documents.sharing import named_in_report
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.live import runtime
from lsviz.ui.run import current
from lsviz.ui.visits.live_pages import EVERYTHING, USED
from lsviz.ui.widgets import button, say

_DATA, _LOCK_DATA, _LOCK_REVEAL = "page/data", "page/lock data", "page/lock reveal"
_HOMEWORK = "page/homework"


def show(study: Study, name: str, report: dict[str, str]) -> None:
    """The list comes last, so that no control moves when it changes."""
    say("One file in which others can drag the points and change the model. It needs only a browser.")
    data = st.radio(
        "What goes in", (USED, EVERYTHING), key=_DATA, horizontal=True, label_visibility="collapsed"
    )
    try:
        sent = parcel(study.document, data == EVERYTHING)
    except LsvizError as error:
        say(str(error), "problem")
        return
    reads = {"data": _DATA, "lock_data": _LOCK_DATA}
    with st.container(horizontal=True):
        if sent.asks:
            st.checkbox("As homework", not current().visitor.learning, key=_HOMEWORK, persist_state="session")
            reads["homework"] = _HOMEWORK
        st.checkbox("Lock the data", key=_LOCK_DATA, persist_state="session")
        if sent.hides_a_fit:
            st.checkbox("Lock the reveal", key=_LOCK_REVEAL, persist_state="session")
            reads["lock_reveal"] = _LOCK_REVEAL
    say(
        COURTESY
        + " A scene that shows the fit still shows it." * (sent.hides_a_fit and bool(sent.document.scenes))
    )
    order = {"type": "live page", "name": f"{name} live.html"}
    button("Save the live page", order, reads, type="primary", width="stretch")
    st.html(tag("div", *map(_listing, sent.entries), class_="lsviz-parcel"))
    for remark in sent.remarks:
        say(remark)
    if not runtime.is_cached():
        say("The first time, lsviz needs the internet, to download Python for the browser (55 MB).")
        if study.visible_fit:
            button("Offline? Save the report instead", report, icon=":material/description:", type="tertiary")
            if words := named_in_report(study):
                say(words)


def _listing(entry: Entry) -> str:
    parts = {"Goes in": entry.going, "Stays here": entry.staying}
    rows = (
        tag("div", tag("dt", label), tag("dd", ", ".join(names))) for label, names in parts.items() if names
    )
    return tag("section", tag("p", entry.title, class_="lsviz-heading"), tag("dl", *rows))
