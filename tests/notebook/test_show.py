"""`lsviz.show` and a fit's own display, with no browser."""

import base64
import gzip
import json
import re
import sys
from itertools import count

import numpy as np
import pandas as pd
import pytest

import lsviz
from lsviz.documents import storage
from lsviz.documents.document import changed
from lsviz.examples import example
from lsviz.notebook import bundle


class Screen:
    """Speaks as the page does."""

    def __init__(self, widget, name="a", width=600):
        self.widget, self.name, self.numbers = widget, name, count(1)
        self.send({"type": "hello", "sizes": {"main": [width, 400]}})

    def ask(self, want, **more):
        sent = []
        self.widget.send = lambda reply, buffers: sent.append(reply | {"buffers": buffers})
        self.widget._handle_custom_msg({"screen": self.name, "number": 1, "want": want, **more}, [])
        return sent[0]

    def send(self, message):
        return [*map(json.loads, self.ask("answer", message=message)["texts"])]

    def do(self, **command):
        return self.send(
            {"type": "commands", "entries": [{"number": next(self.numbers), "command": command}]}
        )

    def type(self, row, **cells):
        return self.do(type="type", cells=[{"row": row, "column": k, "text": v} for k, v in cells.items()])


@pytest.fixture
def frame():
    columns = {"t": [1, 2, 3, 4, 5, 6], "h": [2.0, 4.1, 5.9, 8.2, 9.9, 12.3], "who": list("aabbcc")}
    return pd.DataFrame(columns, index=range(10, 16)).astype({"who": "category"})


@pytest.mark.parametrize(
    ("model", "settings"),
    [
        ("quadratic", {"sigma": "5%"}),
        ("h = a*t^b", {"start": {"b": 1}}),
        ("line", {"y": "h", "row_step": 2, "fixed": {"intercept": 0}}),
        ("line", {"group": "who", "shared": "slope"}),
    ],
)
def test_it_starts_with_the_librarys_fit(frame, model, settings):
    shown, expected = lsviz.show(frame, model, **settings), lsviz.fit(frame, model, **settings)
    assert isinstance(shown.fit, lsviz.Fit)
    pd.testing.assert_series_equal(shown.fit.params, expected.params)
    pd.testing.assert_series_equal(shown.fit.stderr, expected.stderr)
    pd.testing.assert_frame_equal(shown.table[list(frame)], frame)


def test_fit_and_table_follow_the_edits_and_leave_the_users_table_alone(frame):
    before, shown = frame.copy(), lsviz.show(frame)
    screen = Screen(shown)
    screen.type(0, h="3")
    screen.do(type="delete", rows=[1])
    screen.do(type="leave out", rows=[2])
    assert shown.table.dtypes.equals(frame.dtypes)
    pd.testing.assert_frame_equal(frame, before)
    frame.loc[15, "h"] = 1000
    screen.type(6, t="7.5", h="15")
    t, h = [1, 4, 5, 6, 7.5], [3, 8.2, 9.9, 12.3, 15]
    assert shown.table[["t", "h"]].to_dict("list") == {"t": t, "h": h}
    assert list(shown.table.index) == [10, 13, 14, 15, 16]
    assert "outside the fitted range" not in shown.fit._repr_html_()
    assert shown.fit.values == pytest.approx(np.polyfit(t, h, 1)[::-1])


def test_added_rows_are_labelled_where_the_index_is_not_a_count(frame):
    shown = lsviz.show(frame.set_axis(list("uvwxyz")))
    Screen(shown).type(6, t="7", h="14")
    assert list(shown.table.index) == [*"uvwxyz", "added 1"]


def test_an_added_row_costs_whole_numbers_no_digits(frame):
    shown = lsviz.show(frame.assign(serial=2**60 + 1), x="t", y="h")
    Screen(shown).type(6, t="7", h="14")
    assert shown.table["serial"].dropna().tolist() == [2**60 + 1] * 6


def test_observers_hear_of_commands_but_not_of_frames_or_zooms(frame):
    shown, heard = lsviz.show(frame), []
    shown.observe(lambda change: heard.append((change.new.n, len(shown.table))), "fit")
    screen = Screen(shown)
    move = {"type": "move", "row": 0, "to": [{"column": "h", "value": 5, "pixel": 0.1}]}
    assert screen.send({"type": "preview", "number": 1, "action": move})[0]["frame"]
    screen.do(type="zoom", ranges={})
    screen.do(type="delete", rows=[0])
    screen.do(type="undo")
    assert heard == [(5, 5), (6, 6)]


def test_two_screens_that_choose_one_number_are_both_heard(frame):
    shown = lsviz.show(frame)
    wide, narrow = Screen(shown, "wide", 900), Screen(shown, "narrow", 300)
    views = [wide.type(0, h="1")[0], narrow.type(1, h="2")[0]]
    assert [(view["version"], view["plots"][0]["size"][0]) for view in views] == [(1, 900), (2, 300)]
    assert list(shown.table["h"][:2]) == [1, 2]
    assert wide.do(type="undo")[0]["plots"][0]["size"][0] == 900


def test_an_empty_table_can_be_filled():
    screen = Screen(shown := lsviz.show({"a": [], "b": []}, x="a", y="b"))
    assert shown.fit is None
    screen.type(0, a="1", b="3")
    screen.type(1, a="2", b="5")
    assert shown.fit.values == pytest.approx([1, 2])


def test_saved_work_opens_again(frame, tmp_path):
    screen = Screen(shown := lsviz.show(frame, "quadratic"))
    screen.type(0, h="3")
    (path := tmp_path / "work.lsviz").write_bytes(screen.ask("file")["buffers"][0])
    again = lsviz.show(path)
    assert again.fit.values == pytest.approx(shown.fit.values)
    assert list(again.table["h"]) == list(shown.table["h"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"x": "time"}, "time"),
        ({"colour": "red"}, "no setting called"),
        ({"fixed": {"k": 1}}, "k"),
        ({"table": "data.csv"}, "read_table"),
        ({"table": "missing.lsviz"}, "could not be opened"),
        ({"table": "work.lsviz", "model": "cubic"}, "path alone"),
    ],
)
def test_bad_input_is_refused(frame, arguments, words):
    with pytest.raises(lsviz.LsvizError, match=words):
        lsviz.show(**{"table": frame} | arguments)


def test_the_missing_extra_is_named(frame, monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(lsviz.LsvizError, match="extra “notebook”"):
        lsviz.show(frame)


def test_a_hidden_fit_is_not_in_the_still(tmp_path):
    hidden = changed(example("Stopping distance"), "view.layers.hide_fit", True)
    (path := tmp_path / "quiz.lsviz").write_bytes(storage.dumps(hidden))
    assert not any("3.93" in text for text in lsviz.show(path)._saved_output().values())


def test_a_notebook_saves_little_and_plotly_keeps_to_itself(frame):
    assert len(json.dumps(lsviz.show(frame).get_state())) < 20_000
    assert not re.search(rb"window\.Plotly ?=", gzip.decompress(bundle.packed()))


def test_a_fit_shows_its_equation_coefficients_and_chart_as_text():
    html = lsviz.fit({"<b>": [0, 1, 2, 3], "y": [1, 3, 4, 8]})._repr_html_()
    svg = base64.b64decode(re.search(r'base64,([^"]+)', html)[1]).decode()
    assert ">&lt;b&gt;</text>" in svg
    assert "y = 0.7 + 2.2·&lt;b&gt;" in html
    assert re.findall(r"<td[^>]*>(.*?)</td>", html)[4:7] == ["slope", "2.20", "0.42"]
