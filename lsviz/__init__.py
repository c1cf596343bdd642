"""Least-squares curve fitting. The public names load on first use, so that one layer imports quickly."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from lsviz.errors import LsvizError

if TYPE_CHECKING:
    from lsviz.library import PandasFit as Fit
    from lsviz.library import fit, suggest
    from lsviz.library_runs import fit_each
    from lsviz.notebook import show
    from lsviz.tables import read_table

__all__ = ["Fit", "LsvizError", "fit", "fit_each", "read_table", "show", "suggest"]

_HOMES = {
    "Fit": "library:PandasFit",
    "fit": "library:fit",
    "fit_each": "library_runs:fit_each",
    "read_table": "tables:read_table",
    "show": "notebook:show",
    "suggest": "library:suggest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lsviz' has no attribute {name!r}")
    return resolve_name(f"lsviz.{_HOMES[name]}")


def __dir__() -> list[str]:
    return __all__
