"""A teacher and their students in one process, which speak to each other as a room would have them."""

import json

import numpy as np

from lsviz.classroom.pupil import Pupil
from lsviz.documents.asking.results import Student
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.player.player import Player
from lsviz.spec import Spec

X = np.arange(1.0, 31.0)
Y = (3 + 0.7 * X + np.random.default_rng(1).normal(0, 2, 30)).round(2)


def points():
    columns = {"dose": X, "yield": Y, "keeper": np.array([f"SECRET {n}" for n in range(30)], object)}
    return Document(Table("Plots", columns | {"SECRET cost": Y * 977.131}, {}), Spec(("dose",), "yield"))


def say(player, *commands, aim=None):
    """Gives the texts of the replies."""
    entries = [
        {"number": player.acknowledged + n, "command": each, "aim": aim} for n, each in enumerate(commands, 1)
    ]
    return list(player.answer([json.dumps({"type": "commands", "entries": entries})]))


def refusal(player, command, aim=None):
    say(player, command, aim=aim)
    return player.message.text if player.message.stands else ""


def marks(player, role, chart="main", panel=0):
    view = json.loads(say(player)[0])
    return [mark for mark in view["frame"]["marks"][chart][panel] if mark["role"] == role]


def guess(intercept, slope):
    named = {"intercept": intercept, "slope": slope}
    return [{"type": "grip", "handle": f"parameter/{name}", "value": value} for name, value in named.items()]


def revise(part, value, **more):
    return {"type": "revise question", "part": part, "value": value, **more}


REVEAL = {"type": "set", "path": "view.layers.hide_fit", "value": False}


class Class:
    def __init__(self, document=None, asks=None, *more):
        self.teacher, self.pupils = Player(document or points()), {}
        self.own_pace = self.paused = False
        if asks:
            self.do({"type": "ask class", "value": asks}, *more)

    def do(self, *commands):
        for command in commands:
            assert not refusal(self.teacher, command)
        return self

    def pupil(self, name):
        """It has caught up with the teacher."""
        if name not in self.pupils:
            self.teacher.results = self.teacher.results.with_student(Student(f"id {name}", name))
            self.pupils[name] = Pupil(f"id {name}", self._take)
        self.follows(name)
        return self.pupils[name]

    def follows(self, name):
        teacher = self.teacher
        return self.pupils[name].follow(teacher.document, teacher.results, self.own_pace, self.paused)

    def hears(self, name, *commands):
        pupil = self.pupil(name)
        for command in commands:
            sent = {"to": self.to} | command if command["type"] in _REPLIES else command
            assert not refusal(pupil, sent), pupil.message
        return self

    def measures(self, name, *values):
        return self.hears(name, {"type": "add row", "value": list(map(str, values))})

    @property
    def to(self):
        return self.teacher.document.view.question.id

    @property
    def words(self):
        """What the teacher's board says of the class."""
        return json.loads(say(self.teacher)[0])["frame"]["regions"].get("layers", "")

    @property
    def study(self):
        say(self.teacher)
        return self.teacher.stage.study

    def _take(self, response):
        self.teacher.results = self.teacher.results.with_response(response)


_REPLIES = ("say", "add row", "take back", "join team", "draw sample")
