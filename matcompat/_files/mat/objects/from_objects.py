"""Turn objects of MATLAB's own classes into NumPy and pandas values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from matcompat._files.mat.objects import columns, strings, tables, times
from matcompat._files.mat.problems import damaged
from matcompat._files.mat.values import ContainerMap, Object


def converted(value: Object, notes: list[str]) -> Any:
    """Convert an object if its class has a counterpart that can hold it.

    An object that contradicts itself is damage. One that is only unfamiliar stays as it is.
    """
    convert = _CONVERTERS.get(value.matlab_class)
    if convert is None:
        return value
    try:
        result = convert(value)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        notes.append(f"a {value.matlab_class} is given as its stored properties: {error}")
        return value
    if value.matlab_class in ("table", "timetable"):
        # Its variables were converted first, as arrays. A DataFrame keeps their zones.
        for note in map(_zone_note, tables.stored_variables(value)):
            if note in notes:
                notes.remove(note)
    elif note := _zone_note(result):
        notes.append(note)
    return result


def _zone_note(value: Any) -> str:
    zone = times.mark_of(value, "TimeZone")
    if zone in ("", "UTC"):
        return ""
    return f"times of the zone {zone} are given in UTC, since NumPy has no zones"


def _map(value: Object) -> ContainerMap:
    stored = value["serialization"]
    if np.size(stored["keys"]) != np.size(stored["values"]):
        raise damaged("a containers.Map has not one value for each key")
    result = ContainerMap(zip(stored["keys"].flat, stored["values"].flat, strict=True))
    result.key_type, result.value_type = stored["keyType"], stored["valueType"]
    return result


_CONVERTERS: dict[str, Callable[[Object], Any]] = {
    "string": strings.array_of_strings,
    "datetime": times.array_of_times,
    "duration": times.array_of_times,
    "calendarDuration": times.array_of_times,
    "categorical": columns.categorical_of_object,
    "containers.Map": _map,
    "table": tables.frame_of_table,
    "timetable": tables.frame_of_timetable,
}
