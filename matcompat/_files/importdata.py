"""MATLAB's importdata."""

from __future__ import annotations

import os
from typing import Any, Literal, NamedTuple, overload

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import is_left_out
from matcompat._calling.outputs import output_count
from matcompat._errors import UnreadableError
from matcompat._files.load import load
from matcompat._files.tables.cells import kind_of
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.grid import grid_of
from matcompat._files.tables.options import (
    BLANKS,
    ReadOptions,
    names_spreadsheet,
    path_from,
    read_options,
)
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.ranges import Area
from matcompat._files.tables.source import Source, existing
from matcompat._struct import Struct

_MEDIA_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".ppm"}
_MEDIA_SUFFIXES |= {".wav", ".mp3", ".flac", ".ogg", ".au", ".snd", ".avi", ".mp4"}


class _Imported(NamedTuple):
    value: Any
    delimiter: str | float = np.nan
    header_lines: int = 0


@overload
def importdata(
    filename: str | os.PathLike[str],
    delimiter: str | None = None,
    headerlines: int | None = None,
    *,
    nargout: Literal[1] | None = None,
) -> Any: ...
@overload
def importdata(
    filename: str | os.PathLike[str],
    delimiter: str | None = None,
    headerlines: int | None = None,
    *,
    nargout: Literal[2, 3],
) -> tuple[Any, ...]: ...
def importdata(
    filename: str | os.PathLike[str],
    delimiter: str | None = None,
    headerlines: int | None = None,
    *,
    nargout: int | None = None,
) -> Any:
    """Read a text file, a spreadsheet or a MAT-file, as a matrix or as numbers beside text.

    ::

        MATLAB: A = importdata('run.txt', ' ', 1)
        Python: a = importdata("run.txt", " ", 1)

    Parameters
    ----------
    filename : str or path
        A .mat file, a spreadsheet (which needs the 'excel' extra) or any text file.
    delimiter : str, optional
        What separates the cells of a text file. By default it is detected.
    headerlines : int, optional
        How many lines stand above the numbers. By default they are detected.
    nargout : int, optional
        How many of the outputs to return.

    Returns
    -------
    a : ndarray or Struct
        A matrix if the file holds numbers only, and a cell of its lines if it holds none.
        Otherwise a Struct with the fields `data` and `textdata`, and with `colheaders` or
        `rowheaders` if the file has one of the two. For a MAT-file, its only variable, or a
        Struct of them all.
    delimiter : str
        The delimiter of a text file. For other files it is NaN.
    headerlines : float
        The number of lines above the numbers of a text file.

    See Also
    --------
    readmatrix, readtable : Read the same files, and take more options.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "run.txt"
    >>> _ = file.write_text("time speed\\n0 1.5\\n1 2.5\\n")
    >>> a = importdata(file)
    >>> a.data.tolist(), a.colheaders.tolist()
    ([[0.0, 1.5], [1.0, 2.5]], [['time', 'speed']])
    """
    count = output_count("importdata", nargout, 1, 3)
    path = existing(path_from("importdata", filename), (".mat",))
    given = {"Delimiter": delimiter, "NumHeaderLines": headerlines}
    given = {name: value for name, value in given.items() if not is_left_out(value)}
    options = read_options("importdata", ".txt", given)
    with Source("importdata", path, takes_options=False) as source:
        if path.suffix.lower() in _MEDIA_SUFFIXES:
            raise UnreadableError("Images and sound are not read. Use imageio or soundfile.")
        if path.suffix.lower() == ".mat":
            variables = load(path)
            imported = _Imported(
                variables[next(iter(variables))] if len(variables) == 1 else variables
            )
        elif names_spreadsheet("importdata", path.suffix, {}):
            imported = _Imported(_from_sheets(source))
        else:
            imported = _from_text(source, options, with_delimiter=count > 1)
    outputs = (imported.value, imported.delimiter, np.float64(imported.header_lines))
    return outputs[0] if count == 1 else outputs[:count]


def _from_text(source: Source, options: ReadOptions, *, with_delimiter: bool) -> _Imported:
    if options == ReadOptions(is_spreadsheet=False) and not with_delimiter:
        plain = plain_matrix(source.path, allow_names=True, numbers_only=True)
        if plain:
            return _Imported(_without_nan_ends(plain.matrix))
    table = TextTable(source, options)
    labels = max(table.layout.columns.labels, default=-1) + 1
    if np.isnan(table.matrix[:, labels:]).all():
        lines = [line for line in table.text.split("\n") if line.strip()]
        table.check_decoded(lines)
        return _Imported(_cell([[line] for line in lines]), table.delimiter or BLANKS)
    return _Imported(_data_and_text(table, labels), table.delimiter or BLANKS, table.header_lines)


def _data_and_text(table: TextTable, labels: int) -> Array | Struct:
    data = _without_nan_ends(table.matrix[:, labels:] if labels else _above_text(table))
    if note := table.doubt or table.totals(data.T):
        table.source.warn(note)
    label_rows = list(zip(*table.cells(range(labels)), strict=True))[: len(data)]
    text = _header_cells(table) + [[cell.strip() for cell in row] for row in label_rows]
    table.check_decoded(map("".join, text))
    return _struct(data, _cell(text), len(text) - len(label_rows), labels) if text else data


def _above_text(table: TextTable) -> Array:
    """Return the numbers above the first line of text among them, where MATLAB stops."""
    has_numbers: Any = ~np.isnan(table.matrix).all(axis=1)
    start = int(has_numbers.argmax())
    if has_numbers[start:].all():
        return table.matrix
    for index, (number, cells) in enumerate(table.rows()):
        if index > start and not has_numbers[index] and "word" in map(kind_of, cells):
            if has_numbers[index:].any():
                table.source.warn(
                    f"reading stopped at the text in row {number}, as in MATLAB. "
                    "Use readmatrix for the numbers below it too."
                )
            return table.matrix[:index]
    return table.matrix


def _header_cells(table: TextTable) -> list[list[str]]:
    """Return each line above the data whole, except a last one that has a cell for each column."""
    lines = [[line] for line in table.header_text.split("\n") if line.strip()]
    last: list[str] = next(filter(None, reversed(table.header_rows)), [])
    if len(last) == table.matrix.shape[1] and lines:
        lines[-1] = [cell.strip() for cell in last]
    return lines


def _from_sheets(source: Source) -> Any:
    grid = grid_of(source, None, Area(), serial_dates=False)
    data, text = grid.numbers(), grid.texts()
    if doubt := grid.doubt():
        source.warn(doubt)
    if not text.size or not data.size:
        return text if text.size else data
    header_rows, labels = grid.offset_of_numbers()
    return _struct(data, text, header_rows, labels)


def _struct(data: Array, text: Array, header_rows: int, label_columns: int) -> Struct:
    fields = Struct(data=data, textdata=text)
    if not label_columns and text.shape == (header_rows, data.shape[1]):
        fields.colheaders = text[-1:].copy()
    elif not header_rows and text.shape == (len(data), 1):
        fields.rowheaders = text.copy()
    return fields


def _without_nan_ends(matrix: Array) -> Array:
    if not np.isnan(matrix[-1, -1]):
        return matrix
    has_value = ~np.isnan(matrix)
    rows, columns = (np.flatnonzero(has_value.any(axis)).max(initial=-1) + 1 for axis in (1, 0))
    return matrix[:rows, :columns].copy()


def _cell(rows: list[list[str]]) -> Array:
    width = max(map(len, rows))
    return np.array([row + [""] * (width - len(row)) for row in rows], object)
