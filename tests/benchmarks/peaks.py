"""Peaks with no starting values, beside lmfit started near the truth. Times are processor time."""

import time

import lmfit
import numpy as np

import lsviz
from lsviz.documents.commands.peaks import PlacePeak
from lsviz.documents.document import Document
from lsviz.documents.table import Table
from lsviz.models.peaks import PROPOSED
from lsviz.session import wire
from lsviz.session.session import Session
from lsviz.spec import Peaks, Spec
from tests.benchmarks.timing import verdict
from tests.session.sending import send
from tests.solver.search.problems import generated

# The search was not developed on these seeds.
MERGED_SEEDS = range(5000, 5200)
MANY_SEEDS = range(5000, 5003)
PEERS = {
    "gaussian": lmfit.models.GaussianModel,
    "lorentzian": lmfit.models.LorentzianModel,
    "pseudo-voigt": lmfit.models.PseudoVoigtModel,
}


def timed(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def peer(shape, count, degree):
    peaks = (PEERS[shape](prefix=f"p{k}_") for k in range(count))
    return sum(peaks, lmfit.models.PolynomialModel(degree))


def peer_values(model, baseline, peaks):
    """`peaks` has a row of area, centre and lmfit's sigma for each."""
    values = {f"c{k}": value for k, value in enumerate(baseline)}
    for k, peak in enumerate(peaks):
        values |= dict(zip((f"p{k}_amplitude", f"p{k}_center", f"p{k}_sigma"), peak, strict=True))
    return model.make_params(**values)


def by_lmfit(x, y, shape, baseline, peaks):
    """From areas and widths 10% off, and centres a fifth of a width off."""
    rng, start = np.random.default_rng(0), np.array(peaks)
    start[:, 1] += rng.choice([-0.2, 0.2], len(start)) * start[:, 2]
    start[:, [0, 2]] *= rng.choice([0.9, 1.1], (len(start), 2))
    model = peer(shape, len(start), len(baseline) - 1)
    return model.fit(y, peer_values(model, baseline, start), x=x, max_nfev=4_000)


def by_lsviz(x, y, model):
    """As far as the table, with its errors."""
    fit = lsviz.fit({"x": x, "y": y}, model)
    assert fit.quantities
    return fit


def spectrum(seed, shape, count=20, rows=2_000):
    """Neighbours are 2.5 to 9 sigmas apart on a sloping baseline, so some merge. The noise is 1%."""
    rng, x = np.random.default_rng(seed), np.linspace(400, 1800, rows)
    sigmas = rng.uniform(1, 2, count)
    centres = np.cumsum(rng.uniform(2.5, 9, count) * np.maximum(sigmas, np.roll(sigmas, 1)))
    scale = 1200 / (centres[-1] + centres[0])
    areas = rng.uniform(0.2, 1, count) * 2.5 * sigmas * scale
    baseline, peaks = (0.2, 2e-4), np.c_[areas, 500 + scale * centres, scale * sigmas]
    model = peer(shape, count, 1)
    curve = model.eval(peer_values(model, baseline, peaks), x=x)
    y = curve + rng.normal(0, 0.01, rows)
    return x, y, baseline, peaks, float(np.sum((y - curve) ** 2))


def merged(seeds, peer_seeds=30):
    """A draw counts if its misses are no larger than the truth's. lmfit is slow, and gets the first few."""
    own, theirs = [], []
    for seed in seeds:
        problem = generated("five overlapping Gaussians", seed)
        x, truth = problem.columns["x"], problem.values
        fit, seconds = timed(lsviz.fit, {"x": x, "y": problem.y}, Peaks(5))
        own.append((fit.rss <= problem.rss, seconds))
        if len(theirs) < peer_seeds:
            sizes = [(truth[f"h{k}"], truth[f"m{k}"], truth[f"s{k}"]) for k in range(5)]
            peaks = [(np.sqrt(2 * np.pi) * h * s, m, s) for h, m, s in sizes]
            unit = (x - x.min()) / np.ptp(x)  # The truth is in these units, or very nearly.
            result, seconds = timed(by_lmfit, unit, problem.y, "gaussian", [truth["c"]], peaks)
            theirs.append((result.chisqr <= problem.rss, seconds))

    def words(results):
        found, seconds = np.array(results).T
        return f"{found.sum():.0f} of {len(found)} found, median {np.median(seconds):.2f} s"

    met = np.mean([found for found, _ in own]) >= 0.99
    return "Five merged peaks", words(own), f"lmfit, good starts: {words(theirs)}", verdict(met, "99%")


def many(shape, seeds, rows=2_000):
    own, theirs, found = [], [], 0
    for seed in seeds:
        x, y, baseline, peaks, bar = spectrum(seed, shape, rows=rows)
        fit, seconds = timed(by_lsviz, x, y, Peaks(20, shape, baseline=1))
        own.append(seconds)
        found += fit.rss <= bar
        theirs.append(timed(by_lmfit, x, y, shape, baseline, peaks)[1])
    return (
        f"20 {shape} peaks, {rows:,} rows",
        f"{found} of {len(own)} found, slowest {max(own):.2f} s",
        f"lmfit, good starts: slowest {max(theirs):.2f} s",
        verdict(max(own) <= 3 and found == len(own), "3 s"),
    )


def proposing(count, seeds):
    right, times = 0, []
    for seed in seeds:
        shape = ("gaussian", "lorentzian")[seed % 2]
        fit, seconds = timed(by_lsviz, *spectrum(seed, shape, count, 100 * count)[:2], PROPOSED)
        right += fit.spec.model == Peaks(count, shape, 1)
        times.append(seconds)
    result = f"{right} of {len(times)} right, median {np.median(times):.2f} s"
    return f"Proposing the number, shape and baseline of {count} peaks", result, "", ""


def clicking(rows):
    """From the command to the board that is sent back, and then the notes."""
    x, y, *_ = spectrum(MANY_SEEDS[0], "gaussian", rows=rows)
    session = Session(Document(Table("", {"x": x, "y": y}, {}), Spec(("x",), "y", Peaks(19, baseline=1))))
    send(session, PlacePeak(session.view()["peaks"], to=1000))
    drawn, noted = timed(lambda: wire.encode(session.view()))[1], timed(wire.notes, session.stage)[1]
    return (
        f"A click adds a 20th peak, {rows:,} rows",
        f"{drawn:.2f} s, and {noted:.2f} s for the notes",
        "",
        "",
    )


def run(field):
    yield merged(MERGED_SEEDS)
    yield from (many(shape, MANY_SEEDS) for shape in PEERS)
    yield many("gaussian", MANY_SEEDS[:1], 20_000)
    yield from map(clicking, (2_000, 20_000))
    yield proposing(5, MERGED_SEEDS[:10])
    yield proposing(20, MERGED_SEEDS[-10:])
