import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from lsviz import LsvizError, limits
from lsviz.charts.board import board
from lsviz.charts.stage import Stage
from lsviz.documents import storage
from lsviz.documents.document import Document, Scene
from lsviz.documents.edits import Cell, Edits
from lsviz.documents.study import study
from lsviz.documents.table import Table
from lsviz.spec import Spec
from tests.documents.strategies import documents

SAMPLES = Path(__file__).parents[1] / "data" / "saved"


def assert_same(opened, saved):
    assert vars(opened.table) | {"columns": None} == vars(saved.table) | {"columns": None}
    for (name, column), (saved_name, original) in zip(
        opened.table.columns.items(), saved.table.columns.items(), strict=True
    ):
        assert name == saved_name
        np.testing.assert_array_equal(column, original, strict=True)
    assert replace(opened, table=saved.table, scenes=saved.scenes, set_aside=saved.set_aside) == saved
    for view, original in zip(opened.set_aside, saved.set_aside, strict=True):
        assert_same(view, original)
    for scene, original in zip(opened.scenes, saved.scenes, strict=True):
        assert (scene.name, scene.caption) == (original.name, original.caption)
        assert_same(scene.document, original.document)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(documents())
def test_files_and_links_give_the_document_back(document):
    assert_same(storage.loads(storage.dumps(document)), document)
    assert_same(storage.from_fragment(storage.to_fragment(document)), document)


@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_every_released_version_opens_whole(version):
    document = storage.loads((SAMPLES / f"version-{version}.lsviz").read_bytes())
    assert_same(storage.from_fragment((SAMPLES / f"version-{version}.link").read_text().strip()), document)
    solved = study(document)
    assert solved.alterations == "1 edited, 1 added, 1 deleted, 1 left out"
    assert solved.fit.values == pytest.approx(np.polyfit([0, 2, 4, 9], [1, 1.9, 3.5, 6], 1)[::-1])
    assert [scene.caption for scene in document.scenes] == ["As measured"]
    assert [pin.name for pin in document.pins] == ["Quadratic"]


def test_a_talk_from_version_1_keeps_its_unsaved_view_and_every_field():
    data = (SAMPLES / "version-1-talk.lsviz").read_bytes()
    old, new = json.loads(data), json.loads(storage.dumps(storage.loads(data)))

    def holds(now, before):
        if isinstance(before, dict):
            now = now[0] if isinstance(now, list) else now
            return all(holds(now[key], value) for key, value in before.items())
        if isinstance(before, list):
            return len(now) == len(before) and all(map(holds, now, before))
        return now == before or (before, now) == (None, [])

    assert old["document"]["set_aside"]["spec"]["model"]["type"] == "formula"
    assert holds(new, old | {"version": storage.VERSION})


def test_edited_work_from_version_1_keeps_the_origins_that_its_curves_refer_to():
    """The equations are those that lsviz 0.1.0 gave for this file."""
    opened = storage.loads((SAMPLES / "version-1-origins.lsviz").read_bytes())
    for document in (opened, storage.loads(storage.dumps(opened))):
        views = (document, document.as_pinned(document.pins[0]), document.scenes[0].document)
        assert [study(view).fit.equation for view in views] == [
            "y = 74*exp(-0.15*(year - 2002))",
            "y = 150 - 11.12*day",
            "y = 155.04 - 37.08*sqrt(day)",
        ]


def test_a_peak_and_a_dip_from_version_1_keep_their_curve():
    x = np.linspace(0, 100, 60)
    y = np.exp(-(((x - 30) / 5) ** 2) / 2) - 0.7 * np.exp(-(((x - 70) / 5) ** 2) / 2)
    columns = [{"name": name, "kind": "number", "values": v.tolist()} for name, v in (("x", x), ("y", y))]
    spec = {"x": ["x"], "y": "y", "model": {"type": "curve", "name": "two gaussians"}}
    saved = {"format": "lsviz", "version": 1, "document": {"table": 0, "spec": spec}}
    opened = storage.loads(json.dumps(saved | {"tables": [{"name": "t", "columns": columns}]}))
    assert study(storage.loads(storage.dumps(opened))).fit.values[[1, 4]] == pytest.approx([1, -0.7])


def test_a_label_on_a_row_that_no_table_has_is_refused():
    content = json.loads((SAMPLES / "version-2.lsviz").read_bytes())
    content["document"]["view"] = {"figure": {"labels": [[10**30, ""]]}}
    with pytest.raises(LsvizError, match="damaged"):
        storage.loads(json.dumps(content))


def test_work_that_is_saved_opens_again(monkeypatch):
    cells = tuple(Cell(row, name, row / 7) for row in range(20_000) for name in "abcde")
    table = Table("Blank", dict.fromkeys("abcde", np.empty(0)), {})
    view = Document(table, Spec(("a",), "b"), Edits(cells, 20_000))
    talk = replace(view, scenes=(Scene("", "", view),) * 30)
    assert storage.loads(storage.to_file(talk)).scenes[-1].document.edits == view.edits
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    with pytest.raises(LsvizError, match="too large for a \\.lsviz file"):
        storage.to_file(view)


def test_a_newer_file_is_refused():
    with pytest.raises(LsvizError, match="newer lsviz"):
        storage.loads(json.dumps({"format": "lsviz", "version": storage.VERSION + 1}))


def test_large_data_are_sent_as_a_file():
    x = np.random.default_rng(0).random(20_000)
    with pytest.raises(LsvizError, match="too large for a link"):
        storage.to_fragment(Document(Table("big", {"x": x, "y": x / 3}, {}), Spec(("x",), "y")))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_damaged_file_is_refused_or_can_be_drawn():
    chance = random.Random(1)
    junk = [None, True, -1, 0, 3, 1e308, -1e308, 10**30, "", "x", "y", "day", "site", [], {}, [0], ["y", "y"]]
    opened = 0
    for _ in range(1500):
        content = json.loads((SAMPLES / "version-1.lsviz").read_bytes())
        for holder, key in chance.sample(list(places(content)), 2):
            holder[key] = chance.choice(junk)
        try:
            document = storage.loads(json.dumps(content))
        except LsvizError:
            continue
        opened += 1
        assert board(Stage(study(document))).charts
    assert opened > 20
