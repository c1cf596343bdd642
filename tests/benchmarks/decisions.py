"""What matters, a slider's frame and the best x, in CPU time beside statsmodels and SciPy."""

import time
from timeit import repeat

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize

from lsviz.documents.commands.grips import Grip
from lsviz.player.player import Player
from lsviz.session.previews import Preview, Previewer
from lsviz.spec import Polynomial
from lsviz.uses import optimising, ranking
from tests.uses.test_decisions import answer, asking, best, slid, work, yields

DRAWS = 200


def milliseconds(task, *given):
    return 1e3 * min(repeat(lambda: task(*given), timer=time.process_time, number=1, repeat=5))


def survey(rows, count):
    """The second x follows the first, so its sign flips."""
    random = np.random.default_rng(0)
    x = random.normal(size=(count, rows))
    x[1] += 2 * x[0]
    y = 5 * x[0] - x[1] - 0.3 * ((x - 0.2) ** 2).sum(axis=0) + random.normal(size=rows)
    return {f"x{i}": column for i, column in enumerate(x)} | {"y": y}


def ranked_by_statsmodels(table):
    x = table.drop(columns="y")
    ols, spans = sm.OLS(table["y"], sm.add_constant(x)).fit(), x.quantile(0.9) - x.quantile(0.1)
    alone = [sm.OLS(table["y"], sm.add_constant(x[name])).fit().pvalues for name in x]
    return ols.conf_int().drop("const").mul(spans, axis=0), alone


def best_by_scipy(table):
    """Its interval is from searching again at coefficients drawn from their errors."""
    x = table.drop(columns="y").to_numpy()
    ols = sm.OLS(table["y"].to_numpy(), sm.add_constant(np.hstack([x, x**2]))).fit()
    bounds = list(zip(x.min(axis=0), x.max(axis=0), strict=True))

    def top(coefficients):
        slopes, bends = coefficients[1:].reshape(2, -1)

        def depth(at):
            return -(slopes + bends * at) @ at, -slopes - 2 * bends * at

        return optimize.minimize(depth, x.mean(axis=0), jac=True, bounds=bounds).x

    draws = np.random.default_rng(0).multivariate_normal(ols.params, ols.cov_params(), DRAWS)
    return top(ols.params), np.quantile([top(each) for each in draws], [0.025, 0.975], axis=0)


def row(title, own, peer, name="statsmodels"):
    return title, f"{own:.1f} ms", f"{name} {peer:.1f} ms", f"{own / peer:.2f} of the time"


def frame(data):
    player = Player(slid(work(data), x0=1.0))
    player.view()
    table = pd.DataFrame(data)
    design = sm.add_constant(table.drop(columns="y"))
    ols, move = sm.OLS(table["y"], design).fit(), Preview(1, Grip("slide/x0", value=2.0))
    return (
        milliseconds(Previewer(player).answer, move),
        milliseconds(lambda: ols.get_prediction(design[:1]).summary_frame()),
    )


def run(_field=None):
    for rows, count in ((240, 5), (2_400, 50), (200_000, 5)):
        data, size = survey(rows, count), f"{rows:,} rows of {count} x"
        own = milliseconds(answer, ranking.USE, work(data))
        yield row(f"Fit and rank {size}", own, milliseconds(ranked_by_statsmodels, pd.DataFrame(data)))
        yield row(f"A slider's frame, {size}", *frame(data))
    for rows, count in ((30, 2), (300, 20)):
        data = survey(rows, count)
        own = milliseconds(answer, optimising.USE, asking(work(data, Polynomial(2))))
        peer = milliseconds(best_by_scipy, pd.DataFrame(data))
        yield row(f"Fit, and the best of {count} x with intervals", own, peer, f"SciPy with {DRAWS} draws")
    for noise in (1, 5, 10):
        found = [best(yields(seed, noise)).best[0] for seed in range(400)]
        held = np.mean([each.low <= 174 <= each.high for each in found])
        yield f"The best of two x, with noise of {noise}", f"{held:.0%} covered", "", "of a nominal 95%"
