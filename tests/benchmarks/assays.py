"""An ELISA from its file to its concentrations, against a script of pandas and lmfit that is given starts."""

import io

import lmfit
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from lsviz.charts.stage import Stage
from lsviz.documents.commands.marking import MarkSamples, MarkStandards
from lsviz.documents.commands.remodelling import Remodel
from lsviz.documents.commands.replicating import Replicate
from lsviz.documents.study import study
from lsviz.spec import Curve
from lsviz.uses.catalogue import kept_answers
from tests.assays.plates import STANDARDS, cells, grid, logistic, opened
from tests.benchmarks.runs import timed

MARKS = (
    MarkStandards("A1:H2", "1000 pg/mL", ends_in_blank=True),
    MarkSamples("A3:H12"),
    Remodel(Curve("five-parameter logistic")),
)


def plate(seed):
    """Seven standards, a blank and 40 samples in duplicate, with a scatter of 3% and a little more."""
    random = np.random.default_rng(seed)
    truth = np.exp(random.uniform(np.log(20), np.log(800), (8, 5)))
    wells = np.repeat(logistic(np.column_stack([STANDARDS, truth])), 2, axis=1) + 0.05
    wells += random.normal(0, np.hypot(0.004, 0.03 * wells))
    return grid(cells(wells)), truth.T.ravel()


def with_lsviz(text):
    solved = study(opened(text, *MARKS))
    return solved.fit.rss, np.array([row[5:8] for row in kept_answers(Stage(solved))[0].full[1:]], float)


@np.errstate(all="ignore")
def with_lmfit(text):
    """Each interval is read off the prediction band, on a grid."""
    wells = pd.read_csv(io.StringIO(text), index_col=0).to_numpy()
    net = wells - wells[7, :2].mean()
    fit = lmfit.Model(logistic, nan_policy="propagate").fit(
        net[:7, :2].ravel(), x=np.repeat(STANDARDS[:7], 2)
    )
    x, means = np.geomspace(1, 5000, 2000), net[:, 2:].reshape(8, 5, 2).mean(axis=2).T.ravel()
    reach = np.sqrt(fit.eval_uncertainty(x=x, sigma=0.95) ** 2 + 2.262**2 * fit.redchi / 2)
    return fit.chisqr, np.column_stack([np.interp(means, fit.eval(x=x) + k * reach, x) for k in (0, 1, -1)])


def _plates(count):
    texts, truths = zip(*map(plate, range(count)), strict=True)
    truth, figures, squares = np.concatenate(truths), [], []
    for work in (with_lsviz, with_lmfit):
        work(plate(count)[0])
        seconds, results = timed(list, map(work, texts))
        _, low, high = np.concatenate([ends for _, ends in results]).T
        held = (~(truth > high) & (low <= truth))[np.isfinite(low)].mean()
        figures.append(f"{seconds / count * 1e3:.0f} ms a plate; intervals hold {held:.0%}")
        squares.append(np.array([rss for rss, _ in results]))
    as_good = int((squares[0] <= squares[1] * 1.001).sum())
    return f"{count} ELISA plates, 5PL", figures[0], f"lmfit {figures[1]}", f"{as_good} fits as good"


def _replicates(doses):
    x = np.linspace(1, 10, doses)
    readings = 2 * x[:, None] + np.random.default_rng(0).normal(size=(doses, 3))
    text = pd.DataFrame({"dose": x, **dict(zip("abc", readings.T, strict=True))}).to_csv(index=False)

    def ours():
        return kept_answers(Stage(study(opened(text, Replicate(tuple("abc"))))))[1].full[1][3]

    def theirs():
        long = pd.read_csv(io.StringIO(text)).melt("dose")
        long.groupby("dose")["value"].agg(["mean", "std"])
        return anova_lm(*(smf.ols(f"value ~ {side}", long).fit() for side in ("dose", "C(dose)")))["F"][1]

    (own, f), (peer, expected) = (min(timed(work) for _ in range(3)) for work in (ours, theirs))
    result = f"F differs by {abs(f / expected - 1):.0e}"
    return f"{doses} doses in triplicate", f"{own * 1e3:.0f} ms", f"statsmodels {peer * 1e3:.0f} ms", result


def run(_field=None):
    yield _plates(40)
    yield from map(_replicates, (12, 120))
