"""The Runs tab: every run at a glance, and the table of their results."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lsviz import limits
from lsviz.charts.html.runs import small_multiples, sortable
from lsviz.charts.stage import Stage
from lsviz.documents.commands.runs import OpenResults, ShareAmongRuns
from lsviz.documents.runs.summarising import RunsSummary, runs_of, summary_key, summary_of
from lsviz.errors import LsvizError
from lsviz.export.spreadsheets import as_cells
from lsviz.session.jobs import CancelledSearch
from lsviz.ui.components import copy_button, mount
from lsviz.ui.run import current
from lsviz.ui.visits.workers import Unfinished
from lsviz.ui.waiting import in_worker
from lsviz.ui.widgets import button, control, literal, say
from lsviz.uses.runs import TITLE, answer, sorted_rows

_FITTING = "Fitting the runs"


def tab(stage: Stage) -> dict[str, Callable[[Stage], None]]:
    """Nothing unless there are runs or many groups."""
    return {} if runs_of(stage.study) is None else {TITLE: show}


def show(stage: Stage) -> None:
    study, document = stage.study, stage.study.document
    if stage.view.layers.hide_fit:
        say("The fit is hidden.")
        return
    try:
        summary = summary_of(study, partial(in_worker, _FITTING, (document.table, summary_key(document))))
    except LsvizError as error:
        say(str(error), "problem")
        if isinstance(error, CancelledSearch | Unfinished):
            st.button("Fit the runs", on_click=partial(current().visitor.side_jobs.drop, _FITTING))
        _sharing(stage, None)
        return
    order, is_shared = stage.view.run_order, study.spec.group == summary.title and bool(document.spec.shared)
    table, pictures = (
        answer(summary, order),
        small_multiples(summary, sorted_rows(summary, order), study.run, not is_shared),
    )
    mount("buttons", "small multiples", {"html": pictures})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        button("Open as a new table", OpenResults(), disabled=not summary.names)
        copy_button("Copy the table", as_cells(table.full), TITLE)
        name = f"{document.table.stem}, summary.csv"
        button("Download it (.csv)", {"type": "download", "kind": "runs", "name": name})
    mount(
        "buttons",
        "table of runs",
        {"html": sortable(table.table, order, any(row.note for row in summary.rows))},
    )
    for text, kind in table.remarks:
        say(text, kind)
    _sharing(stage, summary)


def _sharing(stage: Stage, summary: RunsSummary | None) -> None:
    spec, runs = stage.study.document.spec, runs_of(stage.study)
    if runs is None or spec.group not in (None, runs.column):
        return
    shared = list(spec.shared) if spec.group else []
    names = summary.coefficients if summary and len(summary.sketches) <= limits.GROUPS else shared
    if summary and summary.coefficients and not names:
        say(f"Up to {limits.GROUPS} runs can share a parameter. For more, fix its value under Options.")
    if names:
        choices, label = {literal(name): name for name in names}, "Use one value for all runs"
        control(
            st.pills,
            label,
            ShareAmongRuns(),
            [n for n in shared if n in names],
            choices,
            selection_mode="multi",
        )
