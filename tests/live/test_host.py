import json

import pytest
from msgspec.structs import replace

from lsviz.documents.table import Table
from lsviz.examples import FIRST, example
from lsviz.lessons import LESSONS
from lsviz.live import searches
from lsviz.live.host import Host
from lsviz.live.work import Work
from lsviz.player.player import Locks
from lsviz.spec import Formula, Line
from tests.live.packed import parts_of

TALK = LESSONS[2].opening()
CURVE = {"type": "remodel", "value": {"type": "formula", "text": "y = a*x^b"}}
LEAVE_OUT = {"type": "leave out", "rows": [0]}


class Visit:
    """Plays the page's part."""

    def __init__(self, document, kept="", is_reload=False, locks=None, starter=False):
        self.replies, self.kept, self.is_changed, self.calling = [], kept, False, False
        self.records = {}
        self.host = Host(self, Work(document, locks or Locks(), starter).packed(), kept, is_reload)
        self.host.receive(['{"type": "hello"}'])

    def reply(self, text):
        self.replies.append(json.loads(text))

    def keep(self, text, is_changed, title="", piece=""):
        self.kept, self.is_changed = text, is_changed
        self.records[piece] = title, text

    def tick(self, on):
        pass

    def is_calling(self):
        return self.calling

    def do(self, command, calling=False):
        self.replies, self.calling = [], calling
        entry = {"number": self.host.acknowledged + 1, "command": command}
        self.host.receive([json.dumps({"type": "commands", "entries": [entry]})])
        assert not self.host.message.stands, self.host.message
        return self

    @property
    def kinds(self):
        return list(dict.fromkeys(reply["type"] for reply in self.replies))


@pytest.fixture
def searching(monkeypatch):
    """A visit whose search has given way to commands that are still to arrive."""
    monkeypatch.setattr(searches, "_PATIENCE_SECONDS", -1)
    visit = Visit(example(FIRST)).do(CURVE, calling=True)
    assert visit.kinds == ["progress"]
    return visit


def test_a_search_can_be_cancelled_and_made_again(searching):
    assert "cancelled" in searching.do({"type": "cancel"}).replies[0]["frame"]["regions"]["equation"]
    assert searching.do({"type": "search again"}).kinds == ["progress", "view", "notes"]
    assert searching.host.stage.fit


def test_a_search_gives_way_to_undo(searching):
    assert searching.do({"type": "undo"}).kinds == ["view", "notes"]
    assert searching.host.stage.fit.spec.model == Line()


def test_a_search_that_is_still_wanted_carries_on(searching):
    searching.do({"type": "set", "path": "view.residual_bars", "value": False})
    assert isinstance(searching.host.stage.fit.spec.model, Formula)


def test_a_reload_during_a_search_has_its_model(searching):
    assert isinstance(Visit(example(FIRST), searching.kept).host.document.spec.model, Formula)


def test_changes_come_back_and_going_back_to_the_page_as_sent_can_be_undone():
    again = Visit(TALK, Visit(TALK).do(LEAVE_OUT).kept)
    assert "last time" in again.host.message.text
    assert again.host.document.edits.left_out == {0}
    assert not again.do({"type": "as sent"}).is_changed
    assert not Visit(TALK, again.kept, is_reload=True).host.document.edits.left_out
    assert again.do({"type": "undo"}).host.document.edits.left_out == {0}


def test_after_a_rehearsal_it_opens_on_the_first_scene_but_a_reload_stays():
    rehearsal = Visit(TALK).do({"type": "step", "by": 1})
    assert not rehearsal.is_changed
    assert Visit(TALK, rehearsal.kept, is_reload=True).host.document.scene == 1
    talk = Visit(TALK, rehearsal.kept)
    assert talk.host.document.scene == 0
    assert not talk.records  # So a reload is no more than another visit.


def test_a_reload_in_a_lesson_keeps_its_place_the_try_and_the_work_behind_it():
    first = Visit(example(FIRST), starter=True).do(LEAVE_OUT).do({"type": "learn", "lesson": 2})
    first.do({"type": "step", "by": 1}).do({"type": "leave out", "rows": [3]})
    host = Visit(example(FIRST), first.kept, True, starter=True).host
    assert (host.lesson, host.document.scene, host.own_document.edits.left_out) == (2, 1, {0})
    assert host.document.edits.left_out == {3}


@pytest.mark.parametrize("kept", ["{", '{"file": {}, "lesson": null}'])
def test_damaged_changes_leave_the_page_as_sent(kept):
    visit = Visit(TALK, kept, is_reload=True)
    assert visit.kinds == ["view", "notes"]
    assert "damaged" in visit.host.message.text
    assert "" not in visit.do(LEAVE_OUT).records


def test_pasted_data_keep_a_record_of_their_own_and_saving_names_their_spare_columns():
    cells = "name\tt\ty\nAda\t1\t2\nBo\t2\t4.1\nCy\t3\t5.9\nDi\t4\t8"
    visit = Visit(example(FIRST), starter=True).do({"type": "open cells", "value": cells}).do(LEAVE_OUT)
    assert "(name)" in json.loads(visit.host.saved("html"))["remark"]
    visit.do({"type": "open example", "value": "Planets"})
    (title, text), (untitled, _) = visit.records.values()
    assert title.startswith("Pasted data") and not untitled
    later = Visit(example(FIRST), visit.kept, True, starter=True).do({"type": "take up", "text": text})
    assert (later.host.document.table.size, later.host.document.edits.left_out) == (4, {0})


@pytest.mark.parametrize(("name", "stem"), [("Dr. Lee run 1.5", "Dr. Lee run 1.5"), ("a.b.XLSX", "a.b")])
def test_a_saved_file_is_named_after_the_table(name, stem):
    work = replace(example(FIRST), table=Table(name, example(FIRST).table.columns, {}))
    assert json.loads(Visit(work).host.saved("lsviz"))["name"] == stem


def test_a_saved_page_has_the_locks_and_the_scene():
    visit = Visit(TALK, locks=Locks(data=True)).do({"type": "step", "by": 1})
    work = Work.unpacked(parts_of(json.loads(visit.host.saved("html"))["text"].encode())["work"])
    assert (work.locks, work.document.scene, work.starter) == (Locks(data=True), 1, False)
