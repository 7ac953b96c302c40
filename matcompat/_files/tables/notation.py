"""Whether a table's numbers have a decimal point or a decimal comma."""

from collections import Counter
from collections.abc import Iterable

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, bare_number, number_in, shown, tidy
from matcompat._files.tables.layout import Columns
from matcompat._files.tables.options import ReadOptions

_TO_SHAPE = str.maketrans("23456789", "11111111")


def find_decimal(
    rows: Iterable[Row], columns: Columns, options: ReadOptions, delimiter: str | None
) -> str | None:
    """Return the decimal separator that the numbers show, or None if they show none.

    '1.5' and '1,5' show theirs, while '1.065' and '1,065' can be read either way.
    """
    counts: Counter[str] = Counter()
    first: dict[str, str] = {}
    signs_by_column: dict[int, set[str]] = {}
    signs: dict[str, str] = {}
    for number, cells in rows:
        for index, cell in list(enumerate(cells))[options.area.columns]:
            if isinstance(cell, str) and index not in columns.labels:
                shape = cell.translate(_TO_SHAPE)
                if shape not in signs:
                    signs[shape] = _sign_in(bare_number(shape) if options.trim else shape)
                sign = signs[shape]
                counts[sign[:2]] += 1
                signs_by_column.setdefault(index, set()).add(sign)
                if sign[:2] not in first:
                    first[sign[:2]] = f"{shown(cell)} in row {number}"
    if counts["."] and counts[","]:
        raise UnreadableError(
            f"It mixes two ways to write numbers: {first['.']} and {first[',']}. Correct one, "
            "or leave it out with 'Range'. 'DecimalSeparator' names the one that is right."
        )
    decimal, other = (",", ".") if counts[","] else (".", ",")
    # One stray cell must not make a thousand times more of many others.
    if counts[other + "?"] > counts[decimal]:
        raise _decimals_or_thousands(other, first[other + "?"])
    if counts[decimal]:
        return decimal
    if any(_may_group_thousands(column, delimiter) for column in signs_by_column.values()):
        raise _decimals_or_thousands(".", first[".?"])
    return None


def _sign_in(cell: str) -> str:
    """Return the decimal separator that a cell proves, or its separator and '?' if it may be one.

    A '0' follows if the last digit is one. A whole number under 1000 gives '1'.

    >>> [_sign_in(cell) for cell in ("1.5", "1,5", "1,065.5", "1,065", "1.250", "15", "a,b")]
    ['.', ',', '.', ',?', '.?0', '1', '']
    """
    cell = tidy(cell)
    if "." not in cell and "," not in cell:
        digits = cell.lstrip("-")
        return "1" if digits.isdecimal() and len(digits) < 4 else ""
    readings = "".join(sign for sign in ".," if number_in(cell, sign) is not None)
    if len(readings) == 2:
        return (".?" if "." in cell else ",?") + "0" * cell.endswith("0")
    return readings


def _may_group_thousands(signs: set[str], delimiter: str | None) -> bool:
    """Tell whether a column such as 1.250, 12.500, 980 puts MATLAB's decimal point in doubt.

    Where commas separate the cells they mark no decimals, and semicolons suggest that they do.
    Elsewhere, a program that writes 980 with no decimals would not write 1.250 with a last zero.
    """
    if "1" not in signs or delimiter == ",":
        return False
    return ".?0" in signs or (".?" in signs and delimiter == ";")


def _decimals_or_thousands(sign: str, example: str) -> UnreadableError:
    return UnreadableError(
        f"The '{sign}' of {example} may mark decimals or thousands. "
        f"Pass 'DecimalSeparator', '{sign}' or 'ThousandsSeparator', '{sign}'."
    )
