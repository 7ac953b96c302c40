"""pandas' columns, to and from MATLAB's arrays. Importing this needs pandas."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import NUMERIC_KINDS, column_values
from matcompat._errors import warn
from matcompat._files.mat.objects import times
from matcompat._files.mat.objects.strings import STRING
from matcompat._files.mat.problems import UnsavableError, damaged
from matcompat._files.mat.values import Object, cell

_TEXT_DTYPE = "str" if int(pd.__version__.partition(".")[0]) >= 3 else "string"


def series_of_array(array: Any) -> Any:
    """Convert a 1-D array or Categorical. Text in a cell keeps the dtype `object`."""
    if array.dtype.kind == "T":
        return pd.Series(array.astype(object), dtype=_TEXT_DTYPE)
    if array.dtype.kind not in "Mm":
        return pd.Series(array, dtype=array.dtype, copy=False)
    series = pd.Series(times.marked(array))
    if zone := times.mark_of(array, "TimeZone"):
        return series.dt.tz_localize("UTC").dt.tz_convert(times.zone_of_name(zone))
    return series


def array_of_column(column: Any, *, strings: bool = False) -> Any:
    """The values of a Series or Index. Text becomes a cell of char unless `strings` is set."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return pd.Categorical(column)
    if isinstance(dtype, pd.DatetimeTZDtype):
        utc = pd.DatetimeIndex(column).tz_convert(None).to_numpy()
        return times.marked(utc, zone=times.name_of_zone(dtype.tz))
    if isinstance(dtype, np.dtype) or dtype.kind in NUMERIC_KINDS:
        return column_values(column)
    if strings and pd.api.types.is_string_dtype(dtype):
        return column.to_numpy(object, na_value=np.nan).astype(STRING)
    return column.to_numpy(object, na_value=None)


def categorical_of_object(value: Object) -> Any:
    codes, names = np.atleast_2d(value["codes"]), value["categoryNames"].ravel().tolist()
    if codes.max(initial=0) > len(names):
        raise damaged("a categorical array refers to a category that it lacks")
    return pd.Categorical.from_codes(codes.astype(np.int64) - 1, names, bool(value["isOrdinal"]))


def object_of_categorical(value: Any) -> Object:
    names = trimmed_names(value.categories, "categories")
    if len(set(names)) < len(names) or not {"", "<undefined>", "<missing>"}.isdisjoint(names):
        raise UnsavableError(
            "MATLAB's categories are distinct, non-empty texts without outer blanks, and none is "
            "'<undefined>' or '<missing>'. Rename them."
        )
    properties = {
        "categoryNames": cell(names, (len(names), 1)),
        "codes": (value.codes.astype(np.int64) + 1).astype(np.min_scalar_type(len(names))),
        # MATLAB protects the categories of every ordinal array.
        "isProtected": bool(value.ordered),
        "isOrdinal": bool(value.ordered),
    }
    return Object.of_class("categorical", properties)


def trimmed_names(labels: Iterable[Any], role: str) -> list[str]:
    """Drop the outer blanks of categories or row names, as MATLAB does when it is given some."""
    texts = [str(label) for label in labels]
    names = [text.strip(" \t\n\v\f\r") for text in texts]
    if names != texts and len({"", *names}) > len(names):
        example = next(text for text, name in zip(texts, names, strict=True) if text != name)
        warn(f"save: MATLAB's {role} have no outer blanks, so those of {example!r} are dropped.")
    return names
