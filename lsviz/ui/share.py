"""The Share menu: the chart as a picture, the fit as a file, and the work itself."""

import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lsviz.charts.stage import Stage
from lsviz.documents import sharing
from lsviz.documents.commands.figure_edits import SizeFigure
from lsviz.documents.figure_settings import PRESETS
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.export.files import FORMATS
from lsviz.lessons.links import link_to
from lsviz.ui import copy_equation
from lsviz.ui.components import copy_button, mount
from lsviz.ui.links import shared_address
from lsviz.ui.panels import labels, live_page, picture_settings
from lsviz.ui.run import current
from lsviz.ui.visits.requests import StartOver
from lsviz.ui.widgets import button, control, say

_MOST_IN_A_QR_CODE = 1_800  # Characters. Denser codes do not scan from across a room.
_VIEW, _ADJUSTING, _LIVE_PAGE = "view of Share", "adjusting", "live page"
_FORMS = {"PNG": "png", "SVG": "svg", "PDF": "pdf", "Copy picture": "copy"}


def show(stage: Stage) -> None:
    menu = st.popover("Share", key="share", on_change="rerun")
    view = st.session_state[_VIEW] = st.session_state.get(_VIEW) if menu.open else None
    if not menu.open:
        return
    study, adjusting = stage.study, view == _ADJUSTING
    name = study.document.table.stem
    # It widens to adjust the picture. Streamlit would take a dialog off the page during every run.
    with menu, st.container(key="sharing", width="stretch" if adjusting else 340, gap="xsmall"):
        if view == _LIVE_PAGE:
            _heading("Live page", "Back", None)
            live_page.show(study, name, download(name, ".html"))
            return
        _picture(study, name, adjusting)
        if adjusting:
            return
        _files(study, name)
        say("Your work, to open again", "heading")
        say(sharing.contents(study, results=current().visitor.results))
        row = st.container(horizontal=True, gap="xsmall", wrap=False)
        with row:
            button("Save as a .lsviz file", download(name, ".lsviz"))
        _link(study, row)
        _start_over()


def download(name: str, ending: str) -> dict[str, str]:
    return {"type": "download", "kind": ending, "name": name + ending}


def _go_to(label: str, view: str | None, key: str | None = None) -> None:
    st.button(label, key=key, on_click=lambda: st.session_state.update({_VIEW: view}))


def _heading(words: str, label: str, view: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(words, "heading")
        _go_to(label, view)


def _picture(study: Study, name: str, adjusting: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        say("A picture", "heading")
        preset, label = study.document.view.figure.preset, "Size of the picture"
        control(
            st.segmented_control, label, SizeFigure(), preset, options=PRESETS, label_visibility="collapsed"
        )
        _go_to("Done" if adjusting else "Adjust", None if adjusting else _ADJUSTING, key="adjust")
    shown, settings = (
        st.container(key="adjusting").columns([2, 1]) if adjusting else (st.container(gap="xsmall"), None)
    )
    with shown:
        mount("preview", f"preview/{adjusting}", adjusting)
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for label, form in _FORMS.items():
                order = {"type": "picture", "form": form, "name": name}
                button(label, order, width="content" if form == "copy" else "stretch")
    if settings:
        with settings:
            picture_settings.show(study)
        return
    with st.expander("Title and labels", type="compact"):
        labels.show(study)


def _files(study: Study, name: str) -> None:
    _heading("The fit", "Live page", _LIVE_PAGE)
    if study.visible_fit is None:
        none = "This run has no fit. Under Runs, click one that has." if study.run else "There is no fit yet."
        say("The fit is hidden, and these files would give it away." if study.fit else none)
        return
    refusals = {ending: kind.refusal(study) for ending, kind in FORMATS.items()}
    with st.container(key="files", horizontal=True, gap="xsmall"):
        for ending, kind in FORMATS.items():
            button(f"{kind.label} ({ending})", download(name, ending), disabled=bool(refusals[ending]))
    if words := " ".join(filter(None, [sharing.exported(study), *dict.fromkeys(refusals.values())])):
        say(words)
    with st.expander("Copy the equation", type="compact"):
        copy_equation.show(study.visible_fit)


def _link(study: Study, row: DeltaGenerator) -> None:
    try:
        fragment, where = link_to(study.document, current().visitor.lesson)
    except LsvizError as error:
        say(str(error))
        return
    page = st.context.url or ""
    address = shared_address(page, st.get_option("server.address") or "0.0.0.0")
    url = f"{(address or page).rstrip('/')}/#{fragment}"
    with row:
        copy_button("Copy link", url)
    if where:
        say(where)
    if address is None:
        say("The link works on this computer only. To let others in, start lsviz again with --host 0.0.0.0")
    elif len(url) <= _MOST_IN_A_QR_CODE:
        code = segno.make(url, error="l").png_data_uri(scale=4)
        st.image(code, "Scan to open", width=300, alt="A QR code of the link")


def _start_over() -> None:
    """It asks first, since undo cannot bring back the browser's earlier work."""
    with st.expander("Start over", type="compact"):
        say("This clears all the work that this browser has kept, on these data and on earlier ones.")
        button("Clear it and start over", StartOver())
