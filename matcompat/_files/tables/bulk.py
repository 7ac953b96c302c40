"""Many lines at once, through NumPy's parser. What it declines is converted cell by cell."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._files.tables.cells import is_empty, kind_of
from matcompat._files.tables.columns import Columns
from matcompat._files.tables.conversion import Converter
from matcompat._files.tables.options import BLANKS

_SWAP_SIGNS = bytes.maketrans(b",.", b".,")
_MOST_MARKERS = 4


def parsed(lines: Iterable[str] | Path, delimiter: str | None, **options: Any) -> Array | None:
    """Parse equally long rows of plain numbers, or return None. One line must hold something."""
    options.setdefault("ndmin", 2)
    try:
        matrix: Array = np.loadtxt(lines, delimiter=delimiter, comments=None, **options)
    except ValueError:
        return None
    return matrix


def markers_in(sample: Sequence[list[str]], columns: Columns) -> list[str]:
    """Return what the sample has for a missing number: '', 'NA' or any text without digits."""
    found = {
        cell: None
        for cells in sample
        for index, cell in enumerate(cells)
        if not cell[-1:].isdigit() and index not in columns.labels and kind_of(cell) != "number"
    }
    return [cell for cell in found if not any(map(str.isdigit, cell))][:_MOST_MARKERS]


class BlockParser:
    """Parses blocks of lines that are all like the sample's."""

    def __init__(
        self,
        sample: Sequence[list[str]],
        columns: Columns,
        delimiter: str,
        decimal: str,
        converter: Converter,
    ) -> None:
        self._delimiter = delimiter
        self._decimal = decimal
        self._converter = converter
        self._width = columns.width
        self._labels = sorted(columns.labels)
        self._markers = [
            text
            for text in markers_in(sample, columns)
            if not is_empty(text) and delimiter not in text and '"' not in text
        ]
        widths = [len(cells) for cells in sample]
        self._cell_count = max(columns.width, max(set(widths), key=widths.count, default=0))
        # One field for each run of numbers, and one for each column of labels.
        edges = {0, self._cell_count, *self._labels, *(index + 1 for index in self._labels)}
        self._runs = list(zip(sorted(edges), sorted(edges)[1:], strict=False))
        self._dtype = np.dtype(
            [
                (str(start), object if start in columns.labels else float, (stop - start,))
                for start, stop in self._runs
            ]
        )

    def matrix(self, block: str) -> Array | None:
        lines = self._lines(block) if self._delimiter != self._decimal else None
        if lines is None:
            return None
        delimiter = None if self._delimiter == BLANKS else self._delimiter
        records = parsed(lines, delimiter, dtype=self._dtype, ndmin=1, quotechar='"')
        if records is None or ('"' in block and _has_open_quote(block, lines, len(records))):
            return None
        matrix = np.empty((len(records), self._cell_count))
        for start, stop in self._runs:
            field = records[str(start)]
            if field.dtype == object:
                matrix[:, start] = self._converter.column_of_labels(self._as_written(field[:, 0]))
            else:
                matrix[:, start:stop] = field
        return matrix[:, : self._width] if np.isnan(matrix[:, self._width :]).all() else None

    def _lines(self, block: str) -> list[str] | None:
        """Return the lines with decimal points, and with nan for each missing number."""
        # NumPy would split at a no-break space inside a number.
        if not block.strip() or (self._delimiter == BLANKS and not block.isascii()):
            return None
        if self._delimiter != BLANKS:
            filled = _with_gaps_filled(block, self._delimiter, self._cell_count)
            if filled is None:
                return None
            block = filled
        for marker in self._markers:
            block = self._without(block, marker)
        if self._decimal == ",":
            block = block.encode().translate(_SWAP_SIGNS).decode()
        return block.split("\n")

    def _without(self, block: str, marker: str) -> str:
        """Write nan for a marker. A cell of which it was only a part is still no number."""
        if marker.strip(" +-.,"):
            return re.sub(re.escape(marker), "nan", block)
        for end in (self._delimiter, "\n"):
            block = (block + "\n").replace(marker + end, "nan" + end)[:-1]
        return block

    def _as_written(self, labels: Array) -> list[str]:
        cells: list[str] = labels.tolist()
        if self._decimal == ".":
            return cells
        return "\0".join(cells).encode().translate(_SWAP_SIGNS).decode().split("\0")


def _has_open_quote(block: str, lines: list[str], rows: int) -> bool:
    """NumPy lets a quote that is not closed swallow the lines below it."""
    return block.count('"') % 2 == 1 or rows != len(lines) - lines.count("")


def _with_gaps_filled(block: str, delimiter: str, cell_count: int) -> str | None:
    """Write nan into empty cells. Return None if a whole row is empty, as that is no data."""
    content = f"\n{block}\n".encode()
    codes = np.frombuffer(content, np.uint8)
    is_delimiter = codes == ord(delimiter)
    is_edge = is_delimiter | (codes == ord("\n"))
    gaps = np.flatnonzero(is_edge[:-1] & is_edge[1:]) + 1
    gaps = gaps[is_delimiter[gaps - 1] | is_delimiter[gaps]]
    if not gaps.size:
        return block
    if f"\n{delimiter * (cell_count - 1)}\n".encode() in content and cell_count > 1:
        return None
    cuts = [1, *gaps.tolist(), len(content) - 1]
    return b"nan".join(map(content.__getitem__, map(slice, cuts, cuts[1:]))).decode()
