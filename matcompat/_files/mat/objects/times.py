"""MATLAB's datetime, duration and calendarDuration, to and from NumPy's times.

NumPy has no time zones and no display formats, so an array carries them in its dtype's metadata.
"""

import datetime
import re
from typing import Any

import numpy as np

from matcompat._arrays import CALENDAR_FIELDS, Array
from matcompat._errors import warn
from matcompat._files.mat.problems import damaged
from matcompat._files.mat.values import Object, scalar_or_array

_TICKS_PER_MILLISECOND = {"ns": 10**6, "us": 10**3}
_MOST_TICKS = 9.2e18
_CALENDAR = np.dtype(list(zip(CALENDAR_FIELDS, ("m8[M]", "m8[D]", "m8[ms]"), strict=True)))
_FORMAT_BY_UNIT = {"Y": "y", "W": "d", "D": "d", "h": "h", "m": "m"}
# By dtype kind: the format that needs no mark, and the formats that the class takes.
_PLAIN_FORMATS = {"M": "", "m": "s", "V": "ymdt"}
_VALID_FORMATS = {"M": ".+", "m": r"[ydhms]|hh:mm|((dd:)?hh:)?mm:ss(\.S+)?", "V": "y?q?mw?dt"}


def marked(times: Array, *, zone: Any = "", format: Any = "") -> Array:
    """A view of the times that carries this zone and display format, and no others."""
    marks = {"TimeZone": zone, "Format": format != _PLAIN_FORMATS[times.dtype.kind] and format}
    marks = {name: text for name, text in marks.items() if isinstance(text, str) and text}
    layout = np.dtype(times.dtype.descr if times.dtype.names else times.dtype.str)
    return times.view(np.dtype(layout, metadata=marks) if marks else layout)


def mark_of(times: Any, name: str) -> str:
    """The "TimeZone" or the "Format" that `marked` gave an array, or ''."""
    metadata = getattr(getattr(times, "dtype", None), "metadata", None)
    return str((metadata or {}).get(name, ""))


def is_times(array: Array) -> bool:
    dtype = array.dtype
    return dtype.kind in "Mm" or (dtype.names == CALENDAR_FIELDS and dtype[0] == "m8[M]")


def array_of_times(value: Object) -> Any:
    """Convert an object of one of the three classes. Raise ValueError if NumPy cannot hold it."""
    stored, nothing = vars(value), np.empty((0, 0))
    if stored.get("tz") == "UTCLeapSeconds":
        raise ValueError("NumPy counts no leap seconds")
    if value.matlab_class == "datetime":
        times = _of_milliseconds(np.atleast_2d(stored.get("data", nothing)), "M8")
    elif value.matlab_class == "duration":
        times = _of_milliseconds(np.atleast_2d(stored.get("millis", nothing)), "m8")
    else:
        times = _of_components(stored["components"])
    times = marked(times, zone=stored.get("tz"), format=stored.get("fmt", ""))
    if times.dtype.names:
        return times
    # A NumPy scalar cannot carry marks, and an array of no dimensions can.
    has_marks = times.shape == (1, 1) and times.dtype.metadata
    return times.reshape(()) if has_marks else scalar_or_array(times)


def object_of_times(times: Array) -> Object:
    """The inverse of `array_of_times`, for an array of two or more dimensions."""
    kind, format = times.dtype.kind, mark_of(times, "Format")
    if not re.fullmatch(_VALID_FORMATS[kind], format):
        unit = np.datetime_data(times.dtype)[0] if kind == "m" else ""
        format = _FORMAT_BY_UNIT.get(unit, _PLAIN_FORMATS[kind])
    if kind == "V":
        parts = {name: times[name] / np.ones((), _CALENDAR[name]) for name in CALENDAR_FIELDS}
        return Object.of_class("calendarDuration", {"components": parts, "fmt": format})
    milliseconds = _milliseconds_of(np.asarray(np.ma.filled(times, times.dtype.type("NaT", "s"))))
    if kind == "m":
        return Object.of_class("duration", {"millis": milliseconds, "fmt": format})
    zone = mark_of(times, "TimeZone")
    return Object.of_class("datetime", {"data": milliseconds, "fmt": format, "tz": zone})


def array_of_python_time(value: datetime.date | datetime.timedelta) -> Array:
    """Convert a time of Python's or of pandas."""
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        utc = value.astimezone(datetime.UTC).replace(tzinfo=None)
        return marked(array_of_python_time(utc), zone=name_of_zone(value.tzinfo))
    if hasattr(value, "to_numpy"):  # pandas keeps nanoseconds.
        return np.asarray(value.to_numpy())
    if isinstance(value, datetime.date):
        return np.array(value, "M8[us]")
    # NumPy would wrap a duration around that is too long for microseconds.
    microseconds = value // value.resolution
    if abs(microseconds) < _MOST_TICKS:
        return np.array(microseconds, "m8[us]")
    return np.array(microseconds // 1000, "m8[ms]")


def name_of_zone(zone: datetime.tzinfo) -> str:
    """MATLAB names a zone as the IANA does, or by its offset from UTC in hours and minutes."""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    offset = zone.utcoffset(None)
    if offset is None or offset.seconds % 60:
        warn(f"save: the zone {zone!r} has no name, so its times are saved in UTC. Use a ZoneInfo.")
        return "UTC"
    return datetime.timezone(offset).tzname(None).removeprefix("UTC") or "UTC"


def zone_of_name(name: str) -> datetime.tzinfo | None:
    import zoneinfo

    if name.startswith(("+", "-")):
        return datetime.datetime.strptime(name, "%z").tzinfo
    try:
        return datetime.UTC if name == "UTC" else zoneinfo.ZoneInfo(name)
    except OSError:  # zoneinfo opens a file of that name.
        raise ValueError(f"its time zone '{name}' is unknown") from None


def _of_milliseconds(milliseconds: Array, dtype: str) -> Array:
    """Convert to "M8" or "m8", in nanoseconds if all values fit and else in microseconds.

    The imaginary part of a datetime is the rounding error of its real part.
    """
    is_missing = np.isnan(milliseconds)
    known = np.where(is_missing, 0, milliseconds)
    whole = np.round(known.real)
    for unit, ticks in _TICKS_PER_MILLISECOND.items():
        if np.abs(whole).max(initial=0) < _MOST_TICKS / ticks:
            fraction = np.round((known.real - whole + known.imag) * ticks)
            times: Array = whole.astype(np.int64) * ticks + fraction.astype(np.int64)
            times = times.view(f"{dtype}[{unit}]")
            times[is_missing] = "NaT"
            return times
    raise ValueError("NumPy has no infinite time, and none beyond 292,000 years")


def _milliseconds_of(times: Array) -> Array:
    """Only a datetime that needs it gets an imaginary part."""
    whole_times = times.astype(f"{times.dtype.kind}8[ms]")
    whole = whole_times.astype(np.int64).astype(float)
    fraction = np.zeros(times.shape)
    if np.datetime_data(times.dtype)[0] in ("us", "ns", "ps", "fs", "as"):
        fraction = (times - whole_times) / np.timedelta64(1, "ms")
    rounded: Array = np.where(np.isnat(times), np.nan, whole + fraction)
    error = np.nan_to_num((whole - rounded) + fraction)
    return rounded + 1j * error if times.dtype.kind == "M" and error.any() else rounded


def _of_components(components: Any) -> Array:
    """A component that is zero throughout is stored as a scalar."""
    stored = [np.atleast_2d(components[name]) for name in CALENDAR_FIELDS]
    if len({part.shape for part in stored} - {(1, 1)}) > 1:
        raise damaged("the months, days and times of a calendarDuration differ in size")
    parts = np.broadcast_arrays(*stored)
    if not all(np.all((abs(part) < _MOST_TICKS) & (np.round(part) == part)) for part in parts):
        raise ValueError("it does not consist of whole months, days and milliseconds")
    return np.stack(parts, axis=-1).astype(np.int64, order="C").view(_CALENDAR)[..., 0]
