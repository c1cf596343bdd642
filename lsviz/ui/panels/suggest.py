"""One button that tries the sensible models, and shows the best few to choose from."""

from functools import partial

import streamlit as st

from lsviz.analysis.selection.suggest import MOST_SHOWN
from lsviz.controls import suggestions
from lsviz.documents.study import Study
from lsviz.errors import LsvizError
from lsviz.ui.drawing import draw_cards
from lsviz.ui.run import current
from lsviz.ui.waiting import in_worker
from lsviz.ui.widgets import say

_TRYING = "Trying models"
_CARD, _GAP = 122, 8


def show(study: Study) -> None:
    if study.document.view.layers.hide_fit:
        return
    popover = st.popover(suggestions.LABEL, key="suggest", on_change="rerun", width="stretch")
    if not popover.open:
        return
    with popover, st.container(key="suggestions", width=MOST_SHOWN * (_CARD + _GAP)):
        try:
            found = suggestions.found(study, partial(in_worker, _TRYING, suggestions.key(study)))
        except LsvizError as error:
            current().visitor.side_jobs.drop(_TRYING)  # So that opening it again tries again.
            say(str(error), "problem")
            return
        say(found.verdict, "plain")
        with st.container(horizontal=True, gap="xsmall"):
            draw_cards(suggestions.cards(study, found), "suggest", _CARD)
