"""Whether a table's numbers have a decimal point or a decimal comma."""

from collections import Counter
from collections.abc import Iterable

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, bare_number, number_in, shown, tidy
from matcompat._files.tables.columns import Columns
from matcompat._files.tables.options import ReadOptions

_TO_SHAPE = str.maketrans("23456789", "11111111")


def find_decimal(
    rows: Iterable[Row], columns: Columns, options: ReadOptions, delimiter: str | None
) -> str | None:
    """Return the decimal separator that the numbers show, or None if they show none.

    '1.5' and '1,5' show theirs, while '1.065' and '1,065' can be read either way.
    """
    counts, examples = _signs_in(rows, columns, options)
    if examples.keys() <= {"", "1"}:
        # Only a column that is mostly text has anything to go by.
        has_commas = {sign for _, sign in counts} & {",", "."} == {","}
        return "," if has_commas and delimiter != "," else None
    counts = Counter({key: count for key, count in counts.items() if key[0] not in columns.labels})
    if decimal := _proven(counts, examples):
        return decimal
    # A point is MATLAB's decimal sign, but not surely in a column such as 1.250, 12.500, 980.
    # Semicolons suggest decimal commas, and whoever writes 980 would not write 1.250 for 1.25.
    doubtful = {",": (), ";": (".?", ".?0")}.get(delimiter or "", (".?0",))
    if any(sign in doubtful and counts[index, "1"] for index, sign in counts):
        raise _decimals_or_thousands(".", examples[".?"])
    return None


def _signs_in(
    rows: Iterable[Row], columns: Columns, options: ReadOptions
) -> tuple[Counter[tuple[int, str]], dict[str, str]]:
    """Count each column's signs, and note the first cell outside the labels that shows each."""
    counts: Counter[tuple[int, str]] = Counter()
    examples: dict[str, str] = {}
    signs: dict[str, str] = {}
    for number, cells in rows:
        for index, cell in list(enumerate(cells))[options.area.columns]:
            # Cells of one shape count alike, and there are few shapes.
            shape = cell.translate(_TO_SHAPE) if isinstance(cell, str) else ""
            if shape not in signs:
                signs[shape] = _sign_in(bare_number(shape) if options.trim else shape)
            counts[index, signs[shape]] += 1
            if signs[shape][:2] not in examples and index not in columns.labels:
                examples[signs[shape][:2]] = f"{shown(cell)} in row {number}"
    return counts, examples


def _proven(counts: Counter[tuple[int, str]], examples: dict[str, str]) -> str | None:
    totals: Counter[str] = Counter()
    for (_, sign), count in counts.items():
        totals[sign[:2]] += count
    if totals["."] and totals[","]:
        raise UnreadableError(
            f"It mixes two ways to write numbers: {examples['.']} and {examples[',']}. Correct "
            "one, or leave it out with 'Range'. 'DecimalSeparator' names the one that is right."
        )
    decimal, other = (",", ".") if totals[","] else (".", ",")
    # One stray cell must not make a thousand times more of many others.
    if totals[other + "?"] > totals[decimal]:
        raise _decimals_or_thousands(other, examples[other + "?"])
    return decimal if totals[decimal] else None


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


def _decimals_or_thousands(sign: str, example: str) -> UnreadableError:
    return UnreadableError(
        f"The '{sign}' of {example} may mark decimals or thousands. "
        f"Pass 'DecimalSeparator', '{sign}' or 'ThousandsSeparator', '{sign}'."
    )
