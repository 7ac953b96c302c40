"""Numbers as text. All numbers on a page share one notation, width and scale factor."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._display.formats import BANK, Format

_COMPLEX_SCALES_FROM = 100
_SCALES_UP_TO = 0.001
_WHOLE_BELOW = 1e9


class Style(NamedTuple):
    conversion: str
    widths: tuple[int, ...]  # one for a real number, two for a complex one
    scale: int = 0  # the power of ten that is taken out

    @property
    def width(self) -> int:
        sign_and_i = 3 if len(self.widths) == 2 else 0
        return sum(self.widths) + sign_and_i


_LOGICAL = Style("d", (4,))
_NARROW_WHOLE = Style(".0f", (6,))
_WIDE_WHOLE = Style(".0f", (12,))


def format_pages(pages: Array, format: Format) -> tuple[list[Style], list[list[str]]]:
    """Return the style and the padded cells of each page. Each row of `pages` is one page."""
    if format is BANK:
        pages = pages.real
    with np.errstate(all="ignore"):
        styles = _styles(pages, format)
        # Pages of one style are written together, so that many small pages cost little.
        groups = defaultdict(list)
        for index, style in enumerate(styles):
            groups[style].append(index)
        size = pages.shape[1]
        cells: list[list[str]] = [[]] * len(pages)
        for style, indices in groups.items():
            chosen = pages if len(groups) == 1 else pages[indices]
            written = _cells(chosen.ravel(), style, bare_zero=format is not BANK)
            for index, start in zip(indices, range(0, len(written), size), strict=True):
                cells[index] = written[start : start + size]
    return styles, cells


def scalar_texts(numbers: Array, format: Format) -> list[str]:
    """Write each number as it would print alone, without padding."""
    _, cells = format_pages(numbers.reshape(-1, 1), format)
    return [" ".join(cell.split()) for (cell,) in cells]


def scale_line(style: Style) -> str:
    return f"1.0e{style.scale:+03d} *".rjust(12)


def _styles(pages: Array, format: Format) -> list[Style]:
    if pages.dtype.kind == "b":
        return [_LOGICAL] * len(pages)
    if pages.dtype.kind in "iu":
        return [Style("d", (length + 3,)) for length in _longest(pages, "%d")]
    if format is BANK:
        conversion, width, _ = BANK.double
        lengths = _longest(_finite(pages), f"%{conversion}")
        return [Style(conversion, (max(width, length + 1),)) for length in lengths]
    return _floating_styles(pages, format)


def _floating_styles(pages: Array, format: Format) -> list[Style]:
    is_complex = pages.dtype.kind == "c"
    is_single = pages.dtype.char in "fF"
    is_scalar = pages.shape[1] == 1

    def unscaled(format: Format) -> Style:
        conversion, width, complex_widths = format.single if is_single else format.double
        return Style(conversion, complex_widths if is_complex else (width,))

    plain = unscaled(format)
    scalar = unscaled(format.for_scaled_scalars or format)

    def choose(largest: float, is_whole: bool) -> Style:
        if is_whole and not is_complex and largest < _WHOLE_BELOW:
            return _NARROW_WHOLE if largest < 1000 else _WIDE_WHOLE
        if format.scales_from is None:
            return plain
        if largest >= (_COMPLEX_SCALES_FROM if is_complex else format.scales_from):
            scale = math.floor(math.log10(largest))
        elif 0 < largest <= _SCALES_UP_TO:
            scale = math.ceil(math.log10(largest))
        else:
            return plain
        return scalar if is_scalar else Style(plain.conversion, plain.widths, scale)

    parts = _finite(np.hstack([pages.real, pages.imag]) if is_complex else pages)
    largest = np.abs(parts).max(axis=1)
    is_whole = (parts == np.rint(parts)).all(axis=1)
    return list(map(choose, largest.tolist(), is_whole.tolist()))


def _finite(numbers: Array) -> Array:
    return np.where(np.isfinite(numbers), numbers, 0)


def _longest(pages: Array, template: str) -> list[int]:
    """The length of each page's longest text, which is that of its least or greatest number."""
    extremes = zip(pages.min(axis=1).tolist(), pages.max(axis=1).tolist(), strict=True)
    return [max(len(template % least), len(template % greatest)) for least, greatest in extremes]


def _cells(numbers: Array, style: Style, *, bare_zero: bool) -> list[str]:
    if numbers.dtype.kind in "biu":
        return _printed(numbers, style.widths[0], style.conversion)
    if numbers.dtype.kind == "f":
        cells = _floating_cells(numbers, style.widths[0], style)
        if bare_zero and style.conversion != _NARROW_WHOLE.conversion:
            zero = "0".rjust(style.width)
            for index in (numbers == 0).nonzero()[0].tolist():
                cells[index] = zero
        return cells
    reals = _floating_cells(numbers.real, style.widths[0], style)
    magnitudes = _floating_cells(np.abs(numbers.imag), style.widths[1], style)
    signs = np.where(numbers.imag < 0, "-", "+").tolist()
    return [
        f"{real} {sign}{magnitude}i"
        for real, sign, magnitude in zip(reals, signs, magnitudes, strict=True)
    ]


def _floating_cells(numbers: Array, width: int, style: Style) -> list[str]:
    # Adding zero turns -0 into 0. It comes first, since a tiny number keeps its minus.
    scaled = _divided(np.add(numbers, 0.0, dtype=np.float64), style.scale)
    cells = _printed(scaled, width, style.conversion)
    if style.conversion.endswith("f"):
        _round_ties_away(cells, scaled, decimals=int(style.conversion[1:-1]))
    return cells


def _divided(numbers: Array, scale: int) -> Array:
    if not scale:
        return numbers
    if scale < -300:  # The smallest powers of ten are subnormal, and have few correct digits.
        numbers, scale = numbers * 1e22, scale + 22
    return numbers / float(f"1e{scale}")


def _printed(numbers: Array, width: int, conversion: str) -> list[str]:
    text = (f"%{width}{conversion}\n" * len(numbers)) % tuple(numbers.tolist())
    return text.replace("nan", "NaN").replace("inf", "Inf").splitlines()


def _round_ties_away(cells: list[str], numbers: Array, decimals: int) -> None:
    # An exact tie ends in 25 or 75. Python rounds to even, which is toward zero only for 25.
    quarters = np.abs(numbers) * 2.0 ** (decimals - 1)
    for index in (quarters - np.floor(quarters) == 0.25).nonzero()[0].tolist():
        cells[index] = cells[index][:-1] + "3"
