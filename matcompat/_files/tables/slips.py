"""Rows whose delimiter may be part of a cell, so that their numbers would land in wrong columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import Row, filled_width, is_number, shown
from matcompat._files.tables.options import BLANKS

_THOUSANDS = r"-?[1-9]\d{0,2},\d{3}(?:\.\d*)?"


def looks_like_one_number(line: str) -> bool:
    """Tell whether a line is like '1,05' or '1 065': nobody writes the second of two numbers so."""
    return is_number(line) and re.search(r"\d[, ]0\d|^-0,", line) is not None


def refuse_split_column(sample: Sequence[str], delimiter: str, names: int | None) -> None:
    """Refuse lines such as '1,5' where something suggests that each is one number.

    `names` counts the cells of the line above them.
    """
    if delimiter not in (",", BLANKS) or (names or 0) > 1 or not all(map(is_number, sample)):
        return
    split = [line for line in sample if delimiter in line.strip()]
    odd = list(filter(looks_like_one_number, split))
    if odd or (split and (len(split) < len(sample) or names == 1)):
        raise UnreadableError(
            f"The line {shown((odd or split)[0])} may be one number or several. Pass "
            f"'DecimalSeparator' or 'ThousandsSeparator' for one, or 'Delimiter', '{delimiter}'."
        )


class UnevenRows:
    """Judges rows that have more or fewer cells than the table."""

    def __init__(self, sample: Sequence[list[str]], delimiter: str, names: int) -> None:
        widths = [len(cells) for cells in sample if any(map(is_number, cells))] or [names]
        self._delimiter = delimiter
        self._names = names
        self._usual = names if names in widths else max(sorted(widths)[::-1], key=widths.count)
        self._narrowest = min(*widths, names or self._usual)

    def refusing(self, rows: Iterable[Row]) -> Iterator[Row]:
        for number, cells in rows:
            if cause := self.cause_of_doubt(cells):
                raise UnreadableError(
                    f"Row {number} has {len(cells)} cells, unlike other rows: {cause}. Correct the "
                    f"file, or pass 'Delimiter', {self._delimiter!r} to take cells as they come."
                )
            yield number, cells

    def cause_of_doubt(self, cells: list[str]) -> str | None:
        if len(cells) == self._usual == self._narrowest:
            return None
        cells = cells[: filled_width(cells)]
        if not cells or not is_number(cells[-1]):
            return None
        if self._delimiter in (",", BLANKS) and (number := self._split_number(cells)):
            return f"{shown(number)} may be one number"
        is_short = self._delimiter == BLANKS and len(cells) < self._usual
        if (len(cells) > self._usual or is_short) and not all(map(is_number, cells)):
            return "a gap or a delimiter inside text may have moved its numbers"
        return None

    def _split_number(self, cells: list[str]) -> str | None:
        """Return two neighbours that, as one number, would help to give a long row its width."""
        if len(cells) <= self._narrowest:
            return None
        pairs = [pair for pair in pairwise(cells) if re.fullmatch(_THOUSANDS, ",".join(pair))]
        thousands = list(map(self._delimiter.join, pairs))
        if 0 < len(cells) - min(self._usual, self._names or self._usual) <= len(thousands):
            return thousands[0]
        has_decimal_commas = self._delimiter == "," and self._names < len(cells) <= 2 * self._names
        if has_decimal_commas and all(cell.lstrip("-").isdigit() for cell in cells):
            return ",".join(cells[-2:])
        return next(filter(looks_like_one_number, thousands), None)


def refuse_gaps(lines: Iterable[str], first_row: int, sample: Sequence[str], width: int) -> None:
    """Refuse a short row of blank-separated values whose hole is not at its end."""
    widest = max((_widest_gap(line) for line in sample if len(line.split()) >= width), default=0)
    for number, line in enumerate(lines, first_row):
        cells = line.split()
        if 0 < len(cells) < width and is_number(cells[-1]) and _widest_gap(line) > max(widest, 1):
            raise UnreadableError(
                f"Row {number} has {len(cells)} of {width} values and a gap, so their columns are "
                "unclear. Write NaN in the gap, or pass 'Delimiter', ' ' to fill the row's end."
            )


def _widest_gap(line: str) -> int:
    return max(map(len, re.findall(" +", " " + line.rstrip().expandtabs())))
