import json

import numpy as np
import pytest
from msgspec.structs import replace

from lsviz.documents.commands.scenes import KeepScene, Step
from lsviz.documents.document import changed
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.parcel import parcel
from lsviz.documents.shaping import Filter, Shaping
from lsviz.examples import EXAMPLES, FIRST, example
from lsviz.lessons import LESSONS
from lsviz.player.player import Locks, Player

MOVE = {"type": "move", "row": 0, "to": [{"column": "distance", "value": 90, "pixel": 0.1}]}
REVEAL = {"type": "set", "path": "view.layers.hide_fit", "value": False}


def said(player, *messages):
    return [json.loads(text) for text in player.answer(map(json.dumps, messages))]


def do(player, *commands, box=""):
    entries = [
        {"number": player.acknowledged + n, "command": command, "box": box}
        for n, command in enumerate(commands, 1)
    ]
    view = said(player, {"type": "commands", "entries": entries})[0]
    assert view["type"] == "view"
    return view


def controls(parts):
    for part in parts:
        yield from controls(part["parts"]) if part["type"] == "group" else [part]


def labelled(parts):
    return {part["label"]: part for part in controls(parts) if "label" in part}


def test_commands_that_arrive_together_get_one_view_and_only_the_newest_preview_after_them():
    player = Player(example(FIRST))
    commands = {"type": "commands", "entries": [{"number": 1, "command": MOVE}]}
    previews = [{"type": "preview", "number": n, "hover": 3} for n in (1, 2, 3)]
    replies = said(player, {"type": "hello"}, previews[0], commands, "nonsense", commands, *previews[1:])
    assert [(reply["type"], reply.get("version", reply.get("number"))) for reply in replies] == [
        ("view", 1),
        ("frame", 3),
        ("notes", 1),
    ]
    assert len(player.history.past) == 1


@pytest.mark.parametrize("name", ["Cherry trees", "Carbon dioxide", "Penguins"])
def test_every_kind_of_model_and_every_switch_on_offer_is_taken(name):
    player = Player(example(name), starter=True)
    panels = do(player)["around"]["panels"]
    for label, command in labelled(panels["Model"])["Model"]["commands"].items():
        if label != "Curve":
            assert labelled(do(player, command)["around"]["panels"]["Model"])["Model"]["chosen"] == label
    for panel in ("Model", "Teach"):
        for label, part in labelled(panels[panel]).items():
            if part["type"] == "switch" and "intercept" not in label and "Products" not in label:
                player = Player(example(name))
                view = do(player, part["command"] | {"value": part["values"][not part["on"]]})
                assert labelled(view["around"]["panels"][panel])[label]["on"] != part["on"]


@pytest.mark.parametrize(
    "command",
    [
        MOVE,
        {"type": "type", "cells": [{"row": 0, "column": "speed", "text": "5"}]},
        {"type": "paste", "row": 50, "columns": ["speed", "distance"], "text": "1\t2"},
        {"type": "leave out", "rows": [1]},
        {"type": "delete", "rows": [1]},
    ],
    ids=lambda command: command["type"],
)
def test_locked_data_refuse_what_free_data_take(command):
    free, locked = Player(example(FIRST)), Player(example(FIRST), Locks(data=True))
    do(free, command)
    view = do(locked, command)
    assert free.document != example(FIRST) == locked.document
    assert "locked" in view["message"]["text"]
    assert not any(column["editable"] for column in view["table"]["columns"])
    assert not any(panel[axis]["column"] for panel in view["plots"][0]["panels"] for axis in "xy")


def test_a_locked_reveal_outlasts_every_control_but_a_scene_may_show_the_fit():
    talk = KeepScene().apply(changed(example(FIRST), "view.layers.hide_fit", True))
    talk = Step(-1).apply(KeepScene().apply(changed(talk, "view.layers.hide_fit", False)))
    player = Player(talk, Locks(data=True, reveal=True))
    squares = {"type": "set", "path": "view.layers.squares", "value": True}
    teach = labelled(do(player, REVEAL, squares)["around"]["panels"]["Teach"])
    assert "Hide the best fit" not in teach
    assert len(player.history.past) == 1
    do(player, teach["Clear the layers"]["command"])
    assert (player.stage.fit, player.document.view.layers.squares) == (None, False)
    do(player, {"type": "step", "by": 1})
    assert player.stage.fit


def test_only_the_starter_opens_other_data():
    opening = {"type": "open example", "value": "Planets"}
    sent, starter = Player(example(FIRST)), Player(example(FIRST), starter=True)
    assert list(do(sent, opening, {"type": "learn", "lesson": 0})["around"]["panels"]) == [
        "Model",
        "Teach",
        "Table",
    ]
    assert sent.document == example(FIRST)
    offered = labelled(do(starter, opening)["around"]["panels"]["Data"])["An example"]
    assert (offered["chosen"], [name for name, _ in offered["options"]]) == ("Planets", list(EXAMPLES))


def test_each_lesson_leads_to_the_next_and_the_own_work_waits():
    player = Player(example(FIRST), starter=True)
    view, visited = do(player, MOVE, {"type": "learn", "lesson": 0}), set()
    own = player.own_document
    while not (onward := list(labelled(view["around"]["scene"]).values())[-1])["disabled"]:
        view = do(player, onward["command"])
        visited.add(player.lesson)
    assert visited == set(range(len(LESSONS)))
    do(player, labelled(view["around"]["scene"])["Leave the lesson"]["command"])
    assert player.document is own
    assert own.edits.cells


def test_pasted_cells_are_fitted_and_a_suggestion_lasts_until_the_data_change():
    player, x = Player(example(FIRST), starter=True), np.arange(1.0, 13.0)
    y = 3 * x**2 + np.cos(5 * x)
    paste = {"type": "open cells", "value": "t\tfall\n" + "\n".join(map("{}\t{}".format, x, y))}
    view = do(player, paste, paste, {"type": "suggest"})
    assert len(player.history.past) == 1
    assert player.stage.fit.values[1] == pytest.approx(np.polyfit(x, y, 1)[0])
    (cards,) = (part for part in controls(view["around"]["panels"]["Model"]) if part["type"] == "cards")
    view = do(player, cards["cards"][0]["command"])
    assert player.stage.fit.rss < 12
    assert "Suggest a model" not in labelled(view["around"]["panels"]["Model"])
    assert "Suggest a model" in labelled(
        do(player, {"type": "delete", "rows": [0]})["around"]["panels"]["Model"]
    )


def test_refused_text_is_answered_under_its_box():
    player = Player(replace(example("Carbon dioxide")))
    box = labelled(do(player)["around"]["panels"]["Model"])
    (period,) = (part for label, part in box.items() if label.startswith("Repeats"))
    view = do(player, period["command"] | {"value": "often"}, box="period")
    assert "often" in view["refusals"]["period"]
    assert not player.history.past


def test_a_long_table_comes_a_page_at_a_time():
    player = Player(example("Old Faithful"), starter=True)
    view = do(player, {"type": "turn page", "value": 9})
    assert [row["row"] for row in view["table"]["rows"]] == list(range(200, 272))
    assert view["table"]["next"] == 272
    assert do(player, {"type": "open example", "value": "Penguins"})["table"]["rows"][0]["row"] == 0


def test_the_row_number_is_on_offer_as_x():
    player = Player(example(FIRST), starter=True)
    x = labelled(do(player)["around"]["panels"]["Data"])["x, what it depends on"]
    assert x["options"] == ["speed", "row number"]
    do(player, x["command"] | {"added": ["row number"], "removed": ["speed"]})
    distances = player.document.table.columns["distance"]
    assert player.stage.fit.values[::-1] == pytest.approx(np.polyfit(np.arange(1, 51), distances, 1))


def test_what_stands_for_a_senders_filter_is_neither_listed_nor_offered():
    edits, fast = Edits((Cell(0, "distance", 3.0),)), Shaping(filters=(Filter("speed", low=20),))
    sent = parcel(replace(example(FIRST), edits=edits, shaping=fast)).document
    view = do(Player(sent))
    assert [column["name"] for column in view["table"]["columns"]] == ["speed", "distance"]
    assert [row["row"] for row in view["table"]["rows"]] == list(range(38, 50))
    assert "Data" not in view["around"]["panels"]
    assert "(filter)" not in json.dumps(do(Player(sent, starter=True))["around"])


def test_the_changes_to_every_scene_can_be_reached_without_undo():
    talk = example(FIRST)
    for title in "ABCD":
        talk = KeepScene().apply(changed(talk, "view.title", title))
    player = Player(Step(-3).apply(talk))
    for row in range(3):
        do(player, {"type": "leave out", "rows": [row]}, {"type": "step", "by": 1})
    reached = {}
    for button in labelled(do(player)["around"]["panels"]["Changes"]).values():
        reloaded = Player(player.document)
        do(reloaded, button["command"])
        reached[reloaded.document.view.title] = reloaded.document.edits.left_out
    assert reached == {"A": {0}, "B": {1}, "C": {2}}
