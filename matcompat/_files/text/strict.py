"""The rules of text `load`: numbers only, equally long rows, and no second way to read them."""

import re
from collections.abc import Iterator

from matcompat._classes import Array
from matcompat._files.text.source import (
    ENCODING_ADVICE,
    UNDECODED,
    UnreadableError,
    clean_numbers,
    lines_of,
    shown,
)

_NUMBER = r"(?ai)[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?|nan|inf|infinity)"
_COMMA_IN_NUMBER = (
    r"(?<![^\s;])[+-]?(?:\d+(?:\.\d{3})*,\d+(?:[eEdD][+-]?\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d*)?)"
    r",?(?![^\s;])"
)
_BLANK_IN_NUMBER = r"(?:^|[,;\t]) *([+-]?\d{1,3}(?: \d{3})+(?:\.\d*)?) *(?:$|[,;\t])"
_TO_BLANKS = str.maketrans(",;dD", "  ee")


def strict_matrix(text: str) -> Array:
    if "%" in text:
        text = re.sub("%.*", "", text)
    if not re.search(r"[^\s,;]", text):
        raise UnreadableError("It holds no numbers.")
    separators = [separator for separator in ",;\t" if separator in text]
    # NumPy would take a no-break space inside a number for a separator.
    if text.isascii():
        matrix = clean_numbers(lines_of(text), separators[0] if separators else None)
        if matrix is not None:
            return matrix
        matrix = clean_numbers(lines_of(text.translate(_TO_BLANKS)), None)
        if matrix is not None:
            _refuse_split_numbers(text)
            return matrix
    _refuse_split_numbers(text)
    raise UnreadableError(_first_fault(text))


def _rows(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), 1):
        if row := line.strip(" \t\f\v,;"):
            yield number, row


def _refuse_split_numbers(text: str) -> None:
    for number, row in _rows(text):
        found = re.search(_COMMA_IN_NUMBER, row)
        if found and found[0] != row:
            raise UnreadableError(
                f"On line {number}, {shown(found[0])} may be one number or two. "
                "Use readmatrix, which reads decimal commas and thousands separators."
            )


def _first_fault(text: str) -> str:
    first_line = width = 0
    for number, row in _rows(text):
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
