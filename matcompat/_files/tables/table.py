"""Rows of cells as a matrix, with an account of the text that became NaN."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import (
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
from matcompat._files.tables.notation import find_decimal
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.source import ENCODING_ADVICE, UNDECODED, shown

_MOST_EMPTY_CELLS = 100_000_000
_CELLS_PER_BATCH = 1 << 14
_TOTAL = {"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "合计"}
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
    header_width: int,
    decimal: str | None,
    keep_empty_rows: bool = False,
) -> Table:
    """Convert rows of data. `rows` starts them afresh each time that it is called."""

    missing_numbers = [number_in(text, ".") for text in options.missing]

    def prepare(cell: Any) -> Any:
        if not isinstance(cell, str):
            return "" if cell in missing_numbers else cell
        if tidy(cell) in options.missing:
            return ""
        return bare_number(cell) if options.trim else cell

    columns = options.area.columns or slice(None)

    def chosen_rows() -> Iterator[Row]:
        for number, cells in rows():
            width = filled_width(cells)
            if width or keep_empty_rows:
                yield number, cells[:width][columns]

    is_prepared = bool(options.missing or options.trim)
    decimal = decimal or find_decimal(chosen_rows, prepare if is_prepared else str)
    converter = _Converter(decimal, prepare if is_prepared else None, options.trim is None)
    for batch in _batches(chosen_rows()):
        converter.add(batch)
    matrix = converter.matrix(len(range(header_width)[columns]))
    converter.refuse_suspects(matrix)
    if options.area.last_row is None:
        _refuse_totals(matrix, batch[-1], header_lines)
    return Table(matrix, header_lines, converter.text_cells())


def _refuse_totals(matrix: Array, last: Row, header_lines: int) -> None:
    number, cells = last
    if len(matrix) < 3 or not any(str(cell).strip(" :").lower() in _TOTAL for cell in cells[:3]):
        return
    with np.errstate(all="ignore"):
        is_sum = np.isclose(np.nansum(matrix[:-1], axis=0), matrix[-1], rtol=1e-3)
    if is_sum.any():
        raise UnreadableError(
            f"Row {number} holds totals, not data. Pass 'Range', '{header_lines + 1}:{number - 1}' "
            f"to leave it out, or 'Range', '{header_lines + 1}:{number}' to keep it."
        )


def refuse_mostly_empty(height: int, width: int, filled: int) -> None:
    if height * width - filled > _MOST_EMPTY_CELLS:
        raise UnreadableError(
            f"Its {height} rows and {width} columns would hold more than {_MOST_EMPTY_CELLS:,} "
            "empty cells. Remove the stray cells, or choose a part with 'Range'."
        )


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        if size >= _CELLS_PER_BATCH:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += len(row[1]) + 1
    yield batch


class _Converter:
    """Collects the values of rows that may differ in length."""

    def __init__(self, decimal: str, prepare: Callable[[Any], Any] | None, wary: bool) -> None:
        self._decimal = decimal
        self._prepare = prepare
        self._wary = wary
        self._values = array("d")
        self._widths = array("q")
        self._counts: Counter[tuple[int, str]] = Counter()
        self._first_texts: dict[int, tuple[str, int]] = {}
        self._suspects: dict[int, tuple[str, int]] = {}

    def add(self, batch: list[Row]) -> None:
        cells = list(chain.from_iterable(cells for _, cells in batch))
        if self._prepare:
            cells = list(map(self._prepare, cells))
        self._widths.extend(len(cells) for _, cells in batch)
        values, offset = self._values, len(self._values)
        floats = map(float, self._for_float(cells))
        rows, row_start, row_end, line = iter(batch), 0, 0, 0
        known: dict[str, tuple[float, str]] = {}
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
            text = str(cells[index])
            if text not in known:
                known[text] = self._meaning(cells[index], line)
            value, kind = known[text]
            values.append(value)
            if kind:
                self._note(index - row_start, text, line, kind)

    def matrix(self, least_width: int) -> Array:
        if not self._values:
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
        return {
            column: TextCells(
                self._labels_in(column) + self._counts[column, "marker"],
                *self._first_texts[column],
                self._counts[column, "marker"],
            )
            for column in sorted(self._first_texts)
        }

    def refuse_suspects(self, matrix: Array) -> None:
        """Refuse cells such as '1.2.3' where their column holds mostly numbers."""
        for column, (cell, line) in self._suspects.items():
            if np.count_nonzero(~np.isnan(matrix[:, column])) >= self._labels_in(column):
                raise _not_plain(cell, line)

    def _labels_in(self, column: int) -> int:
        return self._counts[column, "label"] + self._counts[column, "suspect"]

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
        if is_missing_marker(cell):
            return np.nan, "marker"
        if not isinstance(cell, str):
            return np.nan, "suspect" if self._wary else "label"
        if not tidy(cell):
            return np.nan, ""
        if (value := number_in(cell, self._decimal)) is not None:
            return value, ""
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
        self._counts[column, kind] += 1
        self._first_texts.setdefault(column, (cell.strip(), line))
        if kind == "suspect":
            self._suspects.setdefault(column, (cell, line))


def _not_plain(cell: str, line: int) -> UnreadableError:
    if UNDECODED in cell:
        return UnreadableError(f"{shown(cell)} in row {line} does not decode. {ENCODING_ADVICE}")
    return UnreadableError(
        f"{shown(cell)} in row {line} is not a plain number. Pass 'TrimNonNumeric', True to read "
        "the number in such cells, or False to read them as NaN. If the row is a header or a "
        "comment, use 'NumHeaderLines' or 'CommentStyle'."
    )
