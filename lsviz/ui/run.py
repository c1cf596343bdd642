"""What one run of the page draws: a visitor, as of the last view that their board was sent."""

from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

from lsviz.charts.stage import Stage
from lsviz.session.commands import Aim
from lsviz.session.jobs import Pending
from lsviz.ui.visits.teacher import Teacher
from lsviz.ui.visits.visitors import VISITORS


@dataclass(frozen=True)
class Run:
    visitor: Teacher
    stage: Stage | None  # None until a first search has ended.
    number: object  # The browser's count of the runs that it has asked for.
    narrow: bool

    @property
    def aim(self) -> Aim | None:
        """What the page's controls are about, which the board may have left by the time they are used."""
        return self.visitor.aim_at(self.stage.study.document.table) if self.stage else None


# Not in `st.session_state`, which Streamlit may keep long after the visitor has gone.
_run: ContextVar[Run] = ContextVar("run")
current = _run.get


def drawn() -> Stage:
    stage = current().stage
    assert stage, "nothing but the board is drawn without one"
    return stage


def begin(asked: Mapping[str, Any], offered: str) -> Run:
    """`asked` is from the browser. Until it names its session, the page is drawn for the one `offered`."""
    visit = VISITORS.get(str(asked.get("token"))) or VISITORS.get(offered) or VISITORS.admit(offered)
    visitor = visit.visitor
    if context := get_script_run_ctx():
        visit.pages.add(context.session_id)
    if visitor.stage is None:
        with suppress(Pending):
            visitor.view()
    _run.set(run := Run(visitor, visitor.stage, asked.get("run"), asked.get("narrow") is True))
    return run
