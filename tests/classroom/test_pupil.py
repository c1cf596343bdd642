"""What a student is sent, and what is taken from them."""

import json
import re

import numpy as np
import pytest
from msgspec.structs import replace

from lsviz.classroom.homework import Homework
from lsviz.documents import storage
from lsviz.documents.asking.results import Results
from lsviz.documents.parcel import parcel
from lsviz.lessons import LESSONS
from lsviz.live.host import start
from lsviz.live.work import Work
from lsviz.player.player import Locks
from lsviz.session.commands import COMMANDS
from lsviz.spec import Polynomial
from tests.classroom.desks import REVEAL, Class, X, Y, guess, points, refusal, revise, say

HIDE = REVEAL | {"value": True}
NEXT, MOVE = (
    {"type": "step", "by": 1},
    {"type": "move", "row": 0, "to": [{"column": "yield", "value": 9, "pixel": 1}]},
)
_LAYERS = ("squares", "flat", "parts", "degrees", "landscape.on", "sampling.on")
EVERYTHING_ON = [
    *({"type": "set", "path": f"view.layers.{name}", "value": True} for name in _LAYERS),
    *({"type": "set", "path": f"view.{name}", "value": 1} for name in ("probe", "extend")),
    {"type": "set", "path": "view.layers.landscape.method", "value": "gauss-newton"},
    {"type": "add pin"},
    {"type": "what if"},
]


def all_sent(room):
    """In answer to all that a student might try."""
    pupil = room.pupil("Ada")
    tries = [
        REVEAL,
        NEXT,
        {"type": "return to view"},
        {"type": "choose y", "value": "SECRET cost"},
        {"type": "grip", "handle": "step", "value": 5},
        {"type": "grip", "handle": "predicted", "y": 3},
        {"type": "draw sample", "to": room.to},
        {"type": "set", "path": "view.layers", "value": {}},
        *guess(1, 1),
    ]
    previews = [{"hover": 3}, {"action": tries[4]}, {"action": tries[-1]}, {"sizes": {"main": [300, 300]}}]
    sent = list(pupil.answer(['{"type": "hello"}']))
    for command in tries:
        sent += say(pupil, command)
    for preview in previews:
        sent += pupil.answer([json.dumps({"type": "preview", "number": 1} | preview)])
    text = "".join(sent)
    assert '"failure"' not in text
    return text


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("kind", ["guess", "sample", "predict", "answer", "measure"])
def test_nothing_of_a_hidden_fit_is_sent(kind, free):
    def sent(*more):
        document = points()
        room = Class(
            replace(document, spec=replace(document.spec, model=Polynomial(1))), kind, *EVERYTHING_ON
        )
        text = all_sent(room.do(revise("free", free), *more)).replace("−", "-")
        return text, np.array(re.findall(r"-?\d+\.\d{3,}", text), float)

    line = np.polyfit(X, Y, 1)
    fitted = np.polyval(line, X)
    secrets = np.array([*line, np.corrcoef(X, Y)[0, 1] ** 2, *fitted, *(Y - fitted)])

    def found(numbers):
        return np.isclose(numbers[:, None], secrets, rtol=1e-4, atol=0).any(axis=0).sum()

    text, numbers = sent(HIDE)
    assert not re.search('"role":"(curve|confidence|residual|lowest|truth)"|R²|best fit</th>', text)
    assert found(numbers) <= 2  # Of 63, by chance among thousands.
    assert not np.isclose(numbers[:, None], secrets[:3], rtol=1e-4, atol=0).any()
    if kind == "answer":  # The same search does find a fit that is on show.
        assert found(sent(REVEAL)[1]) > 30


@pytest.mark.parametrize("kind", ["guess", "answer", "measure"])
def test_nothing_is_sent_of_other_scenes_views_columns_or_students(kind):
    room = Class(None, kind, {"type": "keep scene", "name": "First"}, revise("words", "SECRET question"))
    room.do({"type": "keep scene", "name": "SECRET scene", "caption": "SECRET caption"})
    room.do({"type": "set", "path": "view.title", "value": "SECRET view"}, {"type": "step", "by": -1})
    other = {"answer": [{"type": "say", "value": "SECRET words"}], "guess": guess(7.54321, 1)}
    room.hears("SECRET name", *other.get(kind, [{"type": "add row", "value": ["7.54321", "9"]}]))
    room.do({"type": "show answers", "how": "named"}, REVEAL)
    assert "SECRET" in room.words
    assert not re.search(r"SECRET|7\.54321", all_sent(room))


def test_a_teacher_who_has_scenes_and_is_in_none_shows_nothing():
    room = Class().do({"type": "keep scene"}, {"type": "set", "path": "view.title", "value": "SECRET"})
    room.do({"type": "keep scene"}, {"type": "set", "path": "view.x_label", "value": "SECRET"})
    room.do({"type": "step", "by": -1}, {"type": "return to view"})
    sent = "".join(say(room.pupil("Ada")))
    assert "lsviz-waiting" in sent
    assert not re.search("SECRET|dose", sent)


def test_whatever_is_sent_a_locked_view_stays_as_it_is(caplog):
    room = Class(None, "answer")
    say(pupil := room.pupil("Ada"))
    before = pupil.document
    fields = [
        {},
        {"value": True},
        {"rows": [0]},
        {"by": 1},
        {"scale": 3},
        {"path": "view.log_x", "value": True},
    ]
    say(
        pupil,
        MOVE,
        None,
        *({"type": each.__struct_config__.tag} | more for each in COMMANDS for more in fields),
    )
    assert (pupil.document, pupil.scale) == (before, 0)
    assert not room.teacher.results.sheets
    preview = json.dumps({"type": "preview", "number": 1, "action": MOVE})
    assert json.loads(next(pupil.answer([preview])))["frame"] is None
    assert not caplog.records


def test_free_data_are_each_students_own_and_so_are_the_sliders_on_show():
    document = points()
    room = Class(replace(document, spec=replace(document.spec, model=Polynomial(2)))).do(revise("free", True))
    degree = json.loads(say(pupil := room.pupil("Ada"))[0])["around"]["levers"][0]["sliders"][0]["command"]
    room.hears("Ada", MOVE, degree | {"value": 3})
    assert refusal(pupil, degree | {"value": 150})
    assert refusal(pupil, {"type": "set", "path": "view.log_x", "value": True})
    room.do({"type": "keep scene"}, {"type": "revise scene", "part": "caption", "value": "Go on"})
    assert room.pupil("Ada").stage.study.fit.observed[0] == 9
    assert room.study.fit.observed[0] == Y[0]


def test_a_student_is_told_of_their_answer_and_a_new_player_carries_on_from_it():
    room = Class(None, "guess")
    assert "reached the teacher" not in say(room.pupil("Ada"))[0]
    room.hears("Ada", *guess(2, 0.5)).hears("Ben", *guess(1, 1))
    assert not room.follows("Ada")
    del room.pupils["Ada"]
    view = say(room.pupil("Ada"))[0]
    assert "reached the teacher" in view
    assert [each["value"] for each in json.loads(view)["around"]["levers"][0]["sliders"]] == [2, 0.5]


def test_a_late_answer_does_not_count_for_the_next_question_and_a_pause_takes_none():
    room = Class(None, "guess")
    aim = json.loads(say(room.pupil("Ada"))[0])["aim"]
    room.do({"type": "ask afresh"})
    assert "moved on" in refusal(room.pupil("Ada"), guess(1, 1)[0], aim)
    room.paused = True
    assert "paused" in refusal(room.pupil("Ada"), guess(1, 1)[0])
    assert not room.teacher.results.sheets


def test_at_their_own_pace_a_student_keeps_their_place():
    room = Class(LESSONS[0].opening())
    assert not refusal(room.pupil("Ada"), NEXT)
    assert room.pupil("Ada").document.scene == 0
    room.own_pace = True
    room.hears("Ada", NEXT, *guess(2, 0.5)).do(NEXT, NEXT)
    assert not room.follows("Ada")
    second = {"index": 1, "name": room.teacher.document.scenes[1].name, "among": 3}
    room.do({"type": "move scene", "scene": second, "by": -1}, {"type": "show scene", "scene": second})
    assert room.pupil("Ada").document.scene == 0
    assert "1 of 1" in room.words


@pytest.mark.parametrize("value", [1e308, -1e101])
def test_a_wild_guess_is_refused_and_a_large_one_leaves_the_board_readable(value):
    room = Class(None, "guess").hears("Ada", *guess(3, 0.5)).hears("Ben", *guess(1e100, -1e100))
    assert "too large" in refusal(room.pupil("Cy"), guess(value, 0)[0])
    for _ in range(2):
        landscape = json.loads(json.loads(say(room.teacher)[0])["plots"][1]["figure"])["layout"]
        assert np.abs(landscape["yaxis"]["range"]).max() < 10
        room.do(REVEAL)


def test_text_stays_text_and_has_a_limit():
    room = Class(None, "answer").hears("<i>", {"type": "say", "value": "<img src=x>\u202e\x00 a\n\nb"})
    assert (
        "<bdi>&lt;i&gt;</bdi></b> <bdi>&lt;img src=x&gt; a b<"
        in room.do({"type": "show answers", "how": "named"}).words
    )
    assert "280" in refusal(room.pupil("Ben"), {"type": "say", "to": room.to, "value": "a" * 281})


class Page:
    kept = ""

    def reply(self, text):
        pass

    def keep(self, text, *_):
        self.kept = text


def test_homework_is_kept_and_handed_in_with_its_name_answers_and_figures():
    work = Work(parcel(LESSONS[-1].opening()).document, Locks(homework=True), False).packed()
    host = start(page := Page(), work)

    def do(*commands):
        entries = [{"number": host.acknowledged + n, "command": each} for n, each in enumerate(commands, 1)]
        host.receive([json.dumps({"type": "commands", "entries": entries})])

    rows = np.array([(160, 158), (171, 175), (183, 181)])
    to = host.document.view.question.id
    do(*({"type": "add row", "to": to, "value": list(map(str, row))} for row in rows), NEXT, *guess(0, 1))
    assert "name" in json.loads(host.saved("answers.html"))["refusal"]
    do({"type": "give name", "value": "Ada <L>"})
    host = start(page, work, page.kept)
    assert host.document.scene == 1
    for ending in "answers.html", "html":
        text = json.loads(host.saved(ending))["text"]
        sheet = text[text.index('<section id="lsviz-handed-in"') :].partition("</section>")[0]
        assert all(each in sheet for each in ("Ada &lt;L&gt;", "2 of 4 answered", "height 171, arm span 175"))
        assert f"S = {np.sum(np.diff(rows) ** 2)}" in sheet
        assert len(re.findall("</p><svg", sheet)) == 4

    other = Homework(host.set_work)
    say(other, {"type": "add row", "to": to, "value": ["150", "151"]})
    files = json.loads(host.saved("lsviz"))["text"], storage.to_file(other.set_work, other.results)
    together = Results().joined(storage.load_work(files[0])[1]).joined(storage.load_work(files[1])[1])
    assert len(together.sheets[0].rows()) == 4
    earlier = page.kept
    do({"type": "as sent"})
    assert not host.is_begun
    do({"type": "take up", "text": earlier})
    assert (host.name, host.stage.study.fit.n) == ("Ada <L>", 3)
