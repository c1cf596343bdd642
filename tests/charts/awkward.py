"""Documents with names, magnitudes and groups that make text collide: from files, and at random."""

import random
from pathlib import Path

import numpy as np

from lsviz.documents.document import Document, View, changed
from lsviz.documents.shaping import HoldBack
from lsviz.documents.table import Table
from lsviz.documents.teaching.layers import Landscape, Layers, Sampling
from lsviz.spec import Line, Polynomial, Spec
from lsviz.tables import read
from lsviz.tables.opening import from_reading

_TEXT = """
mean annual net rate of in per total dissolved oxygen WOMEN MAXIMUM illicit concentration North America
Höchstgeschwindigkeitsbegrenzung température скорость Жёлтый ΔΩμέγα 東京都の平均気温 販売 🌡️ 😀
2024 1,250.75 sepal_length_in_cm CO₂ R&D <5% $ x
"""
WORDS = _TEXT.split()
_UNITS = ("", "", "s", "EUR", "m²", "mg/L", "thousand tonnes a year")
_LAYERS = (
    Layers(landscape=Landscape(on=True), guess=True),
    Layers(parts=True),
    Layers(sampling=Sampling(on=True, drawn=20)),
    Layers(parts=True, landscape=Landscape(on=True), squares=True),
    Layers(degrees=True),
)


def from_files():
    def opened(name, x, y, group=None, model=None, **view):
        data = (Path(__file__).parents[1] / "data" / "faults" / f"long-{name}.csv").read_bytes()
        table = from_reading(name, read(data)).table
        columns = list(table.columns)
        spec = Spec(tuple(columns[i] for i in x), columns[y], model or Line(), group=group and columns[group])
        return Document(table, spec, view=View(**view))

    return {
        "houses": opened("houses", [0, 1, 3], 2),
        "plane": opened("houses", [0, 1], 2, tests=True),
        "monthly": opened("monthly", [0], 1, model=Polynomial(6), log_y=True),
        "regions": opened("regions", [0], 1, 2, probe=60.0),
        "sales": opened("sales", [0], 1, y_label="Revenue from all product lines, in EUR", probe=2019.0),
        "treat": opened("treat", [0], 1, 2, Polynomial(2), probe=20.0, log_x=True),
    }


def at_random(seed):
    chance, noise = random.Random(seed), np.random.default_rng(seed)

    def names(count, most):
        found = {}
        while len(found) < count:
            found[" ".join(chance.choices(WORDS, k=chance.randint(1, most)))] = None
        return list(found)

    def scaled(values):
        size = 10.0 ** chance.choice([-12, -5, -2, 0, 0, 1, 3, 6, 8, 15])
        if chance.random() < 0.25:
            return size * 10 ** (values * chance.choice([0.1, 0.5, 2, 9]))
        return size * (values + chance.choice([0, 0, -0.5, -3, 2000]))

    count = chance.choice([0, 1, 1, 1, 1, 1, 2, 3, 3, 5, 8, 11])
    groups = chance.choice([2, 3, 6, 12, 30]) if not count or (count < 3 and chance.random() < 0.6) else 0
    rows = max(6 * groups, 40)
    y, by, *xs = names(count + 2, chance.choice([2, 4, 7]))
    places = noise.random((count, rows))
    columns = {name: scaled(values) for name, values in zip(xs, places, strict=True)}
    if xs and chance.random() < 0.2:
        span = chance.choice([5e3, 4e6, 3e8, 2e10, 4e12])
        columns[xs[0]] = (1.7e12 + span * places[0]).astype("datetime64[ms]")
    columns[y] = scaled((places.sum(axis=0) + noise.random(rows)) / (count + 1))
    if groups:
        columns[by] = np.resize(np.array(names(groups, chance.choice([1, 3, 6])), dtype=object), rows)
    table = Table(f"Case {seed}", columns, {name: chance.choice(_UNITS) for name in (y, *xs)})
    model = Polynomial(chance.choice([2, 3, 9 if not groups else 2])) if count == 1 and seed % 2 else Line()
    view = View(
        tests=chance.random() < 0.3,
        log_x=count > 0 and columns[xs[0]].dtype == float and chance.random() < 0.3,
        log_y=chance.random() < 0.3,
        probe=float(columns[xs[0]].astype(float)[0]) if count == 1 and chance.random() < 0.6 else None,
        layers=chance.choice(_LAYERS) if count and chance.random() < 0.3 else Layers(),
    )
    spec = Spec(tuple(xs), y, model, group=by if groups else None) if xs else Spec((by,), y)
    document = Document(table, spec, view=view)
    return changed(document, "shaping.hold_back", HoldBack()) if view.layers.degrees else document
