"""A table from a spreadsheet, read by python-calamine."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matcompat._calling.arguments import quoted
from matcompat._errors import require
from matcompat._files.text.cells import Row, filled_width, is_empty
from matcompat._files.text.layout import SAMPLE_ROWS, Layout, find_layout, without_notes
from matcompat._files.text.options import ReadOptions
from matcompat._files.text.source import UnreadableError, read_content
from matcompat._files.text.table import Table, table_of

_ZIP, _COMPOUND_FILE = b"PK", b"\xd0\xcf\x11\xe0"


def sheet_table(path: Path, options: ReadOptions) -> Table:
    first_row, last_row, columns = options.area
    grid = _grid(read_content(path), options.sheet)[:last_row]
    rows = list(enumerate(grid, 1))[(first_row or 1) - 1 :]
    if columns:
        rows = [(number, cells[columns]) for number, cells in rows]
    else:
        rows = _without_margin(rows)
    if first_row is None:
        filled = [row for row in rows if filled_width(row[1])]
        layout = find_layout(rows, filled[:: len(filled) // SAMPLE_ROWS + 1])
        rows = rows[layout.first_row - 1 :]
    else:
        layout = Layout(first_row, 1)

    def data_rows() -> Iterator[Row]:
        return without_notes(rows, layout)

    is_block = columns is not None and columns.stop is not None and bool(rows)
    return table_of(
        data_rows,
        options,
        header_lines=layout.first_row - 1,
        least_width=len(rows[0][1]) if is_block else layout.header_width,
        decimal=options.decimal,
    )


def _without_margin(rows: list[Row]) -> list[Row]:
    """Leave out the empty columns to the left of a table."""
    margin = 0
    width = len(rows[0][1]) if rows else 0
    while margin < width and all(is_empty(cells[margin]) for _, cells in rows):
        margin += 1
    return [(number, cells[margin:]) for number, cells in rows] if margin else rows


def _grid(content: bytes, wanted: str | int | None) -> list[list[Any]]:
    """Return a sheet's cells from A1 on."""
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
            sheet = book.get_sheet_by_name(_sheet_name(book.sheet_names, wanted))
            if sheet.end is None:
                raise UnreadableError(
                    f"Its sheet '{sheet.name}' is empty. "
                    f"Choose one with 'Sheet': {quoted(book.sheet_names)}."
                )
            grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            return grid
    except calamine.CalamineError as error:
        raise UnreadableError(
            f"It is damaged, cut short or protected by a password ({error}). "
            "Open it in a spreadsheet program and save it again."
        ) from None


def _sheet_name(names: list[str], wanted: str | int | None) -> str:
    if isinstance(wanted, str):
        matches = [name for name in names if name.casefold() == wanted.casefold()]
    else:
        matches = names[(wanted or 1) - 1 :]
    if not matches:
        raise UnreadableError(f"It has no 'Sheet' {wanted!r}. Its sheets are {quoted(names)}.")
    return matches[0]
