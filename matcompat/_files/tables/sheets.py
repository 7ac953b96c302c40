"""The table in a sheet."""

from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile
from typing import Any

from matcompat._arrays import Array
from matcompat._files.tables.cells import Row, filled_width, is_empty, kind_of
from matcompat._files.tables.layout import count_notes, find_layout
from matcompat._files.tables.notation import find_decimal
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.source import Source
from matcompat._files.tables.table import Table
from matcompat._files.tables.workbook import read_sheet

_TOP_ROWS = 8
_SPREAD_ROWS = 24
_CELLS_PER_PART = 1 << 15


class SheetTable(Table):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        area = options.area
        self.sheet, grid, self.sheet_names = read_sheet(source, options.sheet, area)
        margin = 0 if area.left else _margin(grid[area.rows])
        rows = [
            (number, cells[margin:] if margin else cells) if filled_width(cells) else (number, [])
            for number, cells in enumerate(grid, 1)
        ]
        layout = find_layout(rows, _sample(rows[area.rows]), options)
        self._rows = rows[layout.first_row - 1 :]
        if not area.bottom:
            notes = count_notes((cells for _, cells in reversed(self._rows)), layout.columns)
            del self._rows[len(self._rows) - notes :]
        self.sample = _sample(self._rows)
        # A block that was asked for by its corners keeps its shape.
        names = layout.names if options.wants_names or not area.top else None
        named = len(grid[0]) if area.right and grid else filled_width(names or ())
        super().__init__(source, options, layout, named)

    @cached_property
    def decimal(self) -> str:
        """Return the decimal separator of the numbers that are stored as text."""
        if self.options.decimal:
            return self.options.decimal
        rows = (row for row in self._rows if self._has_text_among_numbers(row[1]))
        return find_decimal(rows, self.layout.columns, self.options, None) or "."

    def rows(self) -> Iterator[Row]:
        is_block = self.options.area.bottom is not None
        return self._data_among(self._rows, keep_empty=is_block or self.layout.columns.width == 1)

    def _parts(self) -> Iterator[Array]:
        rows = list(self.rows())
        step = _CELLS_PER_PART // (self.least_width + 1) + 1
        for start in range(0, len(rows), step):
            yield self.converter.matrix(rows[start : start + step])

    def _has_text_among_numbers(self, cells: list[Any]) -> bool:
        texts = list(map(type, cells)).count(str) - cells.count("")
        labels = (cells[index] for index in self.layout.columns.labels if cells)
        return texts > 0 and texts > sum(type(cell) is str and cell != "" for cell in labels)


def _sample(rows: list[Row]) -> list[list[Any]]:
    filled = [cells for _, cells in rows if cells]
    rest = filled[_TOP_ROWS:]
    return filled[:_TOP_ROWS] + rest[:: -(len(rest) // _SPREAD_ROWS + 1)][::-1]


def _margin(rows: list[list[Any]]) -> int:
    """Count the columns to the left of a table, which hold at most its titles."""
    table = list(dropwhile(_is_title_or_empty, rows)) or [row for row in rows if filled_width(row)]
    margin = 0
    while table and all(is_empty(cells[margin]) for cells in table):
        margin += 1
    return margin


def _is_title_or_empty(cells: list[Any]) -> bool:
    kinds = [kind_of(cell) for cell in cells if not is_empty(cell)]
    return kinds in ([], ["word"])
