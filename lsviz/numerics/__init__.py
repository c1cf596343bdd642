"""The numerical routines that NumPy lacks, and the one door to SciPy.

Special functions are SciPy's, loaded on first use since they are slow to import. A live page has no SciPy,
and takes them from `special`. The other routines are the same in every host.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from lsviz.numerics.b_splines import b_splines
from lsviz.numerics.brackets import minima, roots
from lsviz.numerics.pivoting import bounded_least_squares, least_distances

__all__ = ["b_splines", "bounded_least_squares", "least_distances", "minima", "roots"]


@cache
def _library() -> ModuleType:
    try:
        return import_module("scipy.special")
    except ImportError:
        return import_module("lsviz.numerics.special")


def _special(name: str) -> Callable[..., Any]:
    return lambda *args: getattr(_library(), name)(*args)


erf = _special("erf")
erfc = _special("erfc")
normal_below = _special("ndtr")  # (z)
normal_quantile = _special("ndtri")  # (share)
t_below = _special("stdtr")  # (dof, t)
t_quantile = _special("stdtrit")  # (dof, share)
f_above = _special("fdtrc")  # (dof above the line, dof below it, f)
chi2_above = _special("chdtrc")  # (dof, χ²)
chi2_limit = _special("chdtri")  # (dof, share above)
beta_below = _special("betainc")  # (a, b, x)
beta_above = _special("betaincc")
