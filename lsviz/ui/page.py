"""The page, from top to bottom."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lsviz.charts.stage import Stage
from lsviz.controls import asking, layers, sliders
from lsviz.documents.study import Study
from lsviz.lessons import LESSONS
from lsviz.session.commands import SearchAgain
from lsviz.session.jobs import CancelledSearch
from lsviz.ui import classroom, header, learn, present, scenes
from lsviz.ui.components import end_page, show_board
from lsviz.ui.drawing import draw
from lsviz.ui.panels import data, model, options, plate, reading, replicates, shaping, suggest
from lsviz.ui.run import current
from lsviz.ui.tabs import check, compare, predict, runs, table, working
from lsviz.ui.visits.workers import Unfinished
from lsviz.ui.widgets import button, say

_HERE = Path(__file__).parent
_TABS = {
    "Table": table.show,
    "Predict": predict.show,
    "Compare": compare.show,
    "Check": check.show,
    "Working": working.show,
}


def show() -> None:
    st.set_page_config("lsviz", str(_HERE / "icon.svg"), "wide", initial_sidebar_state=300)
    # The board keeps its place among the elements in every mode, or Streamlit would mount it afresh.
    above, now = st.container(key="above"), show_board()
    visitor, stage, presenting = now.visitor, now.stage, bool(now.visitor.scale)
    lesson_on_top = visitor.learning and now.narrow  # A phone's sidebar is a drawer that covers the chart.
    asking = None if presenting or visitor.learning else reading.waiting()
    welcoming = stage and header.is_welcoming(stage)
    st.html(_styles("room" if presenting else "asking" if asking else "welcome" if welcoming else ""))

    with above:
        if stage and presenting:
            present.above(stage.study)
        elif stage and asking:
            reading.ask_first(asking, stage.study.document.table.name)
        elif stage:
            header.show(stage)
            if lesson_on_top:
                learn.show(stage.study)
            elif now.narrow:
                _caption(stage.study, above)
            plate.show(stage)
    with st.container(key="below"):
        if stage and presenting:
            present.below(stage)
        elif stage and asking:
            with st.sidebar:
                data.show(stage.study)
        elif stage:
            if not lesson_on_top:
                with st.sidebar:
                    (learn.show if visitor.learning else _sidebar)(stage.study)
            _tabs(stage)
        classroom.invitation()
    visitor.side_jobs.drop_unfinished()
    end_page()


@cache
def _styles(mode: str) -> str:
    """A mode's rules come only with it, and last: a `:has()` would restyle the page on every change."""
    sheets = {sheet.stem: sheet for sheet in (_HERE.parent / "web" / "styles").glob("*.css")}
    names = [*sorted(sheets.keys() - {"room", "asking", "welcome"}), mode]
    rules = (sheets[name].read_text(encoding="utf-8") for name in names if name)
    return f"<style>{''.join(rules)}</style>"


def _caption(study: Study, place: DeltaGenerator) -> None:
    """Scenes with captions are someone's lesson, and a link to them does not open in Present."""
    document = study.document
    if document.scene is not None and any(scene.caption for scene in document.scenes):
        with place.container(key="lesson"):
            scenes.stepper(document)
            if not st.session_state.get("teach"):  # Teach has them while it is open.
                draw(sliders.of_layers(study))


def _sidebar(study: Study) -> None:
    if not current().narrow:
        _caption(study, st.empty())  # It holds its place, or all that follows would be drawn afresh.
    _in_own_places(study, data.show, replicates.show, model.show)
    if current().narrow:  # The drawer covers the board, and what it says.
        with st.container(key="trouble"):
            if study.problem:
                say(str(study.problem), "problem")
    _in_own_places(study, _search_again, suggest.show, options.show, shaping.show, _teach)


def _in_own_places(study: Study, *panels: Callable[[Study], None]) -> None:
    """Or one that grows would have those below it drawn afresh, and what is being typed would be lost."""
    for panel in panels:
        with st.container():
            panel(study)


def _search_again(study: Study) -> None:
    if isinstance(study.problem, CancelledSearch | Unfinished):
        button("Search again", SearchAgain())


def _teach(study: Study) -> None:
    section = st.expander("Teach", key="teach", on_change="rerun")
    if section.open:
        with section:
            classroom.start()
            draw([*asking.question(study, current().visitor.results), *layers.switches(study)])


def _front_tab(study: Study) -> tuple[str, str | None]:
    """A key that is new when a lesson, runs or a blank table open, and the tab that then comes to the front.

    Setting the tab would not do: the browser's echo of the one before can pass for a choice.
    """
    lesson = current().visitor.lesson
    opened = "runs" if study.document.shaping.runs else None if study.shown.size else "blank"
    opened = opened if lesson is None else f"lesson {lesson}"
    before, count, title = st.session_state.get("opened in tabs", (None, 0, None))
    if opened not in (None, before):
        count, title = count + 1, None if lesson is None else LESSONS[lesson].tab
    st.session_state["opened in tabs"] = opened, count, title
    return f"tab {count}", title


def _tabs(stage: Stage) -> None:
    tabs = runs.tab(stage) | _TABS
    key, front = _front_tab(stage.study)
    drawn = st.tabs(list(tabs), default=front, key=key, on_change="rerun")
    for (title, fill), tab in zip(tabs.items(), drawn, strict=True):
        if tab.open:
            with tab:
                if title in ("Table", "Runs") or stage.fit:
                    fill(stage)
                else:
                    say("The fit is hidden." if stage.study.fit else "There is no fit yet.")
