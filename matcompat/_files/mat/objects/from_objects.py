"""Turn MATLAB's own classes into NumPy and pandas values. Importing this needs the 'mat' extra."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from matcompat._files.mat import matio_internals
from matcompat._files.mat.objects import tables, times
from matcompat._files.mat.values import ContainerMap, Object, scalar_or_array


def converted(value: Object, note: Callable[[str], None]) -> Any:
    """Convert an object if its class has a counterpart that can hold it."""
    convert = _CONVERTERS.get(value.matlab_class)
    if convert is None:
        return value
    try:
        result = convert(value)
    except (ValueError, TypeError, LookupError) as error:
        note(f"a {value.matlab_class} is given as its stored properties: {error}")
        return value
    if value.matlab_class == "datetime" and _time_zone(value) not in ("", "UTC"):
        note(f"times of the zone {_time_zone(value)} are given in UTC, since NumPy has no zones")
    return result


def _string(value: Object) -> Any:
    return matio_internals.strings_of(value["any"])


def _datetime(value: Object) -> Any:
    if _time_zone(value) == "UTCLeapSeconds":
        raise ValueError("NumPy counts no leap seconds")
    return _times(value, "data", "M8")


def _time_zone(value: Object) -> str:
    return str(vars(value).get("tz", ""))


def _duration(value: Object) -> Any:
    return _times(value, "millis", "m8")


def _times(value: Object, name: str, dtype: str) -> Any:
    milliseconds = np.atleast_2d(vars(value).get(name, np.empty((0, 0))))
    return scalar_or_array(times.of_milliseconds(milliseconds, dtype))


def _calendar_duration(value: Object) -> Any:
    components = value["components"]
    for _, part in components.items():
        if not np.all(np.isfinite(part) & (np.round(part) == part)):
            raise ValueError("it does not consist of whole months, days and milliseconds")
    for name, part in components.items():
        components[name] = np.atleast_2d(part)
    return matio_internals.calendar_duration_of(components)


def _categorical(value: Object) -> Any:
    codes = np.atleast_2d(value["codes"]).astype(np.int64) - 1
    names = value["categoryNames"].ravel().tolist()
    return pd.Categorical.from_codes(codes, names, ordered=bool(value["isOrdinal"]))


def _map(value: Object) -> ContainerMap:
    stored = value["serialization"]
    result = ContainerMap(zip(stored["keys"].flat, stored["values"].flat, strict=True))
    result.key_type, result.value_type = stored["keyType"], stored["valueType"]
    return result


_CONVERTERS: dict[str, Callable[[Object], Any]] = {
    "string": _string,
    "datetime": _datetime,
    "duration": _duration,
    "calendarDuration": _calendar_duration,
    "categorical": _categorical,
    "containers.Map": _map,
    "table": tables.frame_of_table,
    "timetable": tables.frame_of_timetable,
}
