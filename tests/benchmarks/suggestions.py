"""How often the top suggestion is right, how often notes cry wolf, and how long suggesting takes."""

from collections import Counter
from functools import partial

import numpy as np

import lsviz
from lsviz.analysis.selection.suggest import shortlist
from lsviz.analysis.sentences.titles import title
from lsviz.formulas.evaluate import evaluate
from lsviz.formulas.parse import parse_expression
from lsviz.models.curves import CURVES
from lsviz.spec import Spec
from tests.benchmarks import published_shapes
from tests.benchmarks.timing import seconds, verdict

DRAWS = 20
SEEDS = range(7_000, 7_000 + DRAWS)  # Kept for measuring. Develop on others.
NOISE = 0.03  # As a share of the curve's range.
POINTS = 60
POLYNOMIALS = {"line": (0.5, 2), "quadratic": (-0.3, 2, 1), "cubic": (0.05, -0.7, 2.5, 1)}
FAMILIES = (*POLYNOMIALS, *CURVES)
CLEAN = (
    ("line", 11),
    ("line", 50),
    ("line", 500),
    ("quadratic", 30),
    ("michaelis-menten", 20),
    ("logistic", 40),
)


def draw(family, seed, n=POINTS):
    """x, the true curve, noisy y and the number of parameters. The shape and both scales vary."""
    random = np.random.default_rng([seed, *family.encode()])
    x = np.abs(np.linspace(0.1, 10, n) + random.uniform(-4, 4, n) / n)  # Some curves have no value below 0.
    if family in POLYNOMIALS:
        size = len(POLYNOMIALS[family])
        truth = np.polyval(POLYNOMIALS[family] * random.uniform(0.9, 1.1, size), x)
    else:
        curve = CURVES[family]
        values = {name: value * random.uniform(0.9, 1.1) for name, (_, value) in curve.parameters.items()}
        size, truth = len(values), evaluate(parse_expression(curve.formula, ("x",)), {"x": x}, values)
    truth = truth * 10 ** random.uniform(-2, 3)
    return x * 10 ** random.uniform(-1, 2), truth, truth + random.normal(0, NOISE * np.ptp(truth), n), size


def recovers(family, seed):
    """Whether the top suggestion is within 0.6 σ of the true curve, with one spare parameter at most."""
    x, truth, y, size = draw(family, seed)
    best = lsviz.suggest({"T (K)" if family == "arrhenius" else "x": x, "y": y})[0]
    miss = np.sqrt(np.mean((best.fitted - truth) ** 2))
    return miss < 0.6 * NOISE * np.ptp(truth) and len(best.names) <= size + 1, best


def false_alarms(family, n, draws):
    """The share of clean data sets, fitted with their true model, that get any note."""
    tables = (draw(family, seed, n) for seed in range(draws))
    return np.mean([bool(lsviz.fit({"x": x, "y": y}, family).notes) for x, _, y, _ in tables])


def finds_a_slip(family, seed):
    """Whether one reading 3 to 1,000 times the range away is the row that is left out, and the only one."""
    x, truth, y, _ = draw(family, seed, 40)
    random = np.random.default_rng(seed)
    row = int(random.integers(40))
    y[row] += random.choice([-1, 1]) * np.ptp(truth) * 10 ** random.uniform(0.5, 3)
    return shortlist({"x": x, "y": y}, Spec(("x",), "y")).left_out == (row,)


def notes_on_a_fan(n, seeds, skewed=False):
    """The share of draws with each note, for a line whose noise is in proportion to x."""
    found = Counter()
    for seed in seeds:
        random = np.random.default_rng(seed)
        x = random.lognormal(size=n) if skewed else random.uniform(0.5, 10, n)
        found.update({note.code for note in lsviz.fit({"x": x, "y": 1 + x * random.normal(2, 0.3, n)}).notes})
    return Counter({code: count / len(seeds) for code, count in found.items()})


def many_columns(count=199, n=1_000):
    table = {f"x{k}": column for k, column in enumerate(np.random.default_rng(0).normal(size=(count + 1, n)))}
    y = table["x3"] - table["x17"] + table["x5"] ** 2 + table.pop(f"x{count}") / 3
    return lsviz.suggest(table | {"y": y}, x=list(table), y="y")


def run(field=None):
    rows = []
    for family in FAMILIES:
        results = [recovers(family, seed) for seed in SEEDS]
        share = np.mean([right for right, _ in results])
        name, count = Counter(title(best.spec.model) for _, best in results).most_common(1)[0]
        figure = f"{share:.0%} of {DRAWS} follow the true curve; {count} chose {name}"
        rows.append((f"Suggest: {family}", figure, "", verdict(share >= 0.9, "at least 90%")))
    noise = (
        np.random.default_rng(seed).normal(size=(2, POINTS))
        for seed in range(SEEDS[0], SEEDS[-1] + 1 + DRAWS)
    )
    flat = np.mean([len(lsviz.suggest({"x": x, "y": y})[0].names) == 1 for x, y in noise])
    rows.append(("Suggest: pure noise", f"{flat:.0%} of {2 * DRAWS} say no relation", "", ""))
    slips = [finds_a_slip(family, seed) for family in FAMILIES for seed in SEEDS[:2]]
    rows.append(
        ("Suggest: one slip in 40 points", f"{np.mean(slips):.0%} of {len(slips)} name its row", "", "")
    )
    rows += published_shapes.rows(field)
    rows.append(("Suggest: 199 columns of 1,000 rows", f"{seconds(many_columns, 1):.1f} s", "", ""))
    for n, skewed in ((30, False), (100, False), (30, True), (100, True)):
        shares = notes_on_a_fan(n, range(SEEDS[0], SEEDS[0] + 300), skewed)
        figure = ", ".join(f"{code} {shares[code]:.0%}" for code in ("fan", "outlier", "curved"))
        met = verdict(max(shares["outlier"], shares["curved"]) <= 0.05, "outlier and curved at most 5%")
        rows.append(
            (f"Notes: noise in proportion to {'a log-normal ' * skewed}x, {n} points", figure, "", met)
        )
    for family, n in CLEAN:
        share = false_alarms(family, n, 500)
        figure = f"{share:.1%} of 500 get a note"
        rows.append((f"Notes: clean {family}, {n} points", figure, "", verdict(share <= 0.05, "at most 5%")))
    samples = (draw(family, 0, 200) for family in FAMILIES)
    times = [seconds(partial(lsviz.suggest, {"x": x, "y": y}), 1) for x, _, y, _ in samples]
    figure = f"median {np.median(times):.2f} s, slowest family {max(times):.2f} s"
    return [*rows, ("Suggest: 200 points", figure, "", verdict(max(times) < 1, "under 1 s"))]
