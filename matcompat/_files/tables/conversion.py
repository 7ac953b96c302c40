"""Cells as doubles, one by one. Whatever is no number becomes NaN."""

import re
from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import (
    UNDECODED,
    Row,
    bare_number,
    is_several_numbers,
    kind_of,
    number_in,
    shown,
    text_of,
    tidy,
)
from matcompat._files.tables.layout import Layout
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.source import ENCODING_ADVICE

_MOST_EMPTY_CELLS = 100_000_000
_MAY_BE_NUMBER = r"\n[ \t+-]*+(?:[\d.][\d.,' ]*+(?:[eEdD][+-]?\d++)?|[iI][nN][fF]\w*+)[ \t]*+\n"
_SWAP_SIGNS = str.maketrans(",._", ".,?")


class Converter:
    def __init__(self, decimal: str, layout: Layout, options: ReadOptions) -> None:
        self._doubts: dict[int, str] = {}
        self._decimal = decimal
        self._labels = layout.columns.labels
        self._has_name_for_each = len(layout.names or ()) >= layout.columns.width
        self._options = options

    def doubt_among(self, is_chosen: Sequence[bool] | None = None) -> str | None:
        """Tell of the first cell, such as '14.9 kg', that became NaN among numbers."""
        for column, place in self._doubts.items():
            if is_chosen is None or is_chosen[column - self._options.area.columns.start]:
                return (
                    f"{place} is not a plain number, and became NaN. Pass 'TrimNonNumeric', True "
                    "to read the number in such cells, or False to accept NaN."
                )
        return None

    def matrix(self, rows: Sequence[Row]) -> Array:
        """Convert rows that may differ in length."""
        widths = np.array([len(cells) for _, cells in rows], np.intp)
        cells = list(chain.from_iterable(cells for _, cells in rows))
        values, texts = self._values(cells)
        ends = widths.cumsum()
        in_rows = np.searchsorted(ends, texts, side="right")
        columns = texts - (ends - widths)[in_rows] + self._options.area.columns.start
        judged = set()
        for index, row, column in zip(texts, in_rows.tolist(), columns.tolist(), strict=True):
            if column not in self._labels and (column, cells[index]) not in judged:
                judged.add((column, cells[index]))
                self._judge(cells[index], rows[row][0], column)
        width = int(widths.max(initial=0))
        if values.size == len(rows) * width:
            return values.reshape(len(rows), width)
        matrix = _nan_matrix(len(rows), width, values.size)
        matrix[np.arange(width) < widths[:, None]] = values
        return matrix

    def column_of_labels(self, cells: list[str]) -> Array | float:
        """Convert a column that is expected to hold no number, without a step for each cell."""
        joined = "\n".join(["x", *cells, "x"])
        if not joined.isascii():
            joined = tidy("\n".join(["x", *set(cells), "x"]))
        if self._options.trim or re.search(_MAY_BE_NUMBER, joined):
            return self._values(cells)[0]
        return np.nan

    def _values(self, cells: list[Any]) -> tuple[Array, list[int]]:
        """Return the values, and the positions of the cells that hold something else."""
        values = array("d")
        floats = map(float, self._for_float(cells))
        texts: list[int] = []
        known: dict[Any, float | None] = {"": np.nan}
        while True:
            try:
                # This stops at a cell that is no plain number, and later goes on after it.
                values.extend(floats)
                return np.array(values), texts
            except (ValueError, TypeError):
                cell = cells[len(values)]
            if cell not in known:
                known[cell] = self._number(cell)
            if (value := known[cell]) is None:
                texts.append(len(values))
            values.append(np.nan if value is None else value)

    def _for_float(self, cells: list[Any]) -> list[Any]:
        """Return cells that float() either reads right or refuses. It reads '1_0' as 10."""
        if self._options.is_spreadsheet:
            return [None if type(cell) is str else cell for cell in cells]
        joined = "\0".join(cells)
        if self._decimal == ",":
            return joined.translate(_SWAP_SIGNS).split("\0") if cells else []
        return joined.replace("_", "?").split("\0") if "_" in joined else cells

    def _number(self, cell: Any) -> float | None:
        if not isinstance(cell, str):
            return None
        if tidy(cell) in self._options.missing:
            return np.nan
        return number_in(bare_number(cell) if self._options.trim else cell, self._decimal)

    def _judge(self, cell: Any, row: int, column: int) -> None:
        """Refuse or doubt a cell that has digits, stands among numbers and is none."""
        text = text_of(cell)
        kind = kind_of(bare_number(text) if self._options.trim else cell)
        place = f"{shown(cell)} in row {row}"
        if kind == "number":
            raise UnreadableError(
                f"{place} does not fit the 'DecimalSeparator' '{self._decimal}' of this file. "
                "Correct the cell or the option."
            )
        if kind == "missing" or self._options.trim is not None or not re.search(r"\d", text):
            return
        if UNDECODED in text:
            raise UnreadableError(f"{place} does not decode. {ENCODING_ADVICE}")
        if is_several_numbers(text) and not self._has_name_for_each:
            raise UnreadableError(
                f"{place} holds several numbers. List every separator in 'Delimiter', or pass "
                "'TrimNonNumeric', False to read such cells as NaN."
            )
        self._doubts.setdefault(column, place)


def stacked(parts: Sequence[Array], least_width: int) -> Array:
    """Put matrices below one another, and fill short rows with NaN."""
    width = max([least_width, *(part.shape[1] for part in parts)])
    if parts and all(part.shape[1] == width for part in parts):
        return np.concatenate(parts)
    matrix = _nan_matrix(sum(map(len, parts)), width, sum(part.size for part in parts))
    start = 0
    for part in parts:
        matrix[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    return matrix


def _nan_matrix(height: int, width: int, filled: int) -> Array:
    refuse_mostly_empty(height, width, filled)
    return np.full((height, width), np.nan)


def refuse_mostly_empty(height: int, width: int, filled: int) -> None:
    if height * width - filled > _MOST_EMPTY_CELLS:
        raise UnreadableError(
            f"Its {height} rows and {width} columns would hold more than {_MOST_EMPTY_CELLS:,} "
            "empty cells. Remove the stray cells, or choose a part with 'Range'."
        )
