"""num2str."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.arguments import is_default
from matcompat._calling.containers import as_data
from matcompat._calling.numbers import as_whole_number

_MOST_DIGITS = 16
_FORMAT = re.compile(
    r"((?:[^%]|%%)*)%([-+ #0]*)([0-9]*)(\.[0-9]*)?[lh]?([diuoxXfeEgG])((?:[^%]|%%)*)"
)
_ESCAPE = re.compile(r"\\([\\nrt])")
_ESCAPED = {"\\": "\\", "n": "\n", "r": "\r", "t": "\t"}


class _Format(NamedTuple):
    """The parts of a format for one number, such as "x = %+8.3f m"."""

    before: str = ""
    flags: str = ""
    width: str = ""
    precision: str = ""
    letter: str = "d"
    after: str = ""

    def text(self, value: float) -> str:
        before, flags, width, precision, letter, after = self
        if not math.isfinite(value):
            sign = "-" if value < 0 else "+" if "+" in flags else ""
            word = "NaN" if math.isnan(value) else sign + "Inf"
            return f"{before}%{'-' * ('-' in flags)}{width}s{after}" % word
        if letter in "diuoxX":
            # MATLAB writes what an integer conversion cannot hold with an exponent.
            fits = value % 1 == 0 and (-(2**63) if letter in "di" else 0) <= value < 2**64
            value, letter = (int(value), letter) if fits else (value, "e")
        return f"{before}%{flags}{width}{precision}{letter}{after}" % (value + 0)  # -0.0 + 0 is 0.0


@overload
def num2str(x: complex | np.number[Any] | str, precision: float | str | None = ...) -> str: ...
@overload
def num2str(x: ArrayLike, precision: float | str | None = ...) -> Any: ...
def num2str(x: ArrayLike, precision: float | str | None = None) -> str | Array:
    """Write numbers as text, with MATLAB's digits and spacing.

    MATLAB: disp(['RMSE = ' num2str(e)])    Python: disp("RMSE = " + num2str(e))

    By default a whole number keeps all its digits. Other numbers get four decimals, or five
    significant digits if they are below 1. In an array, the largest decides for all.

    Parameters
    ----------
    x : array_like, DataFrame or Series
        Real numbers, logicals, or one complex number. Text comes back unchanged.
    precision : int or str, optional
        The most significant digits to write, or a format of `sprintf`, such as "%.2f".

    Returns
    -------
    str or ndarray
        A `str` for a scalar or a row. For several rows, a char array as `load` gives it, which
        has one character in each element.

    See Also
    --------
    disp, round

    Examples
    --------
    >>> num2str(3.14159265), num2str(3.14159265, 8), num2str(0.4267, "%.2f"), num2str([1, 2, 30])
    ('3.1416', '3.1415927', '0.43', '1   2  30')
    """
    if isinstance(x, str) or (isinstance(x, np.ndarray) and x.dtype.kind == "U"):
        return x if isinstance(x, str) else x.copy()
    values = as_data("num2str", "x", x, lazy=False).values
    if not values.size:
        return ""
    if values.dtype.kind == "c":
        return _complex_text(values, precision)
    numbers = values.reshape(len(values), -1, order="F").ravel().tolist()
    rows = _aligned(list(map(_format(numbers, precision).text, numbers)), len(values))
    return rows[0] if len(rows) == 1 else np.array(rows).view("U1").reshape(len(rows), -1)


def _format(numbers: Sequence[float], precision: Any) -> _Format:
    if isinstance(precision, str):
        match = _FORMAT.fullmatch(_ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], precision))
        if match is None:
            raise ValueError(
                f"num2str: {precision!r} is not a format for one number. Use one conversion, such "
                "as %d, %.2f, %8.3e, %g or %x, and write a percent sign as %%."
            )
        return _Format._make(match.groups(""))
    if not is_default(precision):
        digits = as_whole_number("num2str", "precision", precision, least=1)
    else:
        finite = list(filter(math.isfinite, numbers))
        largest = max(map(abs, finite), default=0)
        fits = isinstance(largest, int) or largest < 10**_MOST_DIGITS
        if fits and not any(number % 1 for number in finite):
            digits = max(len(str(int(largest))), 3 * (len(finite) < len(numbers)))
            return _Format(width=str(digits + 2 + any(number < 0 for number in numbers)))
        digits = min(max(math.floor(math.log10(largest)) + 5, 5), _MOST_DIGITS)
    return _Format(width=str(digits + 7), precision=f".{digits}", letter="g")


def _aligned(cells: list[str], height: int) -> list[str]:
    """Join the cells into rows, without the margins that all the rows share."""
    width, count = max(map(len, cells)), len(cells) // height
    cells = [cell.rjust(width) for cell in cells]
    rows = ["".join(cells[start : start + count]) for start in range(0, len(cells), count)]
    start = width * count - max(len(row.lstrip()) for row in rows)
    stop = max(len(row.rstrip()) for row in rows)
    return [row[start:stop] for row in rows]


def _complex_text(values: Array, precision: Any) -> str:
    if values.size > 1:
        raise TypeError(
            "num2str: complex numbers are supported only one at a time. "
            "Pass each on its own, or pass x.real and x.imag."
        )
    number = complex(values.item())
    text = _format([number.real, number.imag], precision).text
    real, imaginary = (text(part).strip() for part in (number.real, abs(number.imag)))
    return f"{real}{'-' if number.imag < 0 else '+'}{imaginary}i"
