"""Controls that more than one panel needs: a limit on a column, and a column's uncertainty."""

import datetime as dt
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from msgspec.structs import replace

from lsviz.documents.derived import DAY
from lsviz.documents.document import Document
from lsviz.spec import Uncertainty
from lsviz.ui.widgets import control, literal

_EPOCH = dt.date(1970, 1, 1)
_FIRST_DATE, _LAST_DATE = dt.date(1000, 1, 1), dt.date.max
_UNCERTAINTIES = {
    "none": "None",
    "column": "In a column",
    "constant": "The same for all",
    "percent": "A percentage",
    "counts": "√N, for counts",
}


def limit_input(
    label: str,
    key: str,
    limit: float | None,
    apply: Callable[[Document, float | None], Document],
    *,
    dated: bool,
    upper: bool,
) -> None:
    """A date is held as milliseconds since 1970, and an upper one takes in the whole of its day."""
    if not dated:
        control(
            st.number_input,
            label,
            key,
            limit,
            apply,
            value=None,
            step=1.0,
            format="%g",
            placeholder="No limit",
        )
        return
    first, last = ((date - _EPOCH).days for date in (_FIRST_DATE, _LAST_DATE))
    control(
        st.date_input,
        label,
        f"{key}/date",
        None if limit is None else _EPOCH + dt.timedelta(min(max(limit // DAY, first), last)),
        lambda document, day: apply(document, day and float((day - _EPOCH).days * DAY + (DAY - 1) * upper)),
        value=None,
        min_value=_FIRST_DATE,
        max_value=_LAST_DATE,
        format="YYYY-MM-DD",
    )


def uncertainty_input(
    of: str,
    key: str,
    rule: Uncertainty | None,
    spare: Sequence[str],
    apply: Callable[[Document, Uncertainty | None], Document],
) -> None:
    """`spare` are the columns that could hold it, the likeliest first."""

    def choose(document: Document, kind: Any) -> Document:
        return apply(
            document,
            None if kind == "none" else Uncertainty(kind, spare[0] if spare and kind == "column" else ""),
        )

    def detail(widget: Callable[..., Any], label: str, rule: Uncertainty, part: str, **settings: Any) -> None:
        control(
            widget,
            label,
            f"{key}.{part}",
            getattr(rule, part),
            lambda document, value: apply(document, replace(rule, **{part: value})),
            **settings,
        )

    kind, name = rule.kind if rule else "none", literal(of)
    kinds = [each for each in _UNCERTAINTIES if each != "column" or spare or kind == each]
    control(
        st.selectbox,
        f"Uncertainty in {name}",
        key,
        kind,
        choose,
        options=kinds,
        format_func=_UNCERTAINTIES.get,
    )
    if rule and kind == "column":
        detail(
            st.selectbox,
            f"Column of ± {name}",
            rule,
            "column",
            options=list(dict.fromkeys([*spare, rule.column])),
        )
    elif rule and kind != "counts":
        label = f"± {name}" + (", in percent" if kind == "percent" else "")
        detail(st.number_input, label, rule, "amount", min_value=1e-300, step=0.1, format="%g")
