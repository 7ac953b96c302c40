"""Rows of cells as a matrix, with an account of the text that became NaN."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from matcompat._classes import Array
from matcompat._files.text.cells import (
    Row,
    bare_number,
    filled_width,
    is_dressed_number,
    is_missing_marker,
    is_number,
    is_several_numbers,
    may_be_mistyped_number,
    number_in,
    tidy,
)
from matcompat._files.text.notation import find_decimal
from matcompat._files.text.options import ReadOptions
from matcompat._files.text.source import ENCODING_ADVICE, UNDECODED, UnreadableError, shown

MOST_EMPTY_CELLS = 100_000_000

_CELLS_PER_BATCH = 1 << 14
_SWAP_SIGNS = str.maketrans(",.", ".,")


class TextCells(NamedTuple):
    """The cells of one column that held text and became NaN, with the first one's text and line.

    `markers` of them are usual signs for a missing value, such as NA, and the rest are labels.
    """

    total: int
    example: str
    line: int
    markers: int


class Table(NamedTuple):
    """A matrix, the count of lines above it, and its text cells by column, counted from 0."""

    matrix: Array
    header_lines: int
    text_cells: dict[int, TextCells]


def table_of(
    rows: Callable[[], Iterable[Row]],
    options: ReadOptions,
    *,
    header_lines: int,
    least_width: int,
    decimal: str | None,
) -> Table:
    """Convert rows of data. `rows` starts them afresh each time that it is called."""

    def prepare(cell: str) -> str:
        if tidy(cell) in options.missing:
            return ""
        return bare_number(cell) if options.trim else cell

    is_prepared = bool(options.missing or options.trim)
    decimal = decimal or find_decimal(rows, prepare if is_prepared else str)
    converter = _Converter(decimal, prepare if is_prepared else None, options.trim is None)
    # A block of a sheet that was asked for by its corners keeps its shape.
    keep_empty = options.is_spreadsheet and options.area.last_row is not None
    for batch in _batches(rows(), keep_empty):
        converter.add(batch)
    matrix = converter.matrix(least_width)
    converter.refuse_suspects(matrix)
    return Table(matrix, header_lines, converter.text_cells())


def refuse_mostly_empty(height: int, width: int, filled: int) -> None:
    if height * width - filled > MOST_EMPTY_CELLS:
        raise UnreadableError(
            f"Its {height} rows and {width} columns would hold more than {MOST_EMPTY_CELLS:,} "
            "empty cells. Remove the stray cells, or choose a part with 'Range'."
        )


def _batches(rows: Iterable[Row], keep_empty: bool) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for number, cells in rows:
        width = filled_width(cells)
        if width or keep_empty:
            batch.append((number, cells if width == len(cells) else cells[:width]))
            size += width
            if size >= _CELLS_PER_BATCH:
                yield batch
                batch, size = [], 0
    yield batch


class _Converter:
    """Collects the values of rows that may differ in length."""

    def __init__(self, decimal: str, prepare: Callable[[str], str] | None, wary: bool) -> None:
        self._decimal = decimal
        self._prepare = prepare
        self._wary = wary
        self._values = array("d")
        self._widths = array("q")
        self._texts: dict[int, list[Any]] = {}
        self._suspects: dict[int, tuple[str, int]] = {}

    def add(self, batch: list[Row]) -> None:
        cells = list(chain.from_iterable(cells for _, cells in batch))
        if self._prepare:
            cells = [self._prepare(cell) if isinstance(cell, str) else cell for cell in cells]
        self._widths.extend(len(cells) for _, cells in batch)
        values, offset = self._values, len(self._values)
        floats = map(float, self._for_float(cells))
        rows, row_start, row_end, line = iter(batch), 0, 0, 0
        known: dict[Any, tuple[float, str]] = {}
        while True:
            try:
                # This stops at a cell that is no plain number, and later goes on after it.
                values.extend(floats)
                return
            except (ValueError, TypeError):
                index = len(values) - offset
            while index >= row_end:
                line, row = next(rows)
                row_start, row_end = row_end, row_end + len(row)
            cell = cells[index]
            if cell not in known:
                known[cell] = self._meaning(cell, line)
            value, kind = known[cell]
            values.append(value)
            if kind:
                self._note(index - row_start, str(cell), line, kind)

    def matrix(self, least_width: int) -> Array:
        if not self._widths:
            raise UnreadableError("It holds no numbers in the part that was asked for.")
        values, widths = np.frombuffer(self._values), np.frombuffer(self._widths, np.int64)
        width = max(least_width, int(widths.max()))
        if values.size == len(widths) * width:
            return values.reshape(len(widths), width).copy()
        refuse_mostly_empty(len(widths), width, values.size)
        matrix = np.full((len(widths), width), np.nan)
        matrix[np.arange(width) < widths[:, None]] = values
        return matrix

    def text_cells(self) -> dict[int, TextCells]:
        return {column: TextCells(*self._texts[column]) for column in sorted(self._texts)}

    def refuse_suspects(self, matrix: Array) -> None:
        for column, (cell, line) in self._suspects.items():
            total, _, _, markers = self._texts[column]
            if np.count_nonzero(~np.isnan(matrix[:, column])) >= total - markers:
                raise _not_plain(cell, line)

    def _for_float(self, cells: list[Any]) -> list[Any]:
        """Return cells that float() either reads right or refuses."""
        try:
            joined = "\0".join(cells)
        except TypeError:
            return [None if isinstance(cell, str) else cell for cell in cells]
        if self._decimal == ",":
            joined = joined.translate(_SWAP_SIGNS)
        elif "_" not in joined:
            return cells
        return joined.replace("_", "?").split("\0") if cells else []

    def _meaning(self, cell: Any, line: int) -> tuple[float, str]:
        """Return a cell's value and, if it is text, which kind: 'marker', 'suspect' or 'label'."""
        if not isinstance(cell, str):
            return np.nan, "suspect" if self._wary else "label"
        if not tidy(cell):
            return np.nan, ""
        if (value := number_in(cell, self._decimal)) is not None:
            return value, ""
        if is_missing_marker(cell):
            return np.nan, "marker"
        if is_number(cell):
            raise UnreadableError(
                f"{shown(cell)} in row {line} does not fit the 'DecimalSeparator' "
                f"'{self._decimal}'. Correct the cell or the option."
            )
        if not self._wary:
            return np.nan, "label"
        if is_several_numbers(cell):
            raise UnreadableError(
                f"{shown(cell)} in row {line} holds several numbers. List every separator in "
                "'Delimiter', or pass 'TrimNonNumeric', False to read such cells as NaN."
            )
        if is_dressed_number(cell):
            raise _not_plain(cell, line)
        return np.nan, "suspect" if may_be_mistyped_number(cell) else "label"

    def _note(self, column: int, cell: str, line: int, kind: str) -> None:
        if column not in self._texts:
            self._texts[column] = [0, cell.strip(), line, 0]
        self._texts[column][0] += 1
        if kind == "marker":
            self._texts[column][3] += 1
        elif kind == "suspect" and column not in self._suspects:
            self._suspects[column] = cell, line


def _not_plain(cell: str, line: int) -> UnreadableError:
    if UNDECODED in cell:
        return UnreadableError(f"{shown(cell)} in row {line} does not decode. {ENCODING_ADVICE}")
    return UnreadableError(
        f"{shown(cell)} in row {line} is not a plain number. Pass 'TrimNonNumeric', True to read "
        "the number in such cells, or False to read them as NaN. If the row is a header or a "
        "comment, use 'NumHeaderLines' or 'CommentStyle'."
    )
