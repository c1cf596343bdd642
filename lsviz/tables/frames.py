"""Any DataFrame → the plain columns that fitting works on."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from lsviz.cells.layout.names import unique


def to_columns(table: pd.DataFrame) -> dict[str, NDArray[Any]]:
    """Any DataFrame's columns as float64, datetime64 or text. Those that are float64 are not copied."""
    names = unique([" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table])
    return {name: _to_array(column) for name, (_, column) in zip(names, table.items(), strict=True)}


def _to_array(column: "pd.Series[Any]") -> NDArray[Any]:
    if column.dtype == np.float64:
        return column.to_numpy()
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    held = types.infer_dtype(column, skipna=True)
    if held in ("datetime64", "datetime", "date"):
        moments = pd.to_datetime(column, errors="coerce", utc=column.dtype == object)
        return moments.dt.tz_localize(None).to_numpy("datetime64[us]")
    if held in ("timedelta64", "timedelta"):
        return pd.to_timedelta(column).dt.total_seconds().to_numpy(float)
    if held in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return column.to_numpy(float, na_value=np.nan)
    return np.where(column.isna(), np.array(None), column.astype("str").to_numpy(object))
