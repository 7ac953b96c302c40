"""What a person sees in one cell: a number, a missing value, or text."""

import re
from functools import cache
from typing import Any, TypeAlias

Row: TypeAlias = tuple[int, list[Any]]
"""A row's number in the file, counted from 1, and its cells. In a text file they are all str."""

_TO_ASCII = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d", "-"),
        **dict.fromkeys("\u00a0\u2007\u2009\u202f", " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
        **{"\uff0b": "+", "\uff0e": ".", "\uff0c": ",", "\u2019": "'", "\u221e": "Inf"},
    }
)
_MISSING = {"na", "n/a", "n.a.", "null", "none", "missing", "?", "-", "--", ".", "#n/a"}
_SPREADSHEET_ERRORS = {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}

_DIGITS = r"[.,]?\d(?:[\d.,' \ufffd]*\d)?(?:e[+-]?\d+)?"
_QUALIFIER = r"(?:usd|eur|gbp|chf|us|r|rs|kr|ca|about|approx)(?=[ .$])"
_DECORATED = (
    rf"(?:{_QUALIFIER})?[^\w#]{{0,4}}(?!\d+\.\d+\.\d+$){_DIGITS}"
    r"(?!(?:st|nd|rd|th)$)(?:\W{0,3}(?:[^\W\d]{1,8}(?:/\w{1,4})?\W{0,2})?|\s+[%#].*)"
)
_COMPOUND = (
    rf"\(?[+-]?{_DIGITS} ?(?:[+-] ?{_DIGITS}[ij]\)?|(?:±|\+/-|\^|[x×*·] ?10).*)"
    r"|-?(?:\d+ )?[1-9]\d?/[1-9]\d?|[¼-¾]"
)


def tidy(cell: str) -> str:
    """Strip a cell and replace typographic signs and spaces by plain ones."""
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()


def number_in(cell: str, decimal: str) -> float | None:
    """Read a cell with the given decimal separator. The other of . and , may group thousands.

    >>> number_in("1,065.5", "."), number_in("1.065,5", ","), number_in("1,5", ".")
    (1065.5, 1065.5, None)
    """
    cell = tidy(cell)
    if not _number_pattern(decimal).fullmatch(cell):
        return None
    return float(cell.translate(_to_python(decimal)))


def is_number(cell: object) -> bool:
    """Tell whether a cell is a number with either decimal separator."""
    if not isinstance(cell, str):
        return isinstance(cell, int | float)
    return number_in(cell, ".") is not None or number_in(cell, ",") is not None


def is_empty(cell: object) -> bool:
    return isinstance(cell, str) and not tidy(cell)


def is_missing_marker(cell: object) -> bool:
    marker = tidy(str(cell)).lower()
    return marker in _MISSING or marker in _SPREADSHEET_ERRORS


def is_word(cell: object) -> bool:
    """Tell whether a cell could name a column."""
    return not (is_empty(cell) or is_number(cell) or is_missing_marker(cell))


def is_several_numbers(cell: str) -> bool:
    """Tell whether a cell holds numbers with a separator between them, as '1.5 2.5' does."""
    pieces = re.split(r"[\s;|]+", tidy(cell))
    if len(pieces) == 1:
        pieces = pieces[0].split(",")
    return len(pieces) > 1 and all(is_number(piece.rstrip(",")) for piece in pieces)


def is_dressed_number(cell: object) -> bool:
    """Tell whether a cell that is no plain number still reads as a quantity.

    >>> [is_dressed_number(cell) for cell in ("12%", "$5", "<0.1", "5 kg", "1+2i")]
    [True, True, True, True, True]
    >>> [is_dressed_number(cell) for cell in ("A12", "3rd", "2024-01-31", "31.1.2024", "9:30")]
    [False, False, False, False, False]
    """
    if not isinstance(cell, str) or len(cell) > 100:
        return False
    return _dressed_pattern().fullmatch(tidy(cell)) is not None


def is_quantity(cell: object) -> bool:
    return is_number(cell) or is_dressed_number(cell)


def may_be_mistyped_number(cell: object) -> bool:
    """Tell whether a cell would be a label among labels, but is suspect among numbers."""
    return re.match(r"(?:[^\W\d]+[.:]? +)?\W{0,2}\d", tidy(str(cell))) is not None


def bare_number(cell: str) -> str:
    """Cut away what stands before and after a cell's only number, keeping its sign.

    >>> [bare_number(cell) for cell in ("-$5", "5 kg", "(2.5)", "2.5-", "9:30")]
    ['-5', '5', '-2.5', '-2.5', '9:30']
    """
    found = re.fullmatch(rf"(?i)(\D*?)({_DIGITS})(\D*)", tidy(cell)) if len(cell) <= 100 else None
    if found is None:
        return cell
    before, digits, after = found.groups()
    is_negative = re.search(r"(?<!\w)-", before) or after == "-" or before[:1] + after[-1:] == "()"
    return "-" + digits if is_negative else digits


def filled_width(cells: list[Any]) -> int:
    """Count a row's cells up to the last one that holds something."""
    width = len(cells)
    while width and is_empty(cells[width - 1]):
        width -= 1
    return width


@cache
def _number_pattern(decimal: str) -> re.Pattern[str]:
    spaced = r"[1-9]\d{0,2}(?:(?: \d{3})+|(?:'\d{3})+)"
    if decimal == ".":
        grouped = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"
        digits = rf"(?:\d+|{grouped}|{spaced})(?:\.\d*)?|\.\d+"
    else:
        digits = rf"(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|{spaced})(?:,\d+)?"
    return re.compile(rf"(?:[+-] ?)?(?:(?:{digits})(?:[eEdD][+-]?\d+)?|(?ai:nan|inf|infinity))")


@cache
def _to_python(decimal: str) -> dict[int, int | None]:
    return str.maketrans(decimal + "dD", ".ee", " '" + ".,".replace(decimal, ""))


@cache
def _dressed_pattern() -> re.Pattern[str]:
    return re.compile(f"{_DECORATED}|{_COMPOUND}", re.IGNORECASE)
