"""The chart's title and the names of its axes."""

import streamlit as st

from lsviz.charts.axes import column_title
from lsviz.documents.document import LONGEST_LABEL
from lsviz.documents.study import Study
from lsviz.ui.widgets import field


def show(study: Study) -> None:
    field(st.text_input, "Title", "view.title", max_chars=LONGEST_LABEL)
    axes = [("x", study.axes[0])] if len(study.axes) == 1 else []
    for axis, name in (*axes, ("y", study.spec.y)):
        field(
            st.text_input,
            f"Label of the {axis} axis",
            f"view.{axis}_label",
            max_chars=LONGEST_LABEL,
            placeholder=column_title(study, name),
        )
