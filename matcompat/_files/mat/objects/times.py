"""MATLAB's datetime and duration, which count milliseconds in doubles, to and from NumPy's."""

import datetime

import numpy as np

from matcompat._arrays import Array

_TICKS_PER_MILLISECOND = {"ns": 10**6, "us": 10**3}
_MOST_TICKS = 9.2e18


def of_milliseconds(milliseconds: Array, dtype: str) -> Array:
    """Convert to "M8" or "m8", in nanoseconds where they reach and else in microseconds.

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


def of_python(value: datetime.date | datetime.timedelta) -> Array:
    """Convert a time of Python's or of pandas."""
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        utc = value.astimezone(datetime.UTC).replace(tzinfo=None)
        return with_zone(of_python(utc), value.tzinfo)
    if hasattr(value, "to_numpy"):  # pandas keeps nanoseconds.
        return np.asarray(value.to_numpy())
    return np.array(value, "m8[us]" if isinstance(value, datetime.timedelta) else "M8[us]")


def with_zone(utc: Array, zone: datetime.tzinfo) -> Array:
    """Mark times for `zone_of`. A zone that has no IANA name becomes UTC."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None) or "UTC"
    return utc.view(np.dtype(utc.dtype.str, metadata={"zone": name}))


def zone_of(times: Array) -> str:
    metadata = times.dtype.metadata
    return str(metadata.get("zone", "")) if metadata else ""


def milliseconds_of(times: Array) -> Array:
    """The inverse of `of_milliseconds`. Only a datetime that needs it gets an imaginary part."""
    whole_times = times.astype(f"{times.dtype.kind}8[ms]")
    whole = whole_times.astype(np.int64).astype(float)
    fraction = np.zeros(times.shape)
    if np.datetime_data(times.dtype)[0] in ("us", "ns", "ps", "fs", "as"):
        fraction = (times - whole_times) / np.timedelta64(1, "ms")
    rounded: Array = np.where(np.isnat(times), np.nan, whole + fraction)
    error = np.nan_to_num((whole - rounded) + fraction)
    return rounded + 1j * error if times.dtype.kind == "M" and error.any() else rounded
