"""Whether a table's numbers have a decimal point or a decimal comma."""

from collections import Counter
from collections.abc import Callable, Iterable

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, number_in, tidy
from matcompat._files.tables.source import shown

_TO_SHAPE = str.maketrans("23456789", "11111111")


def find_decimal(rows: Callable[[], Iterable[Row]], prepare: Callable[[str], str]) -> str:
    """Return the decimal separator that the cells show, or refuse to guess."""
    seen: Counter[str] = Counter()
    shapes: Counter[str] = Counter()
    for _, cells in rows():
        # Cells of one shape count alike, and there are few shapes.
        texts = [prepare(cell) for cell in cells if isinstance(cell, str)]
        shapes.update("\0".join(texts).translate(_TO_SHAPE).split("\0"))
        if len(shapes) > 100_000:
            _count_signs(shapes, seen)
    _count_signs(shapes, seen)

    def example(sign: str) -> str:
        return next(
            f"{shown(cell)} in row {number}"
            for number, cells in rows()
            for cell in cells
            if isinstance(cell, str) and sign_in(prepare(cell)) == sign
        )

    if seen["."] and seen[","]:
        raise UnreadableError(
            f"It mixes two ways to write numbers: {example('.')} and {example(',')}. Correct one, "
            "or leave it out with 'Range'. 'DecimalSeparator' names the one that is right."
        )
    decimal, other = (",", ".") if seen[","] else (".", ",")
    # One stray cell must not make a thousand times more of many others.
    if seen[other + "?"] > seen[decimal]:
        raise UnreadableError(
            f"The '{other}' of {example(other + '?')} may mark decimals or thousands. "
            f"Pass 'DecimalSeparator', '{other}' or 'ThousandsSeparator', '{other}'."
        )
    return decimal


def sign_in(cell: str) -> str:
    """Return the decimal separator that a cell proves, or its separator and '?' if it may be one.

    >>> [sign_in(cell) for cell in ("1.5", "1,5", "1,065.5", "1,065", "1.065", "15", "a,b")]
    ['.', ',', '.', ',?', '.?', '', '']
    """
    cell = tidy(cell)
    if "." not in cell and "," not in cell:
        return ""
    readings = "".join(sign for sign in ".," if number_in(cell, sign) is not None)
    if len(readings) == 2:
        return ".?" if "." in cell else ",?"
    return readings


def _count_signs(shapes: Counter[str], seen: Counter[str]) -> None:
    for shape, count in shapes.items():
        seen[sign_in(shape)] += count
    shapes.clear()
