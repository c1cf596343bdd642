"""The part of the Share menu that hands over the work itself: as a link or a file, or starting over."""

from pathlib import PurePath

import segno
import streamlit as st

from lsviz import limits
from lsviz.documents import storage
from lsviz.documents.document import Document
from lsviz.errors import LsvizError
from lsviz.ui.board.components import copy_button
from lsviz.ui.links import shared_address
from lsviz.ui.widgets import caught_up, say

_MOST_IN_A_QR_CODE = 1_800  # Characters. Denser codes do not scan from across a room.
_SURELY_FITS = limits.FILE_BYTES // 100  # Cells. Measuring takes as long as saving.


def file_name(document: Document, ending: str) -> str:
    return f"{PurePath(document.table.name).stem or 'fit'}{ending}"


def link(document: Document) -> None:
    try:
        fragment = storage.to_fragment(document)
    except LsvizError as error:
        say(str(error))
        return
    page = st.context.url or ""
    address = shared_address(page, st.get_option("server.address") or "0.0.0.0")
    url = f"{(address or page).rstrip('/')}/#{fragment}"
    copy_button("Copy link", url)
    if address is None:
        say("The link works on this computer only. To let others in, start lsviz again with --host 0.0.0.0")
    elif len(url) <= _MOST_IN_A_QR_CODE:
        code = segno.make(url, error="l").png_data_uri(scale=4)
        st.image(code, "Scan to open", width=300, alt="A QR code of the link")


def save(document: Document) -> None:
    if document.cell_count() > _SURELY_FITS and len(storage.dumps(document)) > limits.FILE_BYTES:
        say("This work is too large for a .lsviz file. Keep the file that it came from, and a report.")
        return
    st.download_button(
        "Save as a .lsviz file",
        lambda: storage.dumps(document),
        file_name(document, ".lsviz"),
        "application/json",
        on_click="ignore",
        icon=":material/save:",
        type="tertiary",
    )


def start_over() -> None:
    """It asks first, since undo cannot bring back the browser's earlier work."""
    question = st.expander("Start over", key="share/start over", type="compact", on_change="rerun")
    if question.open:
        with question:
            say("This clears all the work that this browser has kept, on these data and on earlier ones.")
            st.button("Clear it and start over", on_click=lambda: caught_up().start_over())
