"""Many dose–response runs with no starts, against a loop of lmfit that is given good ones."""

import time

import lmfit
import numpy as np
import pandas as pd

import lsviz
from tests.benchmarks.timing import verdict

DOSES = np.repeat(np.logspace(-3, 2, 8), 3)


def response(dose, plateau, baseline, EC50, hill):
    return plateau + (baseline - plateau) / (1 + (dose / EC50) ** hill)


def plates(count, seed=0):
    """Eight doses in triplicate, with potencies that differ a hundredfold."""
    random, tables = np.random.default_rng(seed), {}
    for number in range(count):
        plateau, baseline, power, hill = random.uniform([80, 0, -1.5, 0.7], [110, 10, 0.5, 2])
        y = response(DOSES, plateau, baseline, 10**power, hill) + random.normal(0, 3, DOSES.size)
        tables[f"run {number + 1}"] = pd.DataFrame({"dose": DOSES, "response": y})
    return tables


def with_lmfit(tables):
    """The starts are what one would read off each chart: both ends, and the dose nearest to halfway."""
    model, rows = lmfit.Model(response), {}
    start = model.make_params(plateau=1, baseline=0, EC50={"value": 1, "min": 0}, hill=1)
    for name, table in tables.items():
        dose, y = table["dose"].to_numpy(), table["response"].to_numpy()
        start["baseline"].value, start["plateau"].value = ends = y[:3].mean(), y[-3:].mean()
        start["EC50"].value = dose[np.abs(y - sum(ends) / 2).argmin()]
        result = model.fit(y, start, dose=dose)
        rows[name] = {"r_squared": result.rsquared}
        for each in result.params.values():
            rows[name] |= {each.name: each.value, f"{each.name} stderr": each.stderr}
    return pd.DataFrame.from_dict(rows, orient="index")


def timed(work, *given):
    began = time.process_time()
    result = work(*given)
    return time.process_time() - began, result


def run(_field=None):
    for count in (20, 200, 500):
        tables = plates(count)
        # In turns, so that a busy spell falls on both.
        turns = [
            (timed(lsviz.fit_each, tables, "dose-response"), timed(with_lmfit, tables)) for _ in range(5)
        ]
        own, peer = (min(turn[side][0] for turn in turns) for side in (0, 1))
        (_, ours), (_, theirs) = turns[0]
        as_good = int((ours["r_squared"] >= theirs["r_squared"] - 1e-12).sum())
        result = f"{own / peer:.2f} of the time, {as_good} fits as good"
        if count == 200:
            result += f"; {verdict(own <= peer / 2 and as_good == count, '0.5')}"
        yield f"{count} dose–response runs", f"{own * 1e3:.0f} ms", f"lmfit {peer * 1e3:.0f} ms", result
