"""MATLAB's char arrays, to and from the encodings that files hold them in."""

import math
import sys
from collections.abc import Iterable

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.problems import damaged, wrong_size
from matcompat._files.mat.values import EmptyRow, Shape


def text_of_units(units: Array) -> str:
    return units.astype("<u2", copy=False).tobytes().decode("utf-16-le", "surrogatepass")


def units_of_text(text: str) -> Array:
    """MATLAB's char holds UTF-16 code units, so an emoji takes two elements."""
    return np.frombuffer(text.encode("utf-16-le", "surrogatepass"), "<u2")


def char_value(units: Array) -> str | Array:
    """A row of code units as a str, and any other shape as an array of single characters."""
    if units.shape == (0, 0):
        return ""
    if units.ndim == 2 and len(units) == 1:
        return text_of_units(units) or EmptyRow()
    return units.astype(np.uint32).view("U1")


def padded_rows(rows: Iterable[str]) -> Array:
    """The code units of a char matrix, padded with blanks as MATLAB's `char` pads them."""
    encoded = [units_of_text(row) for row in rows]
    units = np.full((len(encoded), max(map(len, encoded), default=0)), ord(" "), np.uint16)
    for target, row in zip(units, encoded, strict=True):
        target[: len(row)] = row
    return units


def char_value_of_utf8(data: bytes, shape: Shape) -> str | Array:
    """Decode bytes whose `shape` counts code units (MATLAB), characters (SciPy) or bytes (Octave).

    Bytes that are not UTF-8 are read as Latin-1, which loses none of them.
    """
    if len(shape) == 2 and shape[0] == 1:
        return text_of_bytes(data)
    count = math.prod(shape)
    if len(data) == count:
        array = np.frombuffer(data, np.uint8).reshape(shape, order="F")
        if array.ndim == 2 and not data.isascii():
            array = padded_rows(text_of_bytes(row.tobytes()) for row in array)
        return char_value(array)
    text = text_of_bytes(data)
    units = np.array(list(map(ord, text))) if len(text) == count else units_of_text(text)
    if len(units) != count:
        raise wrong_size()
    return char_value_of_code_points(units.reshape(shape, order="F"))


def char_value_of_code_points(points: Array) -> str | Array:
    if points.size and points.dtype != np.uint16:
        if not 0 <= points.min() <= points.max() <= sys.maxunicode:
            raise damaged("a character is beyond Unicode")
        if points.ndim == 2 and points.max() > 0xFFFF:
            points = padded_rows("".join(map(chr, row)) for row in points.astype(int).tolist())
    return char_value(points)


def unpacked_utf8(units: Array) -> Array:
    """Undo what v6 does in a UTF-8 locale: both bytes of an accented letter share one unit."""
    first, second = units >> 8, units & 0xFF
    is_pair = (first >= 0xC2) & (first <= 0xDF) & (second >> 6 == 0b10)
    if not (is_pair | (units < 0x80)).all():
        return units
    return np.where(is_pair, (first & 0x1F) << 6 | second & 0x3F, units)


def text_of_bytes(data: bytes) -> str:
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode("latin-1")
