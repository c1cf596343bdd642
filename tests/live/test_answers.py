"""The page's own packed runtime gives the app's answers, and lacks no module that the engine asks for."""

import inspect
import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lsviz.documents import storage
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.examples import EXAMPLES, example
from lsviz.lessons import LESSONS
from lsviz.library import make_spec
from lsviz.live.page import make
from lsviz.models.curves import CURVES
from lsviz.models.families import FAMILIES
from lsviz.spec import Curve, Spec
from tests.analysis.nist import LINEAR, NONLINEAR, digits
from tests.export.cases import CASES, TABLE
from tests.live import answers, packed

NIST = {f"NIST {problem}": problem for problem in (*LINEAR, *NONLINEAR)}


def _documents():
    for name, problem in NIST.items():
        columns = {title: column.to_numpy() for title, column in problem.table.items()}
        formula = f"{problem.record['response']} = {problem.record['formula']}"
        yield name, Document(Table(name, columns, {}), make_spec(columns, formula, errors="textbook"))
    for name in EXAMPLES:
        yield f"example {name}", example(name)
    for lesson in LESSONS:
        for place, scene in enumerate(lesson.opening().scenes):
            yield f"lesson {lesson.title} {place}", scene.document
    for name, (model, settings) in CASES.items():
        spec = make_spec(TABLE.columns, model, **{"x": "x", "y": "y"} | settings)
        yield f"case {name}", Document(TABLE, spec)
    for name, curve in CURVES.items():
        x, y = curve.sketch()
        y = y + np.random.default_rng(0).normal(0, 0.01 * np.ptp(y), y.size)
        yield f"curve {name}", Document(Table(name, {"x": x, "y": y}, {}), Spec(("x",), "y", Curve(name)))


def _words(answer):
    return {name: re.sub("<[^>]*>", " ", html) for name, html in answer["regions"].items()}


def test_every_problem_example_lesson_family_curve_and_loss(tmp_path, subtests):
    """One test, so that one process starts the runtime."""
    documents = dict(_documents())
    assert {type(each.spec.model) for each in documents.values()} >= set(FAMILIES)
    files = {name: storage.dumps(document).decode() for name, document in documents.items()}
    code = f"{inspect.getsource(answers)}\njson.dumps({{n: answer(f) for n, f in {files!r}.items()}})"
    for name, theirs in packed.run(make(None), code, tmp_path).items():
        with subtests.test(name):
            ours = answers.answer(files[name])
            assert theirs["replies"] == ["view", "notes"]
            assert_allclose(theirs["values"], ours["values"], rtol=1e-10 if ours["is_linear"] else 1e-6)
            if name != "NIST Lanczos1":  # It is shown to the last digit of a double.
                assert _words(theirs) == _words(ours)
            if name in NIST:
                found, certified = np.sort(theirs["values"]), np.sort(NIST[name].certified("value"))
                assert digits(found, certified) >= (10 if ours["is_linear"] else 6)


_VISIT = """
import json, types
from lsviz.live.host import Host

replies = []
ignore = lambda *_: False
page = types.SimpleNamespace(reply=replies.append, keep=ignore, tick=ignore, is_calling=ignore)
host = Host(page, %r)
for number, command in enumerate(%r, 1):
    host.receive([json.dumps({"type": "commands", "entries": [{"number": number, "command": command}]})])
views = [view for view in map(json.loads, replies) if view["type"] in ("view", "failure")]
json.dumps([views, [json.loads(host.saved(ending)) for ending in ("html", "lsviz", "png")]])
"""


def test_what_is_imported_late_is_in_the_page(tmp_path):
    rows = "".join(f"{day} March 2024\t{day**2 + day % 3},5\n" for day in range(1, 20))
    commands = [
        {"type": "open cells", "value": f"day\tmass (kg)\n{rows}"},
        {"type": "suggest"},
        {"type": "set", "path": "view.extend", "value": 0.5},
    ]
    page = make(None)
    views, saved = packed.run(page, _VISIT % (packed.parts_of(page)["work"], commands), tmp_path)
    assert [(view["type"], view["message"]["text"]) for view in views] == [("view", "")] * 3
    assert "Quadratic" in json.dumps(views[1]["around"])
    html, file, picture = (each["text"] for each in saved)
    assert storage.loads(file).table.columns["mass (kg)"][1] == pytest.approx(6.5)
    assert "<svg" in html
    assert json.loads(picture)["figure"]["data"]
