"""What Working prints is read back and worked out to 80 digits, as a patient reader would."""

import re

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsviz
from tests.charts.test_working import written

NUMBER = r"-?[\d.]+(?: \\times 10\^\{-?\d+\})?"


def exact(text):
    return mpmath.mpf(re.sub(r" \\times 10\^\{(.*)\}", r"e\1", text))


def after(text, label):
    body = re.search(label + r" ?= \[([^\]]*\d[^\]]*)\]$", text, re.MULTILINE)[1]
    return mpmath.matrix([[exact(cell) for cell in row.split(", ")] for row in body.split("; ")])


def same(found, printed, **more):
    assert_allclose(*(np.array([*each], float) for each in (found, printed)), rtol=1e-4, **more)


def drawn(seed):
    random = np.random.default_rng(seed)
    model = "quadratic" if seed % 3 == 0 else "line"
    origin = random.choice([0, 100, 2020] if model == "quadratic" else [0, 2020, 45_000.25])
    x = origin + np.sort(random.choice(40, 5, replace=False)) / random.choice([1, 3, 10])
    y = (random.choice([0, 1e4]) + x - origin + random.normal(size=5)) * 10.0 ** random.integers(-8, 8)
    table = {"x": x, "y": y, "s": random.uniform(1, 3, 5)}
    return lsviz.fit(table, model, sigma="s" if seed % 4 == 0 else None)


@pytest.mark.parametrize("seed", [None, *range(40)])
@mpmath.workdps(80)
def test_the_printed_steps_give_the_printed_answer(seed):
    fit = lsviz.fit({"x": [2020, 2021, 2023], "y": [12, 15, 22]}) if seed is None else drawn(seed)
    text = written(fit).replace("{,}", "")
    a, y, w, r = (after(text, label) for label in ("^A", "^y", r"^w = \[.*\]", r"^r = y - \\hat y"))
    same(y - a * w, r, atol=2e-4 * float(max(map(abs, r))))
    if "No number of digits" in text:
        assert len(w) == 3 and a[0, 1] > 2000
        return
    same(mpmath.lu_solve(after(text, "^Aᵀ (?:W )?A"), after(text, "^Aᵀ (?:W )?y")), w)
    same(after(text, r"\^\{-1\} Aᵀ (?:W )?") * y, w)
    if len(w) == 2:
        steps = re.findall(rf"&&= ({NUMBER}) ([-+]) ({NUMBER}) &&= ({NUMBER})", text)
        sums = [exact(step[3]) for step in steps]
        same([exact(whole) + exact(sign + part) for whole, sign, part, _ in steps], sums)
        mean_x, mean_y = map(exact, re.search(rf"= \(({NUMBER}),\\ ({NUMBER})\)", text).groups())
        slope = exact(re.search(rf"S_\{{xx\}}\}} = ({NUMBER})", text)[1])
        same([mean_y - slope * mean_x, sums[1] / sums[0]], w)
        if fit.sigma is None:
            s = exact(re.search(rf"s = .* = ({NUMBER})", text)[1])
            same([mpmath.sqrt(sum(each**2 for each in r) / (fit.n - 2))], [s], atol=1e-3 * float(s))


def test_it_says_when_no_digits_would_do():
    x = 1e9 + np.array([0.1, 0.7, 1.3, 2.9])
    assert "subtract a round number from x" in written(lsviz.fit({"x": x, "y": [1, 2, 2, 5]}))
