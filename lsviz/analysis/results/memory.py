"""What is slow to work out for a fit, kept so that the frames of a playing slider need not start again."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lsviz.analysis.results.fit import Fit

T = TypeVar("T")
F = TypeVar("F", bound=Fit)

_KEPT: WeakKeyDictionary[Fit, dict[Hashable, tuple[Any, Any]]] = WeakKeyDictionary()


def remembered(fit: Fit, subject: Hashable, settings: Any, make: Callable[[], T]) -> T:
    """Only the latest for each subject. What is made must not hold the fit, or both would live for ever."""
    kept = _KEPT.setdefault(fit, {})
    found: tuple[Any, T] | None = kept.get(subject)
    if found is None or found[0] != settings:
        found = kept[subject] = settings, make()
    return found[1]


def once_for_a_fit(make: Callable[[F], T]) -> Callable[[F], T]:
    """For what depends on nothing else."""
    return wraps(make)(lambda fit: remembered(fit, make, None, lambda: make(fit)))
