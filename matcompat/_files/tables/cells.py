"""What a person sees in one cell: nothing, a number, a sign for a missing value, or text."""

import datetime
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal, TypeAlias

Row: TypeAlias = tuple[int, list[Any]]
"""A row's number in the file, counted from 1, and its cells. In a text file they are all str."""

Kind: TypeAlias = Literal["empty", "number", "missing", "quantity", "word"]
"""A quantity is a number with something around it, such as 12% or 5 kg. A date is a word."""

UNDECODED = "\ufffd"

_TO_ASCII = str.maketrans(
    {
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d", "-"),
        **dict.fromkeys("\u00a0\u2007\u2009\u202f", " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", ""),
        **{"\uff0b": "+", "\uff0e": ".", "\u2019": "'", "\u221e": "Inf"},
    }
)
_ERROR = r"#N/A|#[A-Z/0_]{3,}[!?]"
_MISSING = rf"(?i:na|n/a|n\.a\.|null|none|missing|{_ERROR})|--?|[?.]"
_DIGITS = r"[.,]?\d(?:[\d.,' \ufffd]*\d)?(?:[eE][+-]?\d+)?"
_SYMBOL = (
    r"(?:[pnuµμmckMG]?(?:m|g|s|V|W|Pa|Hz|J|L|l|mol|Ω|Wh|eV)|[nuµμmk][ANFTM]"
    r"|min|h|bar|rad|deg|dB|rpm|ppm|ppb|psi|px|pcs|counts?|a\.u\.|ft|lbs?|°[CF]?|[%‰℃$€£¥])"
)
_UNIT = rf"(?:1/)?{_SYMBOL}(?:[/*·.]{_SYMBOL}|\^?-?[23²³])*"
_QUANTITY = (
    rf"(?!\d+[./]\d+[./]\d+$)(?:[^\w#]{{0,4}}{_DIGITS}(?: ?{_UNIT}|[^\w]{{0,2}}| [^\d ]{{1,8}})"
    rf"|[+-]?{_DIGITS} +[%#].*"
    rf"|[+-]?\d*[.,]\d+[^\d.,]{{1,8}}|[A-Z]{{3}} {_DIGITS}"
    rf"|\(?[+-]?{_DIGITS} ?(?:[+-] ?{_DIGITS}[ij]\)?|(?:±|\+/-).*))"
)
_LONGEST_QUANTITY = 50
_is_usual_number = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?").fullmatch


def kind_of(cell: object) -> Kind:
    """Say what a cell holds.

    >>> [kind_of(cell) for cell in ("1,5", " ", "#DIV/0!", "12%", "$5", "14.9 kg")]
    ['number', 'empty', 'missing', 'quantity', 'quantity', 'quantity']
    >>> {kind_of(cell) for cell in ("12B", "2-Butanol", "600001.SH", "0.6-25", "31.1.2024")}
    {'word'}
    """
    if is_number(cell):
        return "number"
    if not isinstance(cell, str):
        return "word"
    cell = tidy(cell)
    found = _kinds().fullmatch(cell) if len(cell) <= _LONGEST_QUANTITY else None
    return found.lastgroup if found else "word"  # type: ignore[return-value]


def is_number(cell: object) -> bool:
    """Tell whether a cell is a number with either decimal separator."""
    if not isinstance(cell, str):
        return isinstance(cell, int | float)
    return bool(_is_usual_number(cell) or _number(".,").fullmatch(tidy(cell)))


def is_empty(cell: object) -> bool:
    return isinstance(cell, str) and not tidy(cell)


def is_comment(cells: Sequence[Any]) -> bool:
    first = cells[0] if cells else None
    return isinstance(first, str) and (first[:1] == "%" or first[:2] in ("#", "# ", "##"))


def is_error(cell: str) -> bool:
    """Tell whether a cell shows one of a spreadsheet's errors, such as #DIV/0!."""
    return cell[:1] == "#" and re.fullmatch(_ERROR, cell) is not None


def is_unit(cell: object) -> bool:
    """Tell whether a cell is the symbol of a unit, or anything in brackets."""
    return re.fullmatch(rf"{_UNIT}|[\[(].*[\])]", tidy(str(cell))) is not None


def is_several_numbers(cell: str) -> bool:
    """Tell whether a cell holds numbers with a separator between them, as '1.5 2.5' does."""
    pieces = re.split(r"[\s;|\uff0c\uff1b]+", tidy(cell))
    if len(pieces) == 1:
        pieces = pieces[0].split(",")
    return len(pieces) > 1 and all(is_number(piece.rstrip(",")) for piece in pieces)


def tidy(cell: str) -> str:
    """Strip a cell and replace typographic signs and spaces by plain ones."""
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()


def number_in(cell: str, decimal: str) -> float | None:
    """Read a cell with the given decimal separator. The other of . and , may group thousands.

    >>> number_in("1,065.5", "."), number_in("1.065,5", ","), number_in("1,5", ".")
    (1065.5, 1065.5, None)
    """
    cell = tidy(cell)
    if not _number(decimal).fullmatch(cell):
        return None
    return float(cell.translate(_to_python(decimal)))


def bare_number(cell: str) -> str:
    """Cut away what stands before and after a cell's only number, keeping its sign.

    >>> [bare_number(cell) for cell in ("-$5", "5 kg", "(2.5)", "2.5-", "9:30")]
    ['-5', '5', '-2.5', '-2.5', '9:30']
    """
    found = re.fullmatch(rf"(\D*?)({_DIGITS})(\D*)", tidy(cell)) if len(cell) <= 100 else None
    if found is None:
        return cell
    before, digits, after = found.groups()
    is_negative = re.search(r"(?<!\w)-", before) or after == "-" or before[:1] + after[-1:] == "()"
    return "-" + digits if is_negative else digits


def text_of(cell: object) -> str:
    """Write a sheet's cell as text: a whole number without a point, and a date as in ISO 8601."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours:02}{str(rest)[1:]}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def filled_width(cells: Sequence[Any]) -> int:
    """Count a row's cells up to the last one that holds something."""
    width = len(cells)
    while width and is_empty(cells[width - 1]):
        width -= 1
    return width


def shown(cell: object) -> str:
    """Quote a cell for a message."""
    text = text_of(cell)
    return repr(text if len(text) <= 40 else text[:37] + "...")


@cache
def _number(decimals: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_number_pattern, decimals)))


def _number_pattern(decimal: str) -> str:
    spaced = r"[1-9]\d{0,2}(?:(?: \d{3})+|(?:'\d{3})+)"
    if decimal == ".":
        grouped = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"
        digits = rf"(?:\d+|{grouped}|{spaced})(?:\.\d*)?|\.\d+"
    else:
        digits = rf"(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|{spaced})(?:,\d+)?"
    return rf"(?:[+-] ?)?(?:(?:{digits})(?:[eEdD][+-]?\d+)?|(?ai:nan|inf|infinity))"


@cache
def _kinds() -> re.Pattern[str]:
    """Dates come before quantities only because that is faster."""
    date = r"\d{4}-\d\d-\d\d.*"
    return re.compile(
        f"(?P<empty>)|(?P<missing>{_MISSING})|(?P<word>{date})|(?P<quantity>{_QUANTITY})"
    )


@cache
def _to_python(decimal: str) -> dict[int, int | None]:
    return str.maketrans(decimal + "dD", ".ee", " '" + ".,".replace(decimal, ""))
