"""Turn NumPy and pandas values into objects of MATLAB's own classes."""

import datetime
import sys
from typing import Any

import numpy as np

from matcompat._files.mat.numbers import matlab_shape
from matcompat._files.mat.objects import strings, times
from matcompat._files.mat.values import ContainerMap, Object, cell


def object_of(value: Any) -> Any:
    """Return an Object, or a value that is a step nearer to a node. Else return None."""
    if isinstance(value, np.ndarray):
        array = value.reshape(matlab_shape(value.shape))
        if array.dtype.kind == "T":
            return strings.object_of_strings(array)
        return times.object_of_times(array) if times.is_times(array) else None
    if isinstance(value, datetime.date | datetime.timedelta):
        return times.array_of_python_time(value)
    if isinstance(value, ContainerMap):
        return _map(value)
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return None
    from matcompat._files.mat.objects import columns, tables

    if isinstance(value, pandas.Categorical):
        return columns.object_of_categorical(value)
    if isinstance(value, pandas.DataFrame):
        return tables.table_of_frame(value)
    if isinstance(value, pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return columns.array_of_column(value)
    return None


def _map(value: ContainerMap) -> Object:
    stored = {
        "keys": cell(list(value), (1, len(value))),
        "values": cell(list(value.values()), (1, len(value))),
        "uniformity": value.value_type != "any",
        "keyType": value.key_type,
        "valueType": value.value_type,
    }
    return Object.of_class("containers.Map", {"serialization": stored})
