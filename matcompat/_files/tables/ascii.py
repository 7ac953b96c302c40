"""Text as `load` reads it: numbers only, in equally long rows, with no second way to read them."""

import re
from collections.abc import Iterator
from pathlib import Path

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.bulk import parsed
from matcompat._files.tables.cells import UNDECODED, is_number, shown
from matcompat._files.tables.lines import lines_of
from matcompat._files.tables.options import BLANKS
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.separators import split_line
from matcompat._files.tables.slips import looks_like_one_number
from matcompat._files.tables.source import ENCODING_ADVICE, Source

_NUMBER = r"(?ai)[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][+-]?\d+)?|nan|inf|infinity)"
_PERCENTAGE = r"^[^%]*?(?<![\d.])([\d.]++%)[\s,;]+[+-]?\.?\d[\d\s.,;%+-]*$"
_SEPARATORS = " \t\f\v,;"
_FIRST_LINES = 1 << 16
_TO_BLANKS = str.maketrans(",;dD", "  ee")


def read_ascii(path: Path) -> Array:
    """Read a text file of numbers as a 2-D double array, or say which line is not one."""
    if plain := plain_matrix(path, allow_names=False):
        return plain.matrix
    with Source("load", path) as source:
        text = _without_comments(source.text())
        if not re.search(r"[^\s,;]", text):
            raise UnreadableError("It holds no numbers.")
        matrix = _evenly_separated(text)
        if matrix is None:
            matrix = _freely_separated(text)
        if matrix.shape[1] == 2 and "," in text and "." not in text:
            _refuse_decimal_commas(text)
        return matrix


def _without_comments(text: str) -> str:
    if "%" not in text:
        return text
    # '12%,13%' would otherwise be read as 12 and a comment.
    if re.search(r"%(?<=\d%)", text):
        for number, line in _rows(text):
            if found := re.search(_PERCENTAGE, line):
                raise _doubt(number, found[1], "may be a percentage, but % starts a comment")
    return re.sub("%.*", "", text)


def _evenly_separated(text: str) -> Array | None:
    # NumPy would take a no-break space inside a number for a separator.
    if not text.isascii():
        return None
    delimiter = next((sign for sign in ";,\t" if sign in text), None)
    if delimiter and delimiter + "\n" in text[:_FIRST_LINES]:
        text = text.replace(delimiter + "\n", "\n")
    return parsed(lines_of(text), delimiter)


def _freely_separated(text: str) -> Array:
    matrix = parsed(lines_of(text.translate(_TO_BLANKS)), None) if text.isascii() else None
    if matrix is None:
        raise UnreadableError(_first_fault(text))
    for delimiter in (";", "\t", ",", BLANKS):
        if delimiter in text:
            _refuse_second_reading(text, delimiter)
    return matrix


def _refuse_second_reading(text: str, delimiter: str) -> None:
    """Refuse text that one delimiter alone splits into another table with equally long rows.

    Its cells are then numbers such as '1,5' and '1 065', or its empty cells differ between rows.
    """
    first_line_by_holes: dict[tuple[bool, ...], int] = {}
    joined: list[tuple[int, str]] = []
    for number, line in _rows(text):
        cells = [cell.strip() for cell in split_line(line.rstrip(";"), delimiter)]
        filled = [cell.rstrip(", ") for cell in cells if cell]
        first_line_by_holes.setdefault(tuple(map(bool, cells)), number)
        is_even = len(cells) == len(next(iter(first_line_by_holes)))
        if not is_even or not all(map(is_number, filled)):
            return
        if not joined and len(filled) > 1:
            joined = [(number, cell) for cell in filled if re.search("[, ]", cell)]
    _refuse_either(joined, moved=list(first_line_by_holes.values())[1:])


def _refuse_either(joined: list[tuple[int, str]], moved: list[int]) -> None:
    """With both joined numbers and moving holes, the other table is no likely reading."""
    if joined and not moved:
        raise _doubt(*joined[0], "may be one number or two")
    if moved and not joined:
        raise UnreadableError(
            f"Line {moved[0]} has its empty cells in other columns than the lines above. "
            "Use readmatrix, which reads empty cells as NaN."
        )


def _refuse_decimal_commas(text: str) -> None:
    if re.search(r",0\d|-0,", text):
        for number, line in _rows(text):
            if looks_like_one_number(line.strip(_SEPARATORS)):
                raise _doubt(number, line, "may be one number or two")


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Number the lines that hold something."""
    return (row for row in enumerate(lines_of(text), 1) if row[1].strip(_SEPARATORS))


def _doubt(number: int, cell: str, doubt: str) -> UnreadableError:
    return UnreadableError(
        f"On line {number}, {shown(cell)} {doubt}. "
        "Use readmatrix, whose options say how numbers are written."
    )


def _first_fault(text: str) -> str:
    first_line = width = 0
    for number, line in _rows(text):
        cells = re.split(f"[{_SEPARATORS}]+", line.strip(_SEPARATORS))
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
                "Use readmatrix, which reads decimal commas and fills missing values with NaN."
            )
    return "It is not a table of numbers. Try readmatrix."
