"""A table that was found in a text file or a sheet: its header, its numbers and its cells."""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._files.tables.cells import (
    UNDECODED,
    Row,
    filled_width,
    is_empty,
    kind_of,
    number_in,
    shown,
    text_of,
    tidy,
)
from matcompat._files.tables.conversion import Converter, stacked
from matcompat._files.tables.layout import Layout
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.source import ENCODING_ADVICE, Source


class TextCells(NamedTuple):
    """How many cells of a column held text and became NaN, with the first one's text and row."""

    total: int
    example: str
    row: int


class Table(ABC):
    """Columns count from 0, from the left edge of the range. What is costly is found on demand."""

    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheet_names: Sequence[str] = ()
    header_text = ""
    has_undecoded = False
    # Rows from all over the data, the last one included.
    sample: list[list[Any]]

    def __init__(self, source: Source, options: ReadOptions, layout: Layout, named: int) -> None:
        """`named` columns belong to the table even if they are empty."""
        self.source = source
        self.options = options
        self.layout = layout
        self.header_lines = layout.first_row - 1
        self.least_width = len(range(max(named, layout.columns.width))[options.area.columns])

    @property
    @abstractmethod
    def decimal(self) -> str: ...

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Return the rows of data afresh, cut to the range and without their empty ends."""

    @abstractmethod
    def _parts(self) -> Iterator[Array]:
        """Convert the rows of data, some at a time."""

    @cached_property
    def converter(self) -> Converter:
        return Converter(self.decimal, self.layout, self.options)

    @cached_property
    def matrix(self) -> Array:
        matrix = stacked(list(self._parts()), self.least_width)
        chosen = range(self.layout.columns.width)[self.options.area.columns]
        matrix[:, [chosen.index(at) for at in self.layout.columns.lists if at in chosen]] = np.nan
        if self.options.missing:
            codes = [number_in(text, self.decimal) for text in self.options.missing]
            matrix[np.isin(matrix, np.array(codes, float))] = np.nan
        return matrix

    @property
    def doubt(self) -> str | None:
        return self.converter.doubt_among()

    @property
    def header_rows(self) -> list[list[Any]]:
        return [cells[: filled_width(cells)] for _, cells in self.layout.above]

    @property
    def headings(self) -> list[str] | None:
        return self.headings_for(self.matrix.shape[1])

    def headings_for(self, width: int) -> list[str] | None:
        if self.layout.names is None:
            return None
        names = list(map(text_of, self.layout.names[self.options.area.columns][:width]))
        return names + [""] * (width - len(names))

    def cells(self, columns: Sequence[int]) -> list[list[Any]]:
        """Return these columns as they are written, row for row with the matrix."""
        found: list[list[Any]] = [[] for _ in columns]
        rows = self.rows()
        while columns and (batch := [cells for _, cells in islice(rows, 256)]):
            for cells, column in zip(found, columns, strict=True):
                cells += [row[column] if column < len(row) else "" for row in batch]
        return found

    @cached_property
    def is_numeric(self) -> list[bool]:
        """Tell for each column whether it has no more words than numbers."""
        gaps = np.isnan(self.matrix)
        numbers = (len(gaps) - gaps.sum(axis=0)).tolist()
        sample = [cells[self.options.area.columns] for cells in self.sample]
        words = {
            column: self._count_words(row[column] for row in sample if column < len(row))
            for column, count in enumerate(numbers)
            if 2 * count < len(gaps)
        }
        unsure = [
            column for column in words if words[column] <= numbers[column] or self.options.trim
        ]
        for column, cells in zip(unsure, self.cells(unsure), strict=True):
            words[column] = self._count_words(compress(cells, gaps[:, column].tolist()))
        return [words.get(column, 0) <= count for column, count in enumerate(numbers)]

    @cached_property
    def text_cells(self) -> dict[int, TextCells]:
        """Account, by column of numbers, for the cells of text that became NaN."""
        gaps = np.isnan(self.matrix) & np.array(self.is_numeric, bool)
        counts: Counter[int] = Counter()
        first: dict[int, tuple[str, int]] = {}
        rows, position = self.rows(), -1
        for index, column in np.argwhere(gaps).tolist():
            if index > position:
                number, cells = next(islice(rows, index - position - 1, None))
                position = index
            if column < len(cells) and kind_of(cells[column]) not in ("empty", "number"):
                counts[column] += 1
                first.setdefault(column, (text_of(cells[column]).strip(), number))
        return {column: TextCells(counts[column], *first[column]) for column in sorted(first)}

    def check_decoded(self, texts: Iterable[Any]) -> None:
        """Refuse to hand on text that the file's encoding did not decode."""
        if not self.has_undecoded:
            return
        for text in texts:
            if UNDECODED in text:
                raise self.source.error(f"{shown(text)} does not decode. {ENCODING_ADVICE}")

    def totals(self, columns: Iterable[Array]) -> str | None:
        """Totals: say so if the last row has a label, and holds the sums of the rows above it."""
        has_label = any("word" in map(kind_of, cells) for cells in self.sample[-1:])
        if self.options.area.bottom or not has_label or not ends_in_sums(columns):
            return None
        ((last, _),) = deque(self.rows(), maxlen=1)
        top = self.layout.first_row
        if self.options.wants_names:
            top = next(
                (number for number, row in self.layout.above if row is self.layout.names), top
            )
        return (
            f"Row {last} holds the totals of the rows above it. Pass 'Range', '{top}:{last - 1}' "
            f"to leave it out, or 'Range', '{top}:{last}' to keep it."
        )

    def _data_among(self, rows: Iterable[Row], *, keep_empty: bool = False) -> Iterator[Row]:
        """Leave out empty rows and comments, and cut the others to the range."""
        columns, chosen = self.layout.columns, self.options.area.columns
        for number, cells in rows:
            if not cells or is_empty(cells[-1]):
                width = filled_width(cells)
                if not width and not keep_empty and not columns.is_lone_gap(cells):
                    continue
                cells = cells[:width]
            if keep_empty or not columns.is_comment_among_data(cells):
                yield number, cells[chosen]

    def _count_words(self, cells: Iterable[Any]) -> int:
        return sum(
            count
            for cell, count in Counter(cells).items()
            if kind_of(cell) in ("word", "quantity")
            and tidy(text_of(cell)) not in self.options.missing
        )


def doubt_of_sheet(wanted: str | int | None, names: Sequence[str]) -> str | None:
    """Say where else to look, if the first sheet was taken by default and holds no numbers."""
    if wanted is None and len(names) > 1:
        return f"the first sheet holds no numbers. The sheets are {quoted(names)}."
    return None


def ends_in_sums(columns: Iterable[Array]) -> bool:
    """Few values, or values that cancel, would add up by chance too often."""
    is_largest = False
    for column in columns:
        if len(column) < 4:
            return False
        above, last = column[:-1], column[-1]
        if not np.isnan(last):
            with np.errstate(all="ignore"):
                if not abs(np.nansum(above) - last) <= 1e-3 * abs(last):
                    return False
            is_largest |= not (abs(above) >= abs(last)).any()
    return is_largest
