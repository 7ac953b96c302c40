"""The rows of an array's 2-D pages, wrapped to the window."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._display.formats import Window
from matcompat._display.number_text import format_pages, scale_line
from matcompat._display.summaries import cell_text, element_texts
from matcompat._display.values import is_numeric, rows_of_text

INDENT = "    "


def page_bodies(array: Array, window: Window, *, quote_text: bool) -> list[list[str]]:
    """Return the lines of each page of a non-empty array, third index fastest."""
    rows, columns = array.shape[:2]
    pages = array.reshape(rows, columns, -1, order="F").transpose(2, 0, 1)
    if is_numeric(array):
        return _numeric_bodies(pages, window)
    if array.dtype.kind == "U":
        return [text_lines(rows_of_text(page), quoted=quote_text) for page in pages]
    return [_uneven_body(page, window) for page in pages]


def text_lines(rows: list[str], *, quoted: bool) -> list[str]:
    return [f"{INDENT}'{row}'" for row in rows] if quoted else rows


def sparse_body(matrix: Any, window: Window) -> list[str]:
    """List the nonzeros of a SciPy sparse matrix, column by column."""
    entries = (
        matrix.reshape(1, -1).tocoo(copy=True) if matrix.ndim == 1 else matrix.tocoo(copy=True)
    )
    entries.sum_duplicates()
    order = np.lexsort(entries.coords)
    order = order[entries.data[order] != 0]
    if not order.size:
        return [f"{INDENT}All zero"]
    (style,), (cells,) = format_pages(entries.data[order][np.newaxis], window.format)
    positions = np.transpose(entries.coords)[order] + 1
    labels = [f"({','.join(map(str, position))})" for position in positions.tolist()]
    width = max(map(len, labels)) + 3
    lines = [f"{label:>{width}}   {cell}" for label, cell in zip(labels, cells, strict=True)]
    return [scale_line(style), *window.gap, *lines] if style.scale else lines


def _numeric_bodies(pages: Array, window: Window) -> list[list[str]]:
    columns = pages.shape[2]
    bodies = []
    styles, cells_by_page = format_pages(pages.reshape(len(pages), -1), window.format)
    for style, cells in zip(styles, cells_by_page, strict=True):
        starts = range(0, columns, max(1, window.room // style.width))
        lines = _wrapped(cells, columns, starts, window)
        bodies.append([scale_line(style), *window.gap, *lines] if style.scale else lines)
    return bodies


def _uneven_body(page: Array, window: Window) -> list[str]:
    """Lay out cells, strings or dates, where each column has a width of its own."""
    columns = [_padded_column(column, window) for column in page.T]
    starts, used = [0], 0
    for index, column in enumerate(columns):
        if index and used + len(column[0]) > window.room:
            starts.append(index)
            used = 0
        used += len(column[0])
    cells = [cell for row in zip(*columns, strict=True) for cell in row]
    return [line.rstrip() for line in _wrapped(cells, len(columns), starts, window)]


def _padded_column(column: Array, window: Window) -> list[str]:
    if column.dtype.kind != "O":
        texts = element_texts(column, window.format)
        width = max(map(len, texts))
        return [INDENT + text.ljust(width) for text in texts]
    room = window.room - len(INDENT + "{''}")
    texts = [cell_text(value, window.format, room) for value in column]
    width = max(map(len, texts))
    # Numbers keep to the right inside their brackets, and everything else to the left.
    padded = (
        "[" + text[1:].rjust(width - 1) if text[0] == "[" else text.ljust(width) for text in texts
    )
    return [f"{INDENT}{{{text}}}" for text in padded]


def _wrapped(cells: list[str], columns: int, starts: Sequence[int], window: Window) -> list[str]:
    """Join cells, given row by row, into blocks of the columns that begin at `starts`."""
    rows = range(0, len(cells), columns)
    if len(starts) == 1:
        return ["".join(cells[row : row + columns]) for row in rows]
    gap = window.gap
    lines = []
    for start, stop in pairwise([*starts, columns]):
        heading = (
            f"  Columns {start + 1} through {stop}" if stop - start > 1 else f"  Column {stop}"
        )
        lines += [*gap, heading, *gap]
        lines += ["".join(cells[row + start : row + stop]) for row in rows]
    return lines[len(gap) :]
