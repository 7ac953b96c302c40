"""A value on one line, as a struct's field or a cell shows it."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._display.formats import Format
from matcompat._display.number_text import scalar_texts
from matcompat._display.values import as_array, is_numeric, resolved, rows_of_text, size_and_class

_LONGEST_FIELD_TEXT = 1000
_LINE_BREAKS = str.maketrans("\n\r", "↵←")


def field_text(value: Any, format: Format, room: int) -> str:
    """Show a scalar, text or a row that fits in `room`, and otherwise the size and class."""
    value = resolved(value)
    size, name = size_and_class(value)
    array = as_array(value)
    if size == (0, 0) and name == "cell":
        return "{}"
    if size == (0, 0) and array is not None and is_numeric(array):
        return "[]"
    if size == (0, 0) and name == "char":
        return "''"
    if name == "char":
        text = _quoted_row(value, _LONGEST_FIELD_TEXT)
    elif array is not None and name == "cell":
        text = _row_of_cells(array, format, room)
    else:
        text = _row(array, format, room)
    opening, closing = "{}" if name == "cell" else "[]"
    return text or f"{opening}{size_text(size)} {name}{closing}"


def cell_text(value: Any, format: Format, room: int) -> str:
    """Show what stands between a cell's braces. A cell inside it is never opened."""
    value = resolved(value)
    size, name = size_and_class(value)
    if name == "char":
        text = _quoted_row(value, room)
    else:
        text = _row(as_array(value), format, room)
        if text and size == (1, 1):
            text = f"[{text}]"
    return text or f"{size_text(size)} {name}"


def element_texts(elements: Array, format: Format) -> list[str]:
    """Write each number, string, date or duration of a flat array."""
    if is_numeric(elements):
        return scalar_texts(elements, format)
    if elements.dtype.kind == "T":
        return [
            f'"{text.translate(_LINE_BREAKS)}"' if isinstance(text, str) else "<missing>"
            for text in elements.tolist()
        ]
    if elements.dtype.kind == "M":
        # `load` gives the times of a zone in UTC, which is not what MATLAB shows.
        zone = " UTC" if "TimeZone" in (elements.dtype.metadata or ()) else ""
        return [_date_text(str(moment), zone) for moment in elements]
    return [_duration_text(duration) for duration in elements]


def _date_text(iso: str, zone: str) -> str:
    return iso if iso == "NaT" else _without_trailing_zeros(iso.replace("T", " ")) + zone


def _duration_text(duration: Any) -> str:
    # Years and months have no fixed length.
    if np.isnat(duration) or np.datetime_data(duration.dtype)[0] in ("Y", "M"):
        return str(duration)
    second = np.timedelta64(1, "s")
    whole, rest = divmod(abs(duration), second)
    sign = "-" if duration.astype(np.int64) < 0 else ""
    clock = f"{whole // 3600:02d}:{whole // 60 % 60:02d}:{whole % 60 + rest / second:012.9f}"
    return sign + _without_trailing_zeros(clock)


def _without_trailing_zeros(time: str) -> str:
    return time.rstrip("0").rstrip(".") if "." in time else time


def _is_short_row(array: Array, room: int) -> bool:
    """Tell whether a row could fit, before any time is spent on writing it."""
    return array.shape == (1, array.size) and 0 < 2 * array.size <= max(room, 2)


def _row(array: Array | None, format: Format, room: int) -> str | None:
    if array is None or array.dtype.kind in "OV" or not _is_short_row(array, room):
        return None
    texts = element_texts(array[0], format)
    if len(texts) == 1:
        return texts[0]
    text = f"[{' '.join(texts)}]"
    return text if len(text) <= room else None


def _row_of_cells(cells: Array, format: Format, room: int) -> str | None:
    if not _is_short_row(cells, room):
        return None
    texts = (cell_text(value, format, room) for value in cells[0])
    text = "{" + "  ".join(text if text[0] in "['" else f"[{text}]" for text in texts) + "}"
    return text if len(text) <= room else None


def _quoted_row(value: Any, longest: int) -> str | None:
    array = as_array(value)
    if array is not None and array.shape == (1, array.size) and array.size <= longest:
        (value,) = rows_of_text(array)
    if not isinstance(value, str) or not 0 < len(value) <= longest:
        return None
    return f"'{value.translate(_LINE_BREAKS)}'"
