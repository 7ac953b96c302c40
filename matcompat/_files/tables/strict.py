"""The rules of text `load`: numbers only, equally long rows, and no second way to read them."""

import re
from collections.abc import Iterator

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.source import (
    ENCODING_ADVICE,
    UNDECODED,
    clean_numbers,
    lines_of,
    shown,
)

_NUMBER = r"(?ai)[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?|nan|inf|infinity)"
_COMMA_IN_NUMBER = (
    r"(?<![^\s;])([+-]?(?:\d+(?:\.\d{3})*,\d+(?:[eEdD][+-]?\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d*)?))"
    r",?(?![^\s;])"
)
_BLANK_IN_NUMBER = r"(?:^|[,;\t]) *([+-]?\d{1,3}(?: \d{3})+(?:\.\d*)?) *(?:$|[,;\t])"
_PADDED_DECIMALS = r"^([+-]?\d+,0\d+|-0,\d+)$"
_PERCENTAGE = r"^[^%]*?(?<![\d.])([\d.]++%)[\s,;]+[+-]?\.?\d[\d\s.,;%+-]*$"
_ONE_OR_TWO = "may be one number or two"
_FIRST_LINES = 1 << 16
_TO_BLANKS = str.maketrans(",;dD", "  ee")


def strict_matrix(text: str) -> Array:
    if "%" in text:
        # '12%,13%' would otherwise be read as 12 and a comment.
        if re.search(r"%(?<=\d%)", text):
            _refuse(text, _PERCENTAGE, "may be a percentage, but % starts a comment")
        text = re.sub("%.*", "", text)
    if not re.search(r"[^\s,;]", text):
        raise UnreadableError("It holds no numbers.")
    delimiter = next((sign for sign in ";,\t" if sign in text), None)
    matrix = _evenly_separated(text, delimiter)
    if matrix is None:
        matrix = _freely_separated(text)
    if delimiter and matrix.shape[1] == 2 and "." not in text and re.search(r",0\d|-0,", text):
        _refuse(text, _PADDED_DECIMALS, _ONE_OR_TWO)
    return matrix


def _evenly_separated(text: str, delimiter: str | None) -> Array | None:
    # NumPy would take a no-break space inside a number for a separator.
    if not text.isascii():
        return None
    if delimiter and delimiter + "\n" in text[:_FIRST_LINES]:
        text = text.replace(delimiter + "\n", "\n")
    return clean_numbers(lines_of(text), delimiter)


def _freely_separated(text: str) -> Array:
    matrix = None
    if text.isascii():
        matrix = clean_numbers(lines_of(text.translate(_TO_BLANKS)), None)
    if "," in text:
        _refuse(text, _COMMA_IN_NUMBER, _ONE_OR_TWO, alone=False)
    if matrix is None:
        raise UnreadableError(_first_fault(text))
    for delimiter in ",;\t":
        if delimiter in text:
            _refuse(text, _BLANK_IN_NUMBER, _ONE_OR_TWO, alone=False)
            _refuse_empty_cells(text, delimiter)
            break
    return matrix


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each line that holds something: its number, itself, and itself stripped."""
    for number, line in enumerate(lines_of(text), 1):
        if row := line.strip(" \t\f\v,;"):
            yield number, line, row


def _refuse(text: str, pattern: str, doubt: str, *, alone: bool = True) -> None:
    """Refuse the first match, or with `alone` false the first that is not its whole row."""
    search = re.compile(pattern).search
    for number, _, row in _rows(text):
        found = search(row)
        if found and (alone or found[1] != row):
            raise UnreadableError(
                f"On line {number}, {shown(found[1])} {doubt}. "
                "Use readmatrix, whose options say how numbers are written."
            )


def _refuse_empty_cells(text: str, delimiter: str) -> None:
    """Repeated separators count once, unless that would move values to other columns."""
    first_holes = None
    fault = None
    for number, line, _ in _rows(text):
        holes = [not cell.strip() for cell in line.split(delimiter)]
        first_holes = first_holes or holes
        if len(holes) != len(first_holes):
            return
        if holes != first_holes:
            fault = fault or number
    if fault:
        raise UnreadableError(
            f"Line {fault} has its empty cells in other columns than the lines above. "
            "Use readmatrix, which reads empty cells as NaN."
        )


def _first_fault(text: str) -> str:
    first_line = width = 0
    for number, _, row in _rows(text):
        cells = re.split(r"[ \t\f\v,;]+", row)
        for cell in cells:
            if UNDECODED in cell:
                return f"Line {number} is not UTF-8 text. {ENCODING_ADVICE}"
            if not re.fullmatch(_NUMBER, cell):
                return (
                    f"On line {number}, {shown(cell)} is not a plain number. "
                    "Use readmatrix for a file with a header, quotes or text."
                )
        if not width:
            first_line, width = number, len(cells)
        if len(cells) != width:
            return (
                f"Line {number} has {len(cells)} values, but line {first_line} has {width}. "
                "Use readmatrix, which fills missing values with NaN."
            )
    return "It is not a table of numbers. Try readmatrix."
