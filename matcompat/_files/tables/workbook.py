"""A spreadsheet's cells, read by python-calamine."""

import io
from itertools import chain
from typing import Any, NamedTuple

from matcompat._calling.arguments import quoted
from matcompat._errors import UnreadableError, require
from matcompat._files.tables.options import sheet_name_among
from matcompat._files.tables.ranges import Area
from matcompat._files.tables.source import Source
from matcompat._files.tables.workbook_guard import ARCHIVE_ERRORS, Guard

_ZIP, _COMPOUND_FILE = b"PK", b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    """`rows` start at A1 and are equally long. An empty cell is '', and an error is its text."""

    name: str
    rows: list[list[Any]]
    all_names: list[str]


def read_sheet(source: Source, wanted: str | int | None, area: Area) -> Sheet:
    calamine = require(
        "python_calamine",
        package="python-calamine",
        extra="excel",
        purpose=f"{source.function}: reading a spreadsheet",
    )
    content = source.content()
    if not content.startswith((_ZIP, _COMPOUND_FILE)):
        raise UnreadableError(
            "It is not a spreadsheet, whatever its name says. If it is text, rename it to .csv, "
            "or pass readmatrix or readtable 'FileType', 'text'."
        )
    try:
        guard = Guard(content, is_zip=content.startswith(_ZIP))
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(guard.mended())) as book:
            worksheet = calamine.SheetTypeEnum.WorkSheet
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == worksheet]
            name = _chosen(names, wanted)
            guard.check_sheet(name, area)
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except (calamine.CalamineError, *ARCHIVE_ERRORS) as error:
        raise UnreadableError(
            f"It is damaged, protected by a password or too large: {error}. "
            "Open it in a spreadsheet program, remove stray cells and save it again."
        ) from None
    bottom, right = sheet.end or (0, 0)
    guard.check_extent(bottom + 1, right + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, nrows=area.bottom)
    return Sheet(name, _with_errors_as_text(rows, calamine.CellError), names)


def _chosen(names: list[str], wanted: str | int | None) -> str:
    name = sheet_name_among(names, wanted)
    if name is None:
        raise UnreadableError(f"It has no 'Sheet' {wanted or 1!r}. Its sheets are {quoted(names)}.")
    return name


def _with_errors_as_text(rows: list[list[Any]], error: type[Any]) -> list[list[Any]]:
    if error not in set(map(type, chain.from_iterable(rows))):
        return rows
    return [[cell.value if type(cell) is error else cell for cell in row] for row in rows]
