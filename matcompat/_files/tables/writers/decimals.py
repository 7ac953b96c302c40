"""Many doubles as text at once: the digits of printf's %g or of repr, several times as fast."""

import functools
from fractions import Fraction

import numpy as np

from matcompat._arrays import Array

# For fewer values, the many calls to NumPy cost more than they save.
FEWEST_VALUES = 500

# The zeros of 0.0001, then the 17 digits that tell any two doubles apart.
_ZEROS, _DIGITS = 4, 17
_PLACES = np.arange(_ZEROS + _DIGITS + 1, dtype=np.uint8)[:, None]
# Far more than the error of the arithmetic below, in units of the 17th digit.
_MARGIN = 1e-9


def decimal_lines(values: Array, width: int, digits: int | None) -> tuple[str, Array]:
    """Write lines of `width` values, with `digits` digits or else the fewest that read back.

    Extreme values and close calls in rounding are returned, and the text holds %s for each.

    >>> decimal_lines(np.array([-0.05, 1 / 3, np.inf, 2e-9]), 2, 7)
    ('-0.05,0.3333333\\n%s,2e-09\\n', array([inf]))
    """
    sizes = np.abs(values)
    is_done = (sizes > 1e-99) & (sizes < 1e99)
    sizes[~is_done] = 1
    exponents = np.floor(np.log10(sizes)).astype(np.intp)
    mantissas, is_sure = _mantissas(sizes, exponents, digits)
    is_done &= is_sure
    has_exponent = (exponents < -_ZEROS) | (exponents >= (digits or 16))
    # One row for each place in the text, so that each step runs along memory. 0 is no character.
    text = np.vstack(
        [
            np.signbit(values) * np.uint8(ord("-")),
            _characters(mantissas * is_done, (exponents * ~has_exponent + _ZEROS).astype(np.uint8)),
            *([_exponent_characters(exponents) * has_exponent] if has_exponent.any() else []),
            np.full(len(values), ord(","), np.uint8),
        ]
    )
    text[-1, width - 1 :: width] = ord("\n")
    is_left = ~is_done & (values != 0)
    text[:-1] *= ~is_left
    text[:2] += np.frombuffer(b"%s", np.uint8)[:, None] * is_left
    return text.T.tobytes().translate(None, b"\0").decode(), values[is_left]


def _mantissas(sizes: Array, exponents: Array, digits: int | None) -> tuple[Array, Array]:
    """Return the rounded digits as integers of 17 places, and where the rounding is certain."""
    least = int(exponents.min())
    powers = [_power_of_ten(_DIGITS - 1 - each) for each in range(least, exponents.max() + 1)]
    scales, scale_errors = np.transpose(powers).take(exponents - least, axis=1)
    product, error = _exact_product(sizes, scales)
    error += sizes * scale_errors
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
        is_sure &= (unit / 2 - distance > _MARGIN) & (abs(distance - half_gap) > _MARGIN)
    if not digits:
        # Below a power of two, doubles lie twice as close as above it.
        is_sure &= (np.frexp(sizes)[0] != 0.5) | (distance == 0)
    return mantissas, is_sure & (mantissas < 10**_DIGITS)


@functools.cache
def _power_of_ten(exponent: int) -> tuple[float, float]:
    """Return the nearest double, and what it lacks."""
    power = Fraction(10) ** exponent
    return float(power), float(power - Fraction(float(power)))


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


def _exponent_characters(exponents: Array) -> Array:
    tens, ones = np.divmod(abs(exponents).astype(np.uint8), 10)
    signs = np.where(exponents < 0, np.uint8(ord("-")), np.uint8(ord("+")))
    return np.array([np.full_like(signs, ord("e")), signs, tens + ord("0"), ones + ord("0")])
