"""Open the command's input: a text file, a sheet, or a matrix in a MAT-file."""

import datetime
import re
from argparse import Namespace
from itertools import islice
from typing import Any

import numpy as np

from matcompat._arrays import size_text
from matcompat._cli.mat_variables import is_mat, table_in_mat
from matcompat._cli.samples import InputTable, Label, Notes, columns_text, label_of_texts
from matcompat._files.tables.reader import read_table
from matcompat._files.tables.table import Table

_ID = re.compile(
    r"""
        0\d{2,}                                     # Leading zeros, unlike a month's one.
        | \d{16,}                                   # More digits than a double is sure to hold.
        | (?=.*[A-CF-Z])(?=.*\d{3})[A-Z\d/. -]+     # A code. D and E could mark an exponent.
    """,
    re.VERBOSE,
)
_ROWS_SEARCHED_FOR_IDS = 100


def read_input(args: Namespace, notes: Notes) -> InputTable:
    if is_mat(args.file):
        return table_in_mat(args, notes)
    if args.variable:
        raise ValueError(f"{args.file} is not a .mat file, so it has no --variable. Leave it out.")
    table = read_text_or_sheet(args, notes)
    names = table.headings
    table.check_decoded(names or [])
    if left_out := sum(map(bool, table.header_rows)) - (names is not None):
        notes.append(f"Left out {left_out} line(s) of titles, units or comments above the data.")

    def labels(positions: list[int]) -> list[Label]:
        columns = zip(positions, table.cells(positions), strict=True)
        if table.sheet is not None:
            return [_label_in_sheet(cells) for _, cells in columns]
        return [_label_in_text(table, position, cells) for position, cells in columns]

    def lost_text(positions: list[int]) -> Notes:
        wordy = [at for at in positions if not table.is_numeric[at]]
        lost = [
            f"In {columns_text([at], names)}, {cells.total} cell(s) of text, such as "
            f"{cells.example!r} in row {cells.row}, became NaN. --label-column would keep them."
            for at, cells in table.text_cells.items()
            if at in positions
        ]
        if wordy:
            lost.append(f"In {columns_text(wordy, names)}, most cells held text, and became NaN.")
        return lost

    without_numbers = set(np.flatnonzero(np.isnan(table.matrix).all(axis=0)).tolist())
    return InputTable(table.matrix, names, _is_numeric(table), labels, lost_text, without_numbers)


def read_text_or_sheet(args: Namespace, notes: Notes) -> Table:
    options = {name: _option_value(name, value) for name, value in args.read}
    table = read_table("matcompat", args.file, (), options)
    below = f", below {table.header_lines} header line(s)" if table.header_lines else ""
    notes.append(f"Read {args.file}: {size_text(table.matrix.shape)}{below}.")
    return table


def _option_value(name: str, text: str) -> Any:
    plain_name = name.lower().replace("_", "")
    if plain_name in ("sheet", "numheaderlines") and text.isdecimal():
        return int(text)
    if plain_name == "trimnonnumeric":
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
    return text


def _is_numeric(table: Table) -> list[bool]:
    """Ids and a sheet's logicals read as numbers, but they are not there to be scaled."""
    is_numeric = list(table.is_numeric)
    if table.options.trim:
        return is_numeric
    top = table.matrix[:_ROWS_SEARCHED_FOR_IDS]
    whole = np.flatnonzero(~(np.floor(top) < top).any(axis=0)).tolist()
    for _, cells in islice(table.rows(), len(top) if whole else 0):
        for at in whole:
            cell = cells[at] if at < len(cells) else ""
            if isinstance(cell, bool) or (isinstance(cell, str) and _ID.fullmatch(cell.strip())):
                is_numeric[at] = False
    return is_numeric


def _label_in_text(table: Table, position: int, texts: list[str]) -> Label:
    table.check_decoded(texts)
    if table.decimal == "," and table.is_numeric[position]:
        # The scaled numbers get a decimal point, and one file must not have both signs.
        is_text = np.isnan(table.matrix[:, position]).tolist()
        texts = [
            text if stays else text.replace(".", "").replace(",", ".")
            for text, stays in zip(texts, is_text, strict=True)
        ]
    return label_of_texts(texts)


def _label_in_sheet(cells: list[Any]) -> Label:
    if any(isinstance(cell, datetime.datetime) for cell in cells):
        # A sheet's midnight reads as a bare date.
        midnight = datetime.time()
        cells = [
            datetime.datetime.combine(cell, midnight) if type(cell) is datetime.date else cell
            for cell in cells
        ]
    are_numbers = all(cell == "" or type(cell) in (int, float) for cell in cells)
    numbers = [np.nan if cell == "" else cell for cell in cells]
    return Label(np.array(cells, object), np.array(numbers, float) if are_numbers else None)
