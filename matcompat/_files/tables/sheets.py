"""A table from a spreadsheet, read by python-calamine."""

import io
from itertools import dropwhile
from pathlib import Path
from typing import Any

from matcompat._calling.arguments import quoted
from matcompat._errors import UnreadableError, require
from matcompat._files.tables.cells import Row, filled_width, is_empty, is_quantity, is_word
from matcompat._files.tables.layout import SAMPLE_ROWS, find_layout, layout_from, without_notes
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.source import read_content
from matcompat._files.tables.table import Table, refuse_mostly_empty, table_of

_ZIP, _COMPOUND_FILE = b"PK", b"\xd0\xcf\x11\xe0"


def sheet_table(path: Path, options: ReadOptions) -> Table:
    first_row, last_row, columns = options.area
    grid, names = _grid(read_content(path), options.sheet)
    rows = list(enumerate(grid, 1))[(first_row or 1) - 1 : last_row]
    if columns is None:
        rows = _without_margin(rows)
    filled = [row for row in rows if filled_width(row[1])]
    if not any(is_quantity(cell) for _, cells in filled for cell in cells):
        raise UnreadableError(
            f"The sheet or range holds no numbers. Choose a 'Sheet' among {quoted(names)}."
        )
    sample = filled[:: -(len(filled) // SAMPLE_ROWS + 1)][::-1]
    if first_row is None:
        layout = find_layout(rows, sample)
        rows = rows[layout.first_row - 1 :]
    else:
        layout = layout_from(first_row, sample)
    # A block that was asked for by its corners keeps its shape.
    has_right_edge = columns is not None and columns.stop is not None
    return table_of(
        lambda: rows if last_row else without_notes(rows, layout),
        options,
        header_lines=layout.first_row - 1,
        header_width=len(grid[0]) if has_right_edge else layout.header_width,
        decimal=options.decimal,
        keep_empty_rows=last_row is not None or layout.usual_width == 1,
    )


def _without_margin(rows: list[Row]) -> list[Row]:
    """Leave out the columns to the left of a table, which hold at most its titles."""
    table = list(dropwhile(lambda row: _is_title_or_empty(row[1]), rows))
    margin = 0
    while table and all(is_empty(cells[margin]) for _, cells in table):
        margin += 1
    return [(number, cells[margin:]) for number, cells in rows] if margin else rows


def _is_title_or_empty(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if not is_empty(cell)]
    return len(filled) <= 1 and all(map(is_word, filled))


def _grid(content: bytes, wanted: str | int | None) -> tuple[list[list[Any]], list[str]]:
    """Return a sheet's cells from A1 on, and the names of all sheets."""
    calamine = require(
        "python_calamine",
        package="python-calamine",
        extra="excel",
        purpose="readmatrix: reading a spreadsheet",
    )
    if not content.startswith((_ZIP, _COMPOUND_FILE)):
        raise UnreadableError(
            "It is not a spreadsheet, whatever its name says. If it is text, pass "
            "'FileType', 'text'."
        )
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            name = _sheet_name(book.sheet_names, wanted)
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            bottom, right = sheet.end or (0, 0)
            refuse_mostly_empty(bottom + 1, right + 1, sheet.height * sheet.width)
            return sheet.to_python(skip_empty_area=False, preserve_errors=True), book.sheet_names
    except calamine.CalamineError as error:
        raise UnreadableError(
            f"It is damaged, protected by a password or too large: {error}. "
            "Open it in a spreadsheet program, remove stray cells and save it again."
        ) from None


def _sheet_name(names: list[str], wanted: str | int | None) -> str:
    if isinstance(wanted, str):
        matches = [name for name in names if name.casefold() == wanted.casefold()]
    else:
        matches = names[(wanted or 1) - 1 :]
    if not matches:
        raise UnreadableError(f"It has no 'Sheet' {wanted!r}. Its sheets are {quoted(names)}.")
    return matches[0]
