import os
import re
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest

from lsviz import limits
from lsviz.documents.commands.scenes import KeepScene
from lsviz.documents.document import Document, changed
from lsviz.documents.table import Table
from lsviz.errors import LsvizError
from lsviz.examples import FIRST, example
from lsviz.live.page import make
from lsviz.live.work import Work
from lsviz.spec import Spec
from tests.browser.driver import ROOT
from tests.live.packed import parts_of

SLOPE = "3.932"


def scattered(rows):
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    return Document(Table("scattered", {"x": x, "y": y}, {}), Spec(("x",), "y"))


def top_of(page):
    return page.decode().partition('id="lsviz-work"')[0]


def test_it_opens_on_the_first_scene_where_a_hidden_fit_stays_hidden():
    hidden = changed(example(FIRST), "view.layers.hide_fit", True)
    talk = KeepScene("Guess", "Where does it go?").apply(hidden)
    talk = KeepScene("Answer", "Here.").apply(changed(talk, "view.layers.hide_fit", False))
    page = make(talk)
    assert Work.unpacked(parts_of(page)["work"]).document.scene == 0
    assert "Where does it go?" in top_of(page)
    assert SLOPE in top_of(make(example(FIRST)))
    assert SLOPE not in re.sub(r' (d|transform)="[^"]*"', "", top_of(page))


def test_it_holds_the_licences():
    foot = make(None).decode().partition('<footer id="lsviz-foot">')[2].partition("</footer>")[0]
    names = {
        name.split()[0].lower() for name in re.findall("<summary>([^<]*)</summary><pre>.{900}", foot, re.S)
    }
    assert names >= {"pyodide", "cpython", "numpy", "msgspec", "contourpy", "lark", "markupsafe", "plotly.js"}


def test_work_that_is_too_large_is_refused_before_anything_is_fetched(monkeypatch):
    monkeypatch.setattr("lsviz.live.runtime.fetch", Mock(side_effect=AssertionError))
    with pytest.raises(LsvizError, match="up to 200,000 cells, and this work has 200,002"):
        make(scattered(limits.PAGE_CELLS // 2 + 1))


def test_no_page_is_too_large_for_mail(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", len(make(example(FIRST))))
    with pytest.raises(LsvizError, match="passes as mail"):
        make(scattered(3000))


def test_a_wheel_installed_elsewhere_makes_the_same_page(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target"]
    subprocess.run([*install, tmp_path / "site", ROOT], check=True)
    code = (
        "import sys, lsviz.live.page as p; assert 'site' in p.__file__; sys.stdout.buffer.write(p.make(None))"
    )
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    made = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)
    theirs, ours = (re.sub(rb'"secret":"\w+"', b"", page) for page in (made, make(None)))
    assert bool(theirs == ours)  # Without pytest's comparison of 13 MB.
