import numpy as np
import pandas as pd

CENTRES = [480, 1000, 1045, 1350]


def raman(rows=240):
    """Four Lorentzian lines on a slope."""
    x = np.linspace(300, 1600, rows)
    lines = zip([900, 1500, 700, 2200], CENTRES, [14, 12, 20, 35], strict=True)
    y = 300 + 0.1 * x + sum(h / (1 + ((x - c) / w) ** 2) for h, c, w in lines)
    return pd.DataFrame({"shift": x, "counts": y + np.random.default_rng(0).normal(0, 15, rows)})
