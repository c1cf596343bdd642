"""How often the interval for next year's total holds it: `python -m tests.benchmarks.forecasts [draws]`."""

import sys

import numpy as np

from lsviz.analysis.fit_columns import fit_columns
from lsviz.analysis.forecast import forecast
from lsviz.spec import Options, Seasons, Spec

SHAPE = np.array([-0.2, -0.25, -0.05, 0.1, 0.32, 0.15, 0.0, -0.1, -0.05, 0.0, -0.12, 0.2])
CASES = {
    "independent, 36 months": {},
    "AR(1) 0.4, 36 months": {"runs": 0.4},
    "AR(1) 0.7, 36 months": {"runs": 0.7},
    "AR(1) 0.7, 96 months": {"runs": 0.7, "months": 96},
    "AR(1) 0.9, 96 months": {"runs": 0.9, "months": 96},
    "AR(1) 0.8 under as much independent noise, 96 months": {"runs": 0.8, "months": 96, "white": 1},
    "multiplied, scatter of 30%, 60 months": {"size": 0.3, "is_logged": True, "months": 60},
    "the same with AR(1) 0.6": {"size": 0.3, "is_logged": True, "months": 60, "runs": 0.6},
    "three regions that miss together, 48 months": {"regions": 3, "months": 48},
}


def coverage(draws, months=36, runs=0.0, white=0, size=0.05, is_logged=False, regions=1, errors="auto"):
    random, n, held = np.random.default_rng(0), months + 12, 0
    dates = (np.datetime64("2015-01") + np.arange(n)).astype("datetime64[us]")
    columns = {
        "month": np.tile(dates[:months], regions),
        "region": np.repeat(np.arange(regions), months) * 1.0,
    }
    group = "region" if regions > 1 else None
    spec = Spec(("month",), "sales", Seasons(), Options(errors=errors), group=group)
    for _ in range(draws):
        noise = random.normal(size=(regions, n))
        for k in range(1, n):
            noise[:, k] = runs * noise[:, k - 1] + np.sqrt(1 - runs**2) * noise[:, k]
        noise += (white + (regions > 1)) * random.normal(size=n)
        sales = 1 + 0.01 * np.arange(n) + np.resize(SHAPE, n) + size * noise
        sales = 1000 * (np.exp(sales) if is_logged else sales)
        ahead = forecast(fit_columns(columns | {"sales": sales[:, :months].ravel()}, spec), 12)
        total = ahead.totals.of(np.ones(12 * regions, bool))
        held += total.low <= sales[:, months:].sum() <= total.high
    return held / draws


if __name__ == "__main__":
    draws = int(sys.argv[1]) if sys.argv[1:] else 400
    for name, case in CASES.items():
        shares = (coverage(draws, errors=errors, **case) for errors in ("textbook", "auto"))
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)
