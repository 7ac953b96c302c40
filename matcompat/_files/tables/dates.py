"""A column of text as dates or durations, if all of it is written one way. This needs pandas."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.mat.objects.times import marked
from matcompat._files.tables.cells import kind_of

_ISO_DATE = r"\d{4}-\d\d?-\d\d?"
# What a date looks like, and the formats that it may have, in MATLAB's letters.
_DATES = {
    _ISO_DATE: ["yyyy-MM-dd"],
    r"\d{4}/\d\d?/\d\d?": ["yyyy/MM/dd"],
    r"\d\d?/\d\d?/\d{4}": ["MM/dd/yyyy", "dd/MM/yyyy"],
    r"\d\d?-\d\d?-\d{4}": ["MM-dd-yyyy", "dd-MM-yyyy"],
    r"\d\d?\.\d\d?\.\d{4}": ["dd.MM.yyyy"],
    r"\d\d?-[A-Za-z]{3}-\d{4}": ["dd-MMM-yyyy"],
    r"\d\d? [A-Za-z]{3} \d{4}": ["dd MMM yyyy"],
}
_TIME = r"(?:(?P<gap>[ T])\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<half> [AP]M)?)?"
_DURATION = r"-?\d+:[0-5]\d:[0-5]\d(?:\.\d+)?"
_TO_STRPTIME = {"yyyy": "%Y", "MMM": "%b", "MM": "%m", "dd": "%d", "HH": "%H", "hh": "%I"}
_TO_STRPTIME |= {"mm": "%M", "ss": "%S", "S+": "%f", "a": "%p", "'T'": "T"}


class Times(NamedTuple):
    """`is_ambiguous` says that the days could also be the months."""

    values: Array
    is_ambiguous: bool = False


def times_in(texts: Array, *, day_first: bool) -> Times | None:
    """Convert an object array of str. Empty cells and signs for a missing value become NaT."""
    first = next((text for text in texts if not _is_missing(text)), "")
    if re.fullmatch(_DURATION, first):
        return _durations(texts)
    for pattern, formats in _DATES.items():
        if re.fullmatch(pattern + _TIME, first):
            # Programs leave out a time of midnight, and a fraction of zero.
            longest = re.fullmatch(pattern + _TIME, max(texts, key=len))
            formats = formats[::-1] if day_first else formats
            return longest and _dates(texts, formats, _time_format(longest))
    return None


def iso_format(sample: Iterable[str]) -> str | None:
    """Return the format of dates such as 2024-01-31 09:30, which pandas converts as it reads."""
    found = re.fullmatch(_ISO_DATE + _TIME, max(sample, key=len).strip())
    return "yyyy-MM-dd" + _time_format(found) if found and not found["half"] else None


def with_format(dates: Any, format: str) -> Array | None:
    """Return a Series of dates as an array, unless the format would hide a part of one."""
    if not isinstance(dates.dtype, np.dtype) or dates.dtype.kind != "M":
        return None
    values = _in_finest_unit(pd.DatetimeIndex(dates))
    seconds = {"d": 86400, "m": 60, "s": 1, "S": 0.1 ** format.count("S")}[format[-1]]
    time_of_day = values - values.astype("M8[D]")  # A distant date itself overflows nanoseconds.
    rest = time_of_day % np.timedelta64(max(1, round(seconds * 1e9)), "ns")
    return None if (rest > np.timedelta64(0, "ns")).any() else marked(values, format=format)


def _dates(texts: Array, date_formats: list[str], time_format: str) -> Times | None:
    readings = []
    for date in date_formats:
        values = _parsed(texts, date + time_format)
        failed = np.isnat(values)
        if time_format and failed.any():
            values = np.where(failed, _parsed(texts, date), values)
        if _only_missing_failed(texts, values):
            readings.append(marked(values, format=date + time_format))
    if not readings:
        return None
    return Times(readings[0], not np.array_equal(readings[0], readings[-1], equal_nan=True))


def _parsed(texts: Array, format: str) -> Array:
    is_iso = format.startswith("yyyy-") and not format.endswith("a")
    codes = "ISO8601" if is_iso else re.sub("|".join(_TO_STRPTIME), _strptime_code, format)
    try:
        index = pd.to_datetime(texts, format=codes, errors="coerce", cache=False)
    except ValueError:
        index = None
    if not isinstance(index, pd.DatetimeIndex) or index.tz is not None:
        # Some of them name a time zone.
        return np.full(len(texts), "NaT", "M8[ns]")
    return _in_finest_unit(index)


def _in_finest_unit(index: Any) -> Array:
    """Choose the unit as `load` does: nanoseconds if every date fits, and else microseconds."""
    try:
        index = index.as_unit("ns")
    except pd.errors.OutOfBoundsDatetime:
        index = index.as_unit("us")
    values: Array = index.to_numpy()
    return values


def _durations(texts: Array) -> Times | None:
    values = pd.to_timedelta(texts, errors="coerce").as_unit("ns").to_numpy()
    has_colons = "".join(texts).count(":") == 2 * np.count_nonzero(~np.isnat(values))
    return Times(values) if has_colons and _only_missing_failed(texts, values) else None


def _time_format(found: re.Match[str]) -> str:
    if not found["gap"]:
        return ""
    hours = "hh" if found["half"] else "HH"
    fraction = "." + "S" * (len(found["fraction"]) - 1) if found["fraction"] else ""
    seconds = ":ss" if found["seconds"] else ""
    gap = found["gap"].replace("T", "'T'")
    return f"{gap}{hours}:mm{seconds}{fraction}{' a' if found['half'] else ''}"


def _strptime_code(letters: re.Match[str]) -> str:
    return _TO_STRPTIME["S+" if letters[0][0] == "S" else letters[0]]


def _only_missing_failed(texts: Array, values: Array) -> bool:
    return all(map(_is_missing, set(texts[np.isnat(values)])))


def _is_missing(text: str) -> bool:
    return text.lower() in ("nat", "nan") or kind_of(text) in ("empty", "missing")
