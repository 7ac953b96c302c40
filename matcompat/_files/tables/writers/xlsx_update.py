"""Put a block into a sheet of a new or an existing workbook. This needs the 'excel' extra."""

import html
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from typing import BinaryIO

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from matcompat._arrays import Array
from matcompat._files.tables.writers.block import Block, Placement, UnwritableError
from matcompat._files.tables.writers.xlsx_cells import NOT_AVAILABLE, CellWriter, text_in
from matcompat._files.tables.writers.xlsx_sheet import Rectangle, Sheet, rectangle_of
from matcompat._files.tables.writers.xlsx_workbook import Workbook, empty_workbook

_WHOLE_SHEET = Rectangle()
_MOST_CELLS = 30_000_000
_STORED_FORMULA = re.compile(r"<f\b([^>]*)>([^<]+)</f>\s*<v>[^<]")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    SyntaxError,
    RuntimeError,
)


def write_workbook(file: BinaryIO, old: bytes, block: Block, place: Placement) -> str | None:
    """Write the old workbook, if any, with the block in it. Name a formula that is now stale."""
    try:
        first_name = place.sheet if isinstance(place.sheet, str) else "Sheet1"
        book = Workbook(old or empty_workbook(first_name))
        old_sheets = book.worksheets
        sheet = Sheet(book, book.sheet_name(place.sheet))
        block, area = _placed(block, place, sheet)
        cleared = _WHOLE_SHEET if place.mode == "overwritesheet" else area
        writer = CellWriter(book)
        _refuse_changed_headings(sheet, cleared, area, _rows(writer, block, area))
        sheet.clear(cleared, keep_styles=cleared is area)
        sheet.widen(at for at, it in enumerate(block.columns, area.left) if _holds_dates(it))
        book.recalculate_on_opening()
        stale = next(_formulas_on(sheet, cleared), None) if sheet.name in old_sheets else None
        book.save(file, sheet.part, sheet.xml_with(area, _rows(writer, block, area), writer))
    except _DAMAGE as error:
        raise UnwritableError(
            "It is damaged, protected by a password, or not an .xlsx workbook. Save it again from "
            "a spreadsheet program as an Excel Workbook, or write to another file."
        ) from error
    return stale


def _placed(block: Block, place: Placement, sheet: Sheet) -> tuple[Block, Rectangle]:
    """Return the part of the block that fits its range, and the cells that are to be written."""
    top, left, bottom, right = place.area
    if place.mode == "append" and (used := sheet.used_area()):
        top, left = used.bottom + 1, used.left
        block = block.below(sheet.texts_in_row(used.top)[left - 1 :]) if block.names else block
    top, left = top or 1, left or 1
    if block.is_vector and left == right:
        block = Block([block.parts[0].T])
    height = bottom - top + 1 if bottom else block.height
    width = right - left + 1 if right else block.width
    block = block.cut(height, width)
    if not place.fills_range:
        height, width = block.height, block.width
    area = Rectangle(top, left, top + height - 1, left + width - 1)
    if area.joined(_WHOLE_SHEET) != _WHOLE_SHEET or height * width > _MOST_CELLS:
        raise UnwritableError(
            f"The cells would reach row {area.bottom:,} and column {area.right:,}. A sheet has "
            f"{_WHOLE_SHEET.bottom:,} rows and {_WHOLE_SHEET.right:,} columns, and one call writes "
            f"at most {_MOST_CELLS:,} cells. Transpose a long row, or write a .csv or .mat file."
        )
    return block, area if height and width else Rectangle(1, 1, 0, 0)


def _rows(writer: CellWriter, block: Block, area: Rectangle) -> Iterator[list[str]]:
    rows = itertools.chain(writer.rows(block), itertools.repeat([]))
    width = area.right - area.left + 1
    for cells in itertools.islice(rows, area.bottom - area.top + 1):
        yield cells + [NOT_AVAILABLE] * (width - len(cells))


def _refuse_changed_headings(
    sheet: Sheet, cleared: Rectangle, area: Rectangle, rows: Iterator[list[str]]
) -> None:
    """Excel stores the headings of its tables twice, and takes a difference for damage."""
    row, cells = area.top - 1, []
    for number, column, heading in sorted(sheet.table_headings()):
        cell = Rectangle(number, column, number, column)
        while area.overlaps(cell) and row < number:
            row, cells = row + 1, next(rows)
        new = text_in(cells[column - area.left]) if area.overlaps(cell) else ""
        if cleared.overlaps(cell) and new != heading:
            raise UnwritableError(
                f"The cell {cell} holds '{heading}', a heading of an Excel table, and changing it "
                "would break the table. Write below it, or convert the table to a range in Excel."
            )


def _formulas_on(sheet: Sheet, area: Rectangle) -> Iterator[str]:
    """Yield the formulas whose stored result may depend on cells of the area."""
    for name, part in sheet.workbook.worksheets.items():
        for attributes, text in _STORED_FORMULA.findall(sheet.workbook.read(part)):
            formula = f"={html.unescape(text)}"
            # One formula may stand for a block of cells, with references that move along.
            shared = re.search(r"""\bref=["']([^"']+)""", attributes)
            filled = rectangle_of(shared[1] if shared else "A1")
            for other, cells in _references(formula, name):
                bottom, right = (cells[end] + filled[end] - filled[end - 2] for end in (2, 3))
                reach = cells._replace(bottom=bottom, right=right)
                if other.casefold() in ("", sheet.name.casefold()) and reach.overlaps(area):
                    yield f"{formula} in the sheet '{name}'"


def _references(formula: str, own_sheet: str) -> Iterator[tuple[str, Rectangle]]:
    """Yield each sheet and range that a formula uses. A named range could be anywhere."""
    try:
        for token in Tokenizer(formula).items:
            if token.subtype == Token.RANGE:
                sheet, _, cells = token.value.rpartition("!")
                yield sheet.strip("'").replace("''", "'") or own_sheet, rectangle_of(cells)
    except (TokenizerError, ValueError):
        yield "", _WHOLE_SHEET


def _holds_dates(column: Array) -> bool:
    if column.dtype.kind == "O":
        return any(isinstance(cell, date) for cell in column[:100])
    return column.dtype.kind == "M"
