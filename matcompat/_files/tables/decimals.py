"""Many doubles as text at once: the digits of printf's %g or of repr, several times as fast."""

import numpy as np

from matcompat._arrays import Array

_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
# The zeros of 0.0001, then the 17 digits that tell any two doubles apart.
_ZEROS, _DIGITS = 4, 17
_PLACES = np.arange(_ZEROS + _DIGITS + 1, dtype=np.uint8)[:, None]


def pays_off(values: Array) -> bool:
    """Tell whether enough of the values need no exponent to make up for the many NumPy calls."""
    return len(values) > 400 and int(np.count_nonzero(abs(values) >= 1e-4)) > len(values) / 2


def plain_decimals(values: Array, width: int, digits: int | None) -> tuple[str, Array]:
    """Write lines of `width` values, with `digits` digits or else the fewest that read back.

    Values that need an exponent, or a closer look, are returned, and the text holds %s for each.

    >>> plain_decimals(np.array([-0.05, 1 / 3, 1e99, 120]), 2, 7)
    ('-0.05,0.3333333\\n%s,120\\n', array([1.e+99]))
    """
    sizes = np.abs(values)
    is_plain = (sizes >= 1e-4) & (sizes < _POWERS_OF_TEN[digits or 15])
    sizes[~is_plain] = 1
    exponents = np.floor(np.log10(sizes)).clip(-_ZEROS).astype(np.intp)
    mantissas, is_sure = _mantissas(sizes, exponents, digits)
    is_plain &= is_sure
    # One row for each place in the text, so that each step runs along memory. 0 is no character.
    text = np.empty((len(_PLACES) + 2, len(values)), np.uint8)
    text[0] = np.signbit(values) * np.uint8(ord("-"))
    text[1:-1] = _characters(mantissas * is_plain, (exponents + _ZEROS).astype(np.uint8))
    text[-1] = ord(",")
    text[-1, width - 1 :: width] = ord("\n")
    is_left = ~is_plain & (values != 0)
    text[:-1] *= ~is_left
    text[:2] += np.frombuffer(b"%s", np.uint8)[:, None] * is_left
    return text.T.tobytes().translate(None, b"\0").decode(), values[is_left]


def _mantissas(sizes: Array, exponents: Array, digits: int | None) -> tuple[Array, Array]:
    """Return the rounded digits as integers of 17 places, and where the rounding is certain."""
    scales = _POWERS_OF_TEN[_DIGITS - 1 - exponents]
    product, error = _exact_product(sizes, scales)
    carry = np.floor(error)
    whole, fraction = product.astype(np.int64) + carry.astype(np.int64), error - carry
    half_gap = np.spacing(sizes) * scales / 2
    mantissas, is_sure = whole, whole >= 10 ** (_DIGITS - 1)
    for turn, count in enumerate([digits] if digits else [17, 16, 15]):
        unit = 10 ** (_DIGITS - count)
        below = whole // unit * unit
        rest = (whole - below) + fraction
        distance = np.minimum(rest, unit - rest)
        # Fewer digits serve if they are nearer to this double than to the next.
        serves = (distance < half_gap) | (turn == 0)
        mantissas = mantissas + serves * (below + (rest > unit / 2) * unit - mantissas)
        is_sure &= (rest != unit / 2) & (abs(distance - half_gap) > 1e-9)
    return mantissas, is_sure & (mantissas < 10**_DIGITS)


def _exact_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Dekker's method: the rounded product, and what the rounding took off."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    product = a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(x: Array) -> tuple[Array, Array]:
    spread = x * (2**27 + 1)
    high = spread - (spread - x)
    return high, x - high


def _characters(mantissas: Array, ones: Array) -> Array:
    """Spell the digits without needless zeros, with a point after the place of the `ones`."""
    digits = np.zeros((len(_PLACES), len(mantissas)), np.uint8)
    upper = mantissas // 10**9
    for rest, rows in [(upper, digits[_ZEROS:-10]), (mantissas - upper * 10**9, digits[-10:-1])]:
        rest = rest.astype(np.uint32)
        for row in rows[::-1]:
            tens = rest // 10
            row[:] = rest - tens * 10
            rest = tens
    last = ((digits != 0) * _PLACES).max(axis=0)
    is_shown = (np.minimum(ones, _ZEROS) <= _PLACES) & (np.maximum(ones, last) >= _PLACES)
    spelled = (digits + ord("0")) * is_shown
    text: Array = spelled * (ones >= _PLACES)
    text[1:] += (spelled - text)[:-1]
    text += (ones + 1 == _PLACES) * ((last > ones) * np.uint8(ord(".")))
    return text
