"""Turn NumPy and pandas values into the objects of MATLAB's own classes."""

import sys
from typing import Any

import numpy as np

from matcompat._arrays import CALENDAR_FIELDS, Array
from matcompat._files.mat import numbers
from matcompat._files.mat.extra import require_matio
from matcompat._files.mat.objects import times
from matcompat._files.mat.problems import UnsavableError
from matcompat._files.mat.values import ContainerMap, Object, cell

_DURATION_FORMATS = {"Y": "y", "W": "d", "D": "d", "h": "h", "m": "m", "s": "s"}


def object_of(value: Any) -> Any:
    """Return an Object, or a value that is a step nearer to a node. Else return None."""
    if isinstance(value, np.ndarray):
        return _of_array(value)
    if isinstance(value, ContainerMap):
        return _map(value)
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return None
    if isinstance(value, pandas.Categorical):
        return _categorical(value)
    if isinstance(value, pandas.DataFrame):
        require_matio("Saving a DataFrame as a table (its .to_numpy() is saved as a matrix)")
        from matcompat._files.mat.objects.tables import table_of_frame

        return table_of_frame(value)
    if isinstance(value, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return array_of_column(value)
    return None


def array_of_column(column: Any, *, strings: bool = False) -> Any:
    """The values of a Series or Index. Text becomes a cell of char unless `strings` is set."""
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return times.with_zone(pd.DatetimeIndex(column).tz_convert(None).to_numpy(), dtype.tz)
    if isinstance(dtype, np.dtype):
        return np.asarray(column)
    if strings and pd.api.types.is_string_dtype(dtype):
        text = column.to_numpy(object, na_value=np.nan)
        return text.astype(np.dtypes.StringDType(na_object=np.nan))
    if dtype.kind in "biuf":
        filled = column.to_numpy(dtype.numpy_dtype, na_value=0)
        return np.ma.masked_array(filled, np.asarray(pd.isna(column)))
    return column.to_numpy(object, na_value=None)


def _of_array(array: Array) -> Object | None:
    kind = array.dtype.kind
    shape = numbers.matlab_shape(array.shape)
    if kind == "T":
        require_matio("Saving a string array (its .tolist() is saved as a cell of char)")
        from matcompat._files.mat.matio_internals import packed_strings

        return Object.of_class("string", {"any": packed_strings(array.reshape(shape))})
    if kind in "Mm":
        filled = np.ma.filled(array, array.dtype.type("NaT", "s"))
        milliseconds = times.milliseconds_of(np.asarray(filled).reshape(shape))
        if kind == "M":
            zone = times.zone_of(array)
            return Object.of_class("datetime", {"data": milliseconds, "fmt": "", "tz": zone})
        shown = _DURATION_FORMATS.get(np.datetime_data(array.dtype)[0], "s")
        return Object.of_class("duration", {"millis": milliseconds, "fmt": shown})
    if array.dtype.names == CALENDAR_FIELDS and array.dtype[0] == "m8[M]":
        units = zip(CALENDAR_FIELDS, ("M", "D", "ms"), strict=True)
        parts = {name: array[name].reshape(shape) / np.timedelta64(1, unit) for name, unit in units}  # type: ignore[call-overload]
        return Object.of_class("calendarDuration", {"components": parts, "fmt": "ymdt"})
    return None


def _categorical(value: Any) -> Object:
    names = [str(name) for name in value.categories]
    if len(set(names)) < len(names) or "" in names:
        raise UnsavableError("MATLAB's categories are distinct, non-empty texts. Rename them.")
    properties = {
        "categoryNames": cell(names, (len(names), 1)),
        "codes": (value.codes.astype(np.int64) + 1).astype(np.min_scalar_type(len(names))),
        # MATLAB protects the categories of every ordinal array.
        "isProtected": bool(value.ordered),
        "isOrdinal": bool(value.ordered),
    }
    return Object.of_class("categorical", properties)


def _map(value: ContainerMap) -> Object:
    stored = {
        "keys": cell(list(value), (1, len(value))),
        "values": cell(list(value.values()), (1, len(value))),
        "uniformity": value.value_type != "any",
        "keyType": value.key_type,
        "valueType": value.value_type,
    }
    return Object.of_class("containers.Map", {"serialization": stored})
